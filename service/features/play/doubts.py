"""Which of the referee's commands are asked about first."""

from service.app import naming
from service.app.confirming import is_deliberate
from service.app.requester import Requester
from service.chat.commands import Command
from service.chat.views import doubts
from service.table.commands import Abandon, CastVote, Kick, Leave
from service.table.model import Table
from service.table.votes import vote_meant, would_decide


def doubt_at(requester: Requester, table: Table | None, command: Command) -> doubts.Doubt | None:
    """The question to ask first. Even a command that was plainly typed gets one, if it may cost rating."""
    if table is None or requester.input.is_confirmed:
        return None
    if not is_deliberate(requester):
        return _doubt(requester, table, command)
    may_end_game = isinstance(command, Abandon | Kick | CastVote) and not requester.is_button
    doubt = _doubt(requester, table, command) if may_end_game else None
    return doubt if doubt and doubt.costs_rating else None


def _doubt(requester: Requester, table: Table, command: Command) -> doubts.Doubt | None:
    """The question for that command. None if it will be refused anyway, or is a vote that decides nothing."""
    ctx, seat = requester.context.view_context(table, requester.player), table.seat_of(requester.player.id)
    is_admin = requester.is_admin_at(table)
    if table.ending or (seat is None and not is_admin):
        return None
    match command:
        case Leave() if seat is not None:
            return doubts.leaving(ctx)
        case Abandon():
            is_final = is_admin or would_decide(table, seat, None)
            return doubts.ending(ctx, seat, "abandon", is_final)
        case Kick(name) if (named := naming.seat_meant(requester, name, table.seats)) is not None:
            if table.lives[named] and (is_admin or would_decide(table, seat, named)):
                [person] = naming.seated([table.seats[named]])
                return doubts.removing(ctx, seat, named, f"kick {naming.reference(requester, person)}")
        case CastVote("yes") if (vote := vote_meant(table, command)) and seat != vote.target:
            if not would_decide(table, seat, vote.target):
                return None
            if vote.target is None:
                return doubts.ending(ctx, seat, "vote yes 0", is_final=True)
            return doubts.removing(ctx, seat, vote.target, f"vote yes {vote.target + 1}")
    return None
