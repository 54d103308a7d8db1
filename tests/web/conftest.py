import pytest

from tests.support.feeds import CATALOG, SPARK, SPARK_SHOWCASE, ago, json_lines, priced
from tests.support.languages import FRENCH, RULINGS, rulings, translated
from tests.support.layouts import BARE, HOSTILE, LAYOUTS, MARKUP
from tests.support.running import Cli


@pytest.fixture(scope="package")
def stocked(tmp_path_factory):
    """A store with prices, translations, every layout and markup. Do not change it."""
    cli = Cli(tmp_path_factory.mktemp("web") / "home")
    own = [priced(SPARK, usd="2.00"), priced(SPARK_SHOWCASE, usd="10.00")]
    cli.catalog(
        [*CATALOG, *(item | {"artist": "Studio One"} for item in own), *LAYOUTS, BARE, HOSTILE]
    )
    cli.rates({ago(days): {"USD": "2.0"} for days in (0, 30)})
    cli.prices(SPARK, {7: 1})
    hostile = rulings([MARKUP])[0] | {"oracle_id": HOSTILE["oracle_id"]}
    cli("ingest", "scryfall", cli.file("rulings.gz", json_lines([*rulings(), hostile])))
    cli(
        "ingest",
        "languages",
        cli.file("all.gz", json_lines([FRENCH, translated(HOSTILE, "fr", MARKUP, MARKUP)])),
    )
    cli(
        "ingest",
        "translations",
        cli.file("mine.csv", f"language,english,translation\nfr,{RULINGS[2]},Traduit."),
    )
    return cli
