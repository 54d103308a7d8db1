import pytest

from tests.support.feeds import SPARK, card


@pytest.mark.parametrize("text", ["pabc 1s", "Spark (PABC) 1s", "spark (pabc) #1s"])
def test_a_printing_can_be_named_as_lists_write_it(shop, text):
    assert [row["set"] for row in shop.rows("ranges", text)] == ["pabc"]


def test_a_name_that_its_number_contradicts_is_refused(shop):
    assert "abc/2 is Old Relic" in shop("ranges", "Spark (ABC) 2", status=2).stderr


@pytest.mark.parametrize("name", ["Funke", "Little Fire"])
def test_a_number_agrees_with_a_translated_or_flavour_name(shop, name):
    shop.catalog([card("Spark", "abc/77", flavor_name="Little Fire")])
    shop.translate(SPARK, "Funke", "de")
    assert {row["collector_number"] for row in shop.rows("ranges", f"{name} (ABC) 77")} == {"77"}
    assert "abc/2 is Old Relic" in shop("ranges", f"{name} (ABC) 2", status=2).stderr


@pytest.mark.parametrize(
    ("command", "status"),
    [
        *((name, 0) for name in ("show", "variants", "ranges", "crosscheck", "history", "rulings")),
        *((f"chart {kind}", 0) for kind in ("", "--family", "--lineage")),
        *((name, 2) for name in ("watch add", "collection add", "observe --market ebay --price 1")),
    ],
)
def test_a_tokens_name_points_to_the_playable_card_that_it_begins(
    shop, command, status, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    shop.catalog([card("Ragavan", "tabc/1", layout="token"), card("Ragavan, Thief", "abc/9")])
    assert (
        'Did you mean "Ragavan, Thief"?' in shop(*command.split(), "ragavan", status=status).stderr
    )
    assert "Did you mean" not in shop(*command.split(), "tabc/1").stderr
