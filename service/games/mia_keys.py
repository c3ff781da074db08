"""Mia's moves as buttons: for a card, a prompt and a board."""

from typing import cast

from engine.dice import Dice
from engine.mia import MIA, MiaRules, MiaView, rank_of
from service.chat.buttons import Button, Key, Keyboard, in_rows
from service.chat.messages import Pick, PickRow
from service.chat.translator import Translator, worded_once
from service.chat.view_context import ViewContext
from service.games.game import plan_button_label
from service.games.mia_help import rank_label


def keyboard(ctx: ViewContext, on_card: bool = False, with_claims: bool = True, dice: Dice = ()) -> Keyboard:
    tr, view = ctx.tr, cast(MiaView, ctx.public)
    rows: Keyboard = []
    if view.claims and not view.rolled:
        roll = ctx.button(tr.words("Roll"), "roll", "primary")
        rows.append([roll, ctx.button(tr.words("Liar!"), "liar", "danger")])
    if view.rolled and (view.standing != MIA or view.hides_claims):
        others = []
        if with_claims:
            held = rank_of(dice) if dice else None
            rows += in_rows(ctx.buttons(_rank_keys(tr, offered(view), held)), 7)
        if on_card:  # A card is everyone's, so it cannot mark a roll.
            others.append(ctx.button(tr.words("Say my dice"), "truth", "success"))
        if view.claims and not view.rules.noblind:
            others.append(ctx.button(tr.words("Blind re-roll"), "blind"))
        rows += in_rows(others)
    if view.claims and view.hides_claims:
        is_prompt = with_claims and not on_card
        hearing = []
        if not (is_prompt and view.turn in ctx.read_state.listened):
            hearing.append(ctx.button(tr.words("Listen"), "listen"))
        if not (is_prompt and ctx.turn and ctx.turn.asked_again):
            hearing.append(ctx.button(tr.words("Say it again"), "again"))
        rows += in_rows(hearing)
    return rows


def plan_buttons(ctx: ViewContext) -> list[Button]:
    tr = ctx.tr
    return [
        ctx.button(plan_button_label(tr, _key_label(tr, rank)), f"plan call {rank}")
        for rank in (61, 65, 11, 44, 66, MIA)
    ]


def picks(ctx: ViewContext, view: MiaView) -> list[PickRow]:
    def pick(rank: int) -> Pick:
        label = ctx.tr.words("Claim {rank}", rank=rank_label(ctx.tr, rank))
        button = ctx.button(label, f"say {rank}", "primary")
        return Pick(_key_label(ctx.tr, rank), button, is_held=rank == rank_of(view.dice))

    return [PickRow("", list(map(pick, offered(view))))] if view.rolled else []


def ranks(tr: Translator, rules: MiaRules) -> list[str]:
    return [_key_label(tr, rank) for rank in rules.ranks]


@worded_once
def _rank_keys(tr: Translator, ranks: tuple[int, ...], held: int | None) -> list[Key]:
    """Low to high, so the buttons are the ranking. The reader's own roll is ticked."""
    return [
        (f"✓{_key_label(tr, rank)}", f"say {rank}", "success")
        if rank == held
        else (_key_label(tr, rank), f"say {rank}", "")
        for rank in ranks
    ]


def _key_label(tr: Translator, rank: int) -> str:
    """For a row of seven keys, where a name as long as Mäxchen would be cut off."""
    label = rank_label(tr, rank)
    return label if len(label) <= 3 else str(rank)


def offered(view: MiaView) -> tuple[int, ...]:
    """With `norepeat`, offering only the legal ranks would repeat the claim."""
    return view.rules.ranks if view.hides_claims else view.rules.claims_after(view.standing)
