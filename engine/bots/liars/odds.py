"""Bidding where no table applies: binomial odds, with a little faith in what the others have bid."""

from engine.bots.liars.choices import nearest_bids, worth_of_calza
from engine.bots.weights import preferences
from engine.dice import chance_of_at_least
from engine.liars import LiarsView
from engine.moves import Bid, Call, Calza, Move

_FAITH = 0.6
"""How far a rival who bid a face is trusted to hold one of it."""
_TEMPERATURE = 0.04
_BID_BONUS = 0.1
"""A bid loses only if it is called as well as false."""
_DISGUISED = 0.5
"""The share of bids that are on any face with a fair chance, so that a bid says little about the cup."""
_FAIR_CHANCE = 0.5


def likelihood(view: LiarsView, bid: Bid) -> float:
    """That the bid is true, to the seat on turn."""
    backers = len({each.seat for each in view.claims if each.bid.face == bid.face} - {view.turn})
    missing = bid.quantity - view.rules.count(view.dice, bid.face)
    unseen, each = view.dice_in_play - len(view.dice), view.rules.chance_per_die(bid.face)
    plain = chance_of_at_least(missing, unseen, each)
    return plain + _FAITH * (chance_of_at_least(missing - backers, unseen - backers, each) - plain)


def worth(view: LiarsView, move: Move) -> float:
    """Roughly the chance of not losing the round by that move."""
    if isinstance(move, Bid):
        return _worth_of_bid(likelihood(view, move))
    standing = view.claims[-1].bid
    true = likelihood(view, standing)
    if isinstance(move, Call):
        return 1 - true
    return (true - likelihood(view, Bid(standing.quantity + 1, standing.face))) * worth_of_calza(view)


def _worth_of_bid(true: float) -> float:
    return min(1, true + _BID_BONUS) if true > 0 else 0


def chances(view: LiarsView) -> dict[Move, float]:
    """How often each move is made here."""
    odds = {bid: true for bid in nearest_bids(view) if (true := likelihood(view, bid)) > 0}
    best = max(odds.values(), default=0)
    if view.claims:
        raising, calling = _worth_of_bid(best), worth(view, Call())
        if worth_of_calza(view) and worth(view, Calza()) > max(raising, calling):
            return {Calza(): 1}
        if calling >= raising:
            return {Call(): 1}
    fair = {bid for bid, true in odds.items() if true >= _FAIR_CHANCE}
    odds = {bid: true for bid, true in odds.items() if bid in fair or true > best - _BID_BONUS}
    safest = preferences(list(odds.values()), _TEMPERATURE)
    disguised = _DISGUISED if fair else 0
    return {
        bid: (1 - disguised) * share + (disguised / len(fair) if bid in fair else 0)
        for bid, share in zip(odds, safest, strict=True)
    }
