"""What a player can do just now, for someone whom we did not understand. It names no dice."""

from service.chat.buttons import Keyboard, loose_button
from service.chat.text import Text, sentences
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views import cups, lobby, private, refusals
from service.chat.views.game_list import game_commands
from service.games import game_of
from service.table.events import Why


def at_table(ctx: ViewContext, seat: int | None) -> tuple[Text, Keyboard]:
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    if table.game is None:
        return sentences(lobby.next_step(ctx), _pointers(tr)), []
    if table.paused:
        return refusals.refusal(ctx, Why.PAUSED), []
    if table.turn_of(seat) is None:
        return sentences(private.waiting_line(ctx, seat), _pointers(tr)), []
    facts = sentences(game.situation(ctx, not ctx.hides_claims), game.choices(ctx))
    return cups.in_cup(ctx, ctx.cup, facts), game.keyboard(ctx)


def at_several(tr: Translator) -> tuple[Text, Keyboard]:
    text = tr.say("/games lists your tables, and /help what I understand.")
    return text, [[loose_button(tr.words("My tables"), "games")]]


def at_none(tr: Translator) -> tuple[Text, Keyboard]:
    return tr.say("{games} opens a table, and /help lists what I understand.", games=game_commands(tr)), []


def _pointers(tr: Translator) -> Text:
    return tr.say("/status shows your table, and /help what I understand.")
