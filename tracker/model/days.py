"""Days are UTC calendar days; in arrays they are numbers counted from 1970-01-01."""

from datetime import UTC, date, datetime, timedelta, tzinfo
from pathlib import Path
from typing import SupportsInt

from tracker.model.errors import BadFileError, InputError

EPOCH = date(1970, 1, 1)
FIRST_DAY = date(1993, 1, 1)  # The game was published that year.


def now() -> datetime:
    """The present moment in UTC. The one place that reads the clock."""
    return datetime.now(UTC)


def today() -> date:
    """Today in UTC."""
    return now().date()


def latest_day() -> date:
    """The newest day that a price can carry: it is already tomorrow somewhere."""
    return today() + timedelta(days=1)


def utc_day(stamp: datetime) -> date:
    """The UTC day of a time stamp that has a zone."""
    return stamp.astimezone(UTC).date()


def parse_stamp(stamp: str, zone: tzinfo | None = None) -> date:
    """The UTC day of a feed's time stamp. ``zone`` is for a feed whose stamps have none."""
    try:
        moment = datetime.fromisoformat(stamp.strip())
    except ValueError:
        raise BadFileError(f"{stamp[:40]!r} is not a time stamp") from None
    if moment.tzinfo is None and zone is None:
        raise BadFileError(f"its time stamp {stamp!r} has no zone")
    return utc_day(moment.replace(tzinfo=moment.tzinfo or zone))


def file_day(path: Path) -> date:
    """The day on which a file was saved."""
    return min(today(), datetime.fromtimestamp(path.stat().st_mtime, UTC).date())


def day_number(day: date) -> int:
    """A day as it is held in arrays."""
    return (day - EPOCH).days


def numbered_day(number: SupportsInt) -> date:
    """The day that ``day_number`` gave this number."""
    return EPOCH + timedelta(days=int(number))


def days_ending(last: date, count: int) -> list[date]:
    """``count`` days in a row, oldest first."""
    return [last - timedelta(days=back) for back in reversed(range(count))]


def parse_day(value: str | date) -> date:
    """Read a day given as an argument."""
    try:
        day = date.fromisoformat(value.strip()) if isinstance(value, str) else value
    except ValueError:
        raise InputError(f"{value!r} is not a day. Write it as YYYY-MM-DD.") from None
    day = date(day.year, day.month, day.day)
    if day < FIRST_DAY:
        raise InputError(f"{day} is before the first Magic card. Write the day as YYYY-MM-DD.")
    if day.year > 2200:
        raise InputError(f"{day} is too far ahead. Write the day as YYYY-MM-DD.")
    return day
