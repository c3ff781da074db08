"""Three simple players to measure the others against. Changing one invalidates every published figure."""

from random import Random

from engine.games import View
from engine.liars import LiarsView
from engine.mia import MiaView, chance_of, rank_of
from engine.moves import Call, Calza, Challenge, Claim, Move, Roll

_NEXT_FEW = 6


def random(view: View, chance: Random) -> Move:
    """Any legal move, calling 30% of the time."""
    moves = view.legal_moves()
    others = [move for move in moves if move != Call()]
    if Call() in moves and (not others or chance.random() < 0.3):
        return Call()
    return chance.choice(others)


def honest(view: View, chance: Random) -> Move:
    """Plays its own dice on plain odds."""
    return _honest_mia(view) if isinstance(view, MiaView) else _honest_liars(view)


def bluffer(view: View, chance: Random) -> Move:
    """Honest, but a quarter of its claims or bids are a random one of the next six."""
    move = honest(view, chance)
    if isinstance(move, Roll | Challenge) or chance.random() >= 0.25:
        return move
    if isinstance(view, MiaView):
        return Claim(chance.choice(view.rules.claims_after(view.standing)[:_NEXT_FEW]))
    return chance.choice(view.raises()[:_NEXT_FEW])


def _honest_mia(view: MiaView) -> Move:
    rules = view.rules
    if view.rolled:
        allowed, held = rules.claims_after(view.standing), rank_of(view.dice)
        return Claim(held if held in allowed else allowed[0])
    throws = round(36 * sum(map(chance_of, rules.ranks[rules.height(view.claims[-1].rank) :])))
    return Call() if throws < 18 and not view.mia_shown else Roll()


def _honest_liars(view: LiarsView) -> Move:
    best = max(view.lowest_raises(), key=view.chance_true, default=None)
    if view.standing and Calza() in view.legal_moves():
        others = max(1 - view.chance_true(view.standing), view.chance_true(best) if best else 0)
        if view.chance_exact(view.standing) > others:
            return Calza()
    if best is None or (view.standing and 1 - view.chance_true(view.standing) > view.chance_true(best)):
        return Call()
    return best
