"""The one way to change a table: a command goes in, and the next table and its events come out."""

from msgspec.structs import replace

from service.table import clocks, presence, votes
from service.table.commands import (
    Abandon,
    Again,
    Away,
    Back,
    CastVote,
    Join,
    Kick,
    Leave,
    LobbyCommand,
    MoveCommand,
    Pause,
    PlanCommand,
    Poke,
    Resume,
    Signal,
    TableCommand,
)
from service.table.events import (
    FellAsleep,
    Redraw,
    Refused,
    Restored,
    TableEvent,
    TurnNotice,
    Why,
)
from service.table.lobby import run_lobby_command
from service.table.model import Table
from service.table.opening import new_seed
from service.table.options import SHORTEST_SMS_TURN, TURN_WITHOUT_A_ZONE
from service.table.plans import plan_applies, plan_delay, set_plan
from service.table.play import make_move, play_forced_moves, say_again
from service.table.ruling import Order, Refusal, Ruling, World
from service.table.timeouts import look_at_the_time, poke
from service.table.turns import take_step

_TURNS_SKIPPED = 1000
_AS_COMMAND: dict[Signal, TableCommand] = {
    Signal.AWAY: Away(),
    Signal.BACK: Back(),
    Signal.RECONNECTED: Back(),
    Signal.LEFT_GROUP: Leave(),
}


def referee(table: Table, order: Order, world: World) -> tuple[Table, list[TableEvent]]:
    """A refusal is one of the events. `table` itself is never changed."""
    if isinstance(order.command, Signal) and order.command in _AS_COMMAND:
        order = replace(order, command=_AS_COMMAND[order.command])
    ruling = Ruling(table.copy(), order, world, world.now)
    clocks.run_clocks(ruling)
    was_asleep = table.status == "asleep"
    try:
        _obey(ruling)
    except Refusal as refusal:
        ruling.report(Refused(refusal.why))
    else:
        if not isinstance(order.command, Signal):
            ruling.table.active_at = world.now
    _note_activity(ruling)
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
        clocks.allow_for_delay(table, ruling.order.player, ruling.now)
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
                votes.kick(ruling, target)
            case Abandon():
                votes.abandon(ruling)
            case CastVote():
                votes.cast_vote(ruling, command)
            case Poke():
                poke(ruling)
            case Again():
                say_again(ruling)


def _note(ruling: Ruling, signal: Signal) -> None:
    if signal is Signal.FORGOTTEN:
        presence.forget(ruling)
    if signal is Signal.LINKED:
        presence.hand_over(ruling)
    if signal is Signal.REDRAW:
        ruling.report(Redraw())
    if ruling.table.ending:
        return
    match signal:
        case Signal.TICK:
            look_at_the_time(ruling)
        case Signal.RENAMED:
            presence.rename(ruling)
        case Signal.UNREACHED:
            presence.note_unreached(ruling)
        case Signal.NOTICES_MOVED:
            presence.notice_again(ruling)
        case Signal.CUT_OFF:
            presence.go_away(ruling)
        case Signal.GROUP_LOST:
            presence.pause_for_lost_group(ruling)
        case Signal.REPOST_CARD:
            ruling.report(Redraw(fresh=True))
        case Signal.RESTORED:
            _restore(ruling)
        case Signal.CLOSED_BY_HOST:
            ruling.finish("closed")


def _restore(ruling: Ruling) -> None:
    """What the players last saw may be ahead of the table, so everything is told afresh."""
    table = ruling.table
    # Buttons from the turns that were undone must never fit a later one.
    table.turn_count += _TURNS_SKIPPED
    for turn in table.turns:
        turn.used, turn.counting_from, turn.nudges = 0.0, ruling.now, 0
        turn.noticed = turn.follows = False
    if table.seeds:
        # The old seed would roll again what the players have already seen. The first always stays, as
        # they hold its seal, and it fixes their words' salts.
        kept = [table.seeds[0], *(seed for seed in table.seeds[1:] if seed.rolls)]
        table.seeds = [*kept, new_seed(ruling.world.dice.new_seed())]
    if table.game:
        ruling.report(Restored(ruling.order.sent or ruling.now))
    if table.game and table.script is None:
        # The dice under the cups may have been shown since. A last round is still to be played.
        is_last_round, table.last_round = table.last_round, False
        take_step(ruling, *ruling.cups.deal_again(ruling.roll))
        table.last_round = is_last_round
    ruling.report(Redraw(fresh=True))


def _note_activity(ruling: Ruling) -> None:
    order = ruling.order
    # Others can see who is awake, and must not learn of a plan that way.
    if order.player and order.arrived is not None and not isinstance(order.command, PlanCommand):
        for seat in ruling.table.all_seats():
            if seat.player == order.player and not seat.left:
                seat.acted_at = ruling.now


def _settle(ruling: Ruling) -> None:
    """Bring the clocks, the automatic moves and the notices in line with the table as it now is."""
    table, now = ruling.table, ruling.now
    if table.votes:
        votes.carry_votes(ruling)
    play_forced_moves(ruling)
    if table.status != "playing":
        if table.turns and table.stopped_at is None:
            clocks.stop(table, now)
        return
    if table.stopped_at is not None:
        clocks.restart(table, table.stopped_at, now)
    for turn in table.turns:
        seat = table.seats[turn.seat]
        if seat.player is None or seat.away:
            turn.auto_at = turn.auto_at or now + ruling.world.thinking_time
            continue
        clocks.set_untimed(turn, ruling.world.cannot_ring(seat.player), now)
        if not (turn.noticed or turn.notices or turn.had_fresh_start) and table.options.keeps_quiet_hours:
            turn.quiet = ruling.world.quiet_of(seat.player)
            is_unplaced = table.options.has_default_clock and ruling.world.lacks_zone(seat.player)
            turn.length = TURN_WITHOUT_A_ZONE if is_unplaced else None
        may_tell = not turn.noticed and clocks.asleep_until(table, turn, now) is None
        turn.follows = turn.follows and (may_tell or turn.noticed)
        if plan_applies(ruling, turn):
            if turn.auto_at is None and may_tell:
                ruling.report(TurnNotice(turn.seat, turn.follows, is_planned=True))
            turn.auto_at = turn.auto_at or now + plan_delay(ruling)
            continue
        turn.auto_at = None
        if may_tell:
            if seat.by_sms and clocks.length_of(table, turn) < SHORTEST_SMS_TURN:
                turn.length = SHORTEST_SMS_TURN  # They sat down on another device.
            clocks.await_notice(turn, now)
            turn.noticed = True
            ruling.report(TurnNotice(turn.seat, turn.follows))
