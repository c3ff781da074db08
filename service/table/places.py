"""Who placed where, once a game has been played out."""

from typing import NamedTuple

from service.table.model import Seat, Table


class Merit(NamedTuple):
    """What seats are placed by, in that order. More is better."""

    played_it: bool
    lives: int
    out_as: int
    right_calls: int
    bluffs_through: int


def merits(table: Table) -> list[Merit]:
    stayed = [n for n, seat in enumerate(table.seats) if not (seat.mostly_stood_in_for or seat.gave_up)]

    def played_it(seat: Seat) -> bool:
        if seat.gave_up:
            # Walking out is no way to win, even over a stand-in.
            return any(table.lives[n] for n in stayed) and not seat.mostly_stood_in_for
        return not (stayed and seat.mostly_stood_in_for)

    return [
        Merit(
            played_it(seat),
            lives,
            seat.out_as,
            seat.tally.catches,
            seat.tally.got_through,
        )
        for seat, lives in zip(table.seats, table.lives, strict=True)
    ]


def places(table: Table) -> tuple[int, ...]:
    """By seat. Seats that are level share a place, as in 1, 1, 3."""
    all_merits = merits(table)
    return tuple(1 + sum(other > merit for other in all_merits) for merit in all_merits)
