"""A table's clocks: how much of a turn is spent, when it stands still, and when to look again."""

import math

from service.table.events import Redraw
from service.table.model import Table, Turn
from service.table.options import DAY, HOUR, MINUTE
from service.table.ruling import Ruling

PAUSE_LENGTH = DAY
VOTE_LENGTH = DAY
IDLE_LOBBY = DAY
IDLE_TABLE = 14 * DAY
FINISHED_KEPT = 14 * DAY
CLOSED_LOBBY_KEPT = HOUR
LAST_CALL_FROM = 5 * MINUTE
"""Shorter turns get one nudge only."""
REPORT_HOLD_AFTER = HOUR
RESEND_NOTICE_AFTER = DAY
LONG_STOP = 10 * MINUTE
CLOCK_STEP = 5 * MINUTE
_NOTICEABLE = 5.0
_INPUT_LAPSES_AFTER = 150.0
"""Telegram keeps a tap no longer."""
_LOOK_AT_HELD_NOTICE_EVERY = 5 * MINUTE


def run_clocks(ruling: Ruling) -> None:
    """The one rule of time: a turn's clock runs only while its player has been told, and could answer."""
    table, world, now = ruling.table, ruling.world, ruling.now
    _follow_clock_back(table, now)
    _extend_table(ruling)
    for turn in table.turns if table.stopped_at is None else ():
        player = table.seats[turn.seat].player
        outages = [*world.outages, *(world.outages_of(player) if player else ())]
        outages = [(start, end) for start, end in outages if end > turn.counting_from and start < now]
        notice = world.notices.get(turn.number)
        if turn.notice_queued is not None and notice and notice.number >= turn.notices:
            told_at, was_held = notice.delivered, turn.hold_reported
            turn.notice_queued, turn.hold_reported = None, False
        else:
            # While a plan waits to move, the clock must look to others like anyone's.
            is_planned = turn.auto_at is not None and table.is_present(turn.seat)
            told_at, was_held = -math.inf if is_told(turn) or is_planned else now, False
        for start, end in sorted([(-math.inf, told_at), *outages]):
            if min(end, now) > turn.counting_from:
                turn.used, turn.counting_from = spent(turn, start), min(end, now)
        if now < told_at <= now + CLOCK_STEP:
            # It is still on its way to a screen, or a timer that lags behind the newest input is looking.
            turn.counting_from = max(turn.counting_from, told_at)
        for start, end in outages:
            if end <= now and end - start >= _NOTICEABLE:
                # A move may have been lost, and no nudge is left to say so.
                is_unwarned = end - start >= _INPUT_LAPSES_AFTER and next_nudge(table, turn) is None
                give_fresh_start(table, turn, math.inf if is_unwarned else end - start, now)
                ruling.report(Redraw())
        if was_held:
            # The deadline in that notice is long out of date.
            give_fresh_start(table, turn, math.inf, now)
            ruling.report(Redraw())


def _follow_clock_back(table: Table, now: float) -> None:
    """The host's clock may have been set back. A timer's own lag behind the newest input is far less."""
    for turn in table.turns:
        if turn.next_try > now + CLOCK_STEP:
            turn.next_try = now
        if turn.counting_from > now + CLOCK_STEP:
            turn.began, turn.counting_from, turn.auto_at = min(turn.began, now - CLOCK_STEP), now, None
            turn.notice_queued = turn.notice_queued and now
    if table.outages_until > now + CLOCK_STEP:
        table.outages_until = now


def _extend_table(ruling: Ruling) -> None:
    """An outage of the whole service counts towards none of the table's own limits either."""
    table = ruling.table
    for start, end in ruling.world.outages:
        start, end = max(start, table.outages_until), min(end, ruling.now)
        if start < end:
            table.outages_until = end
            table.active_at += end - start
            if table.ends_at is not None and table.stopped_at is None:
                table.ends_at += end - start
            for turn in table.turns:
                if turn.notice_queued is not None:
                    turn.notice_queued = max(turn.notice_queued, end)


def length_of(table: Table, turn: Turn) -> int:
    return turn.length or table.options.turn


def is_told(turn: Turn) -> bool:
    return turn.noticed and turn.notice_queued is None


def awaits_proof(table: Table, now: float) -> bool:
    """Whether a timeout is held until its player's channel is proved to work."""
    return any(turn.next_try > now for turn in table.turns)


def allow_for_delay(table: Table, player: str | None, now: float) -> None:
    """After a move that came while its timeout waited, such as a roll, leave time to end the turn."""
    for turn in table.turns:
        length = length_of(table, turn)
        if turn.next_try and table.seats[turn.seat].player == player and spent(turn, now) >= length:
            turn.used, turn.counting_from, turn.next_try = length - min(length / 2, LONG_STOP), now, 0.0


def give_fresh_start(table: Table, turn: Turn, stood_for: float, now: float) -> None:
    """After a long stop the player is told again, and has time to answer. Once a turn, against pestering."""
    length = length_of(table, turn)
    is_long = stood_for >= min(LONG_STOP, max(MINUTE, length - spent(turn, now)))
    if not (is_long and is_told(turn)) or turn.had_fresh_start:
        return
    hold(turn, now)
    turn.used = min(turn.used, max(0, length - max(length / 4, LONG_STOP)))
    turn.noticed, turn.follows, turn.had_fresh_start = False, False, True
    if table.options.timeout != "wait":
        turn.nudges = max(turn.nudges, 1)  # The notice takes the first nudge's place.


