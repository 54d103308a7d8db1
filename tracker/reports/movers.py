"""The variants whose price moved most."""

import pandas as pd


def biggest_movers(ranges: pd.DataFrame, count: int, min_price: float) -> pd.DataFrame:
    """The week's largest changes, one a printing, of cards worth ``min_price`` then or now."""
    change = ranges["change_7d"]
    dearer = ranges["price"] / (1 + change.clip(-99.9, 0) / 100)
    moved = ranges[(change.abs() > 0) & (dearer >= min_price)]
    order = moved["change_7d"].abs().sort_values(ascending=False, kind="stable").index
    return moved.loc[order].drop_duplicates("scryfall_id").head(count)
