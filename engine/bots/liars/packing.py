"""Turns what the solver found into a table file, whose format is in `solved`."""

import zlib

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.bots.liars.deals import Floats, worth_of_calling
from engine.bots.liars.heads_up import HeadsUp, Recalled
from engine.bots.liars.solver import Strategy

_FINE, _COARSE = 64, 20
"""The weights of a row add up to about this. Most rows of the large tables are coarse, to fit in 5 MB."""
_MOST_DICE_ALL_FINE = 4

Weights = NDArray[np.uint8]


def packed(round_: HeadsUp, strategy: Strategy) -> bytes:
    calling = worth_of_calling(round_, round_.bids)
    rows: dict[Recalled, Weights] = {}
    # For what a cup recalls just after a bid of its own: whether it ever makes that bid there.
    comes_to: dict[Recalled, NDArray[np.bool_]] = {}
    for state in sorted(strategy, key=lambda state: state[-1:]):
        fine = len(state) < 2 or round_.mine + round_.theirs <= _MOST_DICE_ALL_FINE
        weights = _weights(strategy[state], calling[state[-1]] if state else None, _FINE if fine else _COARSE)
        if len(state) > 1:
            weights *= comes_to[state[:-1]][:, None]
        for column, bid in enumerate(range(state[-1] + 1 if state else 0, len(round_.bids)), 1):
            kept = (*state, bid)[1 - round_.memory :]
            comes_to[kept] = (weights[:, column] > 0) | comes_to.get(kept, False)
        rows[state] = weights
    in_order = [rows[state] for state in sorted(rows, key=round_.row_of)]
    blocks = (b"\0".join(_row(weights[cup]) for weights in in_order) for cup in range(len(in_order[0])))
    return msgspec.msgpack.encode([zlib.compress(block, 9, -zlib.MAX_WBITS) for block in blocks])


def _weights(chances: Floats, calling: NDArray[np.int8] | None, total: int) -> Weights:
    """By cup and move. A cup never calls a bid that it proves, and always calls one that it rules out."""
    chances = chances.copy()
    if calling is not None:
        chances[(calling < 0).all(axis=1), 0] = 0
        chances[(calling > 0).all(axis=1)] = np.arange(chances.shape[1]) == 0
    # A rarer move is mostly what is left of the solver's first guesses.
    chances[chances < 0.75 / total] = 0
    weights: Weights = np.rint(chances * total).astype(np.uint8)
    return weights


def _row(weights: Weights) -> bytes:
    return bytes(byte for move, weight in enumerate(weights.tolist(), 1) if weight for byte in (move, weight))
