"""Instants, which are whole microseconds since 1970 began, and lengths of time in that unit."""

from datetime import datetime, timedelta

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
_EPOCH = datetime(1970, 1, 1)


def iso_time(instant: int) -> str:
    """Return a time as results save it: in UTC or, where no input has a zone, as it was written."""
    return (_EPOCH + timedelta(microseconds=int(instant))).isoformat()


def instant_of(saved: str) -> int:
    """Return the instant of a time as results save it."""
    return (datetime.fromisoformat(saved) - _EPOCH) // timedelta(microseconds=1)
