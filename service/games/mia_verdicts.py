"""What is said of a call in Mia: how it went, and who pays for what."""

from engine.events import CupLifted
from engine.mia import MiaRules
from service.chat.hindsight import quip_for
from service.chat.text import Text, sentences
from service.chat.translator import later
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
    """Who pays, and what for. Where room is short, a reason that the dice make plain is left out."""
    tr, claim = ctx.tr, event.claim
    if event.loser == event.caller and event.cost > 1:
        why = tr.say("Doubting a real Mia costs double:")
    elif event.loser == event.caller:
        why = [] if ctx.is_brief else tr.say("Wrong call:")
    elif event.cost > 1:
        why = tr.say("A false Mia costs double:")
    elif claim.blind:
        why = tr.say("The blind roll fell short:")
    elif rules.height(event.shown) > rules.height(claim.rank):
        why = tr.say("Only the exact roll is true:")
    else:
        why = [] if ctx.is_brief else tr.say("False claim:")
    loss = tr.count("{name} loses a life.", "{name} loses {n} lives.", event.cost, name=ctx.name(event.loser))
    return sentences(why, loss)


def quip_on(ctx: ViewContext, event: CupLifted) -> Text:
    if event.claim.blind:
        return []  # Its maker never saw the dice, and so was neither honest nor lying.
    quip = quip_for(ctx, event, _HONEST if event.loser == event.caller else _CAUGHT, every=2)
    return ctx.tr.say(quip) if quip else []
