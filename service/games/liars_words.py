"""Bids and cups in words, for Liar's Dice and its variants."""

from engine.moves import Bid
from service.chat.messages import BoardCup
from service.chat.text import Text, bold, joined, plain
from service.chat.translator import Translator, worded_once
from service.chat.view_context import ViewContext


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
    dice = zip(map(str, cup.dice), cup.counted, strict=True)
    return [
        f"{ctx.names[cup.seat]}: ",
        *joined(" ", ([bold(die) if counts else die] for die, counts in dice)),
    ]


def verdict_on(tr: Translator, surplus: int) -> Text:
    if surplus > 0:
        return tr.say("The bid holds, with dice to spare!")
    if surplus == 0:
        return tr.say("Exactly enough!")
    return tr.say("One short!") if surplus == -1 else tr.say("Nowhere near!")
