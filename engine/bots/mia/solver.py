"""Solves the two-player round by regret matching, and checks a policy by exact best response.

Payoffs are in lives. Arrays are indexed [rung, height held, offer], with an axis of length one where a
quantity does not depend on it. Nothing imports this module during play.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from engine.bots.mia.ladder import MIA_RUNG, OPENING, ROLLING_FOR_MIA, Ladder
from engine.bots.mia.solved import CERTAIN, Policy, RungPolicy
from engine.mia import RANKS

Array = NDArray[np.float64]

ITERATIONS = 6_000
_SHAPE = (MIA_RUNG, len(RANKS), len(RANKS) + 1)


class _Round:
    def __init__(self, ladder: Ladder) -> None:
        self.chances = np.array(ladder.chances)[None, :, None]
        self.legal = np.zeros((_SHAPE[0], 1, _SHAPE[2]), dtype=bool)
        self.leads_to = np.zeros(self.legal.shape, dtype=int)
        self.if_called = np.zeros(_SHAPE)
        for rung, offers in enumerate(ladder.offers):
            for place, offer in enumerate(offers):
                self.legal[rung, 0, place] = True
                self.leads_to[rung, 0, place] = offer.leads_to
                self.if_called[rung, :, place] = offer.cost * (2 * np.array(offer.truth) - 1)

    def if_accepted(self, rung_values: Array) -> Array:
        """The claimant's payoff, given what each rung is worth to the player who steps onto it."""
        return -np.append(rung_values, ROLLING_FOR_MIA)[self.leads_to]

    def offer_values(self, calls: Array, rung_values: Array) -> Array:
        return calls * self.if_called + (1 - calls) * self.if_accepted(rung_values)

    def answer_values(self, offers: Array, rung_values: Array) -> Array:
        """The answering player's payoff for [calling, accepting] each offer, times the offer's chance."""
        reached = self.chances * offers
        calling = (reached * self.if_called).sum(axis=1, keepdims=True)
        accepting = reached.sum(axis=1, keepdims=True) * self.if_accepted(rung_values)
        return -np.stack([calling, accepting], axis=-1)


class _Learner:
    """Predictive regret matching+ over the last axis. The average of its strategies converges."""

    def __init__(self, legal: Array) -> None:
        self.legal = legal
        self.regrets = np.zeros_like(legal)
        self.total = np.zeros_like(legal)
        self.strategy = _normalised(legal)

    def learn(self, values: Array, weight: float) -> None:
        regret = (values - (self.strategy * values).sum(axis=-1, keepdims=True)) * self.legal
        self.regrets = np.maximum(self.regrets + regret, 0)
        # The tiny floor makes the strategy uniform where nothing is regretted.
        self.strategy = _normalised(np.maximum(self.regrets + regret, 0) + 1e-30 * self.legal)
        self.total += weight * self.strategy


def _normalised(weights: Array) -> Array:
    totals: Array = weights.sum(axis=-1, keepdims=True)
    return weights / totals


def solve(ladder: Ladder, iterations: int = ITERATIONS) -> Policy:
    """All rungs learn at once, each against a running average of what the rungs above are worth."""
    game = _Round(ladder)
    claimant = _Learner(game.legal * np.ones(_SHAPE))
    caller = _Learner(np.ones((*game.legal.shape, 2)))
    rung_values = np.zeros(MIA_RUNG)
    for step in range(1, iterations + 1):
        values = game.offer_values(caller.strategy[..., 0], rung_values)
        latest = (game.chances * claimant.strategy * values).sum(axis=(1, 2))
        rung_values += (latest - rung_values) * min(1, 20 / step)
        claimant.learn(values, step**3)
        caller.learn(game.answer_values(claimant.strategy, rung_values), step**3)
    offers = np.rint(_normalised(claimant.total) * CERTAIN).astype(int)
    calls = np.rint(_normalised(caller.total)[:, 0, :, 0] * CERTAIN).astype(int)
    return [
        RungPolicy(offers[rung, :, :count].tolist(), calls[rung, :count].tolist())
        for rung, count in enumerate(map(len, ladder.offers))
    ]


def value_bounds(ladder: Ladder, policy: Policy) -> tuple[float, float]:
    """What the opener gains at least by following `policy`, and at most against it.

    The round's true value lies between the two, and no rival can exploit the policy by more than the gap.
    """
    game = _Round(ladder)
    offers, calls = np.zeros(_SHAPE), np.zeros(game.legal.shape)
    for rung, row in enumerate(policy):
        offers[rung, :, : len(row.calls)] = _normalised(np.array(row.offers, dtype=float))
        calls[rung, 0, : len(row.calls)] = np.array(row.calls) / CERTAIN

    def respond(values: Array) -> Array:
        follower, responder = values
        best_answers = game.answer_values(offers, responder).max(axis=-1)
        best_offers = np.where(game.legal, game.offer_values(calls, follower), -np.inf).max(axis=2)
        return np.stack([-best_answers.sum(axis=(1, 2)), best_offers @ game.chances.ravel()])

    least, most = _fixed_point(respond, np.zeros((2, MIA_RUNG)))[:, OPENING]
    return float(least), float(most)


def _fixed_point(improve: Callable[[Array], Array], values: Array) -> Array:
    """Equal claims can repeat without end, so a rung's value depends on itself."""
    for _ in range(10_000):
        values, previous = improve(values), values
        if np.abs(values - previous).max() < 1e-12:
            return values
    raise ArithmeticError("The best response did not settle.")
