"""What a group sees: one live card, one lasting post a round, and one recap."""

from collections.abc import Sequence
from functools import partial

from engine.events import Rolled
from service.chat.messages import Card, Message, Post
from service.chat.narrator.audience import Audience, Recipient
from service.chat.view_context import ViewContext
from service.chat.views import card, lobby
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.story import round_post, story_line
from service.table.events import (
    FellAsleep,
    Finished,
    Nudge,
    Redraw,
    Refused,
    StandInReport,
    TableEvent,
    ends_round,
    news_in,
    ping_in,
)
from service.table.model import Table


def group_messages(
    table: Table, events: Sequence[TableEvent], audience: Audience, group: Recipient
) -> list[Message]:
    shown = [event for event in events if not isinstance(event, Rolled | Refused | StandInReport)]
    if not shown:
        return []
    ctx = audience.view_context(table, group)
    silent = table.ending == "expired" or any(
        recipient.sleeps(audience.now) for recipient in audience.players.values()
    )
    post = partial(Post, to=group.address, topic=table.topic, table=table.code, silent=silent)
    messages: list[Message] = []
    if any(map(ends_round, shown)):
        text = round_post(ctx, news_in(shown))
        # Elsewhere the card may be reposted, which would leave the reply pointing at nothing.
        messages.append(post(text=text, points_at_card=table.options.is_live and not table.ending))
    if FellAsleep() in shown:
        messages.append(post(text=story_line(ctx, FellAsleep()) or [], silent=True, fleeting=True))
    if Finished() in shown:
        last = Card(
            to=group.address, topic=table.topic, table=table.code, text=card.card_text(ctx), is_last=True
        )
        return [last, *messages, post(text=recap(ctx), buttons=recap_keyboard(ctx))]
    return messages if table.ending else messages + _card(ctx, shown, audience, group, silent)


def _card(
    ctx: ViewContext, events: Sequence[TableEvent], audience: Audience, group: Recipient, silent: bool
) -> list[Message]:
    table = ctx.table
    fresh = Redraw(fresh=True) in events
    make = partial(Card, to=group.address, topic=table.topic, table=table.code, turn=table.turn_number)
    if table.game is None:
        zone_unknown = any(recipient.tr.zone is None for recipient in audience.players.values())
        text = lobby.lobby_text(ctx, zone_unknown)
        return [
            make(
                text=text,
                buttons=lobby.lobby_keyboard(ctx, True),
                fresh=fresh,
                silent=silent,
            )
        ]
    make = partial(make, buttons=card.card_keyboard(ctx))
    ping = ping_in(events)
    recipient = audience.players[table.seats[ping.seat].player or ""] if ping else None
    if ping is None or recipient is None or recipient.reachable or not recipient.in_group:
        return [make(text=card.card_text(ctx), fresh=fresh, silent=True)]

    # The player on turn has no private chat with us, so the group is where they are told.
    nudge = ping if isinstance(ping, Nudge) else None
    if table.options.is_live and nudge:
        text = card.state_of_play(ctx, mention=recipient.address, nudge=nudge)
        post = partial(Post, to=group.address, topic=table.topic, table=table.code, turn=table.turn_number)
        return [post(text=text, fleeting=True, perishable=True, is_nudge=True)]
    mention = None if recipient.sleeps(audience.now) else recipient.address
    return [
        make(
            text=card.card_text(ctx, mention, nudge),
            fresh=fresh or not table.options.is_live,
            silent=silent,
            perishable=not fresh,
            is_notice=nudge is None,
            is_nudge=nudge is not None,
            quiet=recipient.quiet if mention else None,
        )
    ]
