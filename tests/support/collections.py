"""A small catalog with the printings that collectors' files stumble over."""

from tests.support.feeds import CATALOG, card

OLD = {"released_at": "1994-11-01", "set_name": "Lost Realms"}
PLAIN = ["nonfoil"]
MACE = card("+2 Lantern", "abc/007", PLAIN)
TWO_FACED = card(
    "Dawn Scout // Dusk Wolf", "abc/3", layout="transform", mtgo_id=500, mtgo_foil_id=501,
    card_faces=[{"name": "Dawn Scout"}, {"name": "Dusk Wolf"}],
)  # fmt: skip
TRICKY = [
    *CATALOG,
    MACE,
    TWO_FACED,
    card("Spark", "pabc/1p", promo=True, promo_types=["promopack"], set_type="promo"),
    card("Spark", "abc/301z", ["foil"], promo_types=["serialized"]),
    card("Spark", "plst/ABC-1", PLAIN, set_name="The List", set_type="masters"),
    card("Spark", "net/9", games=["mtgo"], set_name="Online Masters", mtgo_id=900),
    card("Spark", "tabc/1", layout="token", set_type="token", set_name="Set ABC Tokens",
         oracle_id="00000000-0000-4000-8000-000000000001"),
    card("Spark // Spark", "aabc/4", PLAIN, layout="art_series", set_type="memorabilia",
         set_name="Set ABC Art Series", card_faces=[{"name": "Spark"}, {"name": "Spark"}]),
    card("Bränd, the Quoted", "abc/1-10", ["etched"], rarity="mythic"),
    card("Song Bird", "7ed/231", PLAIN, set_name="Seventh Edition", rarity="common"),
    card("Song Bird", "7ed/231★", ["foil"], set_name="Seventh Edition", rarity="common"),
    card("Mud Golem", "lrm/1", PLAIN, **OLD),
    card("Bog Imp Twin", "lrm/2a", PLAIN, **OLD),
    card("Bog Imp Twin", "lrm/2b", PLAIN, **OLD),
]  # fmt: skip
BY_ADDRESS = {f"{each['set']}/{each['collector_number']}": each for each in TRICKY}


def load(cli, text, *flags, status=0, name="cards.csv"):
    return cli("collection", "import", cli.file(name, text), *flags, status=status)


def held(cli, *columns, flags=()):
    """Each holding's printing and finish, then the wanted columns, in a fixed order."""
    return sorted(
        (f"{row['set']}/{row['collector_number']}", row["finish"], *(row[n] for n in columns))
        for row in cli.rows("collection", "list", *flags)
    )
