import hmac
from collections import Counter

import pytest

from engine import fair_dice

SEED = "5e" * 32


def rolled_from(monkeypatch, blocks, count):
    monkeypatch.setattr(hmac, "digest", lambda *_: blocks.pop(0))
    return fair_dice.roll(SEED, [], 0, count)


def test_each_face_comes_from_as_many_byte_values(monkeypatch):
    # The high bytes come first, so that any which counted would push a low one out.
    every_byte = bytes(reversed(range(256)))
    blocks = [every_byte[n : n + 32] for n in range(0, 256, 32)]
    assert Counter(rolled_from(monkeypatch, blocks, 252)) == dict.fromkeys(range(1, 7), 42)


@pytest.mark.parametrize("byte", range(252, 256))
def test_a_block_with_too_few_usable_bytes_is_followed_by_another(monkeypatch, byte):
    assert rolled_from(monkeypatch, [bytes([byte] * 31 + [5]), bytes([4] * 32)], 2) == (6, 5)


def chi_square(outcomes, kinds):
    counts, expected = Counter(outcomes), len(outcomes) / kinds
    assert len(counts) == kinds
    return sum((count - expected) ** 2 / expected for count in counts.values())


def test_faces_and_pairs_are_even_and_no_roll_tells_of_the_next():
    """The limits are those that fair dice pass 999 times in 1,000, for 5 and 35 degrees of freedom."""
    rolls = [fair_dice.roll(SEED, ["banana"], counter, 2) for counter in range(30_000)]
    assert chi_square([face for roll in rolls for face in roll], 6) < 20.52
    assert chi_square(rolls, 36) < 66.62
    assert chi_square([(a[0], b[0]) for a, b in zip(rolls[::2], rolls[1::2], strict=True)], 36) < 66.62
