"""Where a table stands and what it follows, which takes no ruling."""

from collections.abc import Container

from msgspec.structs import replace

from service.table.model import Absence, Seat, Table
from service.table.options import Options


def new_table(
    code: str, stamp: str, options: Options, now: float, group: str | None = None, topic: int | None = None
) -> Table:
    return Table(code, stamp, options, now, group, topic, outages_until=now)


def with_seats_of(table: Table, old: Table, absent: Container[str | None]) -> Table:
    """A rematch's seats. Those of the `absent` players start with a stand-in."""
    lives = table.options.rules.starting_lives
    seats = [
        Seat(
            seat.name,
            seat.player,
            seat.level,
            seat.by_sms,
            Absence(lives) if seat.player in absent else None,
            acted_at=seat.acted_at,
        )
        for seat in old.staying()
    ]
    return replace(table, seats=seats)


def moved_to_topic(table: Table, topic: int | None) -> Table:
    return replace(table, topic=topic)


def followed_by(old: Table, code: str) -> Table:
    return replace(old, rematch=code)
