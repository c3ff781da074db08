"""Where a table stands and what it follows, which takes no ruling."""

from collections.abc import Callable

from msgspec.structs import replace

from engine.fair_dice import commitment
from service.table.model import Duel, Seat, Seed, Table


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
