"""Naming one of several cups. Whoever must answer a cup also reads its colour as a word."""

from engine.cups import COLOURS
from service.chat.text import Span, Text, joined, sentences
from service.chat.translator import later
from service.chat.view_context import ViewContext

_SIGNS = ("🔴", "🔵", "🟢", "🟡", "🟣", "🟠")
_NAMES = (
    later("Red cup"),
    later("Blue cup"),
    later("Green cup"),
    later("Yellow cup"),
    later("Purple cup"),
    later("Orange cup"),
)


def colour(ctx: ViewContext, cup: int) -> str | None:
    return COLOURS[cup] if ctx.table.has_several_cups else None


def name(ctx: ViewContext, cup: int) -> str:
    return ctx.tr.words(_NAMES[cup])


def in_cup(ctx: ViewContext, cup: int, text: Text) -> Text:
    """The text behind the cup's sign and its name. The page draws its own label in place of both."""
    if not (text and ctx.table.has_several_cups):
        return text
    return sentences([f"{_SIGNS[cup]} ", Span(name(ctx, cup), "bold", f"cup:{COLOURS[cup]}"), ":"], text)


def signed(ctx: ViewContext, cup: int, text: Text) -> Text:
    """The text behind the cup's sign alone. A text and a board have its name instead."""
    if not (text and ctx.table.has_several_cups):
        return text
    return in_cup(ctx, cup, text) if _is_spelt_out(ctx) else [f"{_SIGNS[cup]} ", *text]


def _is_spelt_out(ctx: ViewContext) -> bool:
    return ctx.tr.can.metered or ctx.tr.can.draws_board


def more_waiting(ctx: ViewContext, seat: int) -> Text:
    more = len(ctx.table.cups_waiting_for(seat)) - 1
    if more < 1:
        return []
    if _is_spelt_out(ctx):  # There it does not follow the cup's name, so it must say what waits.
        return ctx.tr.count("Then {n} more cup", "Then {n} more cups", more)
    return ctx.tr.count("{n} more waits", "{n} more wait", more)


def in_hand(ctx: ViewContext, seat: int) -> Text:
    """The cup that the seat must answer, and how many wait behind it: `Green cup, 1 more waits`."""
    if not ctx.table.has_several_cups:
        return []
    return joined(", ", [None if _is_spelt_out(ctx) else [name(ctx, ctx.cup)], more_waiting(ctx, seat)])


def explanation(ctx: ViewContext) -> Text:
    if not (ctx.table.cups and ctx.table.has_several_cups):
        return []
    return ctx.tr.say("{n} cups go round at once. Your lives count for all.", n=len(ctx.table.cups.games))
