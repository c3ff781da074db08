"""Lopsided players, so that `hard` is tuned against more than the baselines."""

from random import Random

from engine.bots.baselines import honest
from engine.dice import chance_of_at_least
from engine.games import View
from engine.liars import LiarsView
from engine.mia import MiaView, rank_of
from engine.moves import Bid, Blind, Call, Claim, Move, Roll


def trusting(view: View, chance: Random) -> Move:
    """Honest, and calls only when there is no other move."""
    if isinstance(view, MiaView):
        return honest(view, chance) if view.rolled else Roll()
    return max(view.lowest_raises(), key=view.chance_true) if view.raises() else Call()


def suspicious(view: View, chance: Random) -> Move:
    """Honest, and calls nine times in ten."""
    return Call() if Call() in view.legal_moves() and chance.random() < 0.9 else trusting(view, chance)


def liar(view: View, chance: Random) -> Move:
    """Calls like honest. Claims one to three ranks too many, or bids the face that it holds least of."""
    move = honest(view, chance)
    if isinstance(view, MiaView) and isinstance(move, Claim):
        above = view.rules.ranks[view.rules.height(move.rank) + 1 :]
        return Claim(chance.choice(above[:3] or [move.rank]))
    if isinstance(view, LiarsView) and isinstance(move, Bid):
        return min(view.lowest_raises(), key=lambda bid: view.dice.count(bid.face))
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


def reader(view: View, chance: Random) -> Move:
    """Takes claims as tells: the lowest one allowed is a forced lie, and a bid means a pair of its face."""
    return _read_mia(view, chance) if isinstance(view, MiaView) else _read_liars(view)


def _read_mia(view: MiaView, chance: Random) -> Move:
    rules = view.rules
    if view.rolled:
        allowed, held = rules.claims_after(view.standing), rank_of(view.dice)
        return Claim(held if held in allowed else chance.choice(allowed[1:5] or allowed))
    if len(view.claims) < 2 or view.mia_shown:
        return Roll()
    earlier, latest = view.claims[-2].rank, view.claims[-1].rank
    forced = latest == rules.claims_after(earlier)[0]
    return Call() if forced or rules.height(earlier) > rules.height(63) else Roll()


def _read_liars(view: LiarsView) -> Move:
    sizes = view.rules.cup_sizes(view.lives)
    rivals_bids = [placed for placed in view.claims if placed.seat != view.turn]

    def odds(bid: Bid) -> float:
        backers = {placed.seat for placed in rivals_bids if placed.bid.face == bid.face}
        known = [*view.dice, *(bid.face for seat in backers for _ in range(min(2, sizes[seat])))]
        missing = bid.quantity - view.rules.count(tuple(known), bid.face)
        return chance_of_at_least(missing, sum(sizes) - len(known), view.rules.chance_per_die(bid.face))

    best = max(view.lowest_raises(), key=odds, default=None)
    return Call() if best is None or (view.standing and 1 - odds(view.standing) > odds(best)) else best


def echo(view: View, chance: Random) -> Move:
    """Calls like honest. Goes blind whenever it may, or bids one more of the standing face."""
    move = honest(view, chance)
    if isinstance(view, MiaView):
        return Blind() if Blind() in view.legal_moves() else move
    if view.standing and isinstance(move, Bid) and view.standing.quantity < view.dice_in_play:
        return Bid(view.standing.quantity + 1, view.standing.face)
    return move


def fickle(view: View, chance: Random) -> Move:
    """Changes its style every round, so that what was learnt about it misleads."""
    styles = (honest, liar, reader, bold, echo)
    return styles[view.round % len(styles)](view, chance)
