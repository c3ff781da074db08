"""Secret pre-moves. Setting one reports nothing, so nothing can betray it."""

from msgspec.structs import replace

from engine.moves import Call, Claim
from service.table.commands import PlanAuto, PlanCall, PlanCommand
from service.table.events import Why
from service.table.model import Plan, Table, Turn
from service.table.ruling import Refusal, Ruling


def set_plan(ruling: Ruling, command: PlanCommand) -> None:
    seat = ruling.table.seats[ruling.live_seat()]
    match command:
        case PlanCall(threshold):
            if not ruling.cups.games[0].view(None).can_be_claimed(threshold):
                raise Refusal(Why.BAD_PLAN)
            call_from = threshold.rank if isinstance(threshold, Claim) else threshold
            seat.plan = Plan(call_from, tuple(ruling.cups.in_play))
        case PlanAuto():
            seat.plan = Plan()
        case _:
            seat.plan = None


def plan_applies(ruling: Ruling, turn: Turn) -> bool:
    plan = ruling.table.seats[turn.seat].plan
    if plan is None or plan.threshold is None:
        return plan is not None
    view = ruling.cups.games[turn.cup].view(None)
    return Call() in view.legal_moves() and view.has_reached(plan.threshold)


def age_plans(table: Table, dealt_cup: int) -> None:
    for seat in table.seats:
        if seat.plan and seat.plan.threshold:
            left = tuple(cup for cup in seat.plan.cups if cup != dealt_cup)
            seat.plan = replace(seat.plan, cups=left) if left else None


def plan_delay(ruling: Ruling) -> float:
    """About as long as a quick player takes, and well within the turn."""
    longest = min(15.0, ruling.table.options.turn / 4)
    return ruling.world.chance.uniform(longest / 5, longest)
