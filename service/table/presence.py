"""Who is at the table: going away and coming back, pausing, leaving, and votes."""

from service.table import clocks
from service.table.events import (
    CameBack,
    Kicked,
    Nudge,
    OutOfReach,
    Paused,
    Redraw,
    Resumed,
    StandInReport,
    Unseated,
    Voted,
    WentAway,
    Why,
)
from service.table.lobby import name_at
from service.table.model import Absence, Table, Vote
from service.table.names import find_named
from service.table.play import take_step
from service.table.ruling import Refusal, Ruling

REMINDER_AFTER_PAUSE = 10 * 60
FORGOTTEN_NAME = "?"


def go_away(ruling: Ruling) -> None:
    table, seat = ruling.table, ruling.own_seat()
    if table.seats[seat].away:
        raise Refusal(Why.ALREADY_AWAY)
    if not table.lives[seat]:
        raise Refusal(Why.OUT)
    table.seats[seat].absence = Absence(table.lives[seat])
    ruling.report(WentAway(seat) if table.game else Redraw())


def come_back(ruling: Ruling) -> None:
    table, seat = ruling.table, ruling.own_seat()
    absence = table.seats[seat].absence
    if absence is None:
        raise Refusal(Why.NOT_AWAY)
    table.seats[seat].absence = None
    if table.game:
        lost = max(0, absence.lives_before - table.lives[seat])
        ruling.report(CameBack(seat), StandInReport(seat, absence.moves, lost))
    else:
        ruling.report(Redraw())


def come_back_if_away(ruling: Ruling) -> None:
    seat = ruling.table.seat_of(ruling.order.player)
    if seat is not None and ruling.table.seats[seat].away:
        come_back(ruling)


def note_unreached(ruling: Ruling) -> None:
    """A private message failed. If it may have been the turn's notice, send that once more."""
    seat, turn = ruling.live_seat(), ruling.turn
    if turn.seat == seat and turn.noticed and not turn.notice_repeated:
        turn.noticed, turn.notice_repeated = False, True
        if ruling.table.seats[seat].by_sms:
            ruling.report(OutOfReach(seat))


def pause(ruling: Ruling) -> None:
    table, seat = ruling.table, ruling.own_seat()
    if table.game is None:
        raise Refusal(Why.NOT_BEGUN)
    if table.paused:
        raise Refusal(Why.PAUSED)
    table.paused, table.resume_at = True, ruling.now + clocks.PAUSE_LENGTH
    ruling.report(Paused(seat))


def pause_for_lost_group(ruling: Ruling) -> None:
    table = ruling.table
    if table.game and not (table.paused and table.resume_at is None):
        table.paused, table.resume_at = True, None
        ruling.report(Paused(None))


def resume(ruling: Ruling, seat: int | None) -> None:
    table, turn = ruling.table, ruling.turn
    if not table.paused:
        raise Refusal(Why.NOT_PAUSED)
    table.paused, table.resume_at = False, None
    ruling.report(Resumed(seat))
    long_pause = table.stopped_at is not None and ruling.now - table.stopped_at >= REMINDER_AFTER_PAUSE
    listening = turn.noticed and turn.auto_at is None and clocks.awake_from(turn, ruling.now) == ruling.now
    if long_pause and listening and turn.nudges < len(clocks.nudge_marks(table)):
        # The reminder takes a nudge's place, so pausing is no way to pester anyone.
        turn.nudges += 1
        ruling.report(Nudge(turn.seat, last_call=False))


def leave(ruling: Ruling) -> None:
    table, player = ruling.table, ruling.order.player
    if booking := next((seat for seat in table.booked if seat.player == player), None):
        table.booked.remove(booking)
        ruling.report(Unseated(booking.name, player))
    else:
        _remove(ruling, ruling.own_seat())


def rename(ruling: Ruling) -> None:
    table = ruling.table
    for seat in (*table.seats, *table.booked):
        if seat.player == ruling.order.player:
            seat.name = name_at(table, ruling.order.name, but_for=seat)
            ruling.report(Redraw())


def forget(ruling: Ruling) -> None:
    table, player = ruling.table, ruling.order.player
    for seat in table.seats:
        if seat.player == player:
            seat.name = name_at(table, FORGOTTEN_NAME, but_for=seat)
    if player in table.players():
        leave(ruling)
    for seat in table.seats:
        if seat.player == player:
            seat.player = None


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


def _electorate(table: Table, vote: Vote) -> set[int]:
    """Those still playing and not away, and anyone else at the table who cares enough to vote."""
    playing, turn = set(table.present_humans()), table.turn
    if turn and table.options.timeout == "wait" and turn.nudges:
        # Nobody times out here, so a player who has been silent for a day must not block the rest.
        playing.discard(turn.seat)
    return playing | {seat for seat in vote.voters if not (table.seats[seat].left or table.seats[seat].away)}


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
    if vote and seat in vote.voters:
        raise Refusal(Why.ALREADY_VOTED)
    if vote is None:
        table.votes.append(vote := Vote(target, [], ruling.now + clocks.VOTE_LENGTH))
    come_back_if_away(ruling)
    vote.voters.append(seat)
    if votes_for(table, vote) < votes_needed(table, vote):
        ruling.report(Voted(seat, target))


def _carry_out(ruling: Ruling, target: int | None) -> None:
    if target is None:
        ruling.finish("abandoned")
    elif ruling.table.lives[target]:
        if ruling.table.game:
            ruling.report(Kicked(target))
        _remove(ruling, target)


def _remove(ruling: Ruling, number: int) -> None:
    table = ruling.table
    seat = table.seats[number]
    if table.game is None:
        del table.seats[number]
        ruling.report(Unseated(seat.name, seat.player))
        if not table.players() and not table.ending:
            ruling.finish("abandoned")
        return
    seat.left, seat.absence = True, None
    table.votes = [vote for vote in table.votes if vote.target != number]
    if table.lives[number] and not table.ending:
        take_step(ruling, *table.game.leave(number, ruling.world.roll))
    else:
        ruling.report(Unseated(seat.name, seat.player))
