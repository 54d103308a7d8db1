"""A price that three feeds relay is one observation, in whatever order they arrive."""

import shutil

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import shops
from tests.support.feeds import CATALOG, SPARK, ago, identifiers, price_file, priced, retail

RANK = {"mtgjson": 1, "scryfall": 2, "own": 3}


def deliver(cli, market, feed, back, cents):
    day, price = ago(back), cents / 100
    if feed == "scryfall":
        key = "usd" if market == "tcgplayer" else "eur"
        cli.catalog([priced(SPARK, **{key: f"{price:.2f}"})], day)
    elif feed == "mtgjson":
        prices = cli.file("p.json", price_file([retail(SPARK, {day: price}, market)], day))
        cli("ingest", "mtgjson", prices, cli.file("i.csv", identifiers(CATALOG)))
    elif market == "tcgplayer":
        shops.load(cli, "tcgcsv", shops.envelope([shops.tcg_row(101, price)]), "--date", day)
    else:
        shops.load(cli, "cardmarket", shops.guide([shops.guide_row(SPARK, price)], day))


@settings(max_examples=12)
@given(
    market=st.sampled_from(["tcgplayer", "cardmarket"]),
    arrivals=st.permutations([(feed, back) for feed in RANK for back in (0, 12)]),
    missed=st.integers(0, 2),
    prices=st.lists(st.integers(200, 202), min_size=6, max_size=6),
)
def test_three_feeds_give_one_observation_a_day(shop, market, arrivals, missed, prices):
    shutil.rmtree(shop.home / "prices", ignore_errors=True)
    loads = list(zip(arrivals[missed:], prices, strict=False))
    for (feed, back), cents in loads:
        deliver(shop, market, feed, back, cents)
    by_rank = sorted(loads, key=lambda load: RANK[load[0][0]])
    assert shop.cents() == {ago(back): cents for (_, back), cents in by_rank}
