"""The solved rounds for two, read from the tables that `dicecup solve` writes.

A table is a file of one deflated block for each cup, so that a move unpacks only the cup that it needs. A
block has a row for each `HeadsUp.row_of`, with zero bytes between. A row is pairs of bytes, a move and its
weight: 1 is the call, and 1 + n is the bid n places above the standing one. A row that the cup never comes to
is empty.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files

import msgspec

from engine.bots.liars.heads_up import HeadsUp, cups_of, heads_up
from engine.dice import Dice
from engine.liars import LiarsView
from engine.moves import Bid, Call, Move

Chances = dict[Move, float]


def chances(view: LiarsView) -> Chances:
    """How often the solved strategy makes each move here. Empty where there is no table."""
    round_ = heads_up(view)
    return next(chances_by_cup(round_, view.bids, [view.dice])) if round_ else {}


def chances_by_cup(round_: HeadsUp, bids: Sequence[Bid], cups: Iterable[Dice]) -> Iterator[Chances]:
    """The same for each of some cups, after those bids.

    After a bid that the table would not have made, as when the stand-in takes a seat in the middle of a
    round, a cup goes by the standing bid alone.
    """
    states = [state for state in map(round_.recalled, (bids, bids[-1:])) if state is not None]
    numbers = [round_.row_of(state) for state in states]
    above = round_.bids[states[0][-1] + 1 :] if states and bids else round_.bids
    moves: list[Move] = [Call(), *above]
    for cup in cups:
        row = next(filter(None, map(_rows(round_, cup).__getitem__, numbers)), b"")
        total = sum(row[1::2])
        yield {moves[move - 1]: weight / total for move, weight in zip(row[::2], row[1::2], strict=True)}


def file_name(round_: HeadsUp) -> str:
    return f"{round_.name}.msgpack"


@lru_cache(maxsize=300)  # Room for every cup of one table, as a review reads them all.
def _rows(round_: HeadsUp, cup: Dice) -> list[bytes]:
    return zlib.decompress(_blocks(round_)[cups_of(round_.mine)[cup]], -zlib.MAX_WBITS).split(b"\0")


@cache
def _blocks(round_: HeadsUp) -> list[bytes]:
    packed = files("engine.bots.liars").joinpath("tables", file_name(round_)).read_bytes()
    return msgspec.msgpack.decode(packed, type=list[bytes])
