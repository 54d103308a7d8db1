"""Time tracker at full size on simulated prices, each case beside its baseline in the same run."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from functools import cached_property, partial
from html import unescape
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import answers
import fixtures
import pandas as pd
from fixtures import DAY
from timing import Cost, measure, side_by_side

from tracker.demo.catalog import LAND
from tracker.demo.server import serving

PRINTINGS = 117_000
FIRST_DAY, NEXT_DAY = DAY - timedelta(days=89), DAY + timedelta(days=1)
PYTHON, TRACKER = sys.executable, Path(sys.executable).with_name("tracker")
IMPORT = [PYTHON, "-c", "import pandas, pyarrow.parquet"]
LOAD_LINES = "import gzip, json, sys\nfor line in gzip.open(sys.argv[1]): json.loads(line)"
LOAD_WHOLE = "import json, lzma, os, sys; data = json.load(lzma.open(sys.argv[1])); os._exit(0)"
LOAD_DAY = f"""{LOAD_LINES}
import lzma
json.loads(lzma.open(sys.argv[2]).read())
for name in sys.argv[3:]: json.loads(open(name, "rb").read())"""
# The pauses that tcgcsv asks for between requests are no work, and are left out.
UNPACED = "import time; time.sleep = lambda _: None; import tracker.__main__ as m; m.run()"
SHRUNK = " At this scale the sizes in the names do not apply, and there are no targets."
DAILY_FEEDS = ["scryfall", "mtgjson", "ecb", "tcgcsv", "cardmarket", "cardkingdom", "manapool"]


class Bench:
    """Each ``case_`` method yields rows: a name, a cost, its baseline's name and cost, a target."""

    def __init__(self, folder, scale, repeats):
        self.folder, self.scale, self.repeats = folder, scale, repeats
        self.first, self.next = fixtures.mirrors(int(PRINTINGS * scale))

    def run(self, *command, output="output"):
        return partial(measure, command, self.folder / output)

    def ask(self, home, *words, output="output"):
        return self.run(TRACKER, "--home", home, *words, "--as-of", DAY, output=output)

    def text(self, output="output"):
        return (self.folder / output).read_text("utf-8")

    def update(self, home, mirror, *feeds):
        flags = [word for feed in feeds for word in ("--feed", feed)]
        with serving(mirror) as url:
            return self.run(
                PYTHON, "-c", UNPACED, "--home", home, "update", "--mirror", url, *flags
            )()

    @cached_property
    def home(self):
        """A store after the backfill."""
        home = self.folder / "backfilled"
        if not (home / "rates.parquet").exists():
            self.update(fixtures.empty_store(home), self.first, "scryfall", "mtgjson", "ecb")
        return home

    @cached_property
    def card(self):
        """A card with five printings, or as near as there is."""
        names = pd.read_parquet(self.home / "catalog/printings.parquet", columns=["name"])["name"]
        return (names.value_counts().sort_index() - 5).abs().idxmin()

    def case_help(self):
        ours, base = side_by_side(
            5 * self.repeats, self.run(TRACKER, "--help"), self.run(PYTHON, "-c", "pass")
        )
        yield "--help", ours, "python -c pass", base, 6

    def case_scryfall(self):
        home, cards = self.folder / "catalog", next(self.first.glob("*/default-cards/*"))
        ours, base = side_by_side(
            self.repeats,
            lambda: self.update(fixtures.empty_store(home), self.first, "scryfall"),
            self.run(PYTHON, "-c", LOAD_LINES, cards),
        )
        answers.same_catalog(home, DAY, cards)
        yield "Scryfall's file into an empty store", ours, "gzip.open and json.loads", base, 1

    def case_backfill(self):
        home = self.folder / "backfilled"
        window = self.first / "mtgjson.com/api/v5/AllPrices.json.xz"

        def backfill():
            self.update(fixtures.empty_store(home), self.first, "scryfall", "ecb")
            return self.update(home, self.first, "mtgjson")

        ours, base = side_by_side(
            self.repeats, backfill, self.run(PYTHON, "-c", LOAD_WHOLE, window)
        )
        answers.same_backfill(home, window)
        yield "The 90-day backfill", ours, "json.load", base, 1

    def ordinary_day(self, *more_prices):
        home = fixtures.copy_of(self.home, "next-day", *more_prices)
        cost = self.update(home, self.next, *DAILY_FEEDS)
        answers.same_day(home, NEXT_DAY, self.next)
        return cost

    def case_day(self):
        patterns = [
            "*/default-cards/*", "*/*/*/AllPricesToday.json.xz", "downloads.s3.*/*/*/*.json",
            "api.cardkingdom.com/*/*/*", "manapool.com/*/*/*/*", "tcgcsv.com/*/*/*/prices",
        ]  # fmt: skip
        files = [path for pattern in patterns for path in self.next.glob(pattern)]
        ours, base = side_by_side(
            self.repeats, self.ordinary_day, self.run(PYTHON, "-c", LOAD_DAY, *files)
        )
        yield "An ordinary day, every open feed", ours, "json.loads of the downloads", base, 1.8

    def by_market(self, home):
        ours, theirs = self.folder / "ours.csv", self.folder / "theirs.csv"
        costs = side_by_side(
            self.repeats,
            self.ask(home, "ranges", "--by-market", "--market", "all", "--output", ours),
            self.run(
                *fixtures.peer(), "ranges", fixtures.peer_files(home, "sorted"), FIRST_DAY, theirs
            ),
        )
        answers.same_ranges(home, ours, theirs)
        name = f"ranges by market, {fixtures.observations(home) / 1e6:.1f} million observations"
        return name, costs[0], "the peer, sorted file", costs[1], 0.7

    def case_ranges(self):
        yield self.by_market(self.home)

    def case_dense(self):
        yield self.by_market(
            fixtures.copy_of(self.home, "dense", fixtures.every_feed_daily(self.home))
        )

    def case_show(self):
        for card, what, targets in (
            (self.card, "five printings", (0.6, 1.6)),
            (LAND, "a basic land", (None, None)),
        ):
            self.ask(self.home, "show", card, "--format", "json")()
            uuid = answers.uuids(self.home)[json.loads(self.text())["scryfall_id"]]
            built = fixtures.peer_files(self.home, "built")
            ours, peer, base = side_by_side(
                2 * self.repeats,
                self.ask(self.home, "show", card, output="ours"),
                self.run(*fixtures.peer(), "card", built, uuid, output="theirs"),
                self.run(*IMPORT),
            )
            answers.same_card(self.text("ours"), self.text("theirs"), FIRST_DAY)
            yield f"show, {what}", ours, "the peer, file as built", peer, targets[0]
            yield f"show, {what}", ours, "importing pandas and pyarrow", base, targets[1]

    def case_page(self):
        command = [TRACKER, "--home", self.home, "serve", "--port", 0, "--as-of", DAY]
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as server:
            try:
                site = next(
                    filter(None, (re.search(r"http://\S+(?=/)", s) for s in server.stdout))
                )[0]
                fetch = partial(self.page, site, self.card)
                fetch()  # The first request also loads templates and fonts.
                ours, base = side_by_side(
                    2 * self.repeats, fetch, self.ask(self.home, "show", self.card)
                )
            finally:
                server.terminate()
        yield "A served card page and its price chart", ours, "show", base, 0.4
        price = re.search(r"\$[\d,.]+\d", self.text())[0]
        answers.require(
            price in self.text("page") and price in self.text("chart"), "the page's price"
        )

    def page(self, site, card):
        get, start = build_opener(ProxyHandler({})).open, time.perf_counter()
        page = get(f"{site}/card/{card.replace(' ', '%20')}").read().decode()
        chart = get(site + unescape(re.search('<img src="(/chart[^"]+)', page)[1])).read()
        cost = Cost(time.perf_counter() - start, 0)
        (self.folder / "page").write_text(page, "utf-8")
        (self.folder / "chart").write_bytes(chart)
        return cost

    def case_reports(self):
        home = fixtures.copy_of(self.home, "collector")

        def valuing(size):
            words = "collection", "value", "--name", size, "--format", "csv"
            return self.ask(home, *words, output=f"value-{size}")

        def importing(size):
            cards = self.folder / f"cards-{size}"
            fixtures.write_collection(cards, home, int(size * self.scale))
            shutil.rmtree(home / "user", ignore_errors=True)
            words = "--home", home, "collection", "import", cards, "--name", size
            costs = self.run(TRACKER, *words)(), valuing(size)()
            return Cost(sum(cost.seconds for cost in costs), max(cost.mib for cost in costs))

        sizes = 100_000, 10_000
        many, few = side_by_side(self.repeats, *(partial(importing, size) for size in sizes))
        value, movers, ranges = side_by_side(
            self.repeats,
            valuing(10_000),
            *(
                self.ask(home, name, "--format", "csv", output=name)
                for name in ("movers", "ranges")
            ),
        )
        for size in sizes:
            answers.same_value(
                *(self.folder / n for n in (f"value-{size}", f"cards-{size}", "ranges"))
            )
        answers.same_movers(self.folder / "movers", self.folder / "ranges")
        yield "Importing and valuing 100,000 rows", many, "10,000 rows", few, 12
        yield "Valuing 10,000 holdings", value, "ranges", ranges, 1
        yield "movers", movers, "ranges", ranges, 1

    def case_doubts(self):
        home = fixtures.with_contested_ids(fixtures.copy_of(self.home, "contested"), 500)
        words = "ranges", "--by-market", "--market", "all", "--format", "csv"
        ours, base = side_by_side(
            self.repeats, *(self.ask(each, *words) for each in (home, self.home))
        )
        yield "ranges by market, with glitches throughout", ours, "with none", base, None

    def case_whole(self):
        home = fixtures.empty_store(self.folder / "first-run")
        with serving(self.first) as url:
            words = "--home", home, "run", "--mirror", url, "--as-of", DAY
            yield (
                "A first run: every open feed, and the report",
                self.run(PYTHON, "-c", UNPACED, *words)(),
                "",
                None,
                None,
            )
        yield "verify", self.run(TRACKER, "--home", home, "verify")(), "", None, None

    def case_years(self):
        years = fixtures.earlier_years(self.home, 900 if self.scale > 0.01 else 150)
        old = fixtures.copy_of(self.home, "old", years)
        for words in ["show", self.card], ["ranges"]:
            runs = (
                self.ask(home, *words, "--format", "csv", output=f"{home.name}.csv")
                for home in (old, self.home)
            )
            ours, base = side_by_side(self.repeats * (3 if "show" in words else 1), *runs)
            # Only the change over 90 days reaches back before the backfill.
            answers.same_rows(
                old.with_suffix(".csv"), self.home.with_suffix(".csv"), ["change_90d"]
            )
            yield f"{words[0]} with 900 days stored", ours, "with 90 days", base, 1.2
        ours, base = side_by_side(
            self.repeats, partial(self.ordinary_day, years), self.ordinary_day
        )
        yield "An ordinary day with 900 days stored", ours, "with 90 days", base, 1.2


