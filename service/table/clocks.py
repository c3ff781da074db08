"""A table's clocks: how much of a turn is spent, what is given back, and when to look again."""

from msgspec.structs import replace

from service.table.model import Table, Turn
from service.table.options import DAY
from service.table.ruling import World

PAUSE_LENGTH = DAY
VOTE_LENGTH = DAY
IDLE_LOBBY = DAY
IDLE_TABLE = 14 * DAY
FINISHED_KEPT = 14 * DAY
LAST_CALL_FROM = 5 * 60
"""Shorter turns get one nudge only."""
LONGEST_NOTICE_WAIT = 2 * DAY
"""A notice that is lost for good must not stop a table for good."""


def spent(turn: Turn, now: float) -> float:
    if now <= turn.counting_from:
        return turn.used
    if turn.quiet:
        return turn.used + turn.quiet.awake_between(turn.counting_from, now)
    return turn.used + now - turn.counting_from


def awake_from(turn: Turn, moment: float) -> float:
    return turn.quiet.wakes_at(moment) if turn.quiet else moment


def _moment_of(turn: Turn, seconds_spent: float) -> float:
    left = max(0.0, seconds_spent - turn.used)
    return turn.quiet.after_awake(turn.counting_from, left) if turn.quiet else turn.counting_from + left


def deadline(table: Table) -> float | None:
    turn = table.turn
    if turn is None or table.stopped_at is not None or table.options.timeout == "wait":
        return None
    return _moment_of(turn, table.options.turn)


def move_by(table: Table) -> float | None:
    """The deadline that players are told: the turn's, or the game's if that comes first."""
    turn_ends = deadline(table)
    if table.ends_at is None or table.turn is None or table.stopped_at is not None:
        return turn_ends
    void_at = table.ends_at + table.options.turn
    return void_at if turn_ends is None else min(turn_ends, void_at)


def nudge_marks(table: Table) -> tuple[float, ...]:
    """The seconds of a turn at which its nudges fall."""
    length = table.options.turn
    return (length * 0.5, length * 0.9) if length >= LAST_CALL_FROM else (length * 0.5,)


def next_nudge(table: Table, turn: Turn) -> float | None:
    if table.options.timeout == "wait":
        # No time is counted at such a table, so each reminder restarts the clock for the next.
        return awake_from(turn, turn.counting_from + DAY)
    marks = nudge_marks(table)
    return awake_from(turn, _moment_of(turn, marks[turn.nudges])) if turn.nudges < len(marks) else None


def expires_at(table: Table) -> float:
    if table.finished_at is not None:
        return table.finished_at + FINISHED_KEPT
    return table.active_at + (IDLE_TABLE if table.game else IDLE_LOBBY)


def time_up_at(table: Table) -> float | None:
    """With `ends=`: when the last round is announced or, after that, declared void."""
    if table.ends_at is None:
        return None
    return table.ends_at + (table.options.turn if table.last_round else 0)


def next_look(table: Table) -> float:
    """The earliest moment at which time alone can change something."""
    moments = [expires_at(table), *(vote.expires for vote in table.votes)]
    optional = [table.resume_at if table.paused else None]
    if (turn := table.turn) and table.stopped_at is None:
        optional.append(time_up_at(table))
        if turn.auto_at is not None:
            moments.append(turn.auto_at)
        elif not turn.noticed:
            moments.append(awake_from(turn, turn.counting_from))
        else:
            optional += [next_nudge(table, turn), deadline(table)]
    return min(moments + [moment for moment in optional if moment is not None])


def wait_for_morning(turn: Turn, now: float) -> None:
    """Put off whatever is overdue until the player, who is asleep now, wakes. The clock reads the same."""
    turn.used, turn.counting_from = spent(turn, now), now


def stop(table: Table, turn: Turn, now: float) -> None:
    turn.used, turn.counting_from = spent(turn, now), now
    table.stopped_at = now


def restart(table: Table, turn: Turn, now: float) -> None:
    if table.ends_at is not None and table.stopped_at is not None:
        table.ends_at += now - table.stopped_at
    turn.counting_from = now
    table.stopped_at = None


def with_notice_queued(table: Table, now: float) -> Table:
    """The turn's notice is on its way, and its clock waits until it has gone."""
    return replace(table, turn=table.turn and replace(table.turn, notice_queued=now))


def give_back(table: Table, world: World) -> None:
    """Return the time lost to outages, and the time that the turn's notice spent in our outbox."""
    lost = []
    for start, end in world.outages:
        start, end = max(start, table.outages_until), min(end, world.now)
        if start < end:
            lost.append((start, end))
            table.outages_until = end
            table.active_at += end - start
            if table.ends_at is not None and table.stopped_at is None:
                table.ends_at += end - start
    turn = table.turn
    if turn is None or table.stopped_at is not None:
        return
    lost += [
        (start, min(end, world.now)) for start, end in world.outages_of(table.seats[turn.seat].player or "")
    ]
    if (queued := turn.notice_queued) is not None:
        if (notice := world.notices.get(turn.number)) and notice.number >= 0:
            turn.notice_queued = None
            lost.append((queued, max(queued, notice.delivered)))
        else:
            lost.append((queued, min(world.now, queued + LONGEST_NOTICE_WAIT)))
    for start, end in sorted(lost):
        if end > turn.counting_from:
            turn.used, turn.counting_from = spent(turn, start), end
