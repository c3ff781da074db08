"""Votes to remove a player or to end the game."""

from service.table import clocks
from service.table.commands import CastVote
from service.table.events import Kicked, Redraw, Voted, VoteFailed, Why
from service.table.model import Table, Vote
from service.table.names import find_named
from service.table.presence import come_back_if_away, remove
from service.table.ruling import Refusal, Ruling


def kick(ruling: Ruling, target: str) -> None:
    table = ruling.table
    _check_may_decide(ruling)
    named = find_named(target, [seat.name for seat in table.seats]) if target else []
    if len(named) != 1 or not table.lives[named[0]]:
        raise Refusal(Why.KICK_WHOM)
    _decide(ruling, named[0])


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


def carry_votes(ruling: Ruling) -> None:
    """Act on any vote that has its majority, which can also come of a voter's rivals going away."""
    table = ruling.table
    while carried := next((v for v in table.votes if votes_for(table, v) >= votes_needed(table, v)), None):
        table.votes.remove(carried)
        _carry_out(ruling, carried.target)


def _check_may_decide(ruling: Ruling) -> None:
    if not ruling.order.is_admin:
        ruling.own_seat()


def _decide(ruling: Ruling, target: int | None) -> None:
    table = ruling.table
    if ruling.order.is_admin or not table.game:
        _carry_out(ruling, target)
        return
    seat = ruling.own_seat()
    vote = next((vote for vote in table.votes if vote.target == target), None)
    if vote is None:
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


def _carry_out(ruling: Ruling, target: int | None) -> None:
    if target is None:
        ruling.finish("abandoned")
    elif ruling.table.lives[target]:
        if ruling.table.game:
            ruling.report(Kicked(target))
        remove(ruling, target)
