"""What a table's players choose before the deal."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from engine.cups import COLOURS
from engine.games import Rules

MINUTE, HOUR, DAY = 60, 3600, 86400
SHORTEST_SMS_TURN = 2 * MINUTE
DEFAULT_TURN = 4 * HOUR
TURN_WITHOUT_A_ZONE = 12 * HOUR
"""In place of the default, for a player whose night we cannot place."""

CupCount = int | Literal["each"]
OptionValues = dict[str, Any]
"""The fields of the options and of their rules, side by side."""


class Options(Struct, frozen=True, omit_defaults=True):
    rules: Rules
    turn: int = DEFAULT_TURN
    """In seconds, like `ends`."""
    timeout: Literal["standin", "penalty", "wait"] = "standin"
    ends: int | None = None
    quiet: bool = True
    cups: CupCount = 1
    sealed: bool = False
    """Dice that nobody called are never shown, so there is no proof either."""
    insists_on_default_turn: bool = False
    """The table has asked for the very length that is the default."""

    def cups_for(self, seats: int) -> int:
        return min(seats, len(COLOURS)) if self.cups == "each" else self.cups

    @property
    def keeps_quiet_hours(self) -> bool:
        return self.quiet and self.turn >= 10 * MINUTE

    @property
    def has_default_clock(self) -> bool:
        return self.turn == DEFAULT_TURN and not self.insists_on_default_turn

    @property
    def is_live(self) -> bool:
        return self.turn < MINUTE

    def values(self) -> OptionValues:
        fields = asdict(self)
        del fields["rules"], fields["insists_on_default_turn"]
        return {name: getattr(self.rules, name) for name in self.rules.settable} | fields


class BadOption(Struct, frozen=True):
    why: Literal["unknown", "other_game", "bad_value", "conflict", "one_cup"]
    word: str
    """As typed, cut short."""
    hint: str = ""
    """unknown: the nearest option, if any. other_game: that game. bad_value: what is allowed.
    conflict and one_cup: the option that it clashes with."""
