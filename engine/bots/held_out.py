"""Players that `hard` was never tuned against. Tune against one and it belongs in `sparring`."""

from random import Random

from engine.bots.baselines import honest
from engine.bots.mia.ladder import ladder_for
from engine.games import View
from engine.liars import LiarsView
from engine.mia import MiaView, rank_of
from engine.moves import Bid, Call, Claim, Move, Roll


def gambler(view: View, chance: Random) -> Move:
    """Calls more often the worse the odds. Lies with a double, or makes any bid that has a fair chance."""
    if Call() in view.legal_moves() and chance.random() < (1 - _plain_odds(view)) ** 2:
        return Call()
    if isinstance(view, LiarsView):
        fair = [bid for bid in view.raises() if view.chance_true(bid) > 0.4]
        return chance.choice(fair[-6:]) if fair else honest(view, chance)
    if not view.rolled:
        return Roll()
    allowed, held = view.rules.claims_after(view.standing), rank_of(view.dice)
    doubles = [rank for rank in allowed if rank % 11 == 0]
    return Claim(held if held in allowed else chance.choice(doubles or allowed))


def stubborn(view: View, chance: Random) -> Move:
    """Calls only long odds. Claims one rank up whatever it rolled, or keeps to the face of its first bid."""
    if Call() in view.legal_moves() and _plain_odds(view) < 0.25:
        return Call()
    if isinstance(view, LiarsView):
        faces = [placed.bid.face for placed in view.claims if placed.seat == view.turn]
        face = faces[0] if faces else max(view.dice, key=view.dice.count)
        return next((bid for bid in view.raises() if bid.face == face), honest(view, chance))
    if not view.rolled:
        return Roll()
    return Claim(view.rules.claims_after(view.standing)[:2][-1]) if view.claims else honest(view, chance)


def moody(view: View, chance: Random) -> Move:
    """Honest while nobody has more lives. Once behind, it calls on a hunch or overshoots."""
    move = honest(view, chance)
    if view.lives[view.turn] == max(view.lives):
        return move
    if Call() in view.legal_moves() and chance.random() < 0.25:
        return Call()
    if not isinstance(move, Claim | Bid):
        return move
    same_kind = [each for each in view.legal_moves() if isinstance(each, type(move))]
    return chance.choice(same_kind[same_kind.index(move) :][:3])


def _plain_odds(view: View) -> float:
    """That a fresh roll reaches the standing claim, or that the standing bid is true."""
    if isinstance(view, MiaView):
        ladder = ladder_for(view.rules)
        return ladder.reach(ladder.rung(view.claims))
    return view.chance_true(view.claims[-1].bid)
