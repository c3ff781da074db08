"""Computer players. They see only their own seat's view and what the whole table has seen."""

from random import Random
from typing import Literal

from msgspec import Struct

from engine.bots.baselines import honest
from engine.games import View
from engine.moves import Move
from engine.rules import Events

Level = Literal["easy", "standin", "hard"]


class Notes(Struct, frozen=True, omit_defaults=True):
    """What `hard` has learnt in this game from public events."""


def observe(notes: Notes, before: View, events: Events) -> Notes:
    """Learn from one step of the game. `before` is the spectator's view before that step."""
    return notes


def choose(level: Level, view: View, notes: Notes, chance: Random) -> Move:
    """A legal move for the seat on turn, from its own view."""
    return honest(view, chance)
