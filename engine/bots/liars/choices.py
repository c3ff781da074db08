"""What all three levels share: which bids are worth a turn and, in Perudo, what calza stands to gain."""

from functools import cache
from itertools import count

from engine.dice import chance_of_at_least
from engine.liars import LiarsView
from engine.moves import Bid
from engine.perudo import PerudoView
from engine.seats import live_seats

_BEYOND_DOUBT = 0.9


def least_quantity(view: LiarsView, face: int) -> int:
    """Perudo runs to some 30 rounds, so computer players skip the bids that nobody would doubt.

    It does not depend on the viewer's cup, and so gives nothing away.
    """
    if not isinstance(view, PerudoView):
        return 1
    return _first_in_doubt(view.dice_in_play, view.rules.chance_per_die(face))


@cache
def _first_in_doubt(dice: int, each: float) -> int:
    return next(hits for hits in count(1) if chance_of_at_least(hits, dice, each) < _BEYOND_DOUBT)


def nearest_bids(view: LiarsView) -> list[Bid]:
    """For each face, the lowest raise that is worth a turn."""
    if not isinstance(view, PerudoView):
        return view.lowest_raises()
    return [Bid(max(bid.quantity, least_quantity(view, bid.face)), bid.face) for bid in view.lowest_raises()]


def worth_of_calza(view: LiarsView) -> float:
    """Of a right calza, where losing a die is 0 and a rival's losing one is 1. 0 if calza is not open."""
    if not isinstance(view, PerudoView) or view.check_calza():
        return 0
    players = len(live_seats(view.lives))
    dice_saved = 2 if view.lives[view.turn] < view.rules.dice else 1
    # A rival's loss is shared among all who remain, so it is worth 1 / (players - 1) of a die on top.
    return dice_saved * (players - 1) / players
