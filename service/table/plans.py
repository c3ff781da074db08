"""Secret pre-moves. Setting one reports nothing, so nothing can betray it."""

from engine.liars import LiarsView
from engine.mia import RANKS, MiaView
from engine.moves import Bid, Claim
from service.table.commands import PlanAuto, PlanCall, PlanCommand
from service.table.events import Why
from service.table.model import Plan
from service.table.ruling import Refusal, Ruling


def set_plan(ruling: Ruling, command: PlanCommand) -> None:
    seat = ruling.table.seats[ruling.live_seat()]
    match command, ruling.game.view(None):
        case PlanCall(Claim(rank)), MiaView() if rank in RANKS:
            seat.plan = Plan(rank)
        case PlanCall(Bid(quantity, face) as bid), LiarsView(dice_in_play=dice) if (
            1 <= quantity <= dice and 1 <= face <= 6
        ):
            seat.plan = Plan(bid)
        case PlanCall(), _:
            raise Refusal(Why.BAD_PLAN)
        case PlanAuto(), _:
            seat.plan = Plan()
        case _:
            seat.plan = None


def plan_delay(ruling: Ruling) -> float:
    """About as long as a quick player takes, and well within the turn."""
    longest = min(15.0, ruling.table.options.turn / 4)
    return ruling.world.chance.uniform(longest / 5, longest)
