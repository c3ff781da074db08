"""Naming one of several cups. A colour is always written as a word too, and one cup is never named."""

from engine.cups import COLOURS
from service.chat.text import Span, Text, sentences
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


def label(ctx: ViewContext, cup: int) -> Text:
    """The cup's sign and its name. The page draws its own label in place of both pieces."""
    if not ctx.table.has_several_cups:
        return []
    return [f"{_SIGNS[cup]} ", Span(name(ctx, cup), "bold", f"cup:{COLOURS[cup]}")]


def in_cup(ctx: ViewContext, cup: int, text: Text) -> Text:
    return sentences([*label(ctx, cup), ":"], text) if text and ctx.table.has_several_cups else text


def more_waiting(ctx: ViewContext, seat: int) -> Text:
    more = len(ctx.table.cups_waiting_for(seat)) - 1
    return ctx.tr.count("Then {n} more cup.", "Then {n} more cups.", more) if more > 0 else []


def explanation(ctx: ViewContext) -> Text:
    if not (ctx.table.cups and ctx.table.has_several_cups):
        return []
    return ctx.tr.say(
        "{n} cups go round at once, each a round of its own. You have one set of lives for them all.",
        n=len(ctx.table.cups.games),
    )
