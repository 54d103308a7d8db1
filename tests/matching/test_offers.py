import pytest

from tests.support.feeds import (
    RELIC,
    SPARK,
    SPARK_PROMO,
    SPARK_SHOWCASE,
    card,
    migration,
    serve_scryfall,
    some_id,
)
from tests.support.shops import kingdom_list, kingdom_row, load, observed

RIGHT = kingdom_row(SPARK, "1.00")


def prices(cli, rows):
    output = load(cli, "cardkingdom", kingdom_list(rows)).stdout
    return {key[0]: cents for key, cents in observed(cli).items()}, output


@pytest.mark.parametrize(
    "wrong",
    [
        kingdom_row(SPARK_SHOWCASE, 99, scryfall_id=SPARK["id"]),
        kingdom_row(RELIC, 99, scryfall_id=SPARK["id"]),
        kingdom_row(SPARK, 99, name="Spark Two"),
        kingdom_row(SPARK, 99, sku="RFABC-0096"),
        kingdom_row(SPARK, 99, variation="Japanese"),
        kingdom_row(SPARK, 99, scryfall_id="0001"),
        kingdom_row(SPARK, 99, scryfall_id=some_id("not in the catalog")),
        kingdom_row(SPARK_PROMO, 99),
    ],
    ids=["sibling", "other card", "name", "number", "language", "malformed", "unknown", "finish"],
)
def test_a_row_that_disagrees_with_its_id_prices_nothing_even_alone(shop, wrong):
    found, output = prices(shop, [wrong])
    assert found == {}
    assert "1 skipped" in output


@pytest.mark.parametrize("step", [1, -1])
def test_of_two_rows_for_one_variant_the_one_that_clearly_fits_wins(shop, step):
    vaguer = kingdom_row(SPARK, 99, sku="XYZ-0001")
    found, output = prices(shop, [RIGHT, vaguer][::step])
    assert found == {SPARK["id"]: 100}
    assert "1 matched, 1 conflicting" in output


@pytest.mark.parametrize("rival", [{"price_retail": "9.00"}, {"qty_retail": 0}])
def test_two_rows_that_fit_equally_are_both_dropped(shop, rival):
    found, output = prices(shop, [RIGHT, RIGHT | rival])
    assert found == {}
    assert "2 conflicting" in output


def test_a_row_that_is_sent_twice_is_one_row(shop):
    assert prices(shop, [RIGHT, RIGHT])[0] == {SPARK["id"]: 100}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Éomer, King", "Eomer King"),
        ("Front // Back", "Front"),
        ("Goblin", "Goblin Token"),
        ("Wayfarer's Bauble", "Wayfarers Baubel"),
        ("Forest", "Forest (Full Art)"),
    ],
)
def test_a_shops_own_spelling_is_the_same_name(shop, ours, theirs):
    printing = card(ours, "abc/50")
    shop.catalog([printing])
    assert prices(shop, [kingdom_row(printing, 1, name=theirs)])[0] == {printing["id"]: 100}


def test_an_id_that_was_merged_away_still_matches(cli, web):
    old = card("Spark", "abc/1x")
    serve_scryfall(web, migrations=[migration(old, SPARK)])
    cli.update("scryfall")
    assert prices(cli, [RIGHT | {"scryfall_id": old["id"]}])[0] == {SPARK["id"]: 100}
