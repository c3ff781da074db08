"""What one seat is told in private, all in one message: its answer, the news, and its prompt."""

from collections.abc import Callable
from copy import copy
from functools import partial

from engine.events import AnyCall, AnyClaim, Dealt, OpenRoll, Penalised
from service.chat.buttons import Keyboard
from service.chat.messages import Card, Message, Post, Secret
from service.chat.narrator.lessons import teach, untaught
from service.chat.narrator.seat_situation import SeatSituation
from service.chat.narrator.talk import owed_talk
from service.chat.sms import room_left, with_catch_up
from service.chat.text import Text, bold, lines, paragraphs
from service.chat.views import card, cups, private, teaching
from service.chat.views.recap import own_place, recap, recap_keyboard
from service.chat.views.story import story_line
from service.chat.views.talk import computer_remark, reactions_to
from service.games import game_of
from service.table.events import (
    AskedAgain,
    CameBack,
    FellAsleep,
    Finished,
    Forced,
    News,
    Nudge,
    Paused,
    Restored,
    TimedOut,
    TurnNotice,
    Voted,
    ends_round,
)

STORY_TOLD = 12


def direct_messages(to: SeatSituation) -> list[Message]:
    story, messages = _story(to), _closed_lobby(to)
    closing, buttons = _closing(to, has_story=bool(story))
    if to.is_watching:
        # A board keeps the table's talk apart from what only its owner may see.
        if to.table.ending:
            story, closing = [*story, closing], []
        messages += [Post(to=to.recipient.address, table=to.table.code, text=line) for line in story if line]
        messages += _beside_board(to)
        story, buttons = [], []
    key = None
    if to.gets_prompt and not to.replaces_prompt and to.table.has_several_cups:
        to.read_state.prompted_after[to.seat] = to.read_state.heard.get(to.seat, 0)
    if to.tr.can.metered:
        # A text drops its oldest news first, which must not be that their time ran out.
        vital = (
            _line(to, event)
            for event in to.personal_news
            if isinstance(event, TimedOut | Penalised | Restored)
        )
        first = [line for line in vital if line]
        text = _one_text(to, lines(to.answer, *first), [line for line in story if line not in first], closing)
        text = lines(text, owed_talk(to, room_left(text))) if text else text
    elif to.is_watching:
        text = paragraphs(owed_talk(to), closing) if closing else closing
    else:
        text = paragraphs(to.answer, _spaced(story), closing)
        text = paragraphs(owed_talk(to), text) if text else text
        if story and not buttons and not to.recipient.in_group:
            key, buttons = reactions_to(to.ctx, to.unheard)
    messages += [_secret(to, text, buttons, key, has_story=bool(story))] if text else []
    if to.is_watching and messages and not to.reply:
        has_timed_out = TimedOut(to.seat) in to.unheard
        messages[-1].announces = "result" if Finished() in to.events else "timeout" if has_timed_out else ""
    return messages


def _one_text(to: SeatSituation, lead: Text, story: list[Text], closing: Text) -> Text:
    """A lesson may take the place of earlier claims, but of no other news. Else it waits for another turn."""

    def outcomes() -> list[Text]:
        claims = [_line(to, event) for event in to.unheard if isinstance(event, AnyClaim | Dealt)]
        return [line for line in story if line not in claims]

    def leaves_room(lessons: Text, news: list[Text]) -> bool:
        return room_left(lines(lead, *news, lessons, closing)) > 1

    lessons = _lessons(to, lambda lessons: leaves_room(lessons, outcomes()))
    if lessons and not leaves_room(lessons, story):
        story = outcomes()
    return with_catch_up(lead, story, lines(closing, lessons))


