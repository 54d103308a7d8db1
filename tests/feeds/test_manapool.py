from tests.support.feeds import RELIC, SPARK_PROMO, ago, card
from tests.support.shops import MANAPOOL, load, observed, pool_list, pool_row


def test_the_cheapest_copy_is_the_price_and_stock_needs_a_single_finish(shop):
    rows = [
        pool_row(RELIC, 218, price_cents_foil=None, price_cents_etched=2237677959),
        pool_row(SPARK_PROMO, None, price_cents_foil=79),
    ]
    load(shop, "manapool", pool_list(rows))
    assert {(r["finish"], r["measure"], r["cents"], r["stock"]) for r in shop.stored()} == {
        ("nonfoil", "price", 218, None),
        ("etched", "price", 2237677959, None),
        ("foil", "price", 79, 7),
    }


def test_a_two_sided_token_does_not_price_its_front(shop):
    token = card("Cat", "tabc/1", layout="token")
    shop.catalog([token])
    both = pool_row(token, 999, name="Cat // Horse", number="1-10", price_cents_foil=999)
    load(shop, "manapool", pool_list([pool_row(token, 34), both]))
    assert observed(shop) == {(token["id"], "nonfoil", "price"): 34}


def test_an_account_token_is_sent_if_there_is_one(shop, web):
    web.put(MANAPOOL, pool_list([pool_row(RELIC, 1)]))
    shop.settings('[keys]\nmanapool_email = "me@example.org"\nmanapool_token = "t-1"')
    shop.update("manapool")
    assert web.requests[0].headers["X-ManaPool-Access-Token"] == "t-1"


def test_a_card_that_leaves_the_list_is_no_longer_on_offer(shop):
    load(shop, "manapool", pool_list([pool_row(SPARK_PROMO, price_cents_foil=79)], ago(2)))
    load(shop, "manapool", pool_list([pool_row(RELIC, 218)]))

    def offer(day):
        row = shop.rows("variants", "Spark", "--as-of", day)[-1]
        return row["set"], row["ask"], row["stock"]

    assert offer(ago(1)) == ("pabc", "0.79", "7")
    assert offer(ago(0)) == ("pabc", "", "0")
