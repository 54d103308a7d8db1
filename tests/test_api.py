import pandas as pd
import pytest

import tracker
from tests.support.feeds import SPARK, TODAY


def test_the_api_gives_dataframes_of_what_the_commands_print(shop):
    shop.prices(SPARK, {7: "1.00", 0: "1.50"})
    store = tracker.open_store(shop.home)
    assert store.catalog().set_index("scryfall_id").loc[SPARK["id"], "type_line"] == "Instant"
    history = store.history("abc/1")
    assert history["price"].tolist() == [1.0, 1.5]
    assert history["day"].iloc[-1] == pd.Timestamp(TODAY)
    ranges = store.ranges(set="abc", finish="nonfoil", markets="tcgplayer")
    assert list(ranges.columns) == list(shop.row(SPARK))
    assert ranges.dropna(subset="price")[["price", "change_7d"]].values.tolist() == [[1.5, 50.0]]
    assert len(store.variants("Spark", as_of="2026-03-09")) == 5
    assert store.movers(kinds=[])["change_percent"].tolist() == [50.0]


def test_a_store_that_is_open_sees_new_data(shop):
    store = tracker.open_store(shop.home)
    with pytest.warns(UserWarning, match="no prices yet"):
        assert store.history("Spark").empty
    shop.prices(SPARK, {0: 1})
    assert len(store.history("Spark")) == 1


def test_failures_are_one_kind_of_error(shop, tmp_path):
    with pytest.raises(tracker.TrackerError, match="tracker update"):
        tracker.open_store(tmp_path / "nowhere")
    with pytest.raises(tracker.TrackerError, match="Did you mean"):
        tracker.open_store(shop.home).variants("Sparc")
