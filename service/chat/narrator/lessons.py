"""Who is taught what. In a player's first game of each kind, each lesson is given once.

A player's `taught` holds `mia:ranks` for a lesson, and a game's bare name once they are through with it.
"""

from collections.abc import Callable

from service.chat.narrator.audience import Audience, Recipient
from service.chat.read_state import Lessons, ReadState
from service.chat.text import Text
from service.chat.view_context import ViewContext
from service.chat.views import private, teaching
from service.games import GAMES_BEFORE_LESSONS, game_of
from service.table.model import Table

_AT_ONCE_IN_PRACTICE = 2
"""A practice game is too short for one lesson a choice."""


def teach(ctx: ViewContext, seat: int, to: Recipient, fits: Callable[[Text], bool] | None = None) -> bool:
    """Pick the lessons for the choice that the seat faces. False if they have been picked before."""
    game, state = game_of(ctx.table), ctx.read_state
    if state.practice is None and game.name in _known(to):
        return False
    choice = teaching.choice_of(ctx, seat)
    if seat in state.lessons and state.lessons[seat].choice == choice:
        return False
    state.lessons[seat] = picked = Lessons(choice, [])
    picked.advised_call = private.advises_call(ctx, seat)
    had = to.taught if state.practice is None else state.practice
    at_once = 1 if state.practice is None else _AT_ONCE_IN_PRACTICE
    # Whoever plays on a card has had no greeting and no rules, so the stakes cannot wait their turn.
    urgent = game.lessons_on_stakes if to.uses_card else frozenset()
    for name in game.lessons(ctx):
        if len(picked.names) >= at_once and name not in urgent:
            continue
        if (lesson := f"{game.name}:{name}") not in had:
            picked.names.append(name)
            if fits is None or fits(teaching.lessons_in_view(ctx, seat)):
                had.append(lesson)
            else:
                picked.names.pop()
                break
    return True


def has_learnt(table: Table, to: Recipient) -> bool:
    """Whether the player has been through a game of this table's kind."""
    return game_of(table).name in _known(to)


def untaught(ctx: ViewContext, to: Recipient) -> frozenset[str]:
    """The lessons for the choice on turn that a newcomer has yet to get."""
    game = game_of(ctx.table)
    if game.name in _known(to):
        return frozenset()
    return frozenset(name for name in game.lessons(ctx) if f"{game.name}:{name}" not in to.taught)


def forget_past_lessons(table: Table, state: ReadState) -> None:
    """A practice game keeps them, as it may yet speak of its last advice."""
    if state.lessons and state.practice is None:
        state.lessons = {
            turn.seat: state.lessons[turn.seat] for turn in table.turns if turn.seat in state.lessons
        }


def finish_teaching(audience: Audience) -> None:
    """For a game that has just ended."""
    table = audience.table
    name = table.options.rules.name
    for seat in table.staying() if table.game else ():
        to = audience.players.get(seat.player or "")
        if to and seat.own_turns and name not in to.taught:
            to.taught[:] = [*(each for each in to.taught if not each.startswith(f"{name}:")), name]
        elif to and not to.taught:
            # They never moved, and must not be taken for someone who played before there were lessons.
            to.taught.append(f"{name}:")


def _known(to: Recipient) -> list[str]:
    if to.has_played and not to.taught:
        to.taught.extend(GAMES_BEFORE_LESSONS)
    return to.taught
