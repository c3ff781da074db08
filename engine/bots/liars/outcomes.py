"""How a round for two is likely to end after a move, if both then follow the solved strategy."""

from collections import defaultdict
from collections.abc import Iterable

from engine.bots.liars import solved
from engine.bots.liars.heads_up import HeadsUp, cups_of, heads_up
from engine.bots.liars.styles import all_cups
from engine.dice import Dice
from engine.liars import LiarsView
from engine.moves import Bid, Call, Move

_WHIM = 0.02
"""Added to the chance that a cup makes a bid, as people do not follow the tables."""
_LEAST_CHANCE = 0.002
"""A line of play that is rarer than this ends in a call."""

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
    return {move: _wins(round_, view.dice, view.bids, move, cups) for move in moves}


def _wins(round_: HeadsUp, own: Dice, bids: tuple[Bid, ...], move: Move, cups: Cups) -> float:
    if not isinstance(move, Bid):
        return sum(cups.values()) - _true(round_, own, bids[-1], cups)
    replies: dict[Move, Cups] = defaultdict(dict)
    for cup, chances in zip(cups, solved.chances_by_cup(round_.turned, (*bids, move), cups), strict=True):
        for reply, chance in (chances or {Call(): 1}).items():
            replies[reply][cup] = cups[cup] * chance
    wins = 0.0
    for reply, holding in replies.items():
        if not isinstance(reply, Bid):
            wins += _true(round_, own, move, holding)
            continue
        line = (*bids, move, reply)
        answers = next(solved.chances_by_cup(round_, line, [own]))
        if not answers or sum(holding.values()) < _LEAST_CHANCE:
            answers = {Call(): 1}
        for answer, chance in answers.items():
            wins += _wins(round_, own, line, answer, {cup: each * chance for cup, each in holding.items()})
    return wins


def _true(round_: HeadsUp, own: Dice, bid: Bid, cups: Cups) -> float:
    missing = bid.quantity - round_.rules.count(own, bid.face)
    return sum(chance for cup, chance in cups.items() if round_.rules.count(cup, bid.face) >= missing)
