"""The one way to change a table: a command goes in, and the next table and its events come out."""

import msgspec

from service.table import clocks, presence
from service.table.commands import (
    Abandon,
    Again,
    Away,
    Back,
    Join,
    Kick,
    Leave,
    LobbyCommand,
    MoveCommand,
    Pause,
    PlanCommand,
    Resume,
    Signal,
    TableCommand,
)
from service.table.events import (
    FellAsleep,
    LastRound,
    Nudge,
    OutOfTime,
    Redraw,
    Refused,
    TableEvent,
    TimedOut,
    TurnNotice,
    Why,
)
from service.table.lobby import run_lobby_command
from service.table.model import Absence, Table, Turn
from service.table.plans import plan_delay, set_plan
from service.table.play import (
    make_move,
    plan_applies,
    play_automatically,
    play_forced_moves,
    say_again,
    take_step,
)
from service.table.ruling import Order, Refusal, Ruling, World

_read_table = msgspec.msgpack.Decoder(Table).decode
_AS_COMMAND: dict[Signal, TableCommand] = {
    Signal.AWAY: Away(),
    Signal.BACK: Back(),
    Signal.RECONNECTED: Back(),
    Signal.LEFT_GROUP: Leave(),
}


def referee(table: Table, order: Order, world: World) -> tuple[Table, list[TableEvent]]:
    """A refusal is one of the events. `table` itself is never changed."""
    if isinstance(order.command, Signal) and order.command in _AS_COMMAND:
        order = msgspec.structs.replace(order, command=_AS_COMMAND[order.command])
    ruling = Ruling(_read_table(msgspec.msgpack.encode(table)), order, world)
    clocks.give_back(ruling.table, world)
    was_asleep = table.status == "asleep"
    try:
        _obey(ruling)
    except Refusal as refusal:
        ruling.report(Refused(refusal.why))
    else:
        if not isinstance(order.command, Signal):
            ruling.table.active_at = world.now
    _settle(ruling)
    if ruling.table.status == "asleep" and not was_asleep:
        ruling.report(FellAsleep())
    return ruling.table, ruling.events


def _obey(ruling: Ruling) -> None:
    command, table = ruling.order.command, ruling.table
    if isinstance(command, Signal):
        _note(ruling, command)
    elif table.ending and not (table.game and isinstance(command, Join | Leave) and not table.rematch):
        raise Refusal(Why.FINISHED)
    elif isinstance(command, MoveCommand):
        # Even a late move shows that its player is here again.
        presence.come_back_if_away(ruling)
        make_move(ruling, command)
    elif isinstance(command, LobbyCommand):
        run_lobby_command(ruling, command)
    elif isinstance(command, PlanCommand):
        set_plan(ruling, command)
    else:
        match command:
            case Away():
                presence.go_away(ruling)
            case Back():
                presence.come_back(ruling)
            case Pause():
                presence.pause(ruling)
            case Resume():
                presence.resume(ruling, ruling.own_seat())
            case Leave():
                presence.leave(ruling)
            case Kick(target):
                presence.kick(ruling, target)
            case Abandon():
                presence.abandon(ruling)
            case Again():
                say_again(ruling)


def _note(ruling: Ruling, signal: Signal) -> None:
    if signal is Signal.FORGOTTEN:
        presence.forget(ruling)
    if signal is Signal.REDRAW:
        ruling.report(Redraw())
    if ruling.table.ending:
        return
    match signal:
        case Signal.TICK:
            _look_at_the_time(ruling)
        case Signal.RENAMED:
            presence.rename(ruling)
        case Signal.UNREACHED:
            presence.note_unreached(ruling)
        case Signal.CUT_OFF:
            presence.go_away(ruling)
        case Signal.GROUP_LOST:
            presence.pause_for_lost_group(ruling)
        case Signal.REPOST_CARD:
            ruling.report(Redraw(fresh=True))
        case Signal.CLOSED_BY_HOST:
            ruling.finish("closed")


