"""The stand-in at Liar's Dice: binomial odds, with a little faith in what the others have bid."""

from random import Random

from engine.bots.liars.choices import nearest_bids, worth_of_calza
from engine.bots.weights import pick
from engine.dice import chance_of_at_least
from engine.liars import LiarsView
from engine.moves import Bid, Call, Calza, Move

_FAITH = 0.6
"""How far a rival who bid a face is trusted to hold one of it."""
_TEMPERATURE = 0.04
_BID_BONUS = 0.1
"""A bid loses only if it is called as well as false."""


def play(view: LiarsView, chance: Random) -> Move:
    backed = {(placed.seat, placed.bid.face) for placed in view.claims if placed.seat != view.turn}
    backed_faces = [face for _, face in backed]
    unseen = view.dice_in_play - len(view.dice)

    def likelihood(bid: Bid) -> float:
        missing = bid.quantity - view.rules.count(view.dice, bid.face)
        each, backers = view.rules.chance_per_die(bid.face), backed_faces.count(bid.face)
        plain = chance_of_at_least(missing, unseen, each)
        return plain + _FAITH * (chance_of_at_least(missing - backers, unseen - backers, each) - plain)

    odds = {bid: likely for bid in nearest_bids(view) if (likely := likelihood(bid)) > 0}
    if standing := view.standing:
        raising = min(1, max(odds.values()) + _BID_BONUS) if odds else 0
        calling = 1 - likelihood(standing)
        exact = likelihood(standing) - likelihood(Bid(standing.quantity + 1, standing.face))
        if exact * worth_of_calza(view) > max(raising, calling):
            return Calza()
        if not odds or calling >= raising:
            return Call()
    return list(odds)[pick(list(odds.values()), _TEMPERATURE, chance)]
