"""What a step at a table did to one player. A chat reads that in the news; a screen must point it out."""

from collections.abc import Sequence

from engine.events import KnockedOut, Penalised
from service.chat.buttons import Keyboard
from service.chat.text import Text, bold, lines
from service.chat.view_context import ViewContext
from service.chat.views.lobby import rules_in_force
from service.table.events import Finished, TableEvent, TimedOut, Voted, news_in
from service.table.model import Table

Alert = tuple[Text, Keyboard]


def step_alert(
    ctx: ViewContext, before: Table, reader: str, actor: str | None, events: Sequence[TableEvent]
) -> Alert:
    """`actor` is the player whose command it was. The text is empty if nothing happened to the reader."""
    seat = ctx.table.seat_of(reader)
    by_another = _name_of(before, actor) if actor != reader else None
    changes = _table_changes(ctx, before, by_another, events) if actor != reader else None
    if seat is None or before.game is None:
        return changes or [], []
    has_dropped_plan = actor == reader and not news_in(events)
    plan = None if has_dropped_plan else _plans_end(ctx, before, seat, is_own_move=actor == reader)
    offers_return = TimedOut(seat) in events and not ctx.table.ending
    back = [[ctx.button(ctx.tr.words("I'm back"), "back", "success")]] if offers_return else []
    return lines(*(_own_news(ctx, seat, event) for event in events), plan, changes), back


def _name_of(table: Table, player: str | None) -> str | None:
    return next((seat.marked_name for seat in table.staying() if player and seat.player == player), None)


def _own_news(ctx: ViewContext, seat: int, event: TableEvent) -> Text | None:
    tr = ctx.tr
    match event:
        case TimedOut() if event.seat == seat:
            return tr.say("⏰ You ran out of time, so a stand-in takes the seat.")
        case Penalised() if event.seat == seat:
            return tr.say("⏰ You ran out of time and lose a life.")
        case KnockedOut() if event.seat == seat and not ctx.table.ending:
            return tr.say("💀 You are out. You can still watch and talk.")
        case Voted() if event.target == seat:
            return tr.say("🗳 {name} votes to remove you.", name=ctx.name(event.seat))
    return None


def _plans_end(ctx: ViewContext, before: Table, seat: int, is_own_move: bool) -> Text | None:
    then, now = before.seats[seat], ctx.table.seats[seat]
    if then.plan is None or now.plan is not None:
        return None
    if now.own_turns > then.own_turns and not is_own_move:
        return ctx.tr.say("Your plan has made its move.")
    return None if ctx.table.ending else ctx.tr.say("Your plan has lapsed, as its round is over.")


def _table_changes(
    ctx: ViewContext, before: Table, name: str | None, events: Sequence[TableEvent]
) -> Text | None:
    tr, table = ctx.tr, ctx.table
    if Finished() in events and table.ending == "abandoned" and name:
        if before.votes:
            return tr.say("The game was ended by vote. {name} cast the last one.", name=bold(name))
        return tr.say("{name} has ended table {code}.", name=bold(name), code=table.code)
    if name and table.game is None and table.options != before.options:
        rules = rules_in_force(tr, table.options)
        return tr.say("{name} has changed the options: {rules}.", name=bold(name), rules=rules)
    return None
