"""A practice game's dice and its computer player's moves, arranged so that every lesson comes up."""

from typing import Literal

from msgspec import Struct

from engine.dice import Dice
from engine.moves import Bid, Call, Claim, Move, Roll


class Script(Struct, frozen=True, array_like=True):
    """What is still to come. Once a part has run out or no longer fits, chance takes its place."""

    rolls: tuple[Dice, ...] = ()
    moves: tuple[int | Bid | Literal["roll", "call"], ...] = ()
    """A number is a claim in Mia."""

    def roll(self, count: int) -> tuple[Dice | None, "Script"]:
        if self.rolls and len(self.rolls[0]) == count:
            return self.rolls[0], Script(self.rolls[1:], self.moves)
        return None, Script()

    def move(self, legal: list[Move]) -> tuple[Move | None, "Script"]:
        if self.moves:
            step = self.moves[0]
            named: dict[str, Move] = {"roll": Roll(), "call": Call()}
            move = named[step] if isinstance(step, str) else Claim(step) if isinstance(step, int) else step
            if move in legal:
                return move, Script(self.rolls, self.moves[1:])
        return None, Script()
