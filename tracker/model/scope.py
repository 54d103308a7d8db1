"""The terms of a price question: as of when, how far back, in what currency, on which markets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from tracker.model import days as calendar
from tracker.model.errors import InputError
from tracker.model.money import CURRENCIES, EUROPEAN, TIX
from tracker.model.phrases import choose
from tracker.model.words import MARKETS, PAPER_MARKETS, SALES_MARKETS

FRESH_DAYS = 7
MAX_WINDOW = 36_500
ALL = "all"
ONLINE = "cardhoarder"


@dataclass(frozen=True)
class Scope:
    """What a report may see. ``markets`` is in order of preference; ``raw`` keeps glitches in."""

    as_of: date
    days: int
    currency: str
    markets: tuple[str, ...]
    raw: bool = False
    hidden: tuple[str, ...] = ()

    @property
    def first_day(self) -> date:
        """The first day of the window."""
        return self.as_of - timedelta(days=self.days - 1)

    @property
    def first_fresh_day(self) -> date:
        """A price older than this is stale."""
        return self.as_of - timedelta(days=FRESH_DAYS - 1)

    @property
    def paper(self) -> bool:
        """False when the question is about Magic Online."""
        return self.currency != TIX

    def rank(self, market: str) -> int:
        """A market's place in the order of preference; any other comes last."""
        return self.markets.index(market) if market in self.markets else len(self.markets)

    def on(self, *markets: str) -> "Scope":
        """The same terms on other markets."""
        other = make_scope(self.as_of, self.days, self.currency, markets, self.raw)
        return other.without(*self.hidden)

    def without(self, *markets: str) -> "Scope":
        """The same terms, with these markets kept out of everything that follows from them."""
        kept = tuple(market for market in self.markets if market not in markets)
        return replace(self, markets=kept, hidden=self.hidden + markets)

    def on_every_market(self) -> "Scope":
        """The same terms with the remaining paper markets after the user's own."""
        if not self.paper:
            return self
        return self.on(*self.markets, *PAPER_MARKETS)


def check_currency(code: str) -> str:
    """The currency code in its proper spelling."""
    return choose("currency", code, (*CURRENCIES, TIX))


def check_markets(names: Sequence[str]) -> tuple[str, ...]:
    """Market names in their proper spelling; ``all`` stays as it is."""
    markets = tuple(dict.fromkeys(choose("market", name, (*MARKETS, ALL)) for name in names))
    if ONLINE in markets and len(markets) > 1:
        raise InputError(
            "Cardhoarder's prices are Magic Online tickets, which never mix with money. "
            f"Ask for the market {ONLINE} on its own."
        )
    return markets


def check_window(days: int) -> int:
    """The length of a window, if it is a possible one."""
    if not 1 <= days <= MAX_WINDOW:
        raise InputError(f"A window of {days} days is not possible. Give 1 to {MAX_WINDOW:,}.")
    return days


def make_scope(
    as_of: date | str | None, days: int, currency: str, markets: Sequence[str], raw: bool
) -> Scope:
    """Check the terms, and fill in the markets that the currency implies."""
    currency = check_currency(currency)
    named = check_markets(markets)
    if named == (ONLINE,) or (currency == TIX and not named):
        currency, named = TIX, (ONLINE,)
    elif currency == TIX:
        raise InputError(f"Only the market {ONLINE} is priced in {TIX}. Choose another currency.")
    home = ("cardmarket",) if currency in EUROPEAN else ()
    order: list[str] = [] if named else [*home, *SALES_MARKETS]
    for name in named:
        order += [*home, *PAPER_MARKETS] if name == ALL else [name]
    day = calendar.today() if as_of is None else calendar.parse_day(as_of)
    return Scope(day, check_window(days), currency, tuple(dict.fromkeys(order)), raw)
