"""What only one seat may read. Hidden dice enter a message here and in `board`, and nowhere else."""

from service.chat.buttons import Keyboard
from service.chat.text import Text, bold, lines, paragraphs, sentences
from service.chat.texting import fits_one_segment
from service.chat.views import card, liars, mia
from service.chat.views.games import views_of
from service.chat.views.scene import Scene
from service.table.events import Nudge


def _dice(scene: Scene, seat: int) -> Text:
    dice = scene.view(seat).dice
    if not dice:
        return []
    return scene.voice.say("Your dice: {dice}", dice=bold(views_of(scene).dice_label(scene.voice, dice)))


def dice_report(scene: Scene, seat: int) -> Text:
    voice = scene.voice
    return sentences(
        voice.say("Table {code}, round {n}.", code=scene.table.code, n=scene.public.round),
        _dice(scene, seat) or voice.say("You hold no dice just now."),
    )


def prompt(scene: Scene, seat: int, with_claim: bool, nudge: Nudge | None = None) -> Text:
    """All that the seat on turn needs in order to move. By text it fits one segment."""
    voice, views = scene.voice, views_of(scene)
    situation, choices = views.situation(scene, with_claim), views.choices(scene)
    lives = scene.table.lives[seat]
    if voice.by_text:
        urgency = None
        if nudge:
            urgency = voice.say("Last call!") if nudge.last_call else voice.say("Waiting!")
        left = sentences(voice.say("Lives: {lives}.", lives=lives), scene.deadline())
        facts, dice = (
            sentences([f"{scene.table.code}:"], urgency, situation, choices, left),
            _dice(scene, seat),
        )
        warned = sentences(facts, _warning(scene, nudge), dice)
        return warned if fits_one_segment(warned) else sentences(facts, dice)
    if nudge is None:
        call = voice.words("Your turn!")
    else:
        call = voice.words("⏰ Last call!") if nudge.last_call else voice.words("⏰ Still your turn.")
    return lines(
        sentences([bold(call)], card.heading(scene)),
        *card.notes(scene),
        card.claims_so_far(scene) if voice.medium == "chat" else None,
        sentences(situation, choices),
        sentences(
            voice.count("You have {n} life.", "You have {n} lives.", lives),
            scene.deadline(),
            _warning(scene, nudge),
        ),
        _dice(scene, seat),
    )


def _warning(scene: Scene, nudge: Nudge | None) -> Text:
    if nudge is None or not nudge.last_call:
        return []
    if scene.table.options.timeout == "penalty":
        return scene.voice.say("Being late costs a life.")
    return scene.voice.say("Then a stand-in plays until /back.")


def prompt_keyboard(scene: Scene) -> Keyboard:
    moves = views_of(scene).keyboard(scene, whole_turn=False)
    return [*moves, *card.table_buttons(scene, anyone_away=False, with_dice=False)]


def waiting_line(scene: Scene) -> Text:
    turn = scene.table.turn
    if turn is None or scene.table.status != "playing" or turn.seat not in scene.table.present_humans():
        return []
    return scene.voice.say(
        "Table {code} waits for {name}.", code=scene.table.code, name=scene.name(turn.seat)
    )


def status(scene: Scene, seat: int | None) -> Text:
    """The table for someone who is not on turn."""
    voice = scene.voice
    dice = None if seat is None else _dice(scene, seat)
    if voice.by_text:
        return sentences([f"{scene.table.code}:"], card.state_of_play(scene), scene.lives_line(), dice)
    return paragraphs(card.card_text(scene), dice)


def plan_status(scene: Scene, seat: int) -> Text:
    voice, plan = scene.voice, scene.table.seats[seat].plan
    if plan is None:
        return voice.say("You have no plan.")
    if plan.call_from is None:
        return voice.say("Your secret plan: the stand-in takes your next turn this round.")
    threshold = plan.call_from
    label = (
        mia.rank_label(voice, threshold) if isinstance(threshold, int) else liars.bid_label(voice, threshold)
    )
    return voice.say("Your secret plan: call {claim} or higher this round.", claim=bold(label))
