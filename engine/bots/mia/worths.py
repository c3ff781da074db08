"""What each move is worth in lives, if both players then follow the solved round."""

from functools import cache
from typing import NamedTuple

from engine.bots.mia.ladder import MIA_RUNG, ROLLING_FOR_MIA, Ladder, Offer, ladder_for
from engine.bots.mia.solved import CERTAIN, shipped_tables
from engine.bots.weights import dot, normalised
from engine.mia import MiaView, rank_of
from engine.moves import Call, Move, Roll

_WHIM = 0.001 * CERTAIN
"""Added to the chance that a roll leads to a claim, as people do not follow the tables."""


class Option(NamedTuple):
    chance: float
    """That the solved strategy takes it."""
    worth: float


def options(view: MiaView) -> dict[Move, Option]:
    """The legal moves of the seat on turn."""
    if view.mia_shown:
        return {Roll(): Option(1, ROLLING_FOR_MIA)}
    ladder = ladder_for(view.rules)
    policy, rungs = shipped_tables()[ladder.name], _worths_of_rungs(ladder)
    if view.rolled:
        rung, held = ladder.rung(view.claims), view.rules.height(rank_of(view.dice))
        offers = zip(ladder.offers[rung], policy[rung].offers[held], policy[rung].calls, strict=True)
        return {
            offer.move: Option(made / CERTAIN, _worth_of_offer(offer, held, called, rungs))
            for offer, made, called in offers
        }
    rung, place = ladder.locate(view.claims)
    offer, called = ladder.offers[rung][place], policy[rung].calls[place] / CERTAIN
    rolls = zip(ladder.chances, policy[rung].offers, strict=True)
    true = dot(normalised([chance * (made[place] + _WHIM) for chance, made in rolls]), offer.truth)
    return {
        Call(): Option(called, offer.cost * (1 - 2 * true)),
        Roll(): Option(1 - called, rungs[offer.leads_to]),
    }


def _worth_of_offer(offer: Offer, held: int, called: int, rungs: list[float]) -> float:
    lifted = offer.cost * (2 * offer.truth[held] - 1)
    return (called * lifted - (CERTAIN - called) * rungs[offer.leads_to]) / CERTAIN


@cache
def _worths_of_rungs(ladder: Ladder) -> list[float]:
    """To the player who steps onto each."""
    rungs = [*[0.0] * MIA_RUNG, ROLLING_FOR_MIA]

    def worth(rung: int) -> float:
        policy = shipped_tables()[ladder.name][rung]
        return sum(
            chance * made / CERTAIN * _worth_of_offer(offer, held, called, rungs)
            for held, chance in enumerate(ladder.chances)
            for offer, made, called in zip(
                ladder.offers[rung], policy.offers[held], policy.calls, strict=True
            )
        )

    for rung in reversed(range(MIA_RUNG)):
        # A repeated claim leads back to its own rung, so its worth v is a + bv. Two trials find a and b.
        at_zero = worth(rung)
        rungs[rung] = 1
        rungs[rung] = at_zero / (1 - (worth(rung) - at_zero))
    return rungs
