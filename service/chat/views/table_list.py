"""A player's list of their tables."""

from collections.abc import Sequence

from service.chat.buttons import Keyboard, in_rows
from service.chat.text import Span, Text, bold, lines, sentences
from service.chat.view_context import ViewContext
from service.games import game_of


def table_list(contexts: Sequence[ViewContext], player: str) -> Text:
    return lines(*(_table_line(ctx, player) for ctx in contexts))


def table_buttons(contexts: Sequence[ViewContext]) -> Keyboard:
    return in_rows([ctx.button(ctx.table.code, "status") for ctx in contexts], 4)


def _table_line(ctx: ViewContext, player: str) -> Text:
    tr, table = ctx.tr, ctx.table
    seat = table.seat_of(player)
    if seat is None:
        state = tr.say("you are in the rematch") if ctx.table.game else tr.say("a rematch wants your answer")
    elif table.status == "lobby":
        state = tr.say("not begun")
    elif table.status == "paused":
        state = tr.say("paused")
    elif table.seats[seat].away:
        state = tr.say("you are away")
    elif table.waits_for(player):
        state = [bold(tr.words("your turn"))]
    else:
        state = tr.say("waits for {name}", name=tr.listed([[ctx.names[turn.seat]] for turn in table.turns]))
    return [
        Span(table.code, "code"),
        " ",
        *sentences([tr.words(game_of(table).title)], ctx.company(seat)),
        ": ",
        *state,
    ]
