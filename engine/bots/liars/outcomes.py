"""How a round for two is likely to end after a move, if both then follow the solved strategy."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import repeat
from random import Random

from engine.bots.liars import solved
from engine.bots.liars.heads_up import HeadsUp, cups_of, heads_up
from engine.bots.liars.styles import all_cups
from engine.dice import Dice
from engine.liars import LiarsView
from engine.moves import Bid, Call, Move

_WHIM = 0.02
"""Added to the chance that a cup makes a bid, as people do not follow the tables."""
_GRAIN = 0.002
"""A deal that is rarer than this on a line of play follows one drawn move, which bounds the work."""

Cups = dict[Dice, float]
"""For each cup of the rival's, the chance that they hold it and that play has come this way."""


def chances_to_win(view: LiarsView, moves: Iterable[Move]) -> dict[Move, float]:
    """For the seat on turn, after each of those moves. Empty where there is no table."""
    round_ = heads_up(view)
    if round_ is None:
        return {}
    cups = dict(zip(cups_of(round_.theirs), all_cups(round_.theirs, False).chances, strict=True))
    for nth, placed in enumerate(view.claims):
        if placed.seat != view.turn:
            made = zip(cups, solved.chances_by_cup(round_.turned, view.bids[:nth], cups), strict=True)
            cups = {cup: cups[cup] * (chances.get(placed.bid, 0) + _WHIM) for cup, chances in made}
    total = sum(cups.values())
    cups = {cup: chance / total for cup, chance in cups.items()}
    return {move: _wins(round_, view.dice, view.bids, move, cups, Random(1)) for move in moves}


def _wins(
    round_: HeadsUp,
    own: Dice,
    bids: tuple[Bid, ...],
    move: Move,
    cups: Cups,
    draw: Random,
    is_mine: bool = True,
) -> float:
    """The chance that play comes to that move, mine or the rival's, and that I then win."""
    if not isinstance(move, Bid):
        true = _true(round_, own, bids[-1], cups)
        return sum(cups.values()) - true if is_mine else true
    bids = (*bids, move)
    if is_mine:
        by_cup = solved.chances_by_cup(round_.turned, bids, cups)
    else:
        by_cup = repeat(next(solved.chances_by_cup(round_, bids, [own])))
    answers: dict[Move, Cups] = defaultdict(dict)
    for (cup, weight), chances in zip(cups.items(), by_cup, strict=False):
        if chances and weight < _GRAIN:
            chances = {draw.choices(list(chances), list(chances.values()))[0]: 1}
        for answer, chance in (chances or {Call(): 1}).items():
            answers[answer][cup] = weight * chance
    return sum(_wins(round_, own, bids, answer, held, draw, not is_mine) for answer, held in answers.items())


def _true(round_: HeadsUp, own: Dice, bid: Bid, cups: Cups) -> float:
    missing = bid.quantity - round_.rules.count(own, bid.face)
    return sum(chance for cup, chance in cups.items() if round_.rules.count(cup, bid.face) >= missing)
