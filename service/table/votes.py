"""Votes to remove a player or to end the game."""

from collections.abc import Collection

from msgspec.structs import replace

from service.table import clocks
from service.table.commands import CastVote
from service.table.events import Kicked, Redraw, Voted, VoteFailed, Why
from service.table.model import Table, Vote
from service.table.names import find_seat
from service.table.places import places_when_cut_short, quitters
from service.table.presence import come_back_if_away, remove
from service.table.ruling import Refusal, Ruling


def kick(ruling: Ruling, target: str) -> None:
    table = ruling.table
    _check_may_decide(ruling)
    seat = find_seat(target, [seat.name for seat in table.seats])
    if seat is None or not table.lives[seat]:
        raise Refusal(Why.KICK_WHOM)
    _decide(ruling, seat)


def abandon(ruling: Ruling) -> None:
    _check_may_decide(ruling)
    _decide(ruling, None)


def cast_vote(ruling: Ruling, command: CastVote) -> None:
    table, seat = ruling.table, ruling.own_seat()
    vote = vote_meant(table, command)
    if vote is None:
        raise Refusal(Why.NO_SUCH_VOTE)
    if vote.target == seat:
        raise Refusal(Why.NOT_YOUR_VOTE)
    if command.choice == "withdraw" and seat not in (*vote.voters, *vote.against):
        raise Refusal(Why.NOT_VOTED)
    if command.choice == "yes":
        _vote_for(ruling, vote, seat)
        return
    vote.voters = [voter for voter in vote.voters if voter != seat]
    vote.against = [voter for voter in vote.against if voter != seat]
    if command.choice == "no":
        come_back_if_away(ruling)
        vote.against.append(seat)
    could_agree = _electorate(table, vote) - {vote.target, *vote.against}
    if not vote.voters or (vote.against and len(could_agree) < votes_needed(table, vote)):
        table.votes.remove(vote)
        ruling.report(VoteFailed(vote.target))
    else:
        ruling.report(Redraw())


def vote_meant(table: Table, command: CastVote) -> Vote | None:
    target = command.about - 1 if command.about else None
    return next((v for v in reversed(table.votes) if command.about is None or v.target == target), None)


def _electorate(table: Table, vote: Vote) -> set[int]:
    """Those still playing and not away, and anyone else at the table who cares enough to vote."""
    # Nobody times out who cannot be told, or at a table that waits. They must not block the rest.
    waits = table.options.timeout == "wait"
    stuck = {turn.seat for turn in table.turns if turn.hold_reported or (waits and turn.nudges)}
    cast = (
        seat
        for seat in (*vote.voters, *vote.against)
        if not (table.seats[seat].left or table.seats[seat].away)
    )
    return set(table.present_humans()) - stuck | set(cast)


def votes_needed(table: Table, vote: Vote) -> int:
    return len(_electorate(table, vote)) // 2 + 1


def votes_for(table: Table, vote: Vote) -> int:
    return len(set(vote.voters) & _electorate(table, vote))


def _can_pass(table: Table, vote: Vote) -> bool:
    """Whether it would have a majority if everyone agreed who still may."""
    people = {n for n, seat in enumerate(table.seats) if seat.player and not seat.left}
    in_favour = people - {vote.target, *vote.against} | people & set(vote.voters)
    return len(in_favour) > len(in_favour | _electorate(table, vote)) // 2


def would_decide(table: Table, seat: int | None, target: int | None) -> bool:
    """Whether that seat's yes would remove the target, or with None end the game, at once."""
    if table.game is None or seat is None:
        return table.game is None
    vote = next((vote for vote in table.votes if vote.target == target), Vote(target, [], 0))
    vote = replace(vote, voters=[*vote.voters, seat], against=[n for n in vote.against if n != seat])
    # Voting brings an absent player back, so their vote counts.
    seats = [replace(each, absence=None) if n == seat else each for n, each in enumerate(table.seats)]
    table = replace(table, seats=seats)
    return votes_for(table, vote) >= votes_needed(table, vote)


def removable(table: Table, own_seat: int | None, is_admin: bool = False) -> list[int]:
    """The other seats that are still in, and whose removal could come about."""
    others = [seat for seat, lives in enumerate(table.lives) if lives and seat != own_seat]
    return [seat for seat in others if is_admin or _can_pass(table, Vote(seat, [], 0))]


def is_ahead(table: Table, seat: int, of: int) -> bool:
    """Whether a person who has made a move sits there, and has more lives than the other seat."""
    person = table.seats[seat]
    return bool(person.player and person.own_turns) and table.lives[seat] > table.lives[of]


def carry_votes(ruling: Ruling) -> None:
    """Act on any vote that has its majority, which can also come of a voter's rivals going away.

    A vote that can no longer pass fails.
    """
    table = ruling.table
    while carried := next((v for v in table.votes if votes_for(table, v) >= votes_needed(table, v)), None):
        table.votes.remove(carried)
        _carry_out(ruling, carried.target, carried.voters)
    for vote in [vote for vote in table.votes if not _can_pass(table, vote)]:
        table.votes.remove(vote)
        ruling.report(VoteFailed(vote.target))


def _check_may_decide(ruling: Ruling) -> None:
    if not ruling.order.is_admin:
        ruling.own_seat()


def _decide(ruling: Ruling, target: int | None) -> None:
    table = ruling.table
    vote = next((vote for vote in table.votes if vote.target == target), None)
    if ruling.order.is_admin or not table.game:
        # An admin who has left the game still has a result in it.
        own = [n for n, seat in enumerate(table.seats) if seat.player and seat.player == ruling.order.player]
        _carry_out(ruling, target, [*own, *(vote.voters if vote else ())])
        return
    seat = ruling.own_seat()
    if vote is None:
        if not _can_pass(table, Vote(target, [seat], 0)):
            raise Refusal(Why.NO_MAJORITY)
        table.votes.append(vote := Vote(target, [], ruling.now + clocks.VOTE_LENGTH))
    _vote_for(ruling, vote, seat)


def _vote_for(ruling: Ruling, vote: Vote, seat: int) -> None:
    if seat in vote.voters:
        raise Refusal(Why.ALREADY_VOTED)
    come_back_if_away(ruling)
    vote.voters.append(seat)
    vote.against = [voter for voter in vote.against if voter != seat]
    if votes_for(ruling.table, vote) < votes_needed(ruling.table, vote):
        ruling.report(Voted(seat, vote.target))


def _carry_out(ruling: Ruling, target: int | None, in_favour: Collection[int]) -> None:
    table = ruling.table
    for n, seat in enumerate(table.seats):
        if target in (None, n) and n not in in_favour and table.lives[n]:
            seat.overruled_by = tuple(sorted({each for each in in_favour if is_ahead(table, n, each)}))
    if target is None:
        ruling.finish("abandoned")
    elif table.lives[target]:
        if table.game:
            ruling.report(Kicked(target))
        remove(ruling, target)
        if quitters(table):
            table.places = places_when_cut_short(table)
