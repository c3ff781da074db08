"""What a group sees: one live card, one lasting post a round, and one recap."""

from collections.abc import Sequence
from functools import partial

from engine.events import Rolled
from service.chat.messages import Card, Message, Post
from service.chat.readers import Reader, Room
from service.chat.views import card, lobby
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.scene import Scene
from service.chat.views.story import ends_round, round_post, story_line
from service.table.events import (
    FellAsleep,
    Finished,
    Nudge,
    Redraw,
    Refused,
    StandInReport,
    TableEvent,
    news_in,
    ping_in,
)
from service.table.model import Table


def to_group(table: Table, events: Sequence[TableEvent], room: Room, group: Reader) -> list[Message]:
    shown = [event for event in events if not isinstance(event, Rolled | Refused | StandInReport)]
    if not shown:
        return []
    scene = Scene(table, group.voice, room.now, room.players)
    silent = table.ending == "expired" or any(reader.sleeps(room.now) for reader in room.players.values())
    post = partial(Post, to=group.address, topic=table.topic, table=table.code, silent=silent)
    messages: list[Message] = []
    if any(map(ends_round, shown)):
        text = round_post(scene, news_in(shown))
        # Elsewhere the card may be reposted, which would leave the reply pointing at nothing.
        messages.append(post(text=text, points_at_card=table.options.is_live and not table.ending))
    if FellAsleep() in shown:
        messages.append(post(text=story_line(scene, FellAsleep()) or [], silent=True, fleeting=True))
    if Finished() in shown:
        last = Card(
            to=group.address, topic=table.topic, table=table.code, text=card.card_text(scene), is_last=True
        )
        return [last, *messages, post(text=recap(scene), buttons=recap_keyboard(scene))]
    return messages if table.ending else messages + _card(scene, shown, room, group, silent)


def _card(
    scene: Scene, events: Sequence[TableEvent], room: Room, group: Reader, silent: bool
) -> list[Message]:
    table = scene.table
    fresh = Redraw(fresh=True) in events
    make = partial(Card, to=group.address, topic=table.topic, table=table.code, turn=table.turn_number)
    if table.game is None:
        zone_unknown = any(reader.voice.zone is None for reader in room.players.values())
        text = lobby.lobby_text(scene, room.venue, zone_unknown)
        return [
            make(text=text, buttons=lobby.lobby_keyboard(scene, room.venue, True), fresh=fresh, silent=silent)
        ]
    make = partial(make, buttons=card.card_keyboard(scene))
    ping = ping_in(events)
    reader = room.players[table.seats[ping.seat].player or ""] if ping else None
    if ping is None or reader is None or reader.reachable or not reader.in_group:
        return [make(text=card.card_text(scene), fresh=fresh, silent=True)]

    # The player on turn has no private chat with us, so the group is where they are told.
    nudge = ping if isinstance(ping, Nudge) else None
    if table.options.is_live and nudge:
        text = card.state_of_play(scene, mention=True, nudge=nudge)
        post = partial(Post, to=group.address, topic=table.topic, table=table.code, turn=table.turn_number)
        return [post(text=text, fleeting=True, perishable=True, is_nudge=True)]
    mention = not reader.sleeps(room.now)
    return [
        make(
            text=card.card_text(scene, mention, nudge),
            fresh=fresh or not table.options.is_live,
            silent=silent,
            perishable=not fresh,
            is_notice=nudge is None,
            is_nudge=nudge is not None,
            quiet=reader.quiet if mention else None,
        )
    ]
