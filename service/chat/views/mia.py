"""The words and buttons of Mia."""

from engine.dice import Dice
from engine.events import Claimed, ClaimedTooLow, CupLifted, RolledForMia
from engine.mia import MIA, MiaRules, MiaView, rank_of
from engine.moves import Blind
from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.text import Text, bold, lines, sentences
from service.chat.views.scene import Scene, glyphs
from service.chat.voice import Voice, later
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


def _view(scene: Scene) -> MiaView:
    assert isinstance(scene.public, MiaView)
    return scene.public


def rank_label(voice: Voice, rank: int) -> str:
    return voice.words("Mia") if rank == MIA else str(rank)


def key_label(voice: Voice, rank: int) -> str:
    """For a row of seven keys, where a name as long as Mäxchen would be cut off."""
    label = rank_label(voice, rank)
    return label if len(label) <= 3 else str(rank)


def claim_label(voice: Voice, claim: Claimed) -> str:
    rank = rank_label(voice, claim.rank)
    return voice.words("{rank} or above", rank=rank) if claim.blind and claim.rank != MIA else rank


def dice_label(voice: Voice, dice: Dice) -> str:
    digits = str(rank_of(dice))
    return digits if voice.by_text else f"{glyphs(dice)} {digits}"


def _shown(voice: Voice, rank: int) -> Text:
    return [bold(dice_label(voice, divmod(rank, 10)))]


def situation(scene: Scene, with_claim: bool) -> Text:
    view = _view(scene)
    if not view.claims:
        return []
    return claim_line(scene, view.claims[-1], with_claim)


def claim_line(scene: Scene, claim: Claimed, with_claim: bool) -> Text:
    voice, name = scene.voice, scene.name(claim.seat)
    if not with_claim:
        return voice.say("{name} has made a claim.", name=name)
    label = bold(claim_label(voice, claim))
    if claim.blind:
        return voice.say("{name} says {claim}, blind.", name=name, claim=label)
    return voice.say("{name} says {claim}.", name=name, claim=label)


def choices(scene: Scene) -> Text:
    """What the seat on turn can do."""
    voice, view = scene.voice, _view(scene)
    if not view.claims:
        if voice.by_text:
            return voice.say("You open: reply with any claim, such as 43.")
        return voice.say("Open with any claim, true or not.")
    if not view.rolled:
        if view.standing == MIA and not scene.hides_claims:
            if voice.by_text:
                return voice.say("Reply /liar (2 lives at stake) or /roll (21 or lose 1).")
            return voice.say("Call Liar! with 2 lives at stake, or roll: anything but 21 costs 1.")
        return voice.say("Reply /roll or /liar.") if voice.by_text else voice.say("Roll, or call Liar!")
    blind = Blind() in view.legal_moves()
    if scene.hides_claims:
        claim = voice.say("Reply with your claim.") if voice.by_text else voice.say("Make your claim.")
    else:
        lowest = rank_label(voice, view.rules.claims_after(view.standing)[0])
        if voice.by_text:
            claim = voice.say("Reply {rank} or higher.", rank=lowest)
        else:
            claim = voice.say("Claim {rank} or higher.", rank=lowest)
    if not blind:
        return claim
    if voice.by_text:
        return sentences(claim, voice.say("Or /blind."))
    return sentences(claim, voice.say("Or re-roll unseen and say “that or above”."))


def keyboard(scene: Scene, whole_turn: bool) -> Keyboard:
    """With `whole_turn`, the buttons for the roll and for the claim, so that the roll needs no edit."""
    voice, view = scene.voice, _view(scene)
    rows: Keyboard = []
    if view.claims and (whole_turn or not view.rolled):
        roll = scene.button(voice.words("Roll"), "roll", "primary")
        rows.append([roll, scene.button(voice.words("Liar!"), "liar", "danger")])
    if (whole_turn or view.rolled) and (view.standing != MIA or scene.hides_claims):
        ranks = view.rules.ranks if scene.hides_claims else view.rules.claims_after(view.standing)
        rows += in_rows([scene.button(key_label(voice, rank), f"say {rank}") for rank in ranks], 7)
        rows.append([scene.button(voice.words("Say my dice"), "truth", "success")])
        if view.claims and not view.rules.noblind:
            rows[-1].append(scene.button(voice.words("That or above"), "blind"))
    if view.claims and scene.hides_claims:
        listen = scene.button(voice.words("Listen"), "listen")
        rows.append([listen, scene.button(voice.words("Say it again"), "again")])
    return rows