def main():
    cases = [name.removeprefix("case_") for name in vars(Bench) if name.startswith("case_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="a share of the real size")
    parser.add_argument("--repeats", type=int, default=2, help="of which the quickest counts")
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    parser.add_argument("--keep", type=Path, help="a folder for the stores, to be used again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        bench = Bench(folder, options.scale, options.repeats)
        print("Simulated prices." + SHRUNK * (options.scale < 1))
        print("\n| Case | Time | Peak | Baseline | Time | Peak | Ratio | Target |")
        print("|---|--:|--:|---|--:|--:|--:|---|")
        for case in options.only:
            for row in getattr(bench, f"case_{case}")():
                row = row if options.scale >= 1 else (*row[:-1], None)
                print("|", " | ".join(cells(*row)), "|", flush=True)
        size = sum(path.stat().st_size for path in bench.home.glob("prices/*/*.parquet"))
        each = size / fixtures.observations(bench.home)
        print(f"\nThe price files take {each:.2f} bytes an observation.")


def cells(name, ours, against, base, target):
    if base is None:
        return [name, *shown(ours), *[""] * 5]
    ratio = round(ours.seconds / base.seconds, 2)
    verdict = f"{target}{', **missed**' * (ratio > target)}" if target else ""
    return [name, *shown(ours), against, *shown(base), f"{ratio:.2f}", verdict]


def shown(cost):
    seconds = f"{cost.seconds:.{2 if cost.seconds < 10 else 1}f} s"
    return seconds, f"{cost.mib:,.0f} MiB" if cost.mib else ""


if __name__ == "__main__":
    main()