def await_notice(turn: Turn, now: float) -> None:
    """A notice has been queued: the clock stands until it is delivered."""
    hold(turn, now)
    turn.used = turn.used if turn.notices or turn.noticed or turn.had_fresh_start else 0.0
    turn.notices, turn.notice_queued = turn.notices + 1, now


def set_untimed(turn: Turn, is_untimed: bool, now: float) -> None:
    """If that changes, the turn begins afresh, and its player is told in the way that works now."""
    if turn.is_untimed != is_untimed:
        turn.is_untimed, turn.used, turn.counting_from, turn.nudges = is_untimed, 0.0, now, 0
        turn.follows = turn.follows and not turn.noticed
        turn.noticed, turn.notice_queued, turn.hold_reported = False, None, False


def hold(turn: Turn, now: float) -> None:
    """Count from now on. The clock reads the same."""
    turn.used, turn.counting_from = spent(turn, now), now


def spent(turn: Turn, now: float) -> float:
    """The seconds that the turn's clock reads."""
    if now <= turn.counting_from:
        return turn.used
    if turn.quiet:
        return turn.used + turn.quiet.awake_between(turn.counting_from, now)
    return turn.used + now - turn.counting_from


def awake_from(turn: Turn, moment: float) -> float:
    return turn.quiet.wakes_at(moment) if turn.quiet else moment


def asleep_until(table: Table, turn: Turn, now: float) -> float | None:
    wakes_at = awake_from(turn, now)
    return wakes_at if wakes_at > now and not table.seats[turn.seat].is_awake(now) else None


def _after_awake(turn: Turn, start: float, seconds: float) -> float:
    return turn.quiet.after_awake(start, seconds) if turn.quiet else start + seconds


def _moment_of(turn: Turn, seconds_spent: float) -> float:
    return _after_awake(turn, turn.counting_from, max(0.0, seconds_spent - turn.used))


def deadline(table: Table, turn: Turn | None = None) -> float | None:
    """Of that turn, or else of the one that has waited longest."""
    turn = turn or table.turn
    if turn is None or turn.is_untimed or table.stopped_at is not None or table.options.timeout == "wait":
        return None
    return _moment_of(turn, length_of(table, turn))


def move_by(table: Table, turn: Turn | None) -> float | None:
    """The deadline that players are told: the turn's, or the game's if that comes first."""
    if turn is None or table.stopped_at is not None:
        return None
    if table.ends_at is None:
        return deadline(table, turn)
    return min(deadline(table, turn) or math.inf, table.ends_at + table.options.turn)


def nudge_marks(table: Table, turn: Turn) -> tuple[float, ...]:
    """The seconds of a turn at which its nudges fall."""
    length = length_of(table, turn)
    return (length * 0.5, length * 0.9) if length >= LAST_CALL_FROM else (length * 0.5,)


def next_nudge(table: Table, turn: Turn) -> float | None:
    if turn.is_untimed:
        return None
    if table.options.timeout == "wait":
        # No time is counted at such a table, so each reminder restarts the clock for the next.
        return awake_from(turn, turn.counting_from + DAY)
    marks = nudge_marks(table, turn)
    return awake_from(turn, _moment_of(turn, marks[turn.nudges])) if turn.nudges < len(marks) else None


def notice_overdue_at(turn: Turn) -> float | None:
    """When to tell the table of a notice that has not arrived or, after that, to send it again."""
    if turn.notice_queued is None or turn.is_untimed:
        return None
    if turn.hold_reported:
        return turn.notice_queued + RESEND_NOTICE_AFTER
    return _after_awake(turn, turn.notice_queued, REPORT_HOLD_AFTER)


def expires_at(table: Table) -> float:
    if table.finished_at is not None:
        return table.finished_at + (FINISHED_KEPT if table.game else CLOSED_LOBBY_KEPT)
    return table.active_at + (IDLE_TABLE if table.game else IDLE_LOBBY)


def time_up_at(table: Table) -> float | None:
    """With `ends=`: when the last round is announced or, after that, declared void."""
    if table.ends_at is None:
        return None
    return table.ends_at + (table.options.turn if table.last_round else 0)


def next_look(table: Table) -> float:
    """The earliest moment at which time alone can change something."""
    moments = [expires_at(table), table.resume_at if table.paused else None]
    moments.append(None if table.cups or table.ending else table.begins_at)
    moments += [vote.expires for vote in table.votes]
    for turn in table.turns if table.stopped_at is None else ():
        if time_up := time_up_at(table):
            moments.append(max(time_up, *(each.next_try for each in table.turns)))
        if turn.auto_at is not None:
            moments.append(turn.auto_at)
        elif not turn.noticed:
            moments.append(awake_from(turn, turn.counting_from))
        else:
            # A clock that stands a moment short of its mark must not be looked at without a break.
            marks = filter(None, (next_nudge(table, turn), deadline(table, turn)))
            earliest = max(turn.counting_from + 1, turn.next_try)
            moments += [notice_overdue_at(turn), *(max(mark, earliest) for mark in marks)]
            if turn.hold_reported:
                # Its delivery wakes nobody, so we keep looking, and less often as the days pass.
                pause = max(_LOOK_AT_HELD_NOTICE_EVERY, (turn.counting_from - turn.began) / 100)
                moments.append(turn.counting_from + pause)
    return min(filter(None, moments))


def stop(table: Table, now: float) -> None:
    for turn in table.turns:
        hold(turn, now)
    table.stopped_at = now


def restart(table: Table, stopped_at: float, now: float) -> None:
    if table.ends_at is not None:
        table.ends_at += now - stopped_at
    for turn in table.turns:
        turn.counting_from, turn.auto_at = now, None
    table.stopped_at = None
