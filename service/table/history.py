"""The whole record of a game, for its replay and its proof. It holds hidden dice, so no move reads it."""

import secrets
from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import asdict

from engine import fair_dice
from engine.dice import Dice
from engine.events import AnyCall, AnyClaim, Dealt, Event, Rolled, ends_round, lives_after
from service.table.events import Behind, Drawn, Forced, News
from service.table.marks import ERASED
from service.table.model import Table

Entry = News | Behind | Drawn


class DiceSource:
    """Tests load the dice by overriding this."""

    def new_seed(self) -> str:
        return secrets.token_hex(32)

    def first_seed(self) -> tuple[str, str]:
        """A new table's seed, and the secret behind the salts that it fixes."""
        spare = self.new_seed()
        return fair_dice.seed_of(spare), spare

    def roll(self, seed: str, words: Sequence[str], counter: int, count: int) -> Dice:
        return fair_dice.roll(seed, words, counter, count)


class SeedProof(Struct):
    commitment: str
    seed: str
    words: list[str]
    rolls: list[Dice]
    dice: int
    """How many `rolls` holds. Without it, a list that had lost its end would still fit the seed."""


class Proof(SeedProof, omit_defaults=True):
    earlier: list[SeedProof] = []
    """The seeds that the game had before it was restored from a backup, oldest first."""
    shaken: list[str] = []
    """The words whose digests are the last of `words`. That of a forgotten player is `?`."""
    salts: list[str] = []
    """Of each of `shaken`. For a `?`, only its commitment."""
    spare: str = ""
    """What the salts that were not used come from."""


class MadeClaim(Struct):
    """A claim, with what the history says of it."""

    claim: AnyClaim
    age: int
    """How much news came after it."""
    standing: AnyClaim | None
    """The claim that it answered."""
    is_forced: bool
    dice: tuple[Dice, ...] = ()
    """What was really there. They are hidden while the game goes on, and a sealed table keeps none."""
    call: AnyCall | None = None


def count_news(entries: Iterable[object]) -> int:
    """As a table's read state counts it."""
    return sum(isinstance(each, Event) and not isinstance(each, Rolled) for each in entries)


def claims_in(history: Sequence[Entry]) -> list[MadeClaim]:
    made, standing, forced, age = list[MadeClaim](), dict[int, MadeClaim](), False, count_news(history)
    for entry in history:
        age -= count_news([entry])
        if isinstance(entry, AnyClaim):
            before = standing.get(entry.cup)
            made.append(MadeClaim(entry, age, before.claim if before else None, forced))
            standing[entry.cup] = made[-1]
        elif isinstance(entry, Behind) and made:
            made[-1].dice = entry.dice
        elif isinstance(entry, AnyCall) and entry.cup in standing:
            standing[entry.cup].call = entry
        elif isinstance(entry, Dealt):
            standing.pop(entry.cup, None)
        forced = isinstance(entry, Forced)
    return made


def is_recorded(table: Table) -> bool:
    """Else dice that nobody called stay secret for good."""
    return bool(table.seeds) and not table.options.sealed


def is_disclosed(table: Table) -> bool:
    return is_recorded(table) and table.game is not None and table.ending is not None


def lives_by_round(table: Table, history: Iterable[Entry]) -> list[tuple[int, ...]]:
    """By seat: at the start, and after each round. Empty if the game's start was not recorded."""
    if not table.seeds:
        return []
    lives = (table.options.rules.starting_lives,) * len(table.seats)
    steps = [lives]
    for entry in history:
        lives = lives_after(lives, entry)
        if ends_round(entry):
            steps.append(lives)
    return steps


def proof_of(table: Table, history: Iterable[Entry]) -> Proof | None:
    """With the rolls as they were recorded, and not as the seed says that they should have been."""
    if not is_disclosed(table):
        return None
    drawn, proofs = (entry.dice for entry in history if isinstance(entry, Drawn)), []
    for seed in table.seeds:
        rolls = [*islice(drawn, seed.rolls)]
        proofs.append(SeedProof(seed.commitment, seed.secret, table.words, rolls, sum(map(len, rolls))))
    proof = Proof(**asdict(proofs[-1]), earlier=proofs[:-1], shaken=[each.word for each in table.shaken])
    if table.shaken and table.spare:
        proof.salts, proof.spare = [each.salt for each in table.shaken], table.spare
    return proof


def has_true_words(proof: Proof) -> bool:
    """Whether the shaken words are those in the dice, with the salts that the first seed had fixed."""
    salts, as_typed = proof.salts or [""] * len(proof.shaken), len(proof.words) - len(proof.shaken)
    if as_typed < 0 or len(salts) != len(proof.shaken):
        return False
    shaken = list(zip(proof.shaken, salts, proof.words[as_typed:], strict=True))
    used = [salt if word == ERASED else fair_dice.commitment(salt) for word, salt, _ in shaken]
    first = proof.earlier[0] if proof.earlier else proof
    is_fixed = {*map(len, used)} == {64} and fair_dice.seed_of(proof.spare, used) == first.seed
    return (is_fixed or not proof.salts) and all(
        word == ERASED or fair_dice.digest(word, salt) == mixed for word, salt, mixed in shaken
    )
