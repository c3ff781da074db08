"""The words and buttons of Mia."""

from engine.dice import Dice
from engine.events import Claimed, ClaimedTooLow, CupLifted, RolledForMia
from engine.mia import MIA, MiaRules, MiaView, rank_of
from engine.moves import Blind
from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.text import Text, bold, lines, sentences
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext, glyphs
from service.table.events import News

TITLE = later("Mia")
HOUSE_RULES = {
    "survivor": later("play on until one player is left"),
    "atleast": later("a claim is true if the dice are that or above"),
    "higher": later("each claim must beat the last"),
    "noblind": later("no blind re-roll"),
    "lille": later("31 ranks just under Mia"),
    "norepeat": later("you hear a claim once, and claiming too low costs a life"),
}
EXAMPLE_PLAN = "65"

_CAUGHT = (
    later("Caught bluffing!"),
    later("Not even close to the truth!"),
    later("Such a straight face, too."),
    later("Busted!"),
)
_HONEST = (
    later("It was true all along!"),
    later("Honest as the day is long."),
    later("So much for suspicion."),
    later("The truth, of all things!"),
)


def _view(ctx: ViewContext) -> MiaView:
    assert isinstance(ctx.public, MiaView)
    return ctx.public


def rank_label(tr: Translator, rank: int) -> str:
    return tr.words("Mia") if rank == MIA else str(rank)


def key_label(tr: Translator, rank: int) -> str:
    """For a row of seven keys, where a name as long as Mäxchen would be cut off."""
    label = rank_label(tr, rank)
    return label if len(label) <= 3 else str(rank)


def claim_label(tr: Translator, claim: Claimed) -> str:
    rank = rank_label(tr, claim.rank)
    return tr.words("{rank} or above", rank=rank) if claim.blind and claim.rank != MIA else rank


def dice_label(tr: Translator, dice: Dice) -> str:
    digits = str(rank_of(dice))
    return digits if tr.can.metered else f"{glyphs(dice)} {digits}"


def _shown(tr: Translator, rank: int) -> Text:
    return [bold(dice_label(tr, divmod(rank, 10)))]


def situation(ctx: ViewContext, with_claim: bool) -> Text:
    view = _view(ctx)
    if not view.claims:
        return []
    return claim_line(ctx, view.claims[-1], with_claim)


def claim_line(ctx: ViewContext, claim: Claimed, with_claim: bool) -> Text:
    tr, name = ctx.tr, ctx.name(claim.seat)
    if not with_claim:
        return tr.say("{name} has made a claim.", name=name)
    label = bold(claim_label(tr, claim))
    if claim.blind:
        return tr.say("{name} says {claim}, blind.", name=name, claim=label)
    return tr.say("{name} says {claim}.", name=name, claim=label)


def choices(ctx: ViewContext) -> Text:
    """What the seat on turn can do."""
    tr, view = ctx.tr, _view(ctx)
    if not view.claims:
        if tr.can.metered:
            return tr.say("You open: reply with any claim, such as 43.")
        return tr.say("Open with any claim, true or not.")
    if not view.rolled:
        if view.standing == MIA and not ctx.hides_claims:
            if tr.can.metered:
                return tr.say("Reply /liar (2 lives at stake) or /roll (21 or lose 1).")
            return tr.say("Call Liar! with 2 lives at stake, or roll: anything but 21 costs 1.")
        return tr.say("Reply /roll or /liar.") if tr.can.metered else tr.say("Roll, or call Liar!")
    blind = Blind() in view.legal_moves()
    if ctx.hides_claims:
        claim = tr.say("Reply with your claim.") if tr.can.metered else tr.say("Make your claim.")
    else:
        lowest = rank_label(tr, view.rules.claims_after(view.standing)[0])
        if tr.can.metered:
            claim = tr.say("Reply {rank} or higher.", rank=lowest)
        else:
            claim = tr.say("Claim {rank} or higher.", rank=lowest)
    if not blind:
        return claim
    if tr.can.metered:
        return sentences(claim, tr.say("Or /blind."))
    return sentences(claim, tr.say("Or re-roll unseen and say “that or above”."))


