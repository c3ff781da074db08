"""`/learn`: a short practice game against the computer, with advice at every step."""

from service.app import opening
from service.app.requester import Requester
from service.app.table_step import tell
from service.chat.commands import Learn
from service.chat.messages import Post
from service.chat.narrator.audience import Reply
from service.chat.views import guides
from service.games import GAMES
from service.table.commands import AddBot, Signal
from service.table.opening import as_practice
from service.table.options import HOUR, Options


def start(requester: Requester, command: Learn) -> None:
    context, player = requester.context, requester.player
    game = GAMES[command.game or next(iter(GAMES))]
    running = [
        table.code
        for table in context.tables_of(player)
        if table.options.rules.name == game.name
        and context.records.read_state(table.code).practice is not None
    ]
    if not player.reachable:
        requester.reply(requester.open_private_chat(), may_post=False)
    elif running:
        requester.pop_up([])
        context.signal_seats(running, player, Signal.LOOK)
    elif opening.may_open(requester):
        # Nobody is hurried, but a game that is left lying ends by itself, before the first reminder.
        options = Options(game.practice, turn=HOUR, timeout="wait", ends=HOUR)
        # It has no group even if it was asked for in one, which has no use for somebody's lesson.
        table = as_practice(opening.table_in(context, options, None, None), game.script)
        table, events = opening.seat_opener(requester, table)
        context.records.read_state(table.code).practice = []
        table, dealt = opening.begin_against(requester, table, AddBot("easy"))
        text = guides.practice_intro(requester.tr, table.options)
        context.send(Post(to=player.address, table=table.code, text=text))
        tell(context, table, [*events, *dealt], Reply(player.id, [], in_private=True))
