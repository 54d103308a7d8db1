from tests.support.feeds import card
from tracker.matching.suggestions import suggest
from tracker.store.store import Store


def test_suggestions_widen_from_prefixes_to_typos(cli):
    names = ["Bold Plan", "Thunderbolt", "Storm Bolt", "Boltrat", "Island"]
    cards = [card(name, f"abc/{number}") for number, name in enumerate(names)]
    cards.append(card("Bolt Spirit", "tabc/1", layout="token"))
    cards.append(card("Boltrat // Boltrat", "aabc/1", layout="art_series"))
    cli.catalog(cards)
    tables = Store(cli.home).tables

    everything = ["Boltrat", "Bolt Spirit", "Storm Bolt", "Thunderbolt", "Bold Plan"]
    assert suggest(tables, "BOLT") == everything
    assert suggest(tables, "bolt", limit=2) == everything[:2]
    assert suggest(tables, "thnuderb") == ["Thunderbolt"]
    assert [suggest(tables, text) for text in ("", " ", ".*", "zzzzzz")] == [[]] * 4

    assert suggest(tables, "ile") == []
    cli.translate(cards[4], "Île", "fr")
    assert suggest(tables, "ile") == ["Île"]
