"""Table talk, reactions, and what computer players have to say."""

from collections import Counter
from collections.abc import Sequence

from engine.events import AnyCall, ShowsDice
from service.chat.buttons import Button, Keyboard
from service.chat.hindsight import quip_for
from service.chat.text import Span, Text, bold
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.table.events import News

REACTIONS = ("😂", "😱", "👏", "🤥")
# By whether the computer was the caller, and whether it lost.
_REMARKS = {
    (True, False): (
        later("I can hear dice sweat."),
        later("Nice try."),
        later("That one was too round to be true."),
    ),
    (True, True): (
        later("I demand a recount."),
        later("Honesty. How very unfair."),
        later("I meant to do that."),
    ),
    (False, False): (
        later("Computers never lie."),
        later("I am hurt that you doubted me."),
        later("Thank you."),
    ),
    (False, True): (
        later("A rounding error."),
        later("You saw nothing."),
        later("My sensors need cleaning."),
    ),
}


def talk_line(name: str, text: str) -> Text:
    return ["💬 ", bold(name), ": ", Span(text, "talk")]


def computer_remark(ctx: ViewContext, event: News) -> Text:
    quip = computer_quip(ctx, event)
    return talk_line(*quip) if quip else []


def computer_quip(ctx: ViewContext, event: News) -> tuple[str, str] | None:
    """A name and its words, after every third call until they run out. It goes by what all have seen."""
    if not isinstance(event, AnyCall) or event.loser is None or ctx.is_brief:
        return None
    seat = next((seat for seat in (event.caller, event.claim.seat) if ctx.table.seats[seat].level), None)
    if seat is None or not ctx.hears(ctx.table.seats[seat].name):
        return None
    remark = quip_for(ctx, event, _REMARKS[seat == event.caller, seat == event.loser], every=3)
    return (ctx.names[seat], ctx.tr.words(remark)) if remark else None


def reaction_buttons(ctx: ViewContext, reveal: int) -> list[Button]:
    counts = Counter(ctx.read_state.reactions.get(reveal, {}).values())
    return [
        ctx.button(f"{sign} {counts[n]}" if counts[n] else sign, f"react {reveal} {n}")
        for n, sign in enumerate(REACTIONS)
    ]


def reactions_to(ctx: ViewContext, news: Sequence[News]) -> tuple[int | None, Keyboard]:
    """The key and the buttons for a message that tells this news, if there is a reveal in it."""
    reveal = next((event for event in reversed(news) if isinstance(event, ShowsDice)), None)
    if reveal is None:
        return None, []
    number = ctx.read_state.number_of(reveal)
    return number, [reaction_buttons(ctx, number)]
