"""A lobby on a screen, which draws the seats and the invitation itself: one sentence, and the next step."""

from service.chat.buttons import Keyboard
from service.chat.text import Text
from service.chat.view_context import ViewContext
from service.chat.views import lobby
from service.chat.views.lobby_keys import begin_buttons, rematch_answers
from service.table.model import Table


def is_to_begin(table: Table, seat: int | None) -> bool:
    """Whether Begin is this seat's next step. Anyone else who may begin finds that in the menu."""
    return seat == table.asker and len(table.seats) > 1 and table.begins_at is None


def _is_draft(ctx: ViewContext) -> bool:
    return ctx.read_state.is_draft and bool(ctx.table.asked)


def next_step(ctx: ViewContext, seat: int | None) -> Text:
    tr, table = ctx.tr, ctx.table
    if _is_draft(ctx) and seat is None:
        return tr.say("🔁 {name} is setting up a rematch.", name=ctx.name(table.asker))
    if _is_draft(ctx):
        return tr.say("Choose the options, then ask the others.")
    if seat is None:
        return tr.say("{name} wants a rematch.", name=ctx.name(table.asker))
    if table.asked:
        return tr.say("Waiting for {names}.", names=tr.listed([[each.marked_name] for each in table.asked]))
    if lobby.awaits_rival(table) or table.begins_at is not None:
        return lobby.next_step(ctx)
    if len(table.seats) < 2:
        return tr.say("Send your friends the link.")
    if is_to_begin(table, seat):
        return tr.say("Begin when everyone is here.")
    return tr.say("{name} begins when everyone is here.", name=ctx.name(table.asker))


def buttons(ctx: ViewContext, seat: int | None) -> Keyboard:
    """With no seat, the reader is asked to a rematch."""
    tr, table = ctx.tr, ctx.table
    if seat is None:
        return rematch_answers(ctx)
    others = [ctx.button(tr.words("Options"), "options"), ctx.button(tr.words("Leave"), "askfirst leave")]
    if seat == table.asker and table.has_room and not table.duel:
        others.insert(0, ctx.button(tr.words("Add a bot"), "addbot easy"))
    if _is_draft(ctx):
        return [[ctx.button(tr.words("Ask the others"), "rematch", "success")], others]
    return [*([each] for each in begin_buttons(ctx) if is_to_begin(table, seat)), others]
