"""What one seat is told in private. All that it is owed goes into one message: a letter."""

from collections.abc import Sequence

from service.chat.messages import Message
from service.chat.narrator import direct as writing
from service.chat.narrator import timing
from service.chat.narrator.audience import Room
from service.chat.narrator.lobby import lobby_letter
from service.chat.narrator.seat_news import Addressee
from service.table.events import TableEvent
from service.table.model import Table


def to_seat(table: Table, seat: int, events: Sequence[TableEvent], room: Room) -> list[Message]:
    addressee, telling = Addressee(table, seat, events, room), table.telling
    messages: list[Message] = []
    if addressee.reader.reachable:
        if table.game is None and not table.ending:
            return lobby_letter(addressee)
        if not timing.is_due(addressee):
            if timing.reads_it_in_the_group(addressee):
                telling.heard[seat] = telling.total
            return []
        if (later := timing.held_until(addressee)) is not None:
            telling.owed[seat] = later
            return []
        messages = writing.letter(addressee)
    telling.heard[seat] = telling.total
    telling.owed.pop(seat, None)
    return messages
