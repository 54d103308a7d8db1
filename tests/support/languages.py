"""Made-up translations in the shapes of Scryfall and MTGJSON."""

import gzip
import json

from tests.support.feeds import (
    SPARK,
    TODAY,
    json_lines,
    put_with_digest,
    serve_mtgjson,
    serve_scryfall,
    some_id,
    uuid_of,
)

ALL_CARDS = "data.scryfall.io/all-cards/all.jsonl.gz"
WORDINGS = "csv/cards.csv.gz"
RULINGS = ["It’s quick — very quick…", "-1/-1 counters don’t matter.", "Nobody translated this."]


def translated(printing, language, name, text=None, **fields):
    own = {"id": some_id(printing["id"], language), "lang": language, "printed_name": name}
    return printing | own | {"printed_text": text} | fields


FRENCH = translated(SPARK, "fr", "Étincelle", "Trois blessures.", printed_type_line="Éphémère")
JAPANESE = translated(SPARK, "ja", "火花", "３点。")


def rulings(comments=RULINGS):
    shared = {"object": "ruling", "oracle_id": SPARK["oracle_id"], "published_at": "2024-02-02"}
    return [shared | {"comment": comment} for comment in comments]


def serve_languages(web, cards=(SPARK, FRENCH, JAPANESE), wordings=None, day=TODAY):
    serve_scryfall(web, day=day, rulings=rulings())
    serve_mtgjson(web, [], day=day)
    web.put(ALL_CARDS, json_lines(cards))
    builds = json.loads(web.files["api.scryfall.com/bulk-data"])
    builds["data"].append(builds["data"][0] | {
        "type": "all_cards", "jsonl_download_uri": f"https://{ALL_CARDS}",
        "compressed_size": len(web.files[ALL_CARDS]),
    })  # fmt: skip
    web.put("api.scryfall.com/bulk-data", builds)
    rows = wordings or f'side,originalText,uuid\n,"Three damage,\nas printed.",{uuid_of(SPARK)}\n'
    put_with_digest(web, WORDINGS, gzip.compress(rows.encode()))
