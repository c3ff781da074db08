"""The seal of a table's dice, as it is shown before the deal."""

from service.chat.text import Span, Text, lines
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.table import history


def dice_promise(ctx: ViewContext) -> Text:
    """For the lobby, and for the start of a game that had none."""
    tr, table = ctx.tr, ctx.table
    if not history.is_recorded(table):
        return []
    if tr.can.draws_board:
        promise = later("🔒 After the game, the replay checks the dice against this seal: {hash}")
    else:
        promise = later(
            "🔒 After the game /replay shows every bluff, and /verify checks the dice "
            "against this seal: {hash}"
        )
    return lines(tr.say(promise, hash=Span(table.seeds[-1].commitment, "code")), shaken_with(ctx))


def shaken_with(ctx: ViewContext) -> Text:
    words = " ".join(ctx.table.marked_words)
    return ctx.tr.say("Shaken with: {words}", words=Span(words, "code")) if words else []
