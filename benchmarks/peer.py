"""The peer, mtgjson-sdk. This file runs in the peer's own environment.

peer.py prepare HOME FOLDER ORDER      write a store's observations as MTGJSON's AllPrices.parquet
peer.py card FOLDER UUID               one card's history, as JSON
peer.py ranges FOLDER FIRST_DAY FILE   every series' range, as CSV
"""

import json
import sys
from pathlib import Path

ORDERS = {"built": "date, uuid", "sorted": "uuid, provider, price_type, finish, date"}


def prepare(home, folder, order):
    import duckdb

    path = Path(folder, "parquet", "AllPrices.parquet")
    path.parent.mkdir(parents=True, exist_ok=True)
    duckdb.sql(f"""
        COPY (
            SELECT uuid, CAST(day AS VARCHAR) AS date,
                if(market = 'cardhoarder', 'mtgo', 'paper') AS source, market AS provider,
                CASE measure WHEN 'price' THEN 'retail' WHEN 'buy' THEN 'buylist' ELSE measure END
                    AS price_type,
                replace(finish, 'nonfoil', 'normal') AS finish, cents / 100 AS price, currency
            FROM '{home}/prices/*/*.parquet'
            JOIN (
                SELECT min(uuid) AS uuid, scryfall_id FROM '{home}/catalog/mtgjson_ids.parquet'
                GROUP BY scryfall_id
            ) USING (scryfall_id)
            ORDER BY {ORDERS[order]}
        ) TO '{path}' (COMPRESSION zstd)""")


def sdk(folder):
    from mtgjson_sdk import MtgjsonSDK

    return MtgjsonSDK(cache_dir=folder, offline=True)


def card(folder, uuid):
    print(json.dumps(sdk(folder).prices.history(uuid), default=str))


def ranges(folder, first_day, path):
    peer = sdk(folder)
    peer._conn.ensure_views("all_prices")
    peer.sql(f"""
        COPY (
            SELECT uuid, finish, provider, min(price) AS low, max(price) AS high,
                avg(price) AS mean, count(*) AS observations, arg_max(price, date) AS price
            FROM all_prices
            WHERE price_type = 'retail' AND source = 'paper' AND date >= '{first_day}'
            GROUP BY ALL
        ) TO '{path}'""")


if __name__ == "__main__":
    {"prepare": prepare, "card": card, "ranges": ranges}[sys.argv[1]](*sys.argv[2:])
