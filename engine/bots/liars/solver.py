"""Solves a round of bidding for two by counterfactual regret minimisation.

A player goes by their cup and the latest few bids (`HeadsUp.memory`), so the ways to reach a state merge, as
in Neller and Hnath's FSICFR. Each iteration takes a batch of cups for each seat and plays all pairs of them
at once: up the bids to find how often each state is reached, then down to find what each move is worth. With
one die each nothing is forgotten and every cup is in the batch, which is plain CFR+.

A move is a column: first the call, then each higher bid. Arrays of deals are indexed by the state, the cup of
the player on turn, and the other cup.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.bots.liars.deals import Floats, chances_of_cups, worth_of_calling
from engine.bots.liars.heads_up import HeadsUp, Recalled

ITERATIONS = 800
_BATCH = 64
_TREMBLE = 1e-4
"""Every move keeps this chance, so that states which neither player goes to are still learnt."""
_TINY = 1e-30

Strategy = dict[Recalled, Floats]
"""For each state, by cup, the chance of each move."""


class _Rung(NamedTuple):
    """The states in which one bid stands, in groups that differ only in the bid that is forgotten next."""

    states: list[list[Recalled]]
    rows: NDArray[np.intp]
    """By group and state. Short groups are filled with -1, a row that is never reached."""
    next_rows: NDArray[np.intp]
    """By group and raise."""
    legal: Floats


def _rungs(round_: HeadsUp) -> Iterator[_Rung]:
    """The opening, then each bid from the lowest."""
    bids, memory = round_.bids, round_.memory
    for standing in range(-1, len(bids)):
        groups: dict[Recalled, list[Recalled]] = defaultdict(list)
        for length in range(memory if standing >= 0 else 1):
            for earlier in combinations(range(max(standing, 0)), length):
                state = (*earlier, standing) if standing >= 0 else ()
                groups[state[1 - memory :]].append(state)
        rows = np.full((len(groups), max(map(len, groups.values()))), -1)
        for row, states in zip(rows, groups.values(), strict=True):
            row[: len(states)] = [round_.row_of(state) for state in states]
        raises = range(standing + 1, len(bids))
        next_rows = np.array([[round_.row_of((*kept, bid)) for bid in raises] for kept in groups], np.intp)
        before = bids[standing] if standing >= 0 else None
        legal = [before is not None, *(not round_.rules.check_face(bids[bid].face, before) for bid in raises)]
        yield _Rung(list(groups.values()), rows, next_rows, np.array(legal, np.float32))


class _Learner:
    """What the player with one size of cup has learnt, for each rung by cup, group, state and move."""

    def __init__(self, round_: HeadsUp, rungs: list[_Rung]) -> None:
        self.chances = chances_of_cups(round_.mine)
        self.calling = worth_of_calling(round_, round_.bids)
        shapes = [(len(self.chances), *rung.rows.shape, len(rung.legal)) for rung in rungs]
        self.regrets = [np.zeros(shape, np.float32) for shape in shapes]
        self.played = [np.zeros(shape, np.float32) for shape in shapes]

    def strategy(self, rungs: list[_Rung]) -> Strategy:
        return {
            state: _shares(played[:, group, place] + _TINY * rung.legal)
            for rung, played in zip(rungs, self.played, strict=True)
            for group, states in enumerate(rung.states)
            for place, state in enumerate(states)
        }


def solve(round_: HeadsUp, iterations: int = ITERATIONS) -> dict[HeadsUp, Strategy]:
    """For each side of the round, its average strategy. The same arguments give the same result."""
    rungs, sides = list(_rungs(round_)), (round_, round_.turned)
    learners = {side: _Learner(side, rungs) for side in sides}
    seats, chance = [learners[side] for side in sides], np.random.default_rng(1)
    for iteration in range(1, iterations + 1):
        batches = [chance.permutation(len(seat.chances))[:_BATCH] for seat in seats]
        _iterate(rungs, round_.rows, seats, batches, weight=(iteration / iterations) ** 2)
    return {side: learner.strategy(rungs) for side, learner in learners.items()}


def _iterate(
    rungs: list[_Rung], rows: int, seats: list[_Learner], cups: list[NDArray[np.intp]], weight: float
) -> None:
    sides = ((0, 1), (1, 0))
    reach = [np.zeros((rows + 1, len(cups[me]), len(cups[you])), np.float32) for me, you in sides]
    # A player's own part in reaching a state, when it is their turn and when it is not.
    on_turn, waiting = ([np.zeros((rows + 1, len(each)), np.float32) for each in cups] for _ in range(2))
    for me, you in sides:
        reach[me][0] = _shares(seats[you].chances[cups[you]])
        reach[me][0] *= _shares(seats[me].chances[cups[me]])[:, None]
        on_turn[me][0] = waiting[me][0] = 1

    mixes = {}
    for index, rung in enumerate(rungs):
        for me, you in sides:
            mix = _shares(seats[me].regrets[index][cups[me]] + _TINY * rung.legal) + _TREMBLE * rung.legal
            mix = mixes[index, me] = _shares(mix)
            raising = mix[..., 1:].swapaxes(2, 3)
            reach[you][rung.next_rows] = (raising @ _by_cup(reach[me][rung.rows])).transpose(1, 2, 3, 0)
            own = on_turn[me][rung.rows].transpose(2, 0, 1)[..., None]
            waiting[me][rung.next_rows] = (raising @ own)[..., 0].transpose(1, 2, 0)
            on_turn[you][rung.next_rows] = waiting[you][rung.rows].sum(axis=1, keepdims=True)
            seats[me].played[index][cups[me]] += weight * own * mix

    # Each row of `reach` gives way to the worth of its state, once it has been used.
    worth = reach
    for index, rung in reversed(list(enumerate(rungs))):
        for me, you in sides:
            mix, calling = mixes[index, me], seats[me].calling[index - 1][np.ix_(cups[me], cups[you])]
            moves = np.empty((*mix.shape[:2], len(rung.legal), len(cups[you])), np.float32)
            moves[:, :, 0] = calling[:, None]
            np.negative(worth[you][rung.next_rows].transpose(3, 0, 1, 2), out=moves[:, :, 1:])
            gains = _by_cup(reach[me][rung.rows]) @ moves.swapaxes(2, 3)
            gains -= (gains * mix).sum(axis=-1, keepdims=True)
            gains /= on_turn[me][rung.rows].transpose(2, 0, 1)[..., None] + _TINY
            regrets = seats[me].regrets[index]
            regrets[cups[me]] = np.maximum(regrets[cups[me]] + gains * rung.legal, 0)
            worth[me][rung.rows] = (mix @ moves).transpose(1, 2, 0, 3)
            worth[me][-1] = 0


def _by_cup(deals: Floats) -> Floats:
    return deals.transpose(2, 0, 1, 3)


def _shares(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
