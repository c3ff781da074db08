"""Bids and cups in words, for Liar's Dice and its variants."""

from collections.abc import Sequence
from itertools import compress

from engine.moves import Bid
from service.chat.messages import BoardCup
from service.chat.text import Text, bold, joined, plain
from service.chat.translator import Translator, worded_once
from service.chat.view_context import ViewContext
from service.games.game import large_dice


@worded_once
def spelled(tr: Translator, bid: Bid) -> str:
    n = bid.quantity
    match bid.face:
        case 1:
            text = tr.count("{n} one", "{n} ones", n)
        case 2:
            text = tr.count("{n} two", "{n} twos", n)
        case 3:
            text = tr.count("{n} three", "{n} threes", n)
        case 4:
            text = tr.count("{n} four", "{n} fours", n)
        case 5:
            text = tr.count("{n} five", "{n} fives", n)
        case _:
            text = tr.count("{n} six", "{n} sixes", n)
    return plain(text)


def typed(bid: Bid) -> str:
    return f"{bid.quantity} {bid.face}"


def cup_line(ctx: ViewContext, cup: BoardCup) -> Text:
    """A lifted cup in full, with the dice that count in bold."""
    dice = zip(map(str, cup.dice), cup.counted, strict=True)
    return [ctx.name(cup.seat), ": ", *joined(" ", ([bold(die) if counts else die] for die, counts in dice))]


def counting_dice(ctx: ViewContext, cups: Sequence[BoardCup]) -> Text:
    """Who held the dice that count, on one line. Empty if nobody did."""
    held = [(cup.seat, tuple(compress(cup.dice, cup.counted))) for cup in cups]
    if not any(dice for _, dice in held):
        return []
    return joined(" · ", ([ctx.name(seat), f" {large_dice(dice) or '–'}"] for seat, dice in held))
