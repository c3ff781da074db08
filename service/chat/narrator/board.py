"""Words for a device that draws the table. Each of a player's gets the news, their alerts and the board."""

from functools import partial

from engine.events import KnockedOut, Penalised
from service.chat.messages import Board, Bubble, Message, Post, Ring, Secret, TakeBack
from service.chat.narrator import parts
from service.chat.narrator.audience import Audience, Recipient
from service.chat.narrator.lessons import teach
from service.chat.narrator.notices import AWAY
from service.chat.narrator.share import Share
from service.chat.narrator.who import Urgency, urgency
from service.chat.text import lines
from service.chat.view_context import ViewContext
from service.chat.views import alerts, private, teaching
from service.chat.views.board import board
from service.chat.views.story import story_line
from service.chat.views.talk import computer_quip, talk_line
from service.table.events import (
    EndedBy,
    Finished,
    GotThrough,
    OptionsChanged,
    PlanEnded,
    TimedOut,
    Voted,
    news_in,
)

_ALERTS = {TimedOut: AWAY, Penalised: "late", KnockedOut: "out", PlanEnded: "plan"}
"""What a screen points out to the seat that it happened to, each with the subject of its alert."""
_OPTIONS = "options"


def follow(audience: Audience, player: str, to: Share | None) -> list[Message]:
    """The step for each of the player's screens. A latecomer has no seat, and so no share."""
    reader, messages = audience.readers[player], list[Message]()
    has_asked = audience.reply is not None and audience.reply.player == player
    for screen in reader.screens:
        ctx = audience.view_for(screen).for_seat(to.seat if to else None)
        own = [*_news(audience, ctx, screen, to), *_alerts(audience, ctx, screen, to)]
        if to and screen is reader.rung_at and audience.table.status != "lobby":
            own += _own_part(to, ctx, screen)
        own += [drawn(audience, player, screen)] if audience.events or has_asked else []
        if to and own and screen is reader.rung_at:
            _ring(to, ctx, screen, own)
        messages += own
    return messages


def drawn(audience: Audience, player: str, screen: Recipient) -> Board:
    return board(audience.view_for(screen), player, screen.address)


def _news(audience: Audience, ctx: ViewContext, screen: Recipient, to: Share | None) -> list[Message]:
    post = partial(Post, to=screen.address, table=ctx.table.code, silent=True)
    messages: list[Message] = []
    for event in news_in(audience.events):
        lesson = teaching.consolation(ctx, to.seat, event) if to else None
        if text := lines(story_line(ctx, event), lesson):
            messages.append(post(text=text))
        if not lesson and (quip := computer_quip(ctx, event)):
            messages.append(post(text=talk_line(*quip), bubble=Bubble(*quip)))
    if Finished() in audience.events or (to and to.wants_table and ctx.table.ending):
        messages.append(post(text=parts.result(ctx, to.seat if to else None).text))
    return messages


def _alerts(audience: Audience, ctx: ViewContext, screen: Recipient, to: Share | None) -> list[Message]:
    """A chat reads these in its news, but a screen must point them out."""
    table, state, messages = ctx.table, ctx.read_state, list[Message]()
    alert = partial(Post, to=screen.address, table=table.code, silent=True, is_alert=True)
    for event in audience.events:
        if isinstance(event, OptionsChanged | EndedBy) and not (to and event.seat == to.seat):
            subject = _OPTIONS if isinstance(event, OptionsChanged) else ""
            messages.append(alert(text=alerts.table_change(ctx, event), subject=subject))
        elif to and (text := alerts.own_news(ctx, to.seat, event)):
            if isinstance(event, GotThrough):
                messages.append(Secret(to=screen.address, table=table.code, text=text, silent=True))
            elif type(event) in _ALERTS and not table.ending:
                buttons = alerts.way_back(ctx) if isinstance(event, TimedOut) else []
                messages.append(alert(text=text, buttons=buttons, subject=_ALERTS[type(event)]))
                state.note_notice(to.seat, _ALERTS[type(event)])
    if state.has_new_options and audience.has_closed_lobby:
        messages.append(TakeBack(to=screen.address, table=table.code, text=[], subject=_OPTIONS))
    return messages


def _own_part(to: Share, ctx: ViewContext, screen: Recipient) -> list[Message]:
    """The answer, a lesson and the prompt. A page draws the last from the board, and a terminal prints it."""
    secret = partial(Secret, to=screen.address, table=to.table.code)
    messages: list[Message] = [secret(text=to.answer)] if to.answer else []
    if to.gets_prompt:
        if teach(ctx, to.seat, screen):
            lesson = lines(teaching.lessons_in_view(ctx, to.seat), private.advice(ctx, to.seat))
            messages += [secret(text=lesson, is_alert=True, silent=True)] if lesson else []
        text = parts.prompt(to, ctx, screen).text
        messages.append(parts.secret(to, screen, text, [], prompts=True, rings=to.ping_rings))
    elif screen is to.device and not to.table.ending and (text := parts.closing(to, False).text):
        messages.append(parts.secret(to, screen, text, [], prompts=False, rings=False))
    if screen is to.device:
        to.mark_heard()
        alerts.got_through(to.ctx, to.seat)
    return messages


def _ring(to: Share, ctx: ViewContext, screen: Recipient, messages: list[Message]) -> None:
    """Have one of the messages pushed if the page is not in view: the prompt, or else the last."""
    events = [
        event
        for event in to.events
        if urgency(event, to.table, to.seat) is Urgency.RING and not isinstance(event, Voted)
        if not isinstance(event, Finished) or (to.result_rings and not to.reply)
    ]
    if events:
        prompt = next((each for each in messages if isinstance(each, Secret) and each.is_prompt), None)
        text = lines(*(alerts.headline(ctx.tr, ctx.table, event) for event in events))
        is_up_late = screen.is_awake and screen.is_at_night(ctx.now)
        (prompt or messages[-1]).ring = Ring(text, screen.quiet_from(ctx.now), is_up_late)