def plan_buttons(scene: Scene) -> list[Button]:
    voice = scene.voice
    return [
        scene.button(voice.words("Call {claim}+", claim=key_label(voice, rank)), f"plan call {rank}")
        for rank in (61, 65, 11, 44, 66, MIA)
    ]


def story_line(scene: Scene, event: News) -> Text | None:
    voice = scene.voice
    match event:
        case Claimed():
            return claim_line(scene, event, not scene.hides_claims)
        case CupLifted():
            return _reveal(scene, event)
        case RolledForMia(seat, shown) if shown == MIA:
            return voice.say("🎉 {name} rolls for Mia and gets it! The 21 passes on.", name=scene.name(seat))
        case RolledForMia(seat, shown):
            return voice.say(
                "🎲 {name} rolls for Mia, gets {dice} and loses a life.",
                name=scene.name(seat),
                dice=_shown(voice, shown),
            )
        case ClaimedTooLow(seat, rank, standing):
            return voice.say(
                "🙉 {name} says {claim} after {standing}: too low, and a life gone.",
                name=scene.name(seat),
                claim=bold(rank_label(voice, rank)),
                standing=bold(rank_label(voice, standing)),
            )
    return None


def _reveal(scene: Scene, event: CupLifted) -> Text:
    voice, claim = scene.voice, event.claim
    caller, claimant = scene.name(event.caller), scene.name(claim.seat)
    label, dice = bold(claim_label(voice, claim)), _shown(voice, event.shown)
    cost = voice.count(
        "{name} loses a life.", "{name} loses {n} lives.", event.cost, name=scene.name(event.loser)
    )
    if voice.by_text:
        call = voice.say(
            "{caller} called {name} on {claim}: it was {dice}.",
            caller=caller,
            name=claimant,
            claim=label,
            dice=dice,
        )
        return sentences(call, cost)
    return lines(
        voice.say("🔔 {caller} calls Liar! {name} said {claim}.", caller=caller, name=claimant, claim=label),
        sentences(voice.say("The cup comes up: {dice}.", dice=dice), _verdict(scene, event)),
        ["💔 ", *cost],
    )


def _verdict(scene: Scene, event: CupLifted) -> Text:
    voice, claim, rules = scene.voice, event.claim, _view(scene).rules
    true = event.loser == event.caller
    gap = rules.height(claim.rank) - rules.height(event.shown)
    if claim.blind:
        return voice.say("Blind luck!") if true else voice.say("The blind roll falls short.")
    if true and claim.rank == MIA:
        return voice.say("A real Mia!")
    if not true and gap < 0:
        return voice.say("Better than claimed, but a lie all the same!")
    if not true and gap <= 2:
        return voice.say("So close, and still a lie.")
    remarks = _HONEST if true else _CAUGHT
    return voice.say(remarks[(claim.rank + event.shown // 10 + event.caller) % len(remarks)])


def teach(voice: Voice, rules: MiaRules) -> list[Text]:
    order = " ".join(str(rank) for rank in rules.ranks)
    if rules.atleast:
        truth = voice.say("A claim is true if the dice are that or above.")
    else:
        truth = voice.say("A spoken claim is true only if the dice are exactly that.")
    blind = voice.say("Or go /blind: re-roll unseen, and hope for “that or above”.")
    return [
        voice.say(
            "Mia: two secret dice, the higher one first. From low to high: {order}. 21 is called Mia. "
            "The opener looks at the dice and claims any roll, true or not.",
            order=order,
        ),
        sentences(
            voice.say("The next player calls /liar, or believes it and takes a /roll."),
            voice.say("After rolling you must claim more.")
            if rules.higher
            else voice.say("After rolling you must claim the same or more."),
            None if rules.noblind else blind,
        ),
        sentences(
            voice.say("A call shows the dice, and whoever was wrong loses a life."),
            truth,
            voice.say("Facing Mia, call it with 2 lives at stake, or roll: anything but 21 costs you 1."),
        ),
        voice.say("The last player with a life wins.")
        if rules.survivor
        else voice.say("The game ends when someone has no lives left. Most lives wins."),
    ]
