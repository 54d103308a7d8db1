"""Small made-up replies in the shapes of Scryfall, MTGJSON and the ECB."""

import gzip
import hashlib
import io
import json
import lzma
import uuid
import zipfile
from datetime import date, timedelta

TODAY = date(2026, 3, 10)
MTGJSON = "mtgjson.com/api/v5"
ECB = "www.ecb.europa.eu/stats/eurofxref"


def ago(days):
    return (TODAY - timedelta(days=days)).isoformat()


def some_id(*words):
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, repr(words)))


def card(name, printing, finishes=("nonfoil", "foil"), prices=None, **fields):
    code, number = printing.split("/")
    keys = ("usd", "usd_foil", "usd_etched", "eur", "eur_foil", "tix")
    return {
        "object": "card", "id": some_id(printing), "oracle_id": some_id(name), "name": name,
        "lang": "en", "layout": "normal", "released_at": "2024-02-09", "set": code,
        "set_name": f"Set {code.upper()}", "set_type": "expansion", "collector_number": number,
        "rarity": "rare", "finishes": list(finishes), "games": ["paper"], "type_line": "Instant",
        "prices": dict.fromkeys(keys) | (prices or {}),
    } | fields  # fmt: skip


def priced(printing, **prices):
    return printing | {"prices": printing["prices"] | prices}


SPARK = card("Spark", "abc/1", tcgplayer_id=101, cardmarket_id=201)
SPARK_SHOWCASE = card(
    "Spark", "abc/301", frame_effects=["showcase"], tcgplayer_id=102, cardmarket_id=202
)
SPARK_PROMO = card(
    "Spark", "pabc/1s", ["foil"], promo=True, promo_types=["prerelease"], set_type="promo",
    tcgplayer_id=103, cardmarket_id=203,
)  # fmt: skip
RELIC = card(
    "Old Relic", "abc/2", ["nonfoil", "foil", "etched"], tcgplayer_id=104,
    tcgplayer_etched_id=105, cardmarket_id=204,
)  # fmt: skip
CATALOG = [SPARK, SPARK_SHOWCASE, SPARK_PROMO, RELIC]


def json_lines(objects):
    lines = (item if isinstance(item, str) else json.dumps(item) for item in objects)
    return gzip.compress("\n".join(lines).encode() + b"\n", mtime=0)


def listing(items, **more):
    return {"object": "list", "has_more": False, "data": list(items)} | more


def migration(old, new=None):
    return {
        "object": "migration", "performed_at": ago(0), "old_scryfall_id": old["id"],
        "migration_strategy": "merge" if new else "delete",
    } | ({"new_scryfall_id": new["id"]} if new else {})  # fmt: skip


def serve_scryfall(web, cards=CATALOG, day=None, rulings=(), migrations=(), stamp=None):
    stamp = stamp or f"{day or TODAY}T09:00:00.000+00:00"
    builds = []
    for kind, objects in ("default_cards", cards), ("rulings", rulings):
        path = f"data.scryfall.io/{kind}/{stamp[:13]}-{kind}.jsonl.gz"
        web.put(path, objects if isinstance(objects, bytes) else json_lines(objects))
        builds.append({
            "object": "bulk_data", "type": kind, "updated_at": stamp,
            "jsonl_download_uri": f"https://{path}", "compressed_size": len(web.files[path]),
        })  # fmt: skip
    web.put("api.scryfall.com/bulk-data", listing(builds))
    web.put("api.scryfall.com/sets", listing([{"object": "set", "code": "abc", "name": "Set ABC"}]))
    web.put("api.scryfall.com/migrations", listing(migrations))


def uuid_of(printing, face=0):
    return some_id("uuid", printing["id"], face)


def price_file(series, day, only_day=None):
    """``series`` holds (uuid, provider, list, finish, {day: amount})."""
    data = {}
    for key, provider, kind, finish, points in sorted(series, key=lambda item: item[0]):
        game = data.setdefault(key, {}).setdefault(
            "mtgo" if provider == "cardhoarder" else "paper", {}
        )
        currency = "EUR" if provider == "cardmarket" else "USD"
        lists = game.setdefault(provider, {"buylist": {}, "retail": {}, "currency": currency})
        lists[kind][finish] = {d: p for d, p in points.items() if only_day in (None, d)}
    document = {"meta": {"date": day, "version": "5.3.0"}, "data": data}
    return json.dumps(document, separators=(",", ":")).encode()


def identifiers(cards):
    rows = (
        f"{uuid_of(item, face)},{item['id']},{item.get('cardmarket_id', '')}\n"
        for item in cards
        for face in (0, 1)
    )
    return "uuid,scryfallId,mcmId\n" + "".join(rows)


def put_with_digest(web, name, content):
    web.put(f"{MTGJSON}/{name}", content)
    web.put(f"{MTGJSON}/{name}.sha256", hashlib.sha256(content).hexdigest())


def serve_mtgjson(web, series, day=None, cards=CATALOG, tokens=()):
    day = str(day or TODAY)
    web.put(f"{MTGJSON}/Meta.json", {"meta": {"date": day, "version": "5.3.0"}})
    put_with_digest(web, "AllPrices.json.xz", lzma.compress(price_file(series, day), preset=0))
    put_with_digest(
        web, "AllPricesToday.json.xz", lzma.compress(price_file(series, day, day), preset=0)
    )
    for name, rows in ("card", cards), ("token", tokens):
        content = gzip.compress(identifiers(rows).encode(), mtime=0)
        put_with_digest(web, f"csv/{name}Identifiers.csv.gz", content)


def retail(printing, points, provider="tcgplayer", finish="normal"):
    return uuid_of(printing), provider, "retail", finish, points


def rates_csv(rates):
    currencies = sorted({code for row in rates.values() for code in row})
    lines = [f"Date,{','.join(currencies)},"]
    for day, row in sorted(rates.items(), reverse=True):
        lines.append(f"{day},{','.join(row.get(code, 'N/A') for code in currencies)},")
    return "\n".join(lines) + "\n"


def rates_xml(rates):
    cubes = "".join(
        f"<Cube time='{day}'>"
        + "".join(f"<Cube currency='{code}' rate='{rate}'/>" for code, rate in row.items())
        + "</Cube>"
        for day, row in rates.items()
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><g:Envelope xmlns:g="http://www.gesmes.org/xml/'
        '2002-08-01" xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">'
        f"<Cube>{cubes}</Cube></g:Envelope>"
    )


def serve_ecb(web, rates, recent=None):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("eurofxref-hist.csv", rates_csv(rates))
    web.put(f"{ECB}/eurofxref-hist.zip", archive.getvalue())
    web.put(f"{ECB}/eurofxref-hist-90d.xml", rates_xml(recent or rates))


def serve_everything(web):
    serve_scryfall(web, [priced(SPARK, usd="3.00", eur="2.00"), *CATALOG[1:]])
    serve_mtgjson(web, [retail(SPARK, {ago(40): 1.0, ago(7): 2.0, ago(0): 9.0})])
    serve_ecb(web, {ago(days): {"USD": "1.25"} for days in (0, 7, 50)})
