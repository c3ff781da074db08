"""What time alone does to a table: nudges, timeouts, automatic moves and expiry."""

from service.table import clocks, presence
from service.table.events import LastRound, NoticeHeld, Nudge, OutOfTime, Redraw, TimedOut
from service.table.model import Absence, Turn
from service.table.play import play_automatically
from service.table.ruling import Notice, Ruling
from service.table.turns import take_step


def look_at_the_time(ruling: Ruling) -> None:
    table, now = ruling.table, ruling.now
    if now >= clocks.expires_at(table):
        ruling.finish("expired")
        return
    if any(vote.expires <= now for vote in table.votes):
        table.votes = [vote for vote in table.votes if vote.expires > now]
        ruling.report(Redraw())
    if table.paused and table.resume_at is not None and now >= table.resume_at:
        presence.resume(ruling, None)
    if not table.turns or table.stopped_at is not None:
        return
    if (time_up := clocks.time_up_at(table)) is not None and now >= time_up:
        if table.last_round:
            ruling.report(OutOfTime())
            take_step(ruling, *ruling.cups.finish())
            return
        table.last_round = True
        ruling.report(LastRound())
    for turn in list(table.turns):
        # What happened to an earlier one may have ended this turn, or the game.
        if turn in table.turns and table.status == "playing":
            _look_at_the_turn(ruling, turn)


def _look_at_the_turn(ruling: Ruling, turn: Turn) -> None:
    table, now = ruling.table, ruling.now
    if turn.auto_at is not None:
        if now >= turn.auto_at:
            play_automatically(ruling, turn)
    elif not clocks.is_told(turn):
        if (overdue := clocks.notice_overdue_at(turn)) is not None and now >= overdue:
            _chase_notice(ruling, turn)
    elif (deadline := clocks.deadline(table, turn)) is not None and now >= deadline:
        _time_out(ruling, turn)
    elif (nudge := clocks.next_nudge(table, turn)) is not None and now >= nudge:
        _nudge(ruling, turn)


def _chase_notice(ruling: Ruling, turn: Turn) -> None:
    if turn.hold_reported:
        turn.noticed, turn.follows, turn.notice_queued = False, False, None
    else:
        turn.hold_reported = True
        ruling.report(NoticeHeld(turn.seat, ruling.world.notices.get(turn.number, Notice()).is_capped))


def _nudge(ruling: Ruling, turn: Turn) -> None:
    table, now = ruling.table, ruling.now
    if clocks.awake_from(turn, now) > now:
        # We are looking late, and the player has gone to bed meanwhile: keep the nudge for the morning.
        clocks.hold(turn, now)
    elif table.options.timeout == "wait":
        turn.counting_from, turn.nudges = now, turn.nudges + 1
        ruling.report(Nudge(turn.seat, last_call=False))
    else:
        passed = sum(mark <= clocks.spent(turn, now) for mark in clocks.nudge_marks(table))
        turn.nudges = max(turn.nudges + 1, passed)
        ruling.report(Nudge(turn.seat, last_call=turn.nudges > 1))


def _time_out(ruling: Ruling, turn: Turn) -> None:
    """It covers every cup that waits for the seat."""
    table = ruling.table
    if table.options.timeout == "penalty":
        take_step(ruling, *ruling.cups.penalise(table.cups_waiting_for(turn.seat), ruling.world.roll))
        return
    table.seats[turn.seat].absence = Absence(table.lives[turn.seat])
    ruling.report(TimedOut(turn.seat))
    # If the table now sleeps on this turn, whoever wakes it gets the whole turn again.
    turn.used, turn.counting_from, turn.nudges, turn.noticed = 0.0, ruling.now, 0, False
    if table.status == "playing":
        play_automatically(ruling, turn)
