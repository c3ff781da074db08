"""Moves. People, computer players, plans and timeouts all take this one path."""

import math
from typing import Literal

from engine import bots
from engine.events import Rolled
from engine.moves import Bid, Call, Challenge, Illegal, Move
from service.table import clocks
from service.table.commands import BidFace, HoldQuantity, MoveCommand, Play, SayMyDice
from service.table.events import AskedAgain, Forced, Repeated, Why
from service.table.model import Turn
from service.table.plans import plan_applies
from service.table.ruling import NoticeState, Refusal, Ruling
from service.table.tally import count_move
from service.table.turns import take_step

CLOCK_SLACK = 2.0
"""Providers stamp messages in whole seconds, by their own clock."""
# A call that comes this soon after the next cup was shown is the last call again, by a slip or an echo.
_REPEATED_TAP, _REPEATED_TEXT, _REPEATED_SMS = 1.0, 2.0, 5.0

Mover = Literal["owner", "stand_in", "forced"]


def make_move(ruling: Ruling, command: MoveCommand) -> None:
    turn = _turn_meant(ruling, ruling.live_seat())
    view = ruling.cups.games[turn.cup].view(turn.seat)
    move: Move | Illegal
    match command:
        case Play(move):
            pass
        case SayMyDice():
            move = view.honest_claim()
        case HoldQuantity(quantity):
            if illegal := view.check_quantity(quantity):
                raise Refusal(illegal)
            turn.quantity = quantity
            return
        case BidFace(face):
            if turn.quantity is None:
                raise Refusal(Why.QUANTITY_FIRST if view.takes_bids else Illegal.OTHER_GAME)
            move = Bid(turn.quantity, face)
    if isinstance(move, Illegal):
        raise Refusal(move)
    if isinstance(move, Challenge) and _repeats_call(ruling, turn):
        raise Refusal(Why.REPEATED_CALL)
    play(ruling, turn.cup, move, "owner")
    if ruling.table.has_several_cups:
        ruling.table.seats[turn.seat].called_at = ruling.now if isinstance(move, Challenge) else None
    if turn in ruling.table.turns and ruling.order.for_turn is None:
        # They have rolled, and with no pop-up they cannot go on until their dice have come.
        turn.noticed = True
        clocks.await_notice(turn, ruling.now)


def _turn_meant(ruling: Ruling, seat: int) -> Turn:
    """A move must be meant for this very turn, whatever delayed or repeated it on its way."""
    table, order, turn = ruling.table, ruling.order, ruling.table.turn_of(seat)
    if table.paused:
        raise Refusal(Why.PAUSED)
    if order.for_turn is not None:
        _check_button(ruling, order.for_turn, turn)
    if turn is None:
        raise Refusal(Illegal.NOT_YOUR_TURN)
    arrived = ruling.now if order.arrived is None else order.arrived
    sent = min(arrived, (order.sent or arrived) + CLOCK_SLACK)
    if order.for_turn is not None:
        return turn
    if order.by_sms or table.has_several_cups:
        # Neither a phone nor the card says by itself which turn a typed move is for.
        if _shown_at(ruling, turn) > sent:
            raise Refusal(Why.NOT_TOLD)
    elif (order.sent or arrived) < turn.began - CLOCK_SLACK:
        raise Refusal(Why.SENT_TOO_EARLY)
    return turn


def _check_button(ruling: Ruling, made_for: int, turn: Turn | None) -> None:
    """A button serves the turn that it names, and for those who share a card any turn open before that."""
    table = ruling.table
    if turn and ruling.order.shares_card and not table.seats[turn.seat].away:
        if turn.number <= made_for <= table.turn_count:
            return
    elif made_for in (each.number for each in table.turns):
        if turn is None or turn.number == made_for:
            return
        raise Refusal(Why.FOREIGN_BUTTON)
    raise Refusal(Why.OLD_BUTTON)


