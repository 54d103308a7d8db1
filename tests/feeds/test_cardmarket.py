import pytest

from tests.support.feeds import RELIC, SPARK, SPARK_PROMO, ago, card
from tests.support.shops import guide, guide_row, load, observed


def test_the_trend_is_the_price_and_zero_null_and_absent_are_none(shop):
    rows = [
        guide_row(SPARK, 575, low=0.02, avg1=9.0, trend_foil=0, low_foil=None),
        guide_row(SPARK_PROMO, 0, low=0.5, trend_foil=0.97, low_foil=0.5),
    ]
    load(shop, "cardmarket", guide(rows))
    assert observed(shop) == {
        (SPARK["id"], "nonfoil", "price"): 57500,
        (SPARK_PROMO["id"], "foil", "price"): 97,
        (SPARK_PROMO["id"], "foil", "low"): 50,
    }
    assert {row["currency"] for row in shop.stored()} == {"EUR"}


def test_a_plain_low_counts_only_where_no_foil_shares_the_product(shop):
    alone = card("Alone", "old/1", ["nonfoil"], cardmarket_id=1)
    plain = card("Twin", "old/2", ["nonfoil"], cardmarket_id=2)
    starred = card("Twin", "old/2★", ["foil"], cardmarket_id=2)
    shop.catalog([alone, plain, starred])
    load(
        shop,
        "cardmarket",
        guide([guide_row(alone, low=1), guide_row(plain, 2, low=1, trend_foil=9)]),
    )
    assert observed(shop) == {
        (alone["id"], "nonfoil", "low"): 100,
        (plain["id"], "nonfoil", "price"): 200,
        (starred["id"], "foil", "price"): 900,
    }


def test_etched_is_priced_only_where_it_cannot_be_the_foil(shop):
    carved = card("Carved", "abc/7", ["etched"], cardmarket_id=7)
    shop.catalog([carved])
    load(shop, "cardmarket", guide([guide_row(item, trend_foil=3) for item in (RELIC, carved)]))
    assert set(observed(shop)) == {
        (RELIC["id"], "foil", "price"),
        (carved["id"], "etched", "price"),
    }


@pytest.mark.parametrize(("time", "back"), [("02:44:00+0100", 3), ("01:30:00+0200", 4)])
def test_a_guide_is_dated_by_its_own_stamp(shop, time, back):
    document = guide([guide_row(SPARK, 1)]) | {"createdAt": f"{ago(3)}T{time}"}
    assert "own dates" in load(shop, "cardmarket", document, "--date", ago(0), status=2).stderr
    load(shop, "cardmarket", document)
    assert shop.cents() == {ago(back): 100}
