"""Who is at the table: going away and coming back, pausing and leaving."""

from msgspec.structs import replace

from engine.fair_dice import commitment
from service.table import clocks
from service.table.events import (
    CameBack,
    OutOfReach,
    Paused,
    Redraw,
    Resumed,
    StandInReport,
    Unseated,
    WentAway,
    Why,
)
from service.table.lobby import begin_if_all_in, is_challenged, name_at
from service.table.marks import ERASED, handle_of
from service.table.model import Absence, Duel, Shaken, Table
from service.table.ruling import Refusal, Ruling
from service.table.turns import take_step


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
    """A private message failed, and may have been the turn's notice. Once, that is sent again at once."""
    seat = ruling.live_seat()
    turn = ruling.table.turn_of(seat)
    if turn is None or not turn.noticed:
        return
    if turn.notice_repeated:
        clocks.await_notice(turn, ruling.now)
        return
    turn.used, turn.counting_from = 0.0, ruling.now
    turn.noticed, turn.follows, turn.notice_repeated = False, False, True
    if ruling.table.seats[seat].by_sms:
        ruling.report(OutOfReach(seat))


def notice_again(ruling: Ruling) -> None:
    turn = ruling.table.turn_of(ruling.live_seat())
    if turn and turn.noticed:
        turn.noticed, turn.follows, turn.notice_repeated = False, False, True


def hand_over(ruling: Ruling) -> None:
    """Two players have turned out to be one. If both sit here, the seat of the one that goes is given up."""
    table, old, new = ruling.table, ruling.order.player, ruling.order.name
    has_seat = any(seat.player == new for seat in table.all_seats())
    if has_seat and old in table.players():
        leave(ruling)
    change_id(table, old, None if has_seat else new)
    ruling.report(Redraw())


def change_id(table: Table, old: str | None, new: str | None) -> None:
    """Nothing changes in the game, so the app may do this without asking the referee."""
    for seat in table.all_seats():
        if seat.player == old:
            seat.player = new
    if table.duel and table.duel.player == old:
        table.duel = replace(table.duel, player=new)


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
    if table.game and not table.has_lost_its_group:
        table.paused, table.resume_at = True, None
        ruling.report(Paused(None))


def resume(ruling: Ruling, seat: int | None) -> None:
    table, now = ruling.table, ruling.now
    if not table.paused:
        raise Refusal(Why.NOT_PAUSED if table.game else Why.NOT_BEGUN)
    table.paused, table.resume_at = False, None
    ruling.report(Resumed(seat))
    for turn in table.turns:
        turn.counting_from = now
        clocks.give_fresh_start(table, turn, now - (table.stopped_at or now), now)


def leave(ruling: Ruling) -> None:
    table, player = ruling.table, ruling.order.player
    if booking := next((seat for seat in table.booked if seat.player == player), None):
        table.booked.remove(booking)
        ruling.report(Unseated(booking.marked_name, player))
        if table.duel and table.status == "lobby":
            ruling.finish("abandoned")
        begin_if_all_in(ruling)
    elif table.duel and table.duel != Duel() and is_challenged(table, ruling.order):
        ruling.finish("abandoned")
    else:
        remove(ruling, ruling.own_seat())


def rename(ruling: Ruling) -> None:
    table = ruling.table
    for seat in table.all_seats():
        if seat.player == ruling.order.player:
            seat.name = name_at(table, ruling.order.name, but_for=seat)
            ruling.report(Redraw())


def forget(ruling: Ruling) -> None:
    """The order's `name` lists the player's handles, which also find what they left under an earlier id."""
    table, player, handles = ruling.table, ruling.order.player, ruling.order.name.split(",")
    for seat in table.all_seats():
        if seat.player == player or handle_of(seat.uid) in handles:
            seat.name, seat.uid = name_at(table, ERASED, but_for=seat), ""
            ruling.report(Redraw())
    for n, shaken in enumerate(table.shaken):
        if handle_of(shaken.uid) in handles:
            table.shaken[n] = Shaken(ERASED, "", shaken.salt and commitment(shaken.salt))
            ruling.report(Redraw())
    if player in table.players():
        leave(ruling)
    if table.duel and table.duel.player == player:
        table.duel = Duel()
        if not table.ending:
            ruling.finish("abandoned")
    change_id(table, player, None)


def remove(ruling: Ruling, number: int) -> None:
    table = ruling.table
    seat = table.seats[number]
    if table.game is None:
        del table.seats[number]
        ruling.report(Unseated(seat.marked_name, seat.player))
        if not (table.live_humans() or table.ending or table.begins_at):
            ruling.finish("abandoned")
        return
    seat.left, seat.absence = True, None
    table.votes = [vote for vote in table.votes if vote.target != number]
    if table.lives[number] and not table.ending:
        take_step(ruling, *ruling.cups.leave(number, ruling.roll))
    else:
        ruling.report(Unseated(seat.marked_name, seat.player))