def _shown_at(ruling: Ruling, turn: Turn) -> float:
    """Infinity if the turn has not been shown yet."""
    sent = ruling.world.notices.get(turn.number, NoticeState()).sent
    return turn.began if ruling.now + clocks.CLOCK_STEP < sent < math.inf else sent


def _repeats_call(ruling: Ruling, turn: Turn) -> bool:
    order, called_at = ruling.order, ruling.table.seats[turn.seat].called_at
    if called_at is None:
        return False
    within = _REPEATED_SMS if order.by_sms else _REPEATED_TEXT if order.for_turn is None else _REPEATED_TAP
    shown_at = _shown_at(ruling, turn)
    since = shown_at if turn.follows_call and shown_at <= ruling.now else called_at
    return since - clocks.CLOCK_STEP < (order.arrived or ruling.now) < since + within


def play(ruling: Ruling, cup: int, move: Move, mover: Mover) -> None:
    table, game = ruling.table, ruling.cups.games[cup]
    outcome = ruling.cups.play(cup, game.turn, move, ruling.roll, by_stand_in=mover == "stand_in")
    if isinstance(outcome, Illegal):
        raise Refusal(outcome)
    cups, events = outcome
    table.moves += 1
    if not isinstance(events[0], Rolled):
        table.seats[game.turn].own_turns += mover == "owner"
        table.seats[game.turn].stand_in_turns += mover == "stand_in"
    count_move(table, game, events[0], game.view(game.turn).bluff_size(move), own=mover == "owner")
    take_step(ruling, cups, events)


def play_forced_moves(ruling: Ruling) -> None:
    while ruling.table.status == "playing":
        for cup in ruling.table.waiting:
            game = ruling.cups.games[cup]
            if len(moves := game.view(None).legal_moves()) == 1:
                ruling.report(Forced(game.turn, type(moves[0]).__name__.lower(), cup=cup))
                play(ruling, cup, moves[0], "forced")
                break
        else:
            return


def play_automatically(ruling: Ruling, turn: Turn) -> None:
    """A plan takes this one turn. A computer player or a stand-in takes every cup that waits."""
    table, seat = ruling.table, ruling.table.seats[turn.seat]
    for cup in table.cups_waiting_for(turn.seat) if seat.is_automatic else [turn.cup]:
        if (current := table.turn_of(turn.seat)) and current.cup == cup:
            _finish_turn(ruling, current)


def _finish_turn(ruling: Ruling, turn: Turn) -> None:
    table, seat = ruling.table, ruling.table.seats[turn.seat]
    plan = seat.plan if plan_applies(ruling, turn) else None
    if plan:
        seat.plan = None
    elif seat.absence:
        seat.absence.moves += 1
    while table.turn_of(turn.seat) is turn:
        if plan and plan.threshold:
            move: Move = Call()
        else:
            view = ruling.cups.games[turn.cup].view(turn.seat)
            arranged = None
            if seat.level and table.script is not None:
                arranged, table.script = table.script.move(view.legal_moves())
            move = arranged or bots.choose(seat.level or "standin", view, table.notes, ruling.world.chance)
        play(ruling, turn.cup, move, "owner" if plan or seat.level else "stand_in")


def say_again(ruling: Ruling) -> None:
    """With `norepeat`: ask for the standing claim again or, as its claimant, repeat it."""
    seat, view, turn = ruling.live_seat(), ruling.cups.games[0].view(None), ruling.table.turns[0]
    if not (view.hides_claims and view.claims):
        raise Refusal(Why.NOTHING_TO_REPEAT)
    claimant = view.claims[-1].seat
    if seat == claimant:
        if not turn.asked_again:
            raise Refusal(Why.NOTHING_TO_REPEAT)
        turn.asked_again = False
        ruling.report(Repeated(seat))
    else:
        if turn.asked_again:
            raise Refusal(Why.ALREADY_ASKED)
        ruling.report(AskedAgain(seat, claimant))
        if ruling.table.seats[claimant].is_automatic:
            ruling.report(Repeated(claimant))
        else:
            turn.asked_again = True
