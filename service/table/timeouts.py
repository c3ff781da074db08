"""What time alone does to a table: nudges and pokes, timeouts, automatic moves and expiry."""

from service.table import clocks, presence
from service.table.events import LastRound, NoticeHeld, Nudge, OutOfTime, TimedOut, VoteFailed, Why
from service.table.lobby import begin_or_vanish
from service.table.model import Absence, Turn
from service.table.play import play_automatically
from service.table.ruling import NoticeState, Refusal, Ruling
from service.table.turns import take_step

POKE_AFTER = 15 * 60
_LONGEST_WAIT_FOR_PROOF = 60.0


def look_at_the_time(ruling: Ruling) -> None:
    table, now = ruling.table, ruling.now
    if now >= clocks.expires_at(table):
        ruling.finish("expired")
        return
    if table.game is None and table.begins_at is not None and now >= table.begins_at:
        begin_or_vanish(ruling)
        return
    for vote in [vote for vote in table.votes if vote.expires <= now]:
        table.votes.remove(vote)
        ruling.report(VoteFailed(vote.target))
    if table.paused and table.resume_at is not None and now >= table.resume_at:
        presence.resume(ruling, None)
    if not table.turns or table.stopped_at is not None:
        return
    if (time_up := clocks.time_up_at(table)) is not None and now >= time_up:
        if not table.last_round:
            table.last_round = True
            ruling.report(LastRound())
        elif all(_has_proof(ruling, turn, time_up) for turn in table.turns):
            ruling.report(OutOfTime())
            take_step(ruling, *ruling.cups.finish())
            return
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
        if _has_proof(ruling, turn, deadline):
            _time_out(ruling, turn)
    elif (nudge := clocks.next_nudge(table, turn)) is not None and now >= nudge:
        _nudge(ruling, turn)


def _has_proof(ruling: Ruling, turn: Turn, deadline: float) -> bool:
    """Whether a move made by the deadline would have reached us. If that is not known, a next try is set."""
    seat = ruling.table.seats[turn.seat]
    if seat.player is None or seat.away or ruling.world.proven_until(seat.player) >= deadline:
        return True
    turn.next_try = ruling.now + min(_LONGEST_WAIT_FOR_PROOF, max(1.0, (ruling.now - deadline) / 10))
    return False


def _chase_notice(ruling: Ruling, turn: Turn) -> None:
    if turn.hold_reported:
        turn.noticed, turn.follows, turn.notice_queued = False, False, None
    else:
        turn.hold_reported = True
        ruling.report(NoticeHeld(turn.seat, ruling.world.notices.get(turn.number, NoticeState()).is_capped))


def _nudge(ruling: Ruling, turn: Turn) -> None:
    table, now = ruling.table, ruling.now
    if clocks.awake_from(turn, now) > now:
        # We are looking late, and the player has gone to bed meanwhile: keep the nudge for the morning.
        clocks.hold(turn, now)
    elif table.options.timeout == "wait":
        turn.counting_from, turn.nudges = now, turn.nudges + 1
        ruling.report(Nudge(turn.seat, last_call=False))
    else:
        passed = sum(mark <= clocks.spent(turn, now) for mark in clocks.nudge_marks(table, turn))
        turn.nudges = max(turn.nudges + 1, passed)
        ruling.report(Nudge(turn.seat, last_call=turn.nudges > 1))


def poke(ruling: Ruling) -> None:
    """Bring forward the next nudge of everyone who is waited for."""
    table, seat = ruling.table, ruling.own_seat()
    if table.status != "playing":
        raise Refusal(Why.PAUSED if table.paused else Why.NOBODY_TO_POKE)
    turns = [turn for turn in table.turns if turn.seat != seat and table.is_present(turn.seat)]
    obstacles = [_why_not_poke(ruling, turn) for turn in turns]
    if all(obstacles):
        raise Refusal(next(filter(None, obstacles), Why.NOBODY_TO_POKE))
    for turn in (turn for turn, obstacle in zip(turns, obstacles, strict=True) if obstacle is None):
        turn.was_poked = True
        if table.options.timeout == "wait":
            clocks.hold(turn, ruling.now)
        else:
            turn.nudges += 1
        is_last = turn.nudges > 1 and table.options.timeout != "wait"
        ruling.report(Nudge(turn.seat, last_call=is_last, poked_by=seat))


def _why_not_poke(ruling: Ruling, turn: Turn) -> Why | None:
    if turn.is_untimed:
        return Why.POKE_CANNOT_RING
    if clocks.awake_from(turn, ruling.now) > ruling.now:
        return Why.POKE_ASLEEP
    if not clocks.is_told(turn) or clocks.spent(turn, ruling.now) < POKE_AFTER:
        return Why.POKE_TOO_SOON
    has_none_left = ruling.table.options.timeout != "wait" and clocks.next_nudge(ruling.table, turn) is None
    return Why.ALREADY_POKED if turn.was_poked or has_none_left else None


def _time_out(ruling: Ruling, turn: Turn) -> None:
    """It covers every cup that waits for the seat."""
    table = ruling.table
    if table.options.timeout == "penalty":
        take_step(ruling, *ruling.cups.penalise(table.cups_waiting_for(turn.seat), ruling.roll))
        return
    table.seats[turn.seat].absence = Absence(table.lives[turn.seat])
    ruling.report(TimedOut(turn.seat))
    # If the table now sleeps on this turn, whoever wakes it gets the whole turn again.
    turn.used, turn.counting_from, turn.nudges, turn.noticed = 0.0, ruling.now, 0, False
    if table.status == "playing":
        play_automatically(ruling, turn)
