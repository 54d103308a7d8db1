from xml.etree import ElementTree

import pytest

from tests.support.feeds import SPARK


def drawn(cli, *flags):
    cli("chart", "abc/1", "--output", "chart.svg", *flags)
    return ElementTree.parse("chart.svg").getroot()


def test_a_chart_marks_the_low_the_high_and_the_current_price(shop):
    shop.prices(SPARK, {30: 1, 29: 4, 0: 2})
    texts = set(drawn(shop).itertext())
    assert {"low $1.00", "high $4.00", "TCGplayer range, 3 observations"} <= texts
    assert "Nonfoil: $2.00 on TCGplayer, 2026-03-10" in texts
    assert "No price in these 90 days" in texts


def test_a_gap_stays_a_gap(shop):
    shop.prices(SPARK, {31: 1, 30: 2, 1: 3, 0: 2})
    paths = [path for path in drawn(shop).iterfind(".//{*}path") if path.get("clip-path")]
    (line,) = [path for path in paths if "stroke-width: 2.2" in path.get("style")]
    assert line.get("d").count("M") == 2


def test_a_shops_prices_are_drawn_labelled_when_there_are_no_others(shop):
    shop.prices(SPARK, {0: "0.49"}, "cardkingdom")
    assert "Card Kingdom (asking)" in set(drawn(shop, "--finish", "nonfoil").itertext())


@pytest.mark.parametrize(
    ("flags", "advice"),
    [(["--finish", "etched"], "nonfoil and foil"), (["--output", "a.doc"], ".png")],
)
def test_an_impossible_chart_is_explained(shop, flags, advice):
    assert advice in shop("chart", "abc/1", *flags, status=2).stderr
