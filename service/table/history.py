"""The whole record of a game, for its replay and its proof. It holds hidden dice, so no move reads it."""

import secrets
from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec import Struct

from engine import fair_dice
from engine.dice import Dice
from service.table.events import Behind, Drawn, News
from service.table.model import Table

Entry = News | Behind | Drawn


class DiceSource:
    """Tests load the dice by overriding this."""

    def new_seed(self) -> str:
        return secrets.token_hex(32)

    def roll(self, seed: str, words: Sequence[str], counter: int, count: int) -> Dice:
        return fair_dice.roll(seed, words, counter, count)


class SeedProof(Struct, kw_only=True):
    commitment: str
    seed: str
    words: list[str]
    rolls: list[Dice]


class Proof(SeedProof, kw_only=True, omit_defaults=True):
    earlier: list[SeedProof] = []
    """The seeds that the game had before it was restored from a backup, oldest first."""


def is_recorded(table: Table) -> bool:
    """Else dice that nobody called stay secret for good."""
    return bool(table.seeds) and not table.options.sealed


def is_disclosed(table: Table) -> bool:
    return is_recorded(table) and table.game is not None and table.ending is not None


def proof_of(table: Table, history: Iterable[Entry]) -> Proof | None:
    """With the rolls as they were recorded, and not as the seed says that they should have been."""
    if not is_disclosed(table):
        return None
    rolls = (entry.dice for entry in history if isinstance(entry, Drawn))
    *earlier, last = (
        SeedProof(
            commitment=seed.commitment,
            seed=seed.secret,
            words=table.words,
            rolls=[*islice(rolls, seed.rolls)],
        )
        for seed in table.seeds
    )
    return Proof(
        commitment=last.commitment, seed=last.seed, words=last.words, rolls=last.rolls, earlier=earlier
    )
