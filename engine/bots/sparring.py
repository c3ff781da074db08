"""Lopsided players, for checking that `hard` copes with more than the baselines."""

from random import Random

from engine.bots.baselines import honest
from engine.games import View
from engine.liars import LiarsView
from engine.mia import MiaView, rank_of
from engine.moves import Bid, Call, Claim, Move, Roll


def trusting(view: View, chance: Random) -> Move:
    """Honest, and calls only when there is no other move."""
    if isinstance(view, MiaView):
        return honest(view, chance) if view.rolled else Roll()
    return max(view.raises()[:6], key=view.chance_true) if view.raises() else Call()


def suspicious(view: View, chance: Random) -> Move:
    """Honest, and calls nine times in ten."""
    return Call() if Call() in view.legal_moves() and chance.random() < 0.9 else trusting(view, chance)


def liar(view: View, chance: Random) -> Move:
    """Calls like honest. Claims one to three ranks too many, or bids the face that it holds least of."""
    move = honest(view, chance)
    if isinstance(view, MiaView) and isinstance(move, Claim):
        return Claim(
            chance.choice(view.rules.claims_after(move.rank)[not view.rules.higher :][:3] or [move.rank])
        )
    if isinstance(view, LiarsView) and isinstance(move, Bid):
        return min(view.raises()[:6], key=lambda bid: view.dice.count(bid.face))
    return move


def modest(view: View, chance: Random) -> Move:
    """Calls like honest. Claims two ranks under its roll where it may, or makes the lowest bid."""
    move = honest(view, chance)
    if isinstance(view, MiaView) and isinstance(move, Claim):
        rules = view.rules
        under = rules.ranks[max(0, rules.height(rank_of(view.dice)) - 2)]
        return Claim(max(under, rules.claims_after(view.standing)[0], key=rules.height))
    return view.raises()[0] if isinstance(view, LiarsView) and isinstance(move, Bid) else move


def bold(view: View, chance: Random) -> Move:
    """Calls like honest. Never claims under 63, or jumps to the highest bid with better than even odds."""
    move = honest(view, chance)
    if isinstance(view, MiaView) and isinstance(move, Claim):
        return Claim(max(move.rank, chance.choice((63, 64, 65)), key=view.rules.height))
    if isinstance(view, LiarsView) and isinstance(move, Bid):
        return max((bid for bid in view.raises() if view.chance_true(bid) > 0.5), default=move)
    return move
