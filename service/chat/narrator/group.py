"""Words for a table's group: one live card, a silent post for a round or a visit, and the result.

Only the lobby and the result ring, and the mention of a member who has no private chat.
"""

from collections.abc import Sequence
from functools import partial

from engine.events import Event, Rolled
from engine.moves import Illegal
from service.chat.messages import Card, Message, Post
from service.chat.narrator import parts
from service.chat.narrator.audience import VISIT_WAIT, Audience, Recipient
from service.chat.narrator.inline import inline_messages
from service.chat.narrator.lessons import teach
from service.chat.narrator.notices import mention
from service.chat.narrator.who import POSTED_IN_THE_GROUP, Urgency, urgency
from service.chat.text import Span, Text, lines, sentences
from service.chat.view_context import ViewContext
from service.chat.views import alerts, card, lobby, recap
from service.chat.views.lobby_keys import lobby_keyboard
from service.chat.views.story import round_report, story_line
from service.chat.views.talk import reactions_to
from service.table.events import (
    FellAsleep,
    Finished,
    Gone,
    GotThrough,
    News,
    Nudge,
    Paused,
    PlanEnded,
    Redraw,
    Refused,
    StandInReport,
    TableEvent,
    TimedOut,
    TurnNotice,
    Unseated,
    ends_round,
    news_in,
    pings_in,
)
from service.table.model import Table


def group_messages(audience: Audience, group: Recipient) -> list[Message]:
    table, state = audience.table, audience.read_state
    shown = [event for event in audience.events if _changes_card(event, audience)]
    is_stale, state.is_card_stale = bool(shown) or state.is_card_stale, False
    if not is_stale and not state.unposted:
        return []
    ctx = audience.view_context(group.tr)
    if ctx.is_inline:
        return inline_messages(audience, ctx, group, shown)
    is_night = any(each.told_at.is_at_night(audience.now) for each in audience.readers.values())
    if Finished in audience.kinds:
        return _ending(ctx, shown, audience, group, is_night)
    posts = _posts(ctx, shown, audience, group, is_night)
    if table.ending or not is_stale:
        return posts
    state.is_card_stale = audience.is_mid_visit and not ctx.card_users and Redraw(fresh=True) not in shown
    return posts if state.is_card_stale else posts + _cards(ctx, shown, audience, group, is_night)


def _ending(
    ctx: ViewContext, events: Sequence[TableEvent], audience: Audience, group: Recipient, is_night: bool
) -> list[Message]:
    """The card's last edit, the last posts and the result."""
    table = ctx.table
    last_card = partial(
        Card, to=group.address, topic=table.topic, table=table.code, is_last=True, silent=True
    )
    if table.ending == "unattended":
        return [last_card(text=[], vanishes=True)]
    if recap.is_called_off(table):
        return [last_card(text=recap.recap(ctx))]
    posts, ending = _posts(ctx, events, audience, group, is_night), parts.result(ctx, None)
    result = Post(
        to=group.address, topic=table.topic, table=table.code, text=ending.text, buttons=ending.buttons
    )
    result.silent = is_night or table.game is None or table.ending == "expired"
    result.picture = parts.picture(audience, ctx)
    return [last_card(text=card.card_text(ctx)), *posts, result]


def _posts(
    ctx: ViewContext, events: Sequence[TableEvent], audience: Audience, group: Recipient, is_night: bool
) -> list[Message]:
    """All that the group is sent besides its card and the result."""
    table = ctx.table
    posts: list[Message] = []
    post = partial(Post, to=group.address, topic=table.topic, table=table.code, silent=True)
    if rounds := _rounds_to_post(ctx, events):
        # Elsewhere the card may be reposted, which would leave the reply pointing at nothing.
        points_at_card = table.options.is_live and not table.ending
        text = round_report(ctx, rounds)
        key, buttons = reactions_to(ctx, rounds)
        posts.append(post(text=text, buttons=buttons, key=key, points_at_card=points_at_card))
    for event in events:
        if isinstance(event, POSTED_IN_THE_GROUP) and event != Paused(None):
            is_passing = isinstance(event, Paused | FellAsleep)
            posts.append(post(text=story_line(ctx, event) or [], fleeting=is_passing))
    has_card_users = audience.card_users or Gone in audience.kinds
    if has_card_users and (mentions := lines(*(_mention(ctx, event, audience) for event in audience.events))):
        posts.append(
            post(text=mentions, silent=is_night or _card_rings_all(mentions, audience), fleeting=True)
        )
    return posts


