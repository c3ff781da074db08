"""Dice that anyone can check once the seed is shown. docs/developers/proof.md describes the method."""

import hashlib
import hmac
from collections.abc import Iterator, Sequence

from engine.dice import Dice

_USABLE = 252
"""The largest multiple of six that a byte can stay under. Higher bytes would favour the low faces."""


def commitment(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def digest(word: str) -> str:
    """What is mixed into the dice in a word's place, so that they can be checked after it has been erased."""
    return hashlib.sha256(word.encode(errors="replace")).hexdigest()[:32]


def roll(seed: str, words: Sequence[str], counter: int, count: int) -> Dice:
    block, faces = f"{counter}:{' '.join(words)}".encode(), list[int]()
    while len(faces) < count:
        block = hmac.digest(seed.encode(), block, "sha256")
        faces += [byte % 6 + 1 for byte in block if byte < _USABLE]
    return tuple(faces[:count])


def rolls_due(seed: str, words: Sequence[str], rolls: Sequence[Dice]) -> Iterator[Dice]:
    """What each of these rolls must have been."""
    return (roll(seed, words, counter, len(dice)) for counter, dice in enumerate(rolls))


def holds(committed: str, seed: str, words: Sequence[str], rolls: Sequence[Dice]) -> bool:
    return commitment(seed) == committed and list(rolls) == list(rolls_due(seed, words, rolls))
