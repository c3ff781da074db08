"""Bids and cups in words, for Liar's Dice and its variants."""

from collections.abc import Sequence

from engine.moves import Bid
from service.chat.messages import BoardCup
from service.chat.text import Text, bold, joined, lines, plain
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


def lifted_cups(ctx: ViewContext, cups: Sequence[BoardCup]) -> Text:
    """For a chat: everyone's dice, a line each, with those that count drawn large."""

    def hand(cup: BoardCup) -> Text:
        dice = zip(cup.dice, cup.counted, strict=True)
        shown = (large_dice((die,)) if counts else str(die) for die, counts in dice)
        return [ctx.name(cup.seat), " ", "·".join(shown)]

    return lines(*map(hand, cups))
