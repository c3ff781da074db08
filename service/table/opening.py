"""Where a table stands and what it follows, which takes no ruling."""

from collections.abc import Callable

from msgspec.structs import replace

from engine.fair_dice import commitment
from service.table.model import Duel, Seat, Seed, Table
from service.table.options import Options
from service.table.script import Script


def new_table(
    code: str, stamp: str, options: Options, now: float, group: str | None = None, topic: int | None = None
) -> Table:
    return Table(code, stamp, options, now, group, topic, outages_until=now)


def new_seed(secret: str) -> Seed:
    return Seed(secret, commitment(secret))


def with_seed(table: Table, secret: str, spare: str) -> Table:
    return replace(table, seeds=[new_seed(secret)], spare=spare)


def as_rematch(table: Table, old: Table, asker: str, waits_for_begin: bool) -> Table:
    """Only the asker and the computer players are seated. Everyone else is asked."""
    seats = [
        Seat(seat.name, seat.player, seat.level, seat.by_sms, acted_at=seat.acted_at)
        for seat in old.staying()
    ]
    return replace(
        table,
        seats=[seat for seat in seats if seat.player == asker or seat.level],
        booked=[seat for seat in seats if seat.player not in (asker, None)],
        deals_when_all_in=not waits_for_begin,
        first_table=None if old.group else old.circle,
        duel=old.duel and Duel(),
    )


def dealing_when_all_in(table: Table) -> Table:
    return replace(table, deals_when_all_in=True)


def identify_players(table: Table, uid_of: Callable[[str], str]) -> None:
    """Give each seat, and a duel, the `uid` that only its player's own record knows."""
    for seat in table.all_seats():
        if not seat.uid and seat.player:
            seat.uid = uid_of(seat.player)
    if (duel := table.duel) and duel.player and not duel.uid:
        table.duel = replace(duel, uid=uid_of(duel.player))


def note_texted(table: Table, is_texted: Callable[[str], bool]) -> None:
    for seat in table.all_seats():
        seat.by_sms = seat.player is not None and is_texted(seat.player)


def as_practice(table: Table, script: Script) -> Table:
    """Arranged dice can have no proof, so it has no seed."""
    return replace(table, script=script, seeds=[], spare="")


def as_duel(table: Table, duel: Duel) -> Table:
    return replace(table, duel=duel)


def as_daily(table: Table, begins_at: float) -> Table:
    return replace(table, begins_at=begins_at)


def moved_to_topic(table: Table, topic: int | None) -> Table:
    return replace(table, topic=topic)


def followed_by(old: Table, code: str) -> Table:
    return replace(old, rematch=code)
