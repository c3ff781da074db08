"""Every deal of a round for two, as numpy arrays. Playing does without them; solving and judging do not."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.bots.liars.heads_up import HeadsUp, cups_of
from engine.bots.liars.styles import all_cups
from engine.moves import Bid

Floats = NDArray[np.float32]


def chances_of_cups(size: int) -> Floats:
    return np.array(all_cups(size, False).chances, np.float32)


def worth_of_calling(round_: HeadsUp, bids: Sequence[Bid]) -> NDArray[np.int8]:
    """By bid, my cup and theirs: 1 if the bid is false, and -1 if it is true."""
    mine, theirs = (
        np.array([[round_.rules.count(cup, bid.face) for cup in cups_of(size)] for bid in bids], np.int8)
        for size in (round_.mine, round_.theirs)
    )
    quantities = np.array([bid.quantity for bid in bids])[:, None, None]
    return np.where(mine[:, :, None] + theirs[:, None, :] < quantities, np.int8(1), np.int8(-1))
