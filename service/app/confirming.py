"""What cannot be undone is asked about first, if it came as loose text or from a button that says so."""

from msgspec.structs import replace

from service.app import questions
from service.app.requester import Requester
from service.chat.commands import Command, Forget, SetPreference
from service.chat.parser import command_form
from service.chat.views import doubts
from service.table.commands import Abandon, CastVote, Kick, Leave
from service.table.model import Table, Vote
from service.table.names import clean_name, find_named
from service.table.votes import vote_meant, votes_for, votes_needed


def asks_first(requester: Requester, command: Command, table: Table | None = None) -> bool:
    """If so, the question has been sent. A command that will be refused anyway needs none."""
    if not isinstance(command, Leave | Abandon | Kick | CastVote | SetPreference | Forget):
        return False
    if _is_deliberate(requester, command):
        return False
    doubt = _doubt_at(requester, command, table) if table else None
    if doubt := doubt or _doubt_about_self(requester, command):
        is_about_table = not isinstance(command, SetPreference | Forget)
        questions.ask(requester, doubt.text, doubt.command, table if is_about_table else None, doubt.yes)
    return doubt is not None


def _is_deliberate(requester: Requester, command: Command) -> bool:
    if requester.is_button:
        return not requester.parsed.asks_first
    form = command_form(requester.input.text)
    is_shouted = isinstance(command, SetPreference) and command.value.isupper()
    # Our texts write a command in capitals where other channels have a slash.
    return form == "slash" or (form == "capitals" and requester.tr.can.metered and not is_shouted)


def _doubt_about_self(requester: Requester, command: Command) -> doubts.Doubt | None:
    match command:
        case SetPreference("name", value) if requester.name and clean_name(value) not in ("", requester.name):
            return doubts.renaming(requester.tr, clean_name(value), value)
        case Forget(confirmed=False) if not (requester.player.opted_out or requester.player.is_stranger):
            return doubts.forgetting(requester.tr)
    return None


def _doubt_at(requester: Requester, command: Command, table: Table) -> doubts.Doubt | None:
    ctx, seat = requester.context.view_context(table, requester.player), table.seat_of(requester.player.id)
    is_admin = requester.is_admin_at(table)
    if table.ending or (seat is None and not is_admin):
        return None
    match command:
        case Leave() if seat is not None:
            return doubts.leaving(ctx)
        case Abandon():
            is_final = is_admin or _would_decide(table, seat, None)
            return doubts.ending(ctx, "abandon", is_final)
        case Kick(name) if name and len(named := find_named(name, [each.name for each in table.seats])) == 1:
            if table.lives[named[0]] and (is_admin or _would_decide(table, seat, named[0])):
                # A lobby's seats move up when someone goes, but its names stay.
                return doubts.removing(ctx, named[0], f"kick {name}")
        case CastVote("yes") if (vote := vote_meant(table, command)) and seat != vote.target:
            if not _would_decide(table, seat, vote.target):
                return None
            if vote.target is None:
                return doubts.ending(ctx, "vote yes 0", is_final=True)
            return doubts.removing(ctx, vote.target, f"vote yes {vote.target + 1}")
    return None


def _would_decide(table: Table, seat: int | None, target: int | None) -> bool:
    if table.game is None or seat is None:
        return table.game is None
    vote = next((vote for vote in table.votes if vote.target == target), Vote(target, [], 0))
    vote = replace(vote, voters=[*vote.voters, seat], against=[n for n in vote.against if n != seat])
    # Voting brings an absent player back, so their vote counts.
    seats = [replace(each, absence=None) if n == seat else each for n, each in enumerate(table.seats)]
    table = replace(table, seats=seats)
    return votes_for(table, vote) >= votes_needed(table, vote)
