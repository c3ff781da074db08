"""What a group sees: one live card, one lasting post for a round or a visit, and one recap."""

from collections.abc import Sequence
from functools import partial

from engine.events import Rolled
from service.chat.messages import Card, Message, Post
from service.chat.narrator.audience import VISIT_WAIT, Audience, Recipient
from service.chat.narrator.lessons import teach
from service.chat.text import Span, paragraphs, sentences
from service.chat.view_context import ViewContext
from service.chat.views import card, lobby
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.story import lives_line, round_report, story_line
from service.chat.views.talk import reactions_to
from service.table.events import (
    FellAsleep,
    Finished,
    News,
    NoticeHeld,
    Nudge,
    Redraw,
    Refused,
    Restored,
    StandInReport,
    TableEvent,
    TimedOut,
    TurnNotice,
    ends_round,
    news_in,
    pings_in,
)
from service.table.model import Table


def group_messages(
    table: Table, events: Sequence[TableEvent], audience: Audience, group: Recipient
) -> list[Message]:
    shown = [event for event in events if _changes_card(table, event, audience)]
    state = audience.read_state
    is_stale, state.is_card_stale = bool(shown) or state.is_card_stale, False
    if not is_stale and not state.unposted:
        return []
    ctx, now = audience.view_context(table, group), audience.now
    is_no_result = table.ending == "expired" or (table.ending is not None and table.game is None)
    silent = is_no_result or any(each.is_at_night(now) for each in audience.players.values())
    post = partial(Post, to=group.address, topic=table.topic, table=table.code, silent=silent)
    messages: list[Message] = []
    if rounds := _rounds_to_post(ctx, shown):
        # Elsewhere the card may be reposted, which would leave the reply pointing at nothing.
        points_at_card = table.options.is_live and not table.ending
        text = paragraphs(round_report(ctx, rounds), None if table.ending else lives_line(ctx))
        key, buttons = reactions_to(ctx, rounds)
        messages.append(post(text=text, buttons=buttons, key=key, points_at_card=points_at_card))
    for event in shown:
        if isinstance(event, FellAsleep | NoticeHeld | Restored):
            messages.append(
                post(text=story_line(ctx, event) or [], silent=True, fleeting=event == FellAsleep())
            )
        elif isinstance(event, TimedOut) and table.seats[event.seat].player in ctx.card_users:
            address = _recipient(table, event.seat, audience).address
            name = Span(table.seats[event.seat].marked_name, "mention", address)
            way_back = ctx.tr.say("{name}, tap I'm back on the card to take it again.", name=name)
            messages.append(
                post(text=sentences(story_line(ctx, event), way_back), silent=True, fleeting=True)
            )
    if Finished() in shown and table.ending == "unattended":
        return [
            Card(to=group.address, topic=table.topic, table=table.code, text=[], is_last=True, vanishes=True)
        ]
    if Finished() in shown:
        last = Card(
            to=group.address, topic=table.topic, table=table.code, text=card.card_text(ctx), is_last=True
        )
        return [last, *messages, post(text=recap(ctx), buttons=recap_keyboard(ctx, is_in_group=True))]
    if table.ending or not is_stale:
        return messages
    state.is_card_stale = (
        audience.is_mid_visit(table) and not ctx.card_users and Redraw(fresh=True) not in shown
    )
    return messages if state.is_card_stale else messages + _cards(ctx, shown, audience, group, silent)


def _recipient(table: Table, seat: int, audience: Audience) -> Recipient:
    return audience.players[table.seats[seat].player or ""]


def _changes_card(table: Table, event: TableEvent, audience: Audience) -> bool:
    if isinstance(event, Rolled):
        # An edit counts against the group's flood limit, so it is made only for someone who reads the card.
        reply = audience.reply
        return reply is not None and not reply.in_private and reply.player == table.seats[event.seat].player
    return not isinstance(event, Refused | StandInReport)


def _rounds_to_post(ctx: ViewContext, events: Sequence[TableEvent]) -> list[News]:
    table, state = ctx.table, ctx.read_state
    if any(map(ends_round, events)):
        state.unposted += [
            state.number_of(event) for event in news_in(events) if not isinstance(event, Rolled)
        ]
        if state.visitor is None:
            state.visitor = next((turn.seat for turn in table.turns if turn.follows_call), None)
            state.post_at = state.edits_due_at or ctx.now + VISIT_WAIT
    visit = table.turn_of(state.visitor)
    if visit and visit.follows and ctx.now < (state.post_at or 0):
        return []
    news = state.numbered(state.unposted)
    state.unposted, state.visitor, state.post_at = [], None, None
    return news


def _cards(
    ctx: ViewContext, events: Sequence[TableEvent], audience: Audience, group: Recipient, silent: bool
) -> list[Message]:
    table, fresh = ctx.table, Redraw(fresh=True) in events
    make = partial(Card, to=group.address, topic=table.topic, table=table.code, turn=table.turn_number)
    if table.game is None:
        text = lobby.lobby_text(ctx)
        silent = silent or bool(table.asked)  # Each of those asked is rung on their own.
        return [make(text=text, buttons=lobby.lobby_keyboard(ctx, in_group=True), fresh=fresh, silent=silent)]

    # The group is where a player with no private chat is told of their turn.
    users = {turn.seat: turn for turn in table.turns if table.seats[turn.seat].player in ctx.card_users}
    pings = {seat: ping for seat, ping in pings_in(events).items() if seat in users}
    for seat, turn in users.items():
        if table.status == "playing" and not table.seats[seat].away:
            teach(ctx.for_cup(turn.cup), seat, _recipient(table, seat, audience))
    card_pings = {}
    for seat, ping in pings.items():
        to, is_new = _recipient(table, seat, audience), not (isinstance(ping, TurnNotice) and ping.follows)
        mention = to.address if is_new and not to.sleeps(ctx.now) else None
        card_pings[seat] = card.CardPing(mention, ping if isinstance(ping, Nudge) else None)
    make = partial(make, text=card.card_text(ctx, card_pings), buttons=card.card_keyboard(ctx), silent=True)
    messages: list[Message] = [make(fresh=True)] if fresh and not pings else []
    for seat, turn in users.items():
        card_ping, to = card_pings.get(seat, card.CardPing()), _recipient(table, seat, audience)
        if card_ping.nudge and table.options.is_live:
            text = card.state_of_play(ctx.for_cup(turn.cup), card_ping)
            post = partial(Post, to=group.address, topic=table.topic, table=table.code, turn=turn.number)
            messages.append(post(text=text, fleeting=True, perishable=True, is_nudge=True))
        elif seat in pings or Rolled(seat, cup=turn.cup) in events:
            is_loud = card_ping.mention is not None and not any(
                isinstance(m, Card) and m.fresh for m in messages
            )
            messages.append(
                make(
                    turn=turn.number,
                    fresh=(fresh and not messages) or (is_loud and not table.options.is_live),
                    silent=silent or not is_loud,
                    # With several cups it may be the latest word on the others too.
                    perishable=not (fresh or table.has_several_cups),
                    is_notice=card_ping.nudge is None,
                    notice=turn.notices,
                    is_nudge=card_ping.nudge is not None,
                    quiet=to.quiet if card_ping.mention and not to.is_at_night(ctx.now) else None,
                )
            )
    return messages or [make()]
