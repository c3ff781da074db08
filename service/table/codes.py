"""Table codes: a letter, a digit, then more of either, so that no code is a word or a move."""

from collections.abc import Iterator
from random import Random

# Without B, I, L, O, S, Z, 0 and 1, which are mistaken for each other or for 8, 5 and 2.
_LETTERS = "ACDEFGHJKMNPQRTUVWXY"
_DIGITS = "23456789"


def _random_text(chance: Random, length: int) -> str:
    return "".join(chance.choices(_LETTERS + _DIGITS, k=length))


def candidate_codes(chance: Random) -> Iterator[str]:
    """Codes to try until one is free. They grow longer when the short ones are crowded."""
    for tail in (2, 2, 3, 3, 3, 4, 4, 4, 4, 4):
        yield chance.choice(_LETTERS) + chance.choice(_DIGITS) + _random_text(chance, tail)


def new_link_code(chance: Random) -> str:
    return chance.choice(_LETTERS) + chance.choice(_DIGITS) + _random_text(chance, 6)


def new_stamp(chance: Random) -> str:
    return _random_text(chance, 4).lower()
