"""A simulated catalog: one real card among invented ones."""

import itertools
import random
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

CARD = "Fugitive Codebreaker"
LAND = "Simulated Meadow"
BOTH = ("nonfoil", "foil")

_FIRST = """Amber Ashen Brass Briar Cinder Clockwork Drowned Dusk Ember Feral Frost Gilded Glass
    Hollow Ivory Lantern Marsh Mirror Moss Nettle Opal Quarry Rust Salt Thistle Tidal Umber Velvet
    Willow Winter""".split()  # noqa: SIM905
_KINDS = {
    "Creature — Wizard": ("Almanacker", "Stairwright", "Mapmender", "Inkwarden"),
    "Creature — Beast": ("Hedgestrider", "Puddlejaw", "Turnipback"),
    "Instant": ("Afterthought", "Sidestepping", "Rejoinder"),
    "Sorcery": ("Stocktaking", "Housewarming"),
    "Artifact": ("Teakettle", "Doorknocker", "Weathervane"),
    "Enchantment": ("Lullabying", "Daydreaming"),
}
_RARITIES = {"common": 0.12, "uncommon": 0.3, "rare": 1.6, "mythic": 7.0}  # Typical dollars.
_FORMATS = """standard future historic timeless gladiator pioneer modern legacy pauper vintage penny
    commander oathbreaker standardbrawl brawl alchemy paupercommander duel oldschool premodern
    predh""".split()  # noqa: SIM905
_NOT_LEGAL = {"pauper", "penny", "alchemy", "paupercommander", "oldschool", "premodern", "predh"}
LEGALITIES = {name: "not_legal" if name in _NOT_LEGAL else "legal" for name in _FORMATS}
_SET_SIZE = 110


@dataclass(frozen=True)
class Printing:
    """``facts`` are fields of Scryfall's card object; ``worth`` is a plain copy's, in dollars."""

    facts: dict[str, Any]
    worth: float
    uuids: list[str] = field(default_factory=list)


