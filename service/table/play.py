"""Moves. People, computer players, plans and timeouts all take this one path."""

from msgspec.structs import replace

from engine import bots
from engine.events import Dealt, Rolled
from engine.games import Game as GameState
from engine.moves import Bid, Call, Illegal, Move
from engine.rules import Events
from service.table.commands import BidFace, HoldQuantity, MoveCommand, Play, SayMyDice
from service.table.events import AskedAgain, Repeated, Why
from service.table.model import Turn
from service.table.ruling import Refusal, Ruling
from service.table.tally import count_move

CLOCK_SLACK = 2.0
"""Providers stamp messages in whole seconds, by their own clock."""


def make_move(ruling: Ruling, command: MoveCommand) -> None:
    seat = ruling.live_seat()
    _check_turn(ruling, seat)
    turn, view = ruling.turn, ruling.game.view(seat)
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
    play(ruling, move, own=True)


def _check_turn(ruling: Ruling, seat: int) -> None:
    """A move must be meant for this very turn, whatever delayed or repeated it on its way."""
    order, turn = ruling.order, ruling.turn
    if ruling.table.paused:
        raise Refusal(Why.PAUSED)
    if order.for_turn is not None and order.for_turn != turn.number:
        raise Refusal(Why.OLD_BUTTON)
    if seat != turn.seat:
        raise Refusal(Illegal.NOT_YOUR_TURN)
    arrived = ruling.now if order.arrived is None else order.arrived
    if order.by_sms:
        notice = ruling.world.notices.get(turn.number)
        if notice is None or notice.sent > arrived:
            raise Refusal(Why.NOT_TOLD)
    elif order.for_turn is None and (order.sent or arrived) < turn.began - CLOCK_SLACK:
        raise Refusal(Why.SENT_TOO_EARLY)


def play(ruling: Ruling, move: Move, own: bool) -> None:
    """Make a move for the seat on turn. It is `own` if the seat's owner chose it."""
    game = ruling.game
    outcome = game.play(game.turn, move, ruling.world.roll)
    if isinstance(outcome, Illegal):
        raise Refusal(outcome)
    ruling.table.moves += 1
    count_move(ruling.table, game.turn, outcome[1], game.view(game.turn).bluff_size(move), own)
    take_step(ruling, *outcome)


def play_forced_moves(ruling: Ruling) -> None:
    while ruling.table.status == "playing" and len(moves := ruling.game.view(None).legal_moves()) == 1:
        play(ruling, moves[0], own=False)


def play_automatically(ruling: Ruling) -> None:
    """Finish the turn for a computer player, an absent player or a plan."""
    turn = ruling.turn
    seat = ruling.table.seats[turn.seat]
    plan = seat.plan if plan_applies(ruling) else None
    if plan:
        seat.plan = None
        if plan.call_from is not None:
            play(ruling, Call(), own=True)
            return
    if seat.absence:
        seat.absence.moves += 1
    while ruling.table.turn is turn:
        view = ruling.game.view(turn.seat)
        move = bots.choose(seat.level or "standin", view, ruling.table.notes, ruling.world.chance)
        play(ruling, move, own=seat.level is not None)


def plan_applies(ruling: Ruling) -> bool:
    plan, view = ruling.table.seats[ruling.turn.seat].plan, ruling.game.view(None)
    if plan is None or plan.threshold is None:
        return plan is not None
    return Call() in view.legal_moves() and view.has_reached(plan.threshold)


def take_step(ruling: Ruling, game: GameState, events: Events) -> None:
    """Adopt the engine's answer, and pass the turn on."""
    table, before = ruling.table, ruling.table.game
    table.game = game
    if isinstance(events[-1], Dealt):
        table.open_bluff = None
        for seat in table.seats:
            seat.plan = None
        if table.last_round or not table.live_humans():
            # The engine has dealt a round that will never be played.
            game, ending = replace(game, round=game.round - 1).finish()
            table.game, events = game, (*events[:-1], *ending)
    if before and any(seat.level == "hard" for seat in table.seats):
        table.notes = bots.observe(table.notes, before.view(None), events)
    ruling.report(*events)
    if game.winners is not None:
        ruling.finish("played")
    elif not isinstance(events[-1], Rolled):
        _start_turn(ruling, game.turn)


def _start_turn(ruling: Ruling, seat: int) -> None:
    table, player = ruling.table, ruling.table.seats[seat].player
    table.turn = Turn(
        number=table.turn_number + 1,
        seat=seat,
        # The arrival, not now: a backlog of ours must not make the next move look early.
        began=min(ruling.now, ruling.order.arrived or ruling.now),
        counting_from=ruling.now,
        quiet=ruling.world.quiet_of(player) if player and table.options.keeps_quiet_hours else None,
    )


def say_again(ruling: Ruling) -> None:
    """With `norepeat`: ask for the standing claim again or, as its claimant, repeat it."""
    seat, view, turn = ruling.live_seat(), ruling.game.view(None), ruling.turn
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
        turn.asked_again = True
        ruling.report(AskedAgain(seat, claimant))