def _beside_board(to: SeatSituation) -> list[Message]:
    """A board takes the place of a prompt, so what would lead the prompt goes by itself."""
    secret = partial(Secret, to=to.recipient.address, table=to.table.code)
    messages: list[Message] = [secret(text=to.answer)] if to.answer else []
    if to.gets_prompt and teach(to.ctx, to.seat, to.recipient):
        text = lines(teaching.lessons_in_view(to.ctx, to.seat), private.advice(to.ctx, to.seat))
        messages += [secret(text=text, is_alert=True, silent=True)] if text else []
    return messages


def _lessons(to: SeatSituation, fits: Callable[[Text], bool]) -> Text:
    if not to.gets_prompt:
        return []
    is_new = teach(to.ctx, to.seat, to.recipient, fits)
    # An edit would wipe out a lesson that may not have been read.
    return teaching.lessons_in_view(to.ctx, to.seat) if is_new or to.refreshes_prompt else []


def _closed_lobby(to: SeatSituation) -> list[Message]:
    """Take the buttons off a private lobby card."""
    was_lobby = to.table.game is None or any(isinstance(e, Dealt) and e.round == 1 for e in to.unheard)
    if not to.tr.can.edits or to.recipient.in_group or not was_lobby or to.read_state.practice is not None:
        return []
    return [Card(to=to.recipient.address, table=to.table.code, text=card.heading(to.ctx), is_last=True)]


def _story(to: SeatSituation) -> list[Text]:
    night = to.recipient.quiet
    has_slept = night is not None and to.owed_at is not None and night.covers(to.owed_at - 1)
    was_moved_for = any(isinstance(event, Forced) for event in to.personal_news)
    catches_up = (
        CameBack(to.seat) in to.unheard or was_moved_for or (has_slept and any(map(ends_round, to.unheard)))
    )
    news = to.personal_news if to.follows_group and not catches_up else to.unheard
    if to.table.has_several_cups and to.replaces_prompt and (to.refreshes_prompt or not to.gets_prompt):
        # An edit wipes out what the message said. So all of their own part is told again, and at the end.
        visit = to.read_state.since(to.read_state.prompted_after.get(to.seat, to.read_state.total))
        news = [event for event in visit if _is_own(to, event) or any(event is each for each in news)]
    if to.table.has_several_cups and not to.is_watching:
        news = [event for event in news if _matters_among_cups(to, event)]
    elif to.gets_prompt and not to.is_watching and news and isinstance(news[-1], AnyClaim | Dealt):
        # The prompt itself names the round and the standing claim.
        news = news[:-1]
    outdated = (CameBack(to.seat), None if to.table.status == "asleep" else FellAsleep())
    told = (_line(to, event) for event in news if event not in outdated)
    return [line for line in told if line][-STORY_TOLD:]


def _is_own(to: SeatSituation, event: News) -> bool:
    if isinstance(event, AnyCall):
        return to.seat in (event.caller, event.claim.seat)
    return isinstance(event, AnyClaim | OpenRoll) and event.seat == to.seat


def _matters_among_cups(to: SeatSituation, event: News) -> bool:
    """A prompt names its own cup's claims, and those of the others would only muddle it."""
    if isinstance(event, AnyClaim):
        return event.seat == to.seat and to.reply is not None and (to.replaces_prompt or event in to.events)
    if isinstance(event, Dealt):
        # The first prompt explains the cups too, except where there is no room.
        return event.round == 1 and (to.ctx.is_brief or not to.gets_prompt)
    return True


def _line(to: SeatSituation, event: News) -> Text | None:
    if isinstance(event, TimedOut) and event.seat == to.seat and not to.is_watching:
        return to.tr.say("⏰ You ran out of time, so a stand-in takes the seat.")
    if isinstance(event, Voted) and event.target == to.seat:
        return to.tr.say("🗳 {name} votes to remove you.", name=to.ctx.name(event.seat))
    is_own_claim = isinstance(event, AnyClaim) and event.seat == to.seat and not event.by_stand_in
    if (
        isinstance(event, AnyClaim)
        and is_own_claim
        and to.reply
        and (to.replaces_prompt or event in to.events)
    ):
        claim = bold(game_of(to.table).claim_label(to.tr, event))
        return cups.in_cup(to.ctx, event.cup, to.tr.say("You say {claim}.", claim=claim))
    remark = computer_remark(to.ctx, event, to.recipient.hears)
    return lines(story_line(to.ctx, event), teaching.consolation(to.ctx, to.seat, event) or remark)


