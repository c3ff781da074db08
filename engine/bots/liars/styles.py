"""Ways in which a rival might bid and call, and what a bid then says about the bidder's cup."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

from engine.bots.liars.choices import least_quantity
from engine.bots.weights import logistic, normalised
from engine.dice import FACES, Dice
from engine.liars import LiarsRules, LiarsView

Counts = tuple[int, ...]
"""How many of a cup's dice count for each face, wild ones included."""


class Motives(NamedTuple):
    """Why a bid is on its face. A style is a mix of these."""

    safest: float
    """It is the likeliest of the lowest raises on each face."""
    strongest: float
    """The cup holds many of it."""
    whim: float
    """No reason that depends on the cup."""
    decoy: float
    """The cup holds few of it."""
    following: float
    """It is the face of the standing bid."""


BIDDING_STYLES = {
    Motives(0.93, 0.03, 0.02, 0.01, 0.01): 0.16,
    Motives(0.7, 0.05, 0.23, 0.01, 0.01): 0.16,
    Motives(0.45, 0.38, 0.13, 0.02, 0.02): 0.18,
    Motives(0.4, 0.1, 0.43, 0.05, 0.02): 0.1,
    Motives(0.04, 0.89, 0.05, 0.01, 0.01): 0.1,
    Motives(0.04, 0.55, 0.31, 0.08, 0.02): 0.1,
    Motives(0.02, 0.04, 0.88, 0.04, 0.02): 0.08,
    Motives(0.02, 0.03, 0.14, 0.8, 0.01): 0.04,
    Motives(0.1, 0.1, 0.05, 0.01, 0.74): 0.08,
}
"""Each with its prior chance."""
_PLAIN_JUMPS, _JUMPS = 0.01, 0.25
"""The chance of a bid above the lowest on its face: for the safest and following bids, and for the rest."""

_CALL_RATES = (0.03, 0.3, 0.6, 0.97)
_CALL_BELOW_ODDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75)
CALLING_PRIORS = (0.03, 0.04, 0.02, 0.03, 0.06, 0.12, 0.18, 0.22, 0.18, 0.08, 0.04)
"""A fixed rate, then calling when the plain odds of the bid are below some limit."""


@lru_cache(maxsize=4096)
def call_rates(odds: float) -> tuple[float, ...]:
    """For each calling style, given the chance of the bid as the caller's own cup makes it."""
    return (*_CALL_RATES, *(0.02 + 0.96 * logistic((limit - odds) / 0.06) for limit in _CALL_BELOW_ODDS))


class Situation(NamedTuple):
    """All that the styles consider about a bid, so that many bids can share one cached answer."""

    wild: bool
    face: int
    follows: bool | None
    """Whether it is on the face of the bid before it. None for an opening."""
    jumped: bool
    order: tuple[int, ...]
    """The faces that could be bid, in the order of their lowest raises."""
    needs: tuple[int, ...]
    """For each of those bids, how many dice the bidder's own cup needs to feel as safe as for the others."""


def situation(view: LiarsView, index: int) -> Situation:
    """Of the round's bid number `index`."""
    placed, rules = view.claims[index], view.rules
    face, standing = placed.bid.face, view.claims[index - 1].bid if index else None
    size = rules.cup_sizes(view.lives)[placed.seat]
    lowest = {bid.face: bid.quantity for bid in rules.lowest_after(standing)}
    # Wild ones help every face but their own, by about one in six of the other cups' dice.
    handicap = min(size + 1, round((view.dice_in_play - size) / 6)) if rules.ones_are_wild else 0
    wanted = [quantity + handicap * (each == 1) for each, quantity in lowest.items()]
    # Beyond what one cup can hold, only the differences matter.
    excess = max(0, min(wanted) - size)
    needs = tuple(want - excess for want in wanted)
    jumped = placed.bid.quantity > max(lowest[face], least_quantity(view, face))
    follows = face == standing.face if standing else None
    return Situation(rules.ones_are_wild, face, follows, jumped, tuple(lowest), needs)


def counts_of(cup: Dice, wild: bool) -> Counts:
    rules = LiarsRules(wild=wild)
    return tuple(rules.count(cup, face) for face in FACES)


def chances_of_bid(bid: Situation, counts: Counts) -> Motives:
    """For each motive, the chance that this cup leads to a bid like this one."""
    margins = [min(0, counts[face - 1] - need) for face, need in zip(bid.order, bid.needs, strict=True)]
    safest = bid.order[margins.index(max(margins))] == bid.face
    following = safest if bid.follows is None else bid.follows
    return _chances_of_face(counts, bid.face, safest, following, bid.jumped)


@cache
def _chances_of_face(counts: Counts, face: int, safest: bool, following: bool, jumped: bool) -> Motives:
    strongest = normalised([(count + 0.1) ** 3 for count in counts])[face - 1]
    decoy = normalised([0.15**count for count in counts])[face - 1]
    plain, others = (_PLAIN_JUMPS, _JUMPS) if jumped else (1 - _PLAIN_JUMPS, 1 - _JUMPS)
    return Motives(
        safest=plain * (strongest if jumped else safest),
        strongest=others * strongest,
        whim=others / len(FACES),
        decoy=others * decoy,
        following=plain * following,
    )


class Cups(NamedTuple):
    """Every cup of one size, as a table with a row for each."""

    counts: list[Counts]
    chances: list[float]
    holding: list[list[list[int]]]
    """For each face and each count of it, the rows."""


@cache
def all_cups(size: int, wild: bool) -> Cups:
    cups = list(combinations_with_replacement(FACES, size))
    counts = [counts_of(cup, wild) for cup in cups]
    chances = normalised([1 / prod(factorial(cup.count(face)) for face in FACES) for cup in cups])
    holding = [
        [[row for row, held in enumerate(counts) if held[face - 1] == count] for count in range(size + 1)]
        for face in FACES
    ]
    return Cups(counts, chances, holding)


@lru_cache(maxsize=4096)
def chances_by_cup(bid: Situation, size: int) -> Sequence[Motives]:
    return [chances_of_bid(bid, counts) for counts in all_cups(size, bid.wild).counts]
