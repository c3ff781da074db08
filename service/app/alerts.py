"""Pointing out on a screen what has happened to its reader, which takes the table as it was before."""

from collections.abc import Iterator, Sequence

from service.app.context import Context
from service.chat.messages import Post
from service.chat.view_context import ViewContext
from service.chat.views.alerts import Alert, step_alert
from service.table.events import TableEvent
from service.table.model import Table


def tell_screens(
    context: Context, before: Table, table: Table, actor: str | None, events: Sequence[TableEvent]
) -> None:
    for player, address, ctx in _screens(context, table) if events else ():
        _send(context, address, table, step_alert(ctx, before, player, actor, events))


def _screens(context: Context, table: Table) -> Iterator[tuple[str, str, ViewContext]]:
    """Each with its player and its address."""
    group = context.known_group(table.group)
    for player in filter(context.has_screen, table.players()):
        for to in context.recipient(player, group).boards:
            read_state = context.records.read_state(table.code)
            yield player, to.address, ViewContext(table, to.tr, context.now, context.deployment, read_state)


def _send(context: Context, address: str, table: Table, alert: Alert) -> None:
    text, buttons = alert
    if text:
        context.send(
            Post(to=address, table=table.code, text=text, buttons=buttons, silent=True, is_alert=True)
        )
