"""The help beside a choice: a newcomer's lessons, a practice game's advice, and the odds."""

from service.chat.text import Text, lines
from service.chat.view_context import ViewContext
from service.chat.views import cups
from service.games import game_of


def choice_of(ctx: ViewContext, seat: int) -> tuple[int, bool]:
    """Tells one choice from the next, as a turn may hold two."""
    return ctx.turn.number if ctx.turn else 0, game_of(ctx.table).has_rolled(ctx.view(seat))


def lessons_in_view(ctx: ViewContext, seat: int) -> Text:
    """They stay while the choice is open, since a card or a prompt may be edited meanwhile."""
    picked = ctx.read_state.lessons.get(seat)
    if not (picked and picked.names) or picked.choice != choice_of(ctx, seat):
        return []
    lessons = game_of(ctx.table).lessons(ctx)
    return lines(*(["💡 ", *lessons[name]] for name in picked.names if name in lessons))


def advice(ctx: ViewContext, seat: int) -> Text:
    """In a practice game, what to try. It goes by the seat's hidden dice."""
    if ctx.read_state.practice is None:
        return []
    return ["🎓 ", *game_of(ctx.table).advice(ctx, ctx.view(seat))]


def odds(ctx: ViewContext, seat: int) -> Text:
    """Of the cup that was last shown to the seat. They go by its hidden dice."""
    ctx = ctx.for_cup(ctx.table.seats[seat].cup)
    return cups.in_cup(ctx, ctx.cup, lines(*game_of(ctx.table).odds(ctx, ctx.view(seat))))