def _spaced(story: list[Text]) -> Text:
    """One line an event, with air around those that take several."""
    text: Text = []
    for before, line in zip([None, *story], story, strict=False):
        if before is not None:
            text.append("\n\n" if "\n" in before or "\n" in line else "\n")
        text += line
    return text


def _closing(to: SeatSituation, has_story: bool) -> tuple[Text, Keyboard]:
    ctx, seat = to.ctx, to.seat
    if to.table.ending:
        is_news = Finished() in to.events or to.owed_at is not None
        text = lines(recap(ctx), own_place(ctx, seat) if ctx.is_brief else None)
        return (text, recap_keyboard(ctx)) if is_news or to.wants_table else ([], [])
    if to.gets_prompt:
        nudge = to.ping if isinstance(to.ping, Nudge) else None
        if to.tr.can.metered:
            ctx = copy(ctx)
            ctx.untaught = untaught(ctx, to.recipient)
        lessons = None if to.tr.can.metered or to.is_watching else _lessons(to, lambda _: True)
        text = lines(private.prompt(ctx, seat, _tells_claim(to), nudge, lessons), private.advice(ctx, seat))
        link = card.table_link(ctx, to.recipient.address, in_group=False)
        return text, [*private.prompt_keyboard(ctx, seat), *link]
    if to.wants_table:
        return private.status(ctx, seat), card.table_buttons(ctx, seat)
    if to.is_away:
        back = ctx.button(to.tr.words("I'm back"), "back", "success")
        hint = to.tr.say("/back takes your seat at table {code} again.", code=to.table.code)
        return (hint, [[back]]) if TimedOut(seat) in to.unheard else ([], [])
    waiting = private.waiting_line(ctx, seat) if has_story and not to.is_watching else None
    return lines(waiting, private.dice_report(ctx, seat) if to.has_new_dice else None), []


def _tells_claim(to: SeatSituation) -> bool:
    """With `norepeat`, this uses up the seat's one hearing."""
    if not to.ctx.hides_claims:
        return True
    if to.is_watching:
        return False  # A board shows no prompt, and has a button to listen.
    return (isinstance(to.ping, TurnNotice) or to.claim_was_repeated) and to.read_state.listen(to.seat)


def _secret(to: SeatSituation, text: Text, buttons: Keyboard, key: int | None, has_story: bool) -> Secret:
    is_asked = any(isinstance(event, AskedAgain | Paused) for event in to.personal_news)
    outlives_turn = not to.is_watching and (has_story or to.answer or to.has_new_dice)
    is_ping = to.ping and not (isinstance(to.ping, TurnNotice) and to.ping.follows)
    is_loud = is_ping or to.answer or is_asked or (Finished() in to.events and not to.closes_prompt)
    return Secret(
        to=to.recipient.address,
        table=to.table.code,
        turn=to.ctx.turn_number,
        text=text,
        buttons=buttons,
        key=key,
        silent=not is_loud or (to.recipient.is_at_night(to.audience.now) and not to.reply),
        # A late prompt by SMS would invite a move on a claim that no longer stands.
        perishable=to.gets_prompt and (to.tr.can.metered or not (outlives_turn or to.reply)),
        is_notice=to.gets_prompt and to.turn is not None and to.turn.notice_queued is not None,
        notice=to.turn.notices if to.turn else 0,
        is_prompt=to.gets_prompt,
        replaces_prompt=to.replaces_prompt,
        is_nudge=isinstance(to.ping, Nudge),
        quiet=to.quiet,
    )
