"""Ways in which a rival might claim and call. `hard` weighs them by how well they explain each seat."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import mul
from typing import NamedTuple

from engine.bots.mia.ladder import Ladder, Offer
from engine.bots.mia.solved import CERTAIN, shipped_tables
from engine.bots.weights import dot, logistic, normalised
from engine.moves import Blind

_SLIP = 0.04
"""How often anyone acts out of style. It keeps one odd move from ruling a style out."""


class Habit(NamedTuple):
    """A way to claim: what a player does with a roll that they could claim, and which lies they like."""

    truthful: float
    undersells: bool
    """Its bluffs with such a roll are under it, not over it."""
    lie: str


_LIES: dict[str, Callable[[Ladder, Offer, int], float]] = {
    "lowest": lambda ladder, offer, place: 0.03**place,
    "near": lambda ladder, offer, place: 0.7**place,
    "plausible": lambda ladder, offer, place: dot(ladder.chances, offer.truth) ** 0.5,
    "blind": lambda ladder, offer, place: 0.5**place,
}
"""How much each kind of liar likes a spoken offer."""
_LIKING_FOR_BLIND = {"blind": 4}
"""The other kinds never go blind."""
_CANDOUR_PRIORS = {(1.0, False): 0.3, (0.7, False): 0.25, (0.1, False): 0.07, (0.2, True): 0.06}
_HABITS = {
    Habit(*candour, lie): prior / len(_LIES) for candour, prior in _CANDOUR_PRIORS.items() for lie in _LIES
}
CLAIMING_PRIORS = (0.25, 0.07, *_HABITS.values())
"""The solved strategy, any offer at random, then the habits."""

_CALL_RATES = (0.0, 0.3, 0.6, 1.0)
_CALL_BELOW_REACH = (0.75, 0.6, 0.47, 0.36, 0.25, 0.12)
_CALL_BELOW_EARLIER_REACH = (0.65, 0.45, 0.25)
CALLING_PRIORS = (0.25, *[0.05] * 4, 0.04, 0.08, 0.12, 0.1, 0.08, 0.04, *[0.03] * 3)
"""The solved strategy; a fixed rate; when the claim is hard to reach; when the one before it was."""


class Forecast(NamedTuple):
    """What each style makes of one offer on one rung."""

    made_true: tuple[float, ...]
    """For each claiming style, the chance that it makes this offer and a call would find it true."""
    made_false: tuple[float, ...]
    called: tuple[float, ...]
    """For each calling style."""


@cache
def forecasts(ladder: Ladder, rung: int) -> list[Forecast]:
    """One for each offer on the rung."""
    offers = ladder.offers[rung]
    by_style = [list(zip(*policy, strict=True)) for policy in _claiming_policies(ladder, rung)]

    def made(place: int, share_by_height: Iterable[float]) -> tuple[float, ...]:
        rolls = list(map(mul, ladder.chances, share_by_height))
        at_random = sum(rolls) / len(offers)
        return tuple(_with_slips(dot(rolls, style[place]), at_random) for style in by_style)

    return [
        Forecast(
            made_true=made(place, offer.truth),
            made_false=made(place, (1 - truth for truth in offer.truth)),
            called=tuple(_with_slips(rate, 0.5) for rate in _call_rates(ladder, rung, place)),
        )
        for place, offer in enumerate(offers)
    ]


def _with_slips(in_style: float, at_random: float) -> float:
    return (1 - _SLIP) * in_style + _SLIP * at_random


def _claiming_policies(ladder: Ladder, rung: int) -> Iterator[list[list[float]]]:
    """For each style and each height held, the chance of each offer."""
    offers = ladder.offers[rung]
    yield [normalised(row) for row in shipped_tables()[ladder.name][rung].offers]
    yield [[1 / len(offers)] * len(offers)] * len(ladder.chances)
    lies = {kind: _chances_of_lies(kind, ladder, offers) for kind in _LIES}
    own_places = [held + 1 - offers[0].leads_to for held in range(len(ladder.chances))]
    spoken = sum(offer.move != Blind() for offer in offers)
    for habit in _HABITS:
        yield [_by_habit(habit, lies[habit.lie], own, spoken) for own in own_places]


def _chances_of_lies(kind: str, ladder: Ladder, offers: list[Offer]) -> list[float]:
    spoken, blind = _LIES[kind], _LIKING_FOR_BLIND.get(kind, 0)
    return normalised(
        [blind if offer.move == Blind() else spoken(ladder, offer, n) for n, offer in enumerate(offers)]
    )


def _by_habit(habit: Habit, lies: list[float], own: int, spoken: int) -> list[float]:
    """`own` is the place of the roll itself among the offers: negative if it is too low to claim."""
    if own < 0:
        return lies
    bluffs = range(own) if habit.undersells else range(own + 1, spoken)[:6]
    row = [0.0] * len(lies)
    row[own] = habit.truthful if bluffs else 1
    for place, share in zip(bluffs, _falling_shares(len(bluffs)), strict=True):
        row[place] = (1 - habit.truthful) * share
    return row


@cache
def _falling_shares(count: int) -> list[float]:
    return normalised([0.7**step for step in range(count)])


def _call_rates(ladder: Ladder, rung: int, place: int) -> Iterator[float]:
    yield shipped_tables()[ladder.name][rung].calls[place] / CERTAIN
    yield from _CALL_RATES
    reach = ladder.reach(ladder.offers[rung][place].leads_to)
    yield from (logistic((limit - reach) / 0.025) for limit in _CALL_BELOW_REACH)
    yield from (logistic((limit - ladder.reach(rung)) / 0.08) for limit in _CALL_BELOW_EARLIER_REACH)
