"""One step at a table: the referee rules, the records follow, and the narrator tells of it."""

from collections.abc import Sequence

from service.chat.messages import Post
from service.chat.narrator import narrate
from service.chat.readers import Asker
from service.chat.views.board import board
from service.desk import seating
from service.desk.desk import Desk, LogEntry
from service.desk.standings import record_result
from service.table.events import Finished, Kicked, Refused, TableEvent, TimedOut, news_in
from service.table.model import Table
from service.table.options import BadOption
from service.table.referee import referee
from service.table.ruling import Order


def rule(desk: Desk, before: Table, order: Order) -> tuple[Table, list[TableEvent]]:
    table, events = referee(before, order, desk.world(before))
    desk.records.put(table)
    seating.link(desk, table, [*before.players(), order.player])
    if table.game is None and (group := desk.known_group(table.group)):
        group.options[table.options.rules.name] = table.options
    for event in events:
        if isinstance(event, TimedOut) and (
            late := desk.records.player(table.seats[event.seat].player or "")
        ):
            late.away = True
    # Removing the last rival is no way to climb the standings.
    if Finished() in events and table.ending == "played" and not any(isinstance(e, Kicked) for e in events):
        record_result(desk, table)
    for player in set(before.players()) - set(table.players()):
        _see_off(desk, table, player, is_removed=player != order.player)
    news = news_in(events)
    if desk.envelope or news:
        cause = desk.envelope.id if desk.envelope else "clock"
        desk.log.append((table.code, LogEntry(cause, desk.now, table.moves, news, _refusal_name(events))))
    return table, events


def tell(desk: Desk, table: Table, events: Sequence[TableEvent], asker: Asker | None = None) -> None:
    desk.send(*narrate(table, events, desk.room(table, asker)))


def refusal_in(events: Sequence[TableEvent]) -> Refused | None:
    return next((event for event in events if isinstance(event, Refused)), None)


def _refusal_name(events: Sequence[TableEvent]) -> str | None:
    """A bad option holds what the player typed, which is not for the log."""
    refused = refusal_in(events)
    if refused is None:
        return None
    return "BAD_OPTION" if isinstance(refused.why, BadOption) else refused.why.name


def _see_off(desk: Desk, table: Table, player_id: str, is_removed: bool) -> None:
    """The narrator speaks only to those still at the table."""
    reader = desk.reader(player_id, desk.known_group(table.group))
    if not reader.reachable:
        return
    if is_removed:
        text = reader.voice.say("You were removed from table {code}.", code=table.code)
        desk.send(Post(to=player_id, table=table.code, text=text, quiet=reader.quiet))
    if reader.voice.medium == "screen":
        desk.send(board(desk.scene(table, desk.player(player_id)), desk.venue, player_id))