def _mention(ctx: ViewContext, event: TableEvent, audience: Audience) -> Text:
    """What rings for members who have no private chat. Their turns are on the card."""
    if isinstance(event, Unseated) and Gone(event.player or "", is_removed=True) in audience.events:
        to = audience.readers[event.player or ""].rung_at
        return mention([(event.name, to.address)], alerts.removed(ctx.tr, ctx.table)) if to.uses_card else []
    if not isinstance(event, Event) or isinstance(event, Paused):
        return []
    rung = [
        (n, (seat.marked_name, reader.rung_at.address))
        for n, seat in enumerate(ctx.table.seats)
        if (reader := audience.readers.get(seat.player or "")) and reader.rung_at.uses_card
        if urgency(event, ctx.table, n) is Urgency.RING
    ]
    if not rung:
        return []
    if isinstance(event, TimedOut):
        name = Span(rung[0][1][0], "mention", rung[0][1][1])
        way_back = ctx.tr.say("{name}, tap I'm back on the card to take it again.", name=name)
        return sentences(story_line(ctx, event), way_back)
    own = alerts.own_news(ctx, rung[0][0], event) if len(rung) == 1 else None
    return mention([member for _, member in rung], own or story_line(ctx, event) or [])


def _card_rings_all(mentions: Text, audience: Audience) -> bool:
    """Whether a new card rings all who are mentioned for their turn. A live game's card is only edited."""
    table = audience.table
    seats = (seat for seat, ping in audience.pings.items() if urgency(ping, table, seat) is Urgency.RING)
    rung = [] if table.options.is_live else [_recipient(table, seat, audience).address for seat in seats]
    return all(each.ref in rung for each in mentions if isinstance(each, Span) and each.style == "mention")


def _recipient(table: Table, seat: int, audience: Audience) -> Recipient:
    return audience.players[table.seats[seat].player or ""]


def _changes_card(event: TableEvent, audience: Audience) -> bool:
    if type(event) is Rolled or (type(event) is Refused and event.why is Illegal.ALREADY_ROLLED):
        # An edit counts against the group's flood limit, so only someone who plays there is given the claims.
        return audience.reply is not None and not audience.reply.in_private
    return type(event) not in (Refused, StandInReport, PlanEnded, GotThrough)


def _rounds_to_post(ctx: ViewContext, events: Sequence[TableEvent]) -> list[News]:
    table, state = ctx.table, ctx.read_state
    if any(map(ends_round, events)):
        state.unposted += [
            state.number_of(event) for event in news_in(events) if not isinstance(event, Rolled)
        ]
        if state.visitor is None:
            state.visitor = next((turn.seat for turn in table.turns if turn.follows_call), None)
            state.post_at = state.edits_due_at or ctx.now + VISIT_WAIT
    elif not state.unposted:
        return []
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
    make = partial(Card, to=group.address, topic=table.topic, table=table.code, turn=ctx.turn_number)
    if table.game is None:
        text = lobby.lobby_text(ctx)
        silent = silent or bool(table.asked)  # Each of those asked is rung on their own.
        silent, ctx.read_state.has_rung_lobby = silent or ctx.read_state.has_rung_lobby, True
        return [make(text=text, buttons=lobby_keyboard(ctx, in_group=True), fresh=fresh, silent=silent)]
    if not ctx.card_users:
        return [make(text=card.card_text(ctx), buttons=card.card_keyboard(ctx), fresh=fresh, silent=True)]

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
