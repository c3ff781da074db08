"""Bids as buttons, for Liar's Dice and its variants."""

from collections.abc import Callable
from itertools import groupby
from typing import cast

from engine.dice import FACES
from engine.liars import LiarsRules, LiarsView
from engine.moves import Bid
from service.chat.buttons import Button, Key, in_rows
from service.chat.messages import Pick, PickRow
from service.chat.translator import Translator, worded_once
from service.chat.view_context import ViewContext
from service.games.game import plan_button_label

_GLYPHS = " ⚀⚁⚂⚃⚄⚅"


@worded_once
def bid_keys(rules: LiarsRules, standing: Bid | None, dice: int) -> list[list[Key]]:
    """The quantities and the faces of the raises that are left."""
    lowest = [bid for bid in rules.lowest_after(standing) if bid.quantity <= dice]
    if not lowest:
        return []
    quantities: list[Key] = [(f"{n}×", f"qty {n}", "") for n in range(min(lowest).quantity, dice + 1)]
    faces = sorted(bid.face for bid in lowest)
    return [*in_rows(quantities), [(f"{_GLYPHS[face]} {face}", f"face {face}", "primary") for face in faces]]


def plan_buttons(ctx: ViewContext) -> list[Button]:
    tr, view = ctx.tr, cast(LiarsView, ctx.public)
    likely = max(1, round(view.dice_in_play * view.rules.chance_per_die(2)))
    lowest = lowest_of(view.rules, likely).face
    return [
        ctx.button(plan_button_label(tr, str(quantity), "×"), f"plan call {quantity} {lowest}")
        for quantity in range(likely, min(view.dice_in_play, likely + 5) + 1)
    ]


def picks(ctx: ViewContext, view: LiarsView, bid_label: Callable[[Translator, Bid], str]) -> list[PickRow]:
    def pick(bid: Bid) -> Pick:
        label = ctx.tr.words("Bid {bid}", bid=bid_label(ctx.tr, bid))
        return Pick(str(bid.face), ctx.button(label, f"bid {bid.quantity} {bid.face}", "primary"), bid.face)

    by_quantity = groupby(sorted(view.raises()), key=lambda bid: bid.quantity)
    return [PickRow(str(quantity), list(map(pick, bids))) for quantity, bids in by_quantity]


def lowest_of(rules: LiarsRules, quantity: int) -> Bid:
    return min((Bid(quantity, face) for face in FACES), key=rules.height)
