"""What an order has changed for the players beyond the referee's report, found by comparing two tables."""

from collections.abc import Iterator, Sequence

from service.table.commands import Signal
from service.table.events import EndedBy, Gone, GotThrough, OptionsChanged, PlanEnded, TableEvent, news_in
from service.table.model import Table
from service.table.ruling import Order


def changes(before: Table, table: Table, order: Order, events: Sequence[TableEvent]) -> Iterator[TableEvent]:
    if order.command is Signal.LINKED:  # A seat has changed its player's id, and nobody has left.
        return
    actor, staying = table.seat_of(order.player), table.players()
    for player in before.players():
        if player not in staying:
            yield Gone(player, is_removed=player != order.player and not before.is_asked(player))
    if actor is not None and table.ending == "abandoned" and not before.ending:
        yield EndedBy(actor, by_vote=bool(before.votes))
    elif actor is not None and table.game is None and table.options != before.options:
        yield OptionsChanged(actor)
    if before.game and news_in(events):
        yield from _ended_plans(before, table, actor)
        yield from _believed_bluffs(before, table)


def _ended_plans(before: Table, table: Table, actor: int | None) -> Iterator[PlanEnded]:
    for seat, then in enumerate(before.seats):
        if then.plan and not (now := table.seats[seat]).plan:
            yield PlanEnded(seat, has_moved=now.own_turns > then.own_turns and seat != actor)


def _believed_bluffs(before: Table, table: Table) -> Iterator[GotThrough]:
    """Only those that their makers knew of: that a bid or a blind claim was false betrays hidden dice."""
    for cup, bluff in before.open_bluffs.items():
        seat = bluff.claim.seat
        is_believed = table.seats[seat].tally.got_through > before.seats[seat].tally.got_through
        if is_believed and table.open_bluffs.get(cup) != bluff and not getattr(bluff.claim, "blind", True):
            yield GotThrough(seat, bluff.claim)
