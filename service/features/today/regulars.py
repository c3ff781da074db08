"""The computer players who fill a day's gaps. Each lies only when they must, and has a tell."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from service.chat.translator import later
from service.features.today.cups import RULES, Cup, Lie, draw

_KEEPS_HABIT = 0.85


class Regular(NamedTuple):
    line: str
    favourites: Callable[[Sequence[int]], Sequence[int]] = lambda allowed: allowed
    """The lies that they like, among the allowed claims from low to high."""
    talks_when_lying: float = 0.25
    talks_when_true: float = 0.25


def _is_pair(rank: int) -> bool:
    return rank % 11 == 0


REGULARS = {
    "Otto": Regular(later("Just enough."), lambda allowed: allowed[:2]),
    "Queenie": Regular(later("Naturally."), lambda allowed: [rank for rank in allowed if _is_pair(rank)]),
    "Vera": Regular(later("Lucky me."), lambda allowed: (64, 65)),
    "Polly": Regular(later("Honest!"), talks_when_lying=_KEEPS_HABIT, talks_when_true=1 - _KEEPS_HABIT),
    "Silas": Regular(later("Try me."), talks_when_lying=1 - _KEEPS_HABIT, talks_when_true=_KEEPS_HABIT),
}


def cup_of(name: str, chance: Random) -> Cup:
    regular, (to_match, roll) = REGULARS[name], draw(chance)
    allowed = RULES.claims_after(to_match)
    if roll in allowed:
        claim, talks = roll, regular.talks_when_true
    else:
        lies = regular.favourites(allowed) if chance.random() < _KEEPS_HABIT else allowed
        claim, talks = chance.choice(lies), regular.talks_when_lying
    return Cup(name, to_match, roll, claim, line=regular.line if chance.random() < talks else "")


def believes(claim: int, past_lies: Sequence[Lie], chance: Random) -> bool:
    """A regular's verdict on a lone player's claim. It doubts whatever is close to an earlier lie."""
    is_familiar = any(abs(RULES.height(rank) - RULES.height(claim)) <= 1 for rank, _ in past_lies)
    return chance.random() < (0.15 if is_familiar else 0.6)
