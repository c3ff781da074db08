"""Which claims can be guessed at, and which were true. During a game it reads only the public news."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.events import AnyCall, AnyClaim, CalzaCalled, Dealt, OpenRoll, ends_round
from service.chat.view_context import ViewContext
from service.games import game_of
from service.table.history import Entry, claims_in, is_disclosed


class OpenClaim(NamedTuple):
    """A claim that stands, and has yet to be called or raised."""

    number: int
    """Its place in the table's news, counted from the start."""
    claim: AnyClaim
    on_turn: int
    """The seat that must answer it."""
    reference: str
    """For a button: the number, the seat and the claim. After a restore, another claim may get the number."""


def open_claims(ctx: ViewContext) -> Iterator[OpenClaim]:
    """The claims that stand, one for each cup at most, the newest first."""
    table, state, closed = ctx.table, ctx.read_state, set[int]()
    for age, event in enumerate(reversed(state.story) if table.cups and not table.ending else ()):
        if isinstance(event, AnyClaim) and event.cup in table.waiting and event.cup not in closed:
            number, code = state.total - age, "" if ctx.hides_claims else game_of(table).claim_code(event)
            yield OpenClaim(
                number, event, ctx.for_cup(event.cup).public.turn, f"#{number}-{event.seat}-{code}"
            )
        if isinstance(event, AnyClaim | OpenRoll | Dealt) or ends_round(event):
            closed.add(event.cup)


def newest_for(ctx: ViewContext, seat: int | None) -> OpenClaim | None:
    """The newest claim that the seat neither made nor must answer."""
    return next((each for each in open_claims(ctx) if seat not in (each.claim.seat, each.on_turn)), None)


def called_at(ctx: ViewContext, number: int) -> tuple[int, bool] | None:
    """For the call with that number: the number of its claim, and whether that was true."""
    earlier = ctx.read_state.story[::-1][ctx.read_state.total - number :]
    if not (earlier and isinstance(call := earlier.pop(0), AnyCall)):
        return None
    ages = (age for age, each in enumerate(earlier, 1) if isinstance(each, AnyClaim) and each.cup == call.cup)
    return (number - age, _was_true(call)) if (age := next(ages, None)) else None


def truths(ctx: ViewContext, history: Sequence[Entry], news_count: int) -> dict[int, bool]:
    """By number, whether each claim of a finished game was true. A sealed table has only the called ones."""
    found = {}
    for made in claims_in(history):
        if made.call:
            found[news_count - made.age] = _was_true(made.call)
        elif made.dice and is_disclosed(ctx.table):
            found[news_count - made.age] = game_of(ctx.table).truth(ctx, made.claim, made.dice)[1]
    return found


def _was_true(call: AnyCall) -> bool:
    if isinstance(call, CalzaCalled):
        return call.count >= call.claim.bid.quantity
    return call.loser != call.claim.seat
