"""What the alerts remember between runs. It is one file, so that it changes in one step."""

from datetime import date
from pathlib import Path

import msgspec

from tracker.store.files import damaged, replacing


class Seen(msgspec.Struct, frozen=True):
    """Whether a condition held when it was last known, on what day, and on what ``basis``."""

    holds: bool
    day: date
    basis: str = ""


class KnownCard(msgspec.Struct, frozen=True):
    """A card's printings by set and number, and its ``bans`` by format; ``None`` is unknown."""

    printings: list[str]
    bans: dict[str, str] | None


class Alert(msgspec.Struct):
    """``sent`` has the digests of the targets that have it; it is ``due`` until all do."""

    day: date
    text: str
    due: bool = True
    sent: list[str] = []


class AlertState(msgspec.Struct):
    """``formats`` are those that the catalog knew of."""

    conditions: dict[str, Seen] = {}
    cards: dict[str, KnownCard] = {}
    formats: list[str] = []
    alerts: list[Alert] = []


def _path(home: Path) -> Path:
    return home / "user" / "alerts.json"


def read_alerts(home: Path) -> AlertState:
    """The state, which is empty before the first run."""
    try:
        return msgspec.json.decode(_path(home).read_bytes(), type=AlertState)
    except FileNotFoundError:
        return AlertState()
    except ValueError as error:
        raise damaged(_path(home), error) from None


def write_alerts(home: Path, state: AlertState) -> None:
    """Replace the state; this needs the lock of ``editing``."""
    with replacing(_path(home)) as file:
        file.write(msgspec.json.encode(state))
