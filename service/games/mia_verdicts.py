"""What is said of a call in Mia: how it went, and who pays for what."""

from engine.events import CupLifted
from engine.mia import MIA, MiaRules
from service.chat.text import Text, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext

_CAUGHT = (
    later("Caught bluffing!"),
    later("A lie, plain and simple!"),
    later("Such a straight face, too."),
    later("Busted!"),
)
_HONEST = (
    later("It was true all along!"),
    later("Honest as the day is long."),
    later("So much for suspicion."),
    later("The truth, of all things!"),
)


def cost_of(ctx: ViewContext, rules: MiaRules, event: CupLifted) -> Text:
    """Who pays, and what for."""
    tr, claim = ctx.tr, event.claim
    if event.loser == event.caller:
        why = tr.say("Doubting a real Mia costs double:") if event.cost > 1 else tr.say("Wrong call:")
    elif event.cost > 1:
        why = tr.say("A false Mia costs double:")
    elif rules.height(event.shown) > rules.height(claim.rank):
        why = tr.say("Only the exact roll is true:")
    else:
        why = tr.say("False claim:")
    loss = tr.count("{name} loses a life.", "{name} loses {n} lives.", event.cost, name=ctx.name(event.loser))
    return sentences(why, loss)


def verdict_on(tr: Translator, rules: MiaRules, event: CupLifted) -> Text:
    claim = event.claim
    true = event.loser == event.caller
    gap = rules.height(claim.rank) - rules.height(event.shown)
    if claim.blind:
        return tr.say("Blind luck!") if true else tr.say("The blind roll falls short.")
    if true and claim.rank == MIA:
        return tr.say("A real Mia!")
    if not true and gap < 0:
        return tr.say("Better than claimed, but a lie all the same!")
    if not true and gap <= 2:
        return tr.say("So close, and still a lie.")
    remarks = _HONEST if true else _CAUGHT
    return tr.say(remarks[(claim.rank + event.shown // 10 + event.caller) % len(remarks)])
