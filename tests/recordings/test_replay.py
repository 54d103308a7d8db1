import csv
import gzip

import pandas as pd

import tracker
from tracker.demo.server import serving

AS_OF = ("--as-of", "2026-08-08")


def test_ranges_agree_to_the_cent(replay, recordings):
    rows = {
        (row["scryfall_id"], row["finish"]): row for row in replay.rows("ranges", "--raw", *AS_OF)
    }
    assert len(rows) == 181_093
    with gzip.open(recordings / "replay/expected-ranges.csv.gz", "rt") as file:
        expected = list(csv.DictReader(file))
    assert len(expected) == 2230
    for row in expected:
        assert row.items() <= rows.pop((row["scryfall_id"], row["finish"])).items()
    assert {row["observations"] for row in rows.values()} == {"0"}


def test_the_store_holds_exactly_the_prices_that_belong(replay):
    prices = pd.concat(
        pd.read_parquet(path, columns=["market", "measure"])
        for path in replay.home.glob("prices/*/*")
    )
    assert prices.value_counts().to_dict() == {
        ("tcgplayer", "price"): 74_940,
        ("cardmarket", "price"): 29_130,
        ("cardkingdom", "price"): 656_542,
        ("cardkingdom", "buy"): 600_657,
    }


def test_the_reference_card_has_seven_variants(replay):
    rows = replay.rows("variants", "Fugitive Codebreaker", "--market", "all", *AS_OF)
    assert (len(rows), len({row["scryfall_id"] for row in rows})) == (7, 4)
    prerelease = [
        (row["finish"], row["price"]) for row in rows if row["collector_number"] == "127s"
    ]
    assert prerelease == [("foil", "0.79")]


def test_a_second_run_finds_nothing_new(replay_copy, recordings):
    with serving(recordings / "replay/mirror") as replay_copy.mirror:
        assert replay_copy.update("scryfall", "mtgjson", "ecb").stdout.count("unchanged") == 3


def test_recorded_replies_load_through_ingest(cli, recordings):
    replies = recordings / "scryfall/responses"
    names = ["card.json", "card-rulings.json", "migrations_page1.json", "sets_2025-06.json.gz"]
    files = [recordings / "scryfall/cards.jsonl.gz", *(replies / name for name in names)]
    cli("ingest", "scryfall", *files, "--date", "2026-03-01")
    assert len(tracker.open_store(cli.home).catalog()) >= 10_003
    cli("ingest", "ecb", *(recordings / "ecb").glob("euro*"))


def test_mtgjsons_own_files_load(replay_copy, recordings):
    names = ["AllPrices-2023-03-19.excerpt.json", "cardIdentifiers.excerpt.csv"]
    replay_copy("ingest", "mtgjson", *(recordings / "mtgjson" / name for name in names))
    rows = replay_copy.rows("history", "Sphinx of the Final Word", "--as-of", "2023-03-19")
    assert {row["finish"] for row in rows} == {"foil"}
    assert {row["market"] for row in rows} == {"tcgplayer", "cardmarket", "cardkingdom"}
