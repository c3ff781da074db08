"""The drawn table. Every device of a player's that draws it is kept up, whichever one gets their notices."""

from collections.abc import Sequence

from service.chat.messages import Message, Post
from service.chat.narrator.audience import Audience
from service.chat.views.board import board
from service.chat.views.recap import recap
from service.chat.views.story import story_line
from service.table.events import Finished, TableEvent, news_in
from service.table.model import Table


def screen_messages(
    table: Table, events: Sequence[TableEvent], audience: Audience, player: str
) -> list[Message]:
    recipient, messages = audience.players[player], list[Message]()
    for screen in recipient.boards:
        ctx = audience.view_context(table, screen)
        # A seat has the news in its direct message, which goes to one device.
        if screen.address != recipient.address or table.is_booked(player):
            news = [story_line(ctx, event) for event in news_in(events)]
            news += [recap(ctx)] if Finished() in events else []
            messages += [
                Post(to=screen.address, table=table.code, text=line, silent=True) for line in news if line
            ]
        messages.append(board(ctx, player, screen.address))
    return messages
