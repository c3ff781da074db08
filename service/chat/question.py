"""The last thing that we asked a player, which a plain yes or no answers."""

from msgspec import Struct


class Question(Struct, frozen=True, omit_defaults=True):
    command: str
    """What a yes stands for, as a button would hold it."""
    asked_at: float
