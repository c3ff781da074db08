"""Turns a table's events into messages: who is told what, and when."""

from collections.abc import Sequence

from engine.events import Claimed, Dealt, Rolled, RolledForMia
from service.chat.letters import to_seat
from service.chat.messages import Message
from service.chat.narrator.audience import Room
from service.chat.narrator.group import to_group
from service.chat.view_context import ViewContext
from service.chat.views.board import board
from service.table.events import News, Repeated, TableEvent, TurnNotice, news_in
from service.table.model import Table

STORY_LENGTH = 24


def narrate(table: Table, events: Sequence[TableEvent], room: Room) -> list[Message]:
    """`table` is the referee's result. Its `telling`, and its turn's notice, are brought up to date."""
    _extend_story(table, news_in(events))
    turn = table.turn
    if turn and turn.notice_repeated and TurnNotice(turn.seat) in events:
        # The first notice did not arrive, so neither did the claim in it.
        table.telling.listened = [seat for seat in table.telling.listened if seat != turn.seat]
    messages = to_group(table, events, room, room.group) if room.group else []
    for number, seat in enumerate(table.seats):
        if seat.player and not seat.left:
            messages += to_seat(table, number, events, room)
        else:
            table.telling.owed.pop(number, None)
    for reader in room.players.values():
        asked = room.asker is not None and room.asker.player == reader.address
        if reader.tr.can.draws_board and (events or asked):
            ctx = ViewContext(table, reader.tr, room.now, room.players)
            messages.append(board(ctx, room.deployment, reader.address))
    if turn and any(message.is_notice for message in messages):
        turn.notice_queued = room.now
    return messages


def _extend_story(table: Table, news: list[News]) -> None:
    telling = table.telling
    worth_telling = [event for event in news if not isinstance(event, Rolled)]
    telling.story = [*telling.story, *worth_telling][-STORY_LENGTH:]
    telling.total += len(worth_telling)
    if any(isinstance(event, Claimed | RolledForMia | Dealt | Repeated) for event in news):
        telling.listened = []
