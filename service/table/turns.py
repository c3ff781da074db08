"""Adopting the engine's answer: which cup waits for whom, and the turns that follow from that."""

from engine import bots
from engine.cups import Cups
from engine.events import AnyCall, AnyClaim, Dealt, KnockedOut, Left, Palifico, Penalised, Voided
from engine.rules import Events
from service.table.events import PASSES_CUP_ON, Behind, Kicked
from service.table.model import Turn
from service.table.places import places
from service.table.plans import age_plans
from service.table.ruling import Ruling

_GOES_OUT = KnockedOut | Left


def take_step(ruling: Ruling, cups: Cups, events: Events) -> None:
    table, before = ruling.table, ruling.table.cups
    table.cups = cups
    moved = [event.cup for event in events if isinstance(event, PASSES_CUP_ON)]
    dealt = [event.cup for event in events if isinstance(event, Dealt)]
    if dealt and (table.last_round or not table.live_humans()):
        events = _put_away(ruling, dealt, events)
    for cup in dealt:
        table.open_bluffs.pop(cup, None)
        age_plans(table, cup)
    for event in events:
        if isinstance(event, _GOES_OUT):
            seat = table.seats[event.seat]
            seat.out_as, seat.gave_up = table.lives.count(0), isinstance(event, Left)
    if before and events and "hard" in [seat.level for seat in table.seats]:
        table.notes = bots.observe(table.notes, before.games[events[0].cup].view(None), events)
    ruling.report(*events)
    if events and isinstance(events[0], AnyClaim) and table.seeds:
        ruling.report(Behind(cups.games[events[0].cup].all_dice()))
    if ruling.cups.winners is None:
        _pass_on(ruling, list(dict.fromkeys(moved)), events)
    else:
        table.places, table.won_by_removal = places(table), Kicked in map(type, ruling.events)
        ruling.finish("played")


def _put_away(ruling: Ruling, dealt: list[int], events: Events) -> Events:
    """The engine has dealt rounds that will never be played."""
    table = ruling.table
    ending: Events = ()
    for cup in dealt:
        table.cups = ruling.cups.without_new_round(cup)
    if not (ruling.cups.in_play and table.live_humans()):
        table.cups, ending = ruling.cups.finish()
    return (*(event for event in events if not isinstance(event, Dealt | Palifico | Voided)), *ending)


def _pass_on(ruling: Ruling, moved: list[int], events: Events) -> None:
    """The `moved` cups go to the back of the line, and each seat gets a turn for its first."""
    table, cups = ruling.table, ruling.cups
    old = {turn.seat: turn for turn in table.turns}
    table.waiting = [cup for cup in table.waiting if cup not in moved]
    table.waiting += [cup for cup in moved if cup not in cups.put_away]
    table.turns = []
    for cup in table.waiting:
        seat = cups.games[cup].turn
        if table.turn_of(seat) is None:
            last = old.get(seat)
            is_same = last is not None and last.cup not in moved
            table.turns.append(last if last and is_same else _new_turn(ruling, cup, last, events))


def _new_turn(ruling: Ruling, cup: int, last: Turn | None, events: Events) -> Turn:
    table, seat, cause = ruling.table, ruling.cups.games[cup].turn, events[0]
    table.turn_count, table.seats[seat].cup = table.turn_count + 1, cup
    follows = last is not None and last.noticed and cup != cause.cup and not isinstance(cause, Penalised)
    return Turn(
        number=table.turn_count,
        seat=seat,
        cup=cup,
        # The arrival, not now: a backlog of ours must not make the next move look early.
        began=min(ruling.now, ruling.order.arrived or ruling.now),
        counting_from=ruling.now,
        follows=follows,
        follows_call=follows and isinstance(cause, AnyCall) and cause.caller == seat,
    )
