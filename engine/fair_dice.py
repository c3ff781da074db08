"""Dice that anyone can check once the seed is shown. docs/developers/proof.md describes the method."""

import hashlib
import hmac
from collections.abc import Iterator, Sequence

from engine.dice import Dice

_USABLE = 252
"""The largest multiple of six that a byte can stay under. Higher bytes would favour the low faces."""
MOST_WORDS = 24
"""A seed fixes this many salts, one for each word that may be shaken in."""


def commitment(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def digest(word: str, salt: str = "") -> str:
    """What is mixed into the dice in a word's place. Once both are erased, no guess at it can be tested."""
    return commitment(salt + word)[:32]


def draw_salt(spare: str) -> tuple[str, str]:
    """The next word's salt, and the secret that the later ones come from. Neither leads back to this one."""
    return commitment(f"salt{spare}"), commitment(f"next{spare}")


def seed_of(spare: str, used: Sequence[str] = ()) -> str:
    """The seed that fixes every salt, so that the host cannot pick one to suit a word.

    `used` are the commitments of the salts that were drawn before `spare`.
    """
    committed = list(used)
    while len(committed) < MOST_WORDS:
        salt, spare = draw_salt(spare)
        committed.append(commitment(salt))
    return commitment("".join(committed))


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
