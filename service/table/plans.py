"""Secret pre-moves. Setting one reports nothing, so nothing can betray it."""

from engine.moves import Claim
from service.table.commands import PlanAuto, PlanCall, PlanCommand
from service.table.events import Why
from service.table.model import Plan
from service.table.ruling import Refusal, Ruling


def set_plan(ruling: Ruling, command: PlanCommand) -> None:
    seat = ruling.table.seats[ruling.live_seat()]
    match command:
        case PlanCall(threshold):
            if not ruling.game.view(None).can_be_claimed(threshold):
                raise Refusal(Why.BAD_PLAN)
            seat.plan = Plan(threshold.rank if isinstance(threshold, Claim) else threshold)
        case PlanAuto():
            seat.plan = Plan()
        case _:
            seat.plan = None


def plan_delay(ruling: Ruling) -> float:
    """About as long as a quick player takes, and well within the turn."""
    longest = min(15.0, ruling.table.options.turn / 4)
    return ruling.world.chance.uniform(longest / 5, longest)