def _look_at_the_time(ruling: Ruling) -> None:
    table, now = ruling.table, ruling.now
    if now >= clocks.expires_at(table):
        ruling.finish("expired")
        return
    if any(vote.expires <= now for vote in table.votes):
        table.votes = [vote for vote in table.votes if vote.expires > now]
        ruling.report(Redraw())
    if table.paused and table.resume_at is not None and now >= table.resume_at:
        presence.resume(ruling, None)
    if table.turn is None or table.stopped_at is not None:
        return
    if (time_up := clocks.time_up_at(table)) is not None and now >= time_up:
        if table.last_round:
            ruling.report(OutOfTime())
            take_step(ruling, *ruling.game.finish())
            return
        table.last_round = True
        ruling.report(LastRound())
    _look_at_the_turn(ruling, table.turn)


def _look_at_the_turn(ruling: Ruling, turn: Turn) -> None:
    table, now = ruling.table, ruling.now
    if turn.auto_at is not None:
        if now >= turn.auto_at:
            play_automatically(ruling)
    elif not turn.noticed:
        return
    elif (deadline := clocks.deadline(table)) is not None and now >= deadline:
        _time_out(ruling, turn)
    elif (nudge := clocks.next_nudge(table, turn)) is not None and now >= nudge:
        _nudge(ruling, turn)


def _nudge(ruling: Ruling, turn: Turn) -> None:
    table, now = ruling.table, ruling.now
    if clocks.awake_from(turn, now) > now:
        # We are looking late, and the player has gone to bed meanwhile: keep the nudge for the morning.
        clocks.wait_for_morning(turn, now)
    elif table.options.timeout == "wait":
        turn.counting_from, turn.nudges = now, turn.nudges + 1
        ruling.report(Nudge(turn.seat, last_call=False))
    else:
        passed = sum(mark <= clocks.spent(turn, now) for mark in clocks.nudge_marks(table))
        turn.nudges = max(turn.nudges + 1, passed)
        ruling.report(Nudge(turn.seat, last_call=turn.nudges > 1))


def _time_out(ruling: Ruling, turn: Turn) -> None:
    table = ruling.table
    if table.options.timeout == "penalty":
        take_step(ruling, *ruling.game.penalise(ruling.world.roll))
        return
    table.seats[turn.seat].absence = Absence(table.lives[turn.seat])
    ruling.report(TimedOut(turn.seat))
    if table.status == "playing":
        play_automatically(ruling)
    else:
        # The table sleeps on this turn; whoever wakes it gets the whole turn again.
        turn.used, turn.counting_from, turn.nudges, turn.noticed = 0.0, ruling.now, 0, False


def _settle(ruling: Ruling) -> None:
    """Bring the clocks, the automatic moves and the turn's notice in line with the table as it now is."""
    table, now = ruling.table, ruling.now
    presence.carry_votes(ruling)
    play_forced_moves(ruling)
    turn = table.turn
    if turn is None:
        return
    if table.status != "playing":
        if table.stopped_at is None:
            clocks.stop(table, turn, now)
        return
    if table.stopped_at is not None:
        clocks.restart(table, turn, now)
    seat = table.seats[turn.seat]
    if seat.player is None or seat.away:
        turn.auto_at = turn.auto_at or now + ruling.world.thinking_time
    elif plan_applies(ruling):
        turn.auto_at = turn.auto_at or now + plan_delay(ruling)
    else:
        turn.auto_at = None
        if turn.noticed:
            return
        if _is_here(ruling, seat.player) or clocks.awake_from(turn, now) == now:
            turn.noticed = True
            ruling.report(TurnNotice(turn.seat))
        else:
            clocks.wait_for_morning(turn, now)


def _is_here(ruling: Ruling, player: str) -> bool:
    """Whether the player is the one talking to us, whatever the hour."""
    order = ruling.order
    return order.player == player and order.arrived is not None
