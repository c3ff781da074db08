"""How the table stood just after an event, which may be told long after it happened."""

from collections.abc import Sequence

from engine.events import AnyClaim, Dealt, Left, life_change
from service.chat.view_context import ViewContext
from service.table.events import News


def lives_then(ctx: ViewContext, event: News) -> list[int] | None:
    """Every seat's lives. None if they can no longer be worked out, as when the event is old."""
    since = _news_since(ctx, event)
    if since is None or Left in map(type, since):
        return None
    lives = list(ctx.table.lives)
    for seat, change in filter(None, map(life_change, since)):
        if change < -1 and not ctx.table.lives[seat]:
            return None  # They may have had only one life to pay with.
        lives[seat] -= change
    return lives


def claim_before(ctx: ViewContext, event: News) -> AnyClaim | None:
    """The last claim that was made in the event's cup before it. None if the event is old."""
    if (since := _news_since(ctx, event)) is None:
        return None
    earlier = reversed(ctx.read_state.story[: -len(since) - 1])
    return next((each for each in earlier if isinstance(each, AnyClaim) and each.cup == event.cup), None)


def quip_for(ctx: ViewContext, call: News, quips: Sequence[str], every: int) -> str | None:
    """A quip for one call in `every`, and None for the others. No quip comes twice in a game."""
    since, lives = _news_since(ctx, call), lives_then(ctx, call)
    if since is None or lives is None:
        return None
    # Either count grows with each call. Lives come back only in Perudo, which has one cup.
    if ctx.table.has_several_cups:
        number = ctx.table.options.rules.starting_lives * len(lives) - sum(lives)
    else:
        number = ctx.public.round - sum(isinstance(each, Dealt) for each in since)
    used, skipped = divmod(number - 1, every)
    first = sum(ctx.table.code.encode())  # Another table hears them in another order.
    return None if skipped or used >= len(quips) else quips[(first + used) % len(quips)]


def _news_since(ctx: ViewContext, event: News) -> list[News] | None:
    story = ctx.read_state.story
    for n in reversed(range(len(story))):  # It is nearly always among the last few.
        if story[n] is event:
            return story[n + 1 :]
    return None
