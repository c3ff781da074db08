"""`easy`: a beginner who follows their own dice, misjudges the odds and never learns."""

from random import Random

from engine.bots.liars.choices import nearest_bids, worth_of_calza
from engine.bots.mia.ladder import ladder_for
from engine.bots.weights import logistic, pick
from engine.games import View
from engine.liars import LiarsView
from engine.mia import MiaView, rank_of
from engine.moves import Call, Calza, Claim, Move, Roll


def play(view: View, chance: Random) -> Move:
    return _mia(view, chance) if isinstance(view, MiaView) else _liars(view, chance)


def _mia(view: MiaView, chance: Random) -> Move:
    if view.rolled:
        allowed, held = view.rules.claims_after(view.standing), rank_of(view.dice)
        # A lie stays small, and is Mia only when nothing else is left.
        return Claim(held if held in allowed else chance.choice(allowed[:-1][:3] or allowed))
    ladder = ladder_for(view.rules)
    reach = ladder.reach(ladder.rung(view.claims))
    doubts = reach < 0.7 and chance.random() < logistic((0.15 - reach) / 0.15)
    return Call() if doubts and not view.mia_shown else Roll()


def _liars(view: LiarsView, chance: Random) -> Move:
    standing = view.standing
    # It says calza when it has a die to win back and the bid looks about right.
    if standing and worth_of_calza(view) > 1 and view.chance_exact(standing) > chance.uniform(0.15, 0.8):
        return Calza()
    standing_odds = view.chance_true(standing) if standing else 1
    # With a bid that its own cup proves, even a long shot is better than a call.
    least_odds = 0 if standing_odds == 1 else 0.1
    bids = [bid for bid in nearest_bids(view) if view.chance_true(bid) > least_odds]
    if not bids or standing_odds < chance.uniform(0.1, 0.6):
        return Call()
    return bids[pick([view.chance_true(bid) for bid in bids], 0.25, chance)]
