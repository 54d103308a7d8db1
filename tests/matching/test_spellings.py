import pytest

from tests.support.feeds import card


@pytest.mark.parametrize("text", ["pabc 1s", "Spark (PABC) 1s", "spark (pabc) #1s"])
def test_a_printing_can_be_named_as_lists_write_it(shop, text):
    assert [row["set"] for row in shop.rows("ranges", text)] == ["pabc"]


def test_a_name_that_its_number_contradicts_is_refused(shop):
    assert "abc/2 is Old Relic" in shop("ranges", "Spark (ABC) 2", status=2).stderr


@pytest.mark.parametrize("command", ["show", "variants"])
def test_a_tokens_name_points_to_the_playable_card_that_it_begins(shop, command):
    shop.catalog([card("Ragavan", "tabc/1", layout="token"), card("Ragavan, Thief", "abc/9")])
    assert 'Did you mean "Ragavan, Thief"?' in shop(command, "ragavan").stderr
    assert "Did you mean" not in shop(command, "tabc/1").stderr
