"""Who placed where, once a game is over."""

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
        Merit(played_it(seat), lives, seat.out_as, seat.tally.catches, seat.tally.got_through)
        for seat, lives in zip(table.seats, table.lives, strict=True)
    ]


def places(table: Table) -> tuple[int, ...]:
    """By seat. Seats that are level share a place, as in 1, 1, 3."""
    all_merits = merits(table)
    return tuple(1 + sum(other > merit for other in all_merits) for merit in all_merits)


def quitters(table: Table) -> list[int]:
    """The seats that cut the game short without the consent of a player who was ahead of them."""
    if table.ending != "abandoned" and not table.won_by_removal:
        return []
    return sorted({n for seat in table.seats for n in seat.overruled_by})


def places_when_cut_short(table: Table) -> tuple[int, ...]:
    """By seat. The quitters go out now, and those who would have played on are level."""
    gone = quitters(table)
    keys = [
        (True, 0, 0) if (lives or seat.overruled_by) and n not in gone else (False, lives, seat.out_as)
        for n, (seat, lives) in enumerate(zip(table.seats, table.lives, strict=True))
    ]
    return tuple(1 + sum(other > key for other in keys) for key in keys)
