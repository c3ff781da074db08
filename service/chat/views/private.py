"""What only one seat may read. Hidden dice enter a message here and nowhere else."""

from service.chat.buttons import Keyboard
from service.chat.messages import Board, BoardSeat
from service.chat.readers import Venue
from service.chat.text import Text, bold, lines, paragraphs, sentences
from service.chat.views import card, liars, lobby, mia
from service.chat.views.games import claim_label, title, views_of
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.scene import Scene
from service.table import clocks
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
        return sentences(
            [f"{scene.table.code}:"],
            urgency,
            situation,
            choices,
            voice.say("Lives: {lives}.", lives=lives),
            scene.deadline(),
            _dice(scene, seat),
        )
    if nudge is None:
        call = voice.words("Your turn!")
    else:
        call = voice.words("⏰ Last call!") if nudge.last_call else voice.words("⏰ Still your turn.")
    return lines(
        sentences([bold(call)], card.heading(scene)),
        *card.notes(scene),
        card.claims_so_far(scene) if voice.medium == "chat" else None,
        sentences(situation, choices),
        sentences(voice.count("You have {n} life.", "You have {n} lives.", lives), scene.deadline()),
        _dice(scene, seat),
    )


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


def board(scene: Scene, venue: Venue, player: str) -> Board:
    voice, table = scene.voice, scene.table
    seat, turn = table.seat_of(player), table.turn
    if table.ending:
        text, buttons = recap(scene), recap_keyboard(scene)
    elif table.game is None:
        text = lines(lobby.estimate(scene), lobby.invitations(scene, venue))
        buttons = lobby.lobby_keyboard(scene, venue, in_group=False)
    else:
        away = seat is not None and table.seats[seat].away
        text = lines(*card.notes(scene), card.state_of_play(scene))
        buttons = card.table_buttons(scene, anyone_away=away, with_dice=False)
        if table.status == "playing" and table.waits_for(player) and not away:
            views = views_of(scene)
            situation = views.situation(scene, not scene.hides_claims)
            text, buttons = (
                lines(*card.notes(scene), sentences(situation, views.choices(scene))),
                prompt_keyboard(scene),
            )
    claims = scene.public.claims if turn and not scene.hides_claims else ()
    return Board(
        to=player,
        table=table.code,
        turn=table.turn_number,
        text=text,
        buttons=buttons,
        game=table.options.rules.name,
        title=title(voice, table.options.rules),
        status=table.status,
        round=table.game.round if table.game else 0,
        seats=[
            BoardSeat(each.name, lives, each.away, each.level is not None)
            for each, lives in zip(table.seats, table.lives, strict=True)
        ],
        full_lives=table.options.rules.starting_lives,
        me=seat,
        on_turn=turn.seat if turn else None,
        claims=[(claim.seat, claim_label(voice, claim)) for claim in claims],
        deadline=clocks.deadline(table),
        dice=scene.view(seat).dice if turn else (),
        rules=lobby.rules_in_force(voice, table.options),
        winners=table.winners,
    )
