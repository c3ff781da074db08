"""One step at a table: the referee rules, the records follow, and the narrator tells of it."""

from collections.abc import Sequence

from service.app import people
from service.app.context import Context, LogEntry
from service.app.standings import record_result
from service.chat.messages import Post
from service.chat.narrator import narrate
from service.chat.narrator.audience import Asker
from service.chat.views.board import board
from service.table.events import Finished, Kicked, Refused, TableEvent, TimedOut, news_in
from service.table.model import Table
from service.table.options import BadOption
from service.table.referee import referee
from service.table.ruling import Order


def rule(context: Context, before: Table, order: Order) -> tuple[Table, list[TableEvent]]:
    table, events = referee(before, order, context.world(before))
    context.records.put(table)
    people.link(context, table, [*before.players(), order.player])
    if table.game is None and (group := context.known_group(table.group)):
        group.options[table.options.rules.name] = table.options
    for event in events:
        if isinstance(event, TimedOut) and (
            late := context.records.player(table.seats[event.seat].player or "")
        ):
            late.away = True
    # Removing the last rival is no way to climb the standings.
    if Finished() in events and table.ending == "played" and not any(isinstance(e, Kicked) for e in events):
        record_result(context, table)
    for player in set(before.players()) - set(table.players()):
        _see_off(context, table, player, is_removed=player != order.player)
    news = news_in(events)
    if context.envelope or news:
        cause = context.envelope.id if context.envelope else "clock"
        context.log.append(
            (table.code, LogEntry(cause, context.now, table.moves, news, _refusal_name(events)))
        )
    return table, events


def tell(context: Context, table: Table, events: Sequence[TableEvent], asker: Asker | None = None) -> None:
    context.send(*narrate(table, events, context.room(table, asker)))


def refusal_in(events: Sequence[TableEvent]) -> Refused | None:
    return next((event for event in events if isinstance(event, Refused)), None)


def _refusal_name(events: Sequence[TableEvent]) -> str | None:
    """A bad option holds what the player typed, which is not for the log."""
    refused = refusal_in(events)
    if refused is None:
        return None
    return "BAD_OPTION" if isinstance(refused.why, BadOption) else refused.why.name


def _see_off(context: Context, table: Table, player_id: str, is_removed: bool) -> None:
    """The narrator speaks only to those still at the table."""
    reader = context.reader(player_id, context.known_group(table.group))
    if not reader.reachable:
        return
    if is_removed:
        text = reader.tr.say("You were removed from table {code}.", code=table.code)
        context.send(Post(to=player_id, table=table.code, text=text, quiet=reader.quiet))
    if reader.tr.can.draws_board:
        context.send(board(context.ctx(table, context.player(player_id)), context.deployment, player_id))
