"""A newcomer's lessons, which a group's card may show. Advice and odds go by hidden dice: see `private`."""

from engine.events import AnyCall
from service.chat.text import Text, lines
from service.chat.view_context import ViewContext
from service.games import game_of
from service.table.events import News


def choice_of(ctx: ViewContext, seat: int) -> tuple[int, bool]:
    """Tells one choice from the next, as a turn may hold two."""
    return ctx.turn.number if ctx.turn else 0, game_of(ctx.table).has_rolled(ctx, seat)


def is_learning(ctx: ViewContext, seat: int) -> bool:
    """Whether the seat on turn is in its first game of this kind, or in practice."""
    return seat in ctx.read_state.lessons


def lessons_in_view(ctx: ViewContext, seat: int) -> Text:
    """They stay while the choice is open, since a card or a prompt may be edited meanwhile."""
    picked = ctx.read_state.lessons.get(seat)
    if not (picked and picked.names) or picked.choice != choice_of(ctx, seat):
        return []
    lessons = game_of(ctx.table).lessons(ctx)
    return lines(*(["💡 ", *lessons[name]] for name in picked.names if name in lessons))


def consolation(ctx: ViewContext, seat: int, event: News) -> Text:
    """In a practice game, for a loss that was no mistake."""
    if ctx.read_state.practice is None or not isinstance(event, AnyCall) or event.loser != seat:
        return []
    if event.caller != seat and game_of(ctx.table).is_blind(event.claim):
        return []
    if event.caller != seat:
        return ctx.tr.say("🎓 Even good bluffs get caught.")
    last = ctx.read_state.lessons.get(seat)
    return ctx.tr.say("🎓 Good choice, bad luck.") if last and last.advised_call else []
