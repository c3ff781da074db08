"""Seats are numbered from 0 in joining order. A seat is in the game while it has lives."""

Lives = tuple[int, ...]


def live_seats(lives: Lives) -> list[int]:
    return [seat for seat, left in enumerate(lives) if left]


def first_live_from(lives: Lives, seat: int) -> int:
    """`seat` itself if it is still in, else the next one round the table that is."""
    for step in range(seat, seat + len(lives)):
        if lives[step % len(lives)]:
            return step % len(lives)
    raise ValueError("no seat is still in the game")


def next_live(lives: Lives, seat: int) -> int:
    return first_live_from(lives, seat + 1)


def after_losing(lives: Lives, seat: int, cost: int) -> Lives:
    return (*lives[:seat], max(0, lives[seat] - cost), *lives[seat + 1 :])


def after_gaining(lives: Lives, seat: int, gain: int) -> Lives:
    return after_losing(lives, seat, -gain)


def leaders(lives: Lives) -> tuple[int, ...]:
    most = max(lives)
    return tuple(seat for seat in live_seats(lives) if lives[seat] == most)
