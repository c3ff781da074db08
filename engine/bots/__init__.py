"""Computer players. They see only their own seat's view and what the whole table has seen."""

from random import Random
from typing import Literal

from engine.bots import easy
from engine.bots.liars import hard as liars_hard
from engine.bots.liars import standin
from engine.bots.mia import hard as mia_hard
from engine.bots.mia import solved
from engine.bots.notes import Notes
from engine.games import View
from engine.mia import MiaView
from engine.moves import Move
from engine.rules import Events

__all__ = ["Level", "Notes", "choose", "observe"]

Level = Literal["easy", "standin", "hard"]


def observe(notes: Notes, before: View, events: Events) -> Notes:
    """Learn from one step of the game. `before` is the spectator's view before that step."""
    for event in events:
        if isinstance(before, MiaView):
            notes = mia_hard.learn(notes, before, event)
        else:
            notes = liars_hard.learn(notes, before, event)
    return notes


def choose(level: Level, view: View, notes: Notes, chance: Random) -> Move:
    """A legal move for the seat on turn, from its own view."""
    if level == "easy":
        return easy.play(view, chance)
    if isinstance(view, MiaView):
        return mia_hard.play(view, notes, chance) if level == "hard" else solved.play(view, chance)
    return liars_hard.play(view, notes, chance) if level == "hard" else standin.play(view, chance)