def keyboard(ctx: ViewContext, whole_turn: bool) -> Keyboard:
    """With `whole_turn`, the buttons for the roll and for the claim, so that the roll needs no edit."""
    tr, view = ctx.tr, _view(ctx)
    rows: Keyboard = []
    if view.claims and (whole_turn or not view.rolled):
        roll = ctx.button(tr.words("Roll"), "roll", "primary")
        rows.append([roll, ctx.button(tr.words("Liar!"), "liar", "danger")])
    if (whole_turn or view.rolled) and (view.standing != MIA or ctx.hides_claims):
        ranks = view.rules.ranks if ctx.hides_claims else view.rules.claims_after(view.standing)
        rows += in_rows([ctx.button(key_label(tr, rank), f"say {rank}") for rank in ranks], 7)
        rows.append([ctx.button(tr.words("Say my dice"), "truth", "success")])
        if view.claims and not view.rules.noblind:
            rows[-1].append(ctx.button(tr.words("That or above"), "blind"))
    if view.claims and ctx.hides_claims:
        listen = ctx.button(tr.words("Listen"), "listen")
        rows.append([listen, ctx.button(tr.words("Say it again"), "again")])
    return rows


def plan_buttons(ctx: ViewContext) -> list[Button]:
    tr = ctx.tr
    return [
        ctx.button(tr.words("Call {claim}+", claim=key_label(tr, rank)), f"plan call {rank}")
        for rank in (61, 65, 11, 44, 66, MIA)
    ]


def story_line(ctx: ViewContext, event: News) -> Text | None:
    tr = ctx.tr
    match event:
        case Claimed():
            return claim_line(ctx, event, not ctx.hides_claims)
        case CupLifted():
            return _reveal(ctx, event)
        case RolledForMia(seat, shown) if shown == MIA:
            return tr.say("🎉 {name} rolls for Mia and gets it! The 21 passes on.", name=ctx.name(seat))
        case RolledForMia(seat, shown):
            return tr.say(
                "🎲 {name} rolls for Mia, gets {dice} and loses a life.",
                name=ctx.name(seat),
                dice=_shown(tr, shown),
            )
        case ClaimedTooLow(seat, rank, standing):
            return tr.say(
                "🙉 {name} says {claim} after {standing}: too low, and a life gone.",
                name=ctx.name(seat),
                claim=bold(rank_label(tr, rank)),
                standing=bold(rank_label(tr, standing)),
            )
    return None


def _reveal(ctx: ViewContext, event: CupLifted) -> Text:
    tr, claim = ctx.tr, event.claim
    caller, claimant = ctx.name(event.caller), ctx.name(claim.seat)
    label, dice = bold(claim_label(tr, claim)), _shown(tr, event.shown)
    cost = tr.count("{name} loses a life.", "{name} loses {n} lives.", event.cost, name=ctx.name(event.loser))
    if tr.can.metered:
        call = tr.say(
            "{caller} called {name} on {claim}: it was {dice}.",
            caller=caller,
            name=claimant,
            claim=label,
            dice=dice,
        )
        return sentences(call, cost)
    return lines(
        tr.say("🔔 {caller} calls Liar! {name} said {claim}.", caller=caller, name=claimant, claim=label),
        sentences(tr.say("The cup comes up: {dice}.", dice=dice), _verdict(ctx, event)),
        ["💔 ", *cost],
    )


def _verdict(ctx: ViewContext, event: CupLifted) -> Text:
    tr, claim, rules = ctx.tr, event.claim, _view(ctx).rules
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


def teach(tr: Translator, rules: MiaRules) -> list[Text]:
    order = " ".join(str(rank) for rank in rules.ranks)
    if rules.atleast:
        truth = tr.say("A claim is true if the dice are that or above.")
    else:
        truth = tr.say("A spoken claim is true only if the dice are exactly that.")
    blind = tr.say("Or go /blind: re-roll unseen, and hope for “that or above”.")
    return [
        tr.say(
            "Mia: two secret dice, the higher one first. From low to high: {order}. 21 is called Mia. "
            "The opener looks at the dice and claims any roll, true or not.",
            order=order,
        ),
        sentences(
            tr.say("The next player calls /liar, or believes it and takes a /roll."),
            tr.say("After rolling you must claim more.")
            if rules.higher
            else tr.say("After rolling you must claim the same or more."),
            None if rules.noblind else blind,
        ),
        sentences(
            tr.say("A call shows the dice, and whoever was wrong loses a life."),
            truth,
            tr.say("Facing Mia, call it with 2 lives at stake, or roll: anything but 21 costs you 1."),
        ),
        tr.say("The last player with a life wins.")
        if rules.survivor
        else tr.say("The game ends when someone has no lives left. Most lives wins."),
    ]
