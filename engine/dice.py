"""Dice, and where they come from."""

from collections.abc import Callable
from functools import lru_cache
from math import comb
from random import Random

Dice = tuple[int, ...]
Roller = Callable[[int], Dice]
"""Rolls the given number of dice."""

FACES = (1, 2, 3, 4, 5, 6)


def roller_from(chance: Random) -> Roller:
    return lambda count: tuple(chance.choice(FACES) for _ in range(count))


@lru_cache(maxsize=8192)
def chance_of_at_least(hits: int, dice: int, each: float) -> float:
    """The chance that `hits` or more of `dice` unseen dice match, when one matches with chance `each`."""
    if hits <= 0:
        return 1.0
    return sum(comb(dice, k) * each**k * (1 - each) ** (dice - k) for k in range(hits, dice + 1))
