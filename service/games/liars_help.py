"""The rules of Liar's Dice, and what its words mean."""

from engine.liars import LiarsRules
from engine.moves import Bid
from service.chat.text import Text
from service.chat.translator import Translator, worded_once
from service.games.game import call_name
from service.games.liars_words import spelled, typed


def example_bid(tr: Translator) -> str:
    """Three fives, as the reader would bid them."""
    return spelled(tr, Bid(3, 5)) if tr.can.buttons else typed(Bid(3, 5))


def teach(tr: Translator, rules: LiarsRules) -> list[Text]:
    return [
        tr.say(
            "Liar's Dice: everyone has a cup of secret dice. A bid such as {bid} says that at least 3 "
            "dice on the whole table show a five.",
            bid=example_bid(tr),
        ),
        tr.say(
            "On your turn, raise: the same quantity with a higher face, or a higher quantity with any "
            "face. Or call {liar} and all cups are lifted.",
            liar=call_name(tr),
        ),
        tr.say("Whoever was wrong gives up a die, and opens the next round. The last player with dice wins.")
        if rules.classic
        else tr.say("Whoever was wrong loses a life, and opens the next round. The last player left wins."),
    ]


@worded_once
def terms(tr: Translator, rules: LiarsRules) -> dict[str, Text]:
    example = example_bid(tr)
    return {
        "bid": tr.say("A bid counts everyone's dice: {bid} means three or more fives in all.", bid=example),
        "liar": tr.say(
            "{liar} lifts all cups: if there are too few, the bidder loses, and otherwise you do.",
            liar=call_name(tr),
        ),
        "wild": tr.say("A one counts as whatever face is bid.")
        if rules.ones_are_wild
        else tr.say("A wild die counts as any face. This table has none."),
        "raise": raise_rule(tr),
    }


def raise_rule(tr: Translator) -> Text:
    return tr.say("To raise, bid more dice, or as many of a higher face.")