def made_up_id(*words: object) -> str:
    """An id that is always the same for the same words."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"tracker-demo/{words}"))


_LAND = {
    "name": LAND, "oracle_id": made_up_id("card", LAND), "layout": "normal", "cmc": 0.0,
    "type_line": "Basic Land", "oracle_text": "", "color_identity": [], "rarity": "common",
}  # fmt: skip


def _printing(worth: float, *parts: dict[str, Any]) -> Printing:
    facts = {key: value for part in parts for key, value in part.items()}
    faces = range(len(facts.get("card_faces", "1")))
    return Printing(facts, worth, [made_up_id("uuid", facts["id"], face) for face in faces])


def _reference_card() -> list[Printing]:
    card = {
        "name": CARD, "oracle_id": "af2b36ee-2945-41d3-a186-8fd28f3cde16", "layout": "normal",
        "mana_cost": "{1}{R}", "cmc": 2.0, "type_line": "Creature — Goblin Rogue", "power": "2",
        "toughness": "1", "colors": ["R"], "color_identity": ["R"], "rarity": "rare",
        "keywords": ["Prowess", "Haste", "Disguise"], "edhrec_rank": 23238, "finishes": BOTH,
        "released_at": "2024-02-09", "artist": "Joseph Weston",
        "oracle_text": "Demo text, not the card's own: a quick goblin that can hide face down, "
        "and trades your hand for three new cards when it is unmasked.",
    }  # fmt: skip
    main = {"set": "mkm", "set_name": "Murders at Karlov Manor", "set_type": "expansion"}
    promos = {
        "set": "pmkm", "set_name": "Murders at Karlov Manor Promos", "set_type": "promo",
        "promo": True,
    }  # fmt: skip
    return [
        _printing(0.3, card, main, {
            "id": "b682bf8a-06dc-4828-bc46-9e1427bf981f", "collector_number": "127",
            "tcgplayer_id": 533887, "cardmarket_id": 751860,
        }),
        _printing(0.45, card, main, {
            "id": "3cbb3378-291c-4de6-be98-dd09daa3b828", "collector_number": "348",
            "tcgplayer_id": 533888, "cardmarket_id": 751884, "artist": "Cosmin Podar",
            "frame_effects": ["showcase"], "promo_types": ["dossier", "boosterfun"],
        }),
        _printing(0.4, card, promos, {
            "id": "7d81c4d9-fd2f-43d0-a588-f80d2b605026", "collector_number": "127p",
            "tcgplayer_id": 536634, "cardmarket_id": 753861,
            "promo_types": ["promopack", "stamped"],
        }),
        _printing(0.45, card, promos, {
            "id": "41720877-868c-4021-9db8-e2fdfc49435e", "collector_number": "127s",
            "tcgplayer_id": 536502, "finishes": ("foil",),
            "promo_types": ["prerelease", "datestamped"],
        }),
    ]  # fmt: skip


def _invented_cards(chance: random.Random) -> Iterator[dict[str, Any]]:
    pairs = [(f"{a} {b}", kind) for a in _FIRST for kind, nouns in _KINDS.items() for b in nouns]
    for edition in itertools.count(1):
        chance.shuffle(pairs)
        for words, kind in pairs:
            name = words if edition == 1 else f"{words} {edition}"
            colour, cost = chance.choice("WUBRG"), chance.randint(1, 5)
            rules: dict[str, Any] = {
                "name": name, "mana_cost": f"{{{cost}}}{{{colour}}}", "type_line": kind,
                "colors": [colour],
                "oracle_text": f"{name} is an invented card. It exists only in this simulation.",
            }  # fmt: skip
            if kind.startswith("Creature"):
                rules |= {"power": str(cost), "toughness": str(chance.randint(1, 5))}
            card = {
                "oracle_id": made_up_id("card", name), "layout": "normal", "cmc": cost + 1.0,
                "color_identity": [colour], "keywords": [], "edhrec_rank": chance.randint(1, 28000),
                "rarity": chance.choices(list(_RARITIES), [4, 3, 3, 1])[0],
            }  # fmt: skip
            if chance.random() < 0.04:
                faces = [rules, rules | {"name": f"{name} Unveiled", "mana_cost": ""}]
                rules = {
                    "name": f"{name} // {name} Unveiled", "type_line": f"{kind} // {kind}",
                    "layout": "transform", "card_faces": faces,
                }  # fmt: skip
            yield card | rules


def _treatments(
    card: dict[str, Any], chance: random.Random
) -> Iterator[tuple[float, dict[str, Any]]]:
    yield 1, {"finishes": BOTH if chance.random() < 0.45 else ("nonfoil",)}
    if card["rarity"] in ("rare", "mythic") and chance.random() < 0.6:
        specials: list[tuple[float, dict[str, Any]]] = [
            (1.8, {"finishes": BOTH, "frame_effects": ["showcase"]}),
            (2.4, {"finishes": BOTH, "border_color": "borderless"}),
            (1.3, {"finishes": BOTH, "frame_effects": ["extendedart"]}),
            (2.0, {"finishes": ("etched",)}),
            (40.0, {"finishes": ("foil",), "promo_types": ["serialized"]}),
        ]
        yield chance.choice(specials)


def make_catalog(size: int, lands: bool = False) -> list[Printing]:
    """About ``size`` printings, always the same ones. ``lands`` puts a basic land in every set."""
    chance = random.Random(1993)
    printings = _reference_card()
    fresh = _invented_cards(chance)
    known: list[dict[str, Any]] = []
    for index in itertools.count(1):
        facts = {
            "set": f"sim{index}", "set_name": f"Simulated Set {index}", "set_type": "expansion",
            "released_at": f"{2025 - index % 30}-{index % 12 + 1:02}-01",
        }  # fmt: skip
        # As in the real catalog, a card has about three printings once there are many sets.
        reprints = chance.sample(known, min(len(known) // 4, _SET_SIZE * 3 // 5))
        new = list(itertools.islice(fresh, _SET_SIZE - len(reprints)))
        known += new
        numbers = itertools.count(1)
        for card in sorted(reprints + new + [_LAND] * lands, key=lambda card: str(card["name"])):
            typical = _RARITIES[card["rarity"]]
            worth = typical * random.Random(card["name"]).lognormvariate(0, 0.8)
            for premium, treatment in _treatments(card, chance):
                if len(printings) >= size:
                    return printings
                number, product = str(next(numbers)), 10_000_000 + len(printings)
                ids = {
                    "id": made_up_id("printing", index, number), "collector_number": number,
                    "tcgplayer_etched_id" if "etched" in treatment["finishes"] else "tcgplayer_id":
                        product,
                    "cardmarket_id": product,
                }  # fmt: skip
                printings.append(_printing(worth * premium, card, facts, treatment, ids))
    raise AssertionError("unreachable")
