"""Quiet hours: the part of each night in which a player's clock stands still."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Struct

from service.table.options import DAY

DEFAULT_HOURS = (22 * 60, 8 * 60)
LONGEST_NIGHT = 12 * 60

DAY_MINUTES = 24 * 60
_EPOCH = datetime(1970, 1, 1)
_LAST_DAY = (datetime(2200, 1, 1) - _EPOCH).days
"""Nights are counted up to here, so that every search ends."""


class Quiet(Struct, frozen=True, array_like=True):
    """Times are Unix seconds. A night includes its start and excludes its end."""

    zone: str
    start: int
    """Minutes after local midnight, like `end`."""
    end: int

    def covers(self, at: float) -> bool:
        return self.wakes_at(at) > at

    def wakes_at(self, at: float) -> float:
        """`at` itself if the player is awake."""
        for dusk, dawn in self._nights_after(at):
            return dawn if dusk <= at else at
        return at

    def awake_between(self, start: float, end: float) -> float:
        awake = 0.0
        for dusk, dawn in self._nights_after(start):
            if dusk >= end:
                break
            awake += max(0.0, dusk - start)
            start = dawn
        return awake + max(0.0, end - start)

    def after_awake(self, start: float, seconds: float) -> float:
        """The earliest moment by which that many waking seconds have passed."""
        left = max(0.0, seconds)
        for dusk, dawn in self._nights_after(start):
            awake = max(0.0, dusk - start)
            if left <= awake:
                break
            start, left = dawn, left - awake
        return start + left

    def _nights_after(self, at: float) -> Iterator[tuple[float, float]]:
        """The nights that are not over by `at`, in order."""
        if self.start == self.end or not 0 <= at < _LAST_DAY * DAY:
            return
        # Far west of Greenwich, the night of the day before yesterday may still be running.
        for day in range(int(at // DAY) - 2, _LAST_DAY):
            dusk, dawn = _night(self.zone, self.start, self.end, day)
            if dawn > at and dawn > dusk:
                yield dusk, dawn


@lru_cache(maxsize=4096)
def _night(zone: str, start: int, end: int, day: int) -> tuple[float, float]:
    """An edge in a repeated hour is taken so that the night is unbroken: first dusk, last dawn."""
    dusk = _EPOCH + timedelta(days=day, minutes=start % DAY_MINUTES)
    dawn = dusk + timedelta(minutes=(end - start) % DAY_MINUTES)
    return _moment(dusk, zone_info(zone), fold=0), _moment(dawn, zone_info(zone), fold=1)


def _moment(wall: datetime, zone: tzinfo, fold: int) -> float:
    """When clocks show `wall` or, if they skip it, when they jump past it."""
    first, second = (wall.replace(tzinfo=zone, fold=each).timestamp() for each in (0, 1))
    if first <= second:
        return second if fold else first
    around = range(int(second), int(first) + 1)
    jump = bisect_left(around, wall, key=lambda at: datetime.fromtimestamp(at, zone).replace(tzinfo=None))
    return float(around.start + jump)


@lru_cache(maxsize=1024)
def zone_info(zone: str) -> tzinfo:
    """For an IANA name or a fixed offset such as `UTC+05:30`. A name that is not known counts as UTC."""
    if fixed := re.fullmatch(r"UTC([+-])([01][0-9]):([0-5][0-9])", zone):
        offset = timedelta(hours=int(fixed[2]), minutes=int(fixed[3]))
        return timezone(offset if fixed[1] == "+" else -offset)
    if not re.fullmatch(r"[\w+-]{1,32}(/[\w+-]{1,32}){0,2}", zone, re.ASCII):
        return UTC
    try:
        return ZoneInfo(zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return UTC


def next_time(minute: int, zone: str, now: float) -> float:
    """The first moment after `now` at which that zone's clocks show that minute after midnight."""
    today, clock = datetime.fromtimestamp(now, zone_info(zone)).date(), time(*divmod(minute, 60))
    moments = (
        datetime.combine(today + timedelta(days), clock, zone_info(zone)).timestamp() for days in range(3)
    )
    return next(moment for moment in moments if moment > now)
