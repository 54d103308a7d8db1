"""Days are UTC calendar days; in arrays they are numbers counted from 1970-01-01."""

from datetime import UTC, date, datetime, timedelta
from typing import SupportsInt

from tracker.model.errors import InputError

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
    return day
