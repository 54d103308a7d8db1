"""That a case and its baseline gave the same answers. None of this uses tracker."""

import gzip
import json
import lzma
from collections import Counter

import pandas as pd


def require(holds, what):
    if not holds:
        raise SystemExit(f"The answers differ: {what}")


def stored(home, day):
    files = sorted(home.glob(f"prices/{day:%Y-%m}/*.parquet"))
    return pd.concat(pd.read_parquet(path, filters=[("day", "==", day)]) for path in files)


def uuids(home):
    """The uuid that the peer has for each printing."""
    return (
        pd.read_parquet(home / "catalog/mtgjson_ids.parquet").groupby("scryfall_id")["uuid"].min()
    )


def same_catalog(home, day, path):
    cards = total = 0
    with gzip.open(path) as lines:
        for card in map(json.loads, lines):
            cards += 1
            total += sum(round(float(price) * 100) for price in card["prices"].values() if price)
    require(
        len(pd.read_parquet(home / "catalog/printings.parquet", columns=["set"])) == cards, "cards"
    )
    require(stored(home, day)["cents"].sum() == total, "Scryfall's prices")


def same_backfill(home, path):
    """The count and sum of the prices of the first few hundred uuids."""
    with lzma.open(path) as file:
        text = file.read(4_000_000).decode()
    decoder, at, entries = json.JSONDecoder(), text.index('"data":{') + 8, {}
    while text[at : at + 1] == '"' and at < 3_900_000:
        entries[text[at + 1 : at + 37]], at = decoder.raw_decode(text, at + 39)
        at += 1
    ids = pd.read_parquet(home / "catalog/mtgjson_ids.parquet").set_index("uuid")["scryfall_id"]
    expected = Counter()
    for uuid, entry in {ids[uuid]: entry for uuid, entry in entries.items()}.items():
        lists = (
            p[kind]
            for game in entry.values()
            for p in game.values()
            for kind in ("retail", "buylist")
        )
        expected[uuid] = sum(
            round(x * 100) for of in lists for s in of.values() for x in s.values()
        )
    where = [("scryfall_id", "in", list(expected))]
    rows = pd.read_parquet(home / "prices", columns=["scryfall_id", "cents"], filters=where)
    require(
        expected and dict(rows.groupby("scryfall_id")["cents"].sum()) == expected, "the backfill"
    )


def same_day(home, day, mirror):
    rows = stored(home, day)
    guide = json.loads(next(mirror.glob("downloads.s3.*/**/*.json")).read_bytes())["priceGuides"]
    trends = sum(round(row.get(name, 0) * 100) for row in guide for name in ("trend", "trend-foil"))
    own = rows[(rows["feed"] == "cardmarket") & (rows["measure"] == "price")]
    require(own["cents"].sum() == trends, "Cardmarket's trends")
    feeds = {"tcgcsv", "cardmarket", "cardkingdom", "manapool", "scryfall"}
    require(feeds <= set(rows["feed"]), "the feeds of the day")


def same_ranges(home, ours, theirs):
    """Every series' count; and where the currency is the same and no glitch is out, its figures."""
    ours, theirs = pd.read_csv(ours, low_memory=False), pd.read_csv(theirs)
    ours = ours.assign(uuid=ours["scryfall_id"].map(uuids(home)), provider=ours["price_market"])
    theirs["finish"] = theirs["finish"].replace("normal", "nonfoil")
    both = ours.merge(theirs, on=["uuid", "finish", "provider"], suffixes=("", "_peer"))
    require(len(both) == len(ours) == len(theirs) > 0, "the number of series")
    require((both["observations"] + both["excluded"] == both["observations_peer"]).all(), "counts")
    both = both[(both["provider"] != "cardmarket") & (both["excluded"] == 0)]
    for name in "low", "high", "mean", "price":
        require((both[name] - both[f"{name}_peer"]).abs().max() < 0.00501, f"a range's {name}")


def same_card(shown, history, first_day):
    """``show``'s text has the low, high and count of the peer's rows."""
    rows = pd.DataFrame(json.loads(history))
    rows = rows[(rows["provider"] == "tcgplayer") & (rows["date"] >= str(first_day))]
    require(len(rows), "the peer found no prices")
    for _, prices in rows.groupby("finish")["price"]:
        words = f"low ${prices.min():,.2f}, high ${prices.max():,.2f}, {len(prices)} observations"
        require(words in shown, words)


def same_prices(rows, ranges):
    """A report's prices are those of ``ranges``."""
    rows = pd.read_csv(rows, low_memory=False)
    both = rows.merge(
        pd.read_csv(ranges, low_memory=False),
        on=["scryfall_id", "finish"],
        suffixes=("", "_ranges"),
    )
    require(len(both) == len(rows) > 0 and both["price"].equals(both["price_ranges"]), "prices")
