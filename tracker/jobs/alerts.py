"""Deciding what is news, and seeing that it arrives.

An alert is stored in the same step as the condition that it reports, and stays due until every
target has it. So none is lost, and only a kill in the middle of a delivery can repeat one.
"""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import timedelta

from tracker.jobs.notifying import send
from tracker.model import days
from tracker.model.scope import Scope
from tracker.render.alerts import condition_text, digest, news_text
from tracker.reports import conditions
from tracker.reports.card_news import FollowedCards
from tracker.reports.conditions import Condition
from tracker.store.alerts import Alert, AlertState, KnownCard, Seen, read_alerts, write_alerts
from tracker.store.store import Store
from tracker.store.writer import editing

_KEPT = timedelta(days=30)


def note_baseline(store: Store, scope: Scope) -> None:
    """Note where things stand for what is newly followed, so that its first change is news."""
    with editing(store.home):
        state = read_alerts(store.home)
        found = list(conditions.watch_conditions(store, scope))
        for collection in store.collections.all():
            seen = state.conditions.get(
                f"{conditions.COLLECTION} {conditions.RISE} {collection.name}"
            )
            if seen is None or seen.basis != conditions.fingerprint(collection):
                found += conditions.collection_conditions(store, scope, collection)
        for each in found:
            seen = state.conditions.get(each.key)
            if each.holds is not None and not each.level and (not seen or seen.basis != each.basis):
                state.conditions[each.key] = Seen(each.holds, each.day, each.basis)
        cards = FollowedCards(store, scope)
        state.cards = cards.known() | state.cards
        state.formats = state.formats or cards.formats()
        write_alerts(store.home, state)


def check(store: Store, scope: Scope, first_import: bool = False) -> list[Alert]:
    """Look at every condition, and store the alerts that are new."""
    with editing(store.home):
        state = read_alerts(store.home)
        found, texts = list(conditions.feed_conditions(store, scope.as_of)), []
        if store.has_catalog:
            found += conditions.watch_conditions(store, scope)
            for collection in store.collections.all():
                found += conditions.collection_conditions(store, scope, collection)
            texts = _card_news(store, scope, state)
        texts = [*map(condition_text, _newly_true(found, state, first_import)), *texts]
        new = [Alert(scope.as_of, text) for text in texts]
        state.alerts = [a for a in state.alerts if a.due or a.day > scope.as_of - _KEPT] + new
        write_alerts(store.home, state)
    return new


def _newly_true(
    found: Iterable[Condition], state: AlertState, first_import: bool
) -> Iterator[Condition]:
    before, state.conditions = state.conditions, {}
    for each in found:
        seen = before.get(each.key)
        if each.holds is None or (seen and each.day < seen.day):
            if seen:
                state.conditions[each.key] = seen
            continue
        state.conditions[each.key] = Seen(each.holds, each.day, each.basis)
        if each.level:
            was_false = not seen.holds if seen else not first_import
        else:  # Older prices that arrive late change the picture, but are not news.
            was_false = bool(
                seen and not seen.holds and seen.basis == each.basis and seen.day < each.day
            )
        if each.holds and was_false:
            yield each


def _card_news(store: Store, scope: Scope, state: AlertState) -> list[str]:
    cards = FollowedCards(store, scope)
    news = list(cards.news(state.cards, state.formats)) if store.settings.alerts.cards else []
    before, state.cards = state.cards, cards.known()
    state.formats = sorted({*state.formats, *cards.formats()})
    for card, now in state.cards.items():
        if now.bans is None and card in before:  # A build without legalities unbans nothing.
            state.cards[card] = KnownCard(now.printings, before[card].bans)
    return list(map(news_text, news))


def deliver(store: Store) -> list[str]:
    """Send each target one digest of what it lacks. Returns what went wrong."""
    problems = []
    targets = {hashlib.sha256(t.encode()).hexdigest()[:12]: t for t in store.settings.alerts.urls()}
    with editing(store.home):
        state = read_alerts(store.home)
        due = [alert for alert in state.alerts if alert.due]
        for number, (mark, target) in enumerate(targets.items(), 1):
            lacking = [alert for alert in due if mark not in alert.sent]
            if lacking and (problem := send(number, target, *digest(lacking, store.simulated))):
                problems.append(f"{problem} The next run sends the alerts again.")
            elif lacking:
                for alert in lacking:
                    alert.sent.append(mark)
                write_alerts(store.home, state)
        for alert in due:
            alert.due = not set(targets) <= set(alert.sent)
        if due:
            write_alerts(store.home, state)
    return problems


def send_test(store: Store) -> list[str]:
    """Send each target a message that proves the way. Returns what went wrong."""
    words = f"A test of {days.today()}. Alerts from the store in {store.home} will arrive here."
    targets = enumerate(store.settings.alerts.urls(), 1)
    return list(
        filter(None, (send(number, url, "tracker: a test", words) for number, url in targets))
    )
