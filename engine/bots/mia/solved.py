"""The solved two-player round, read from the tables that `dicecup solve` writes."""

import gzip
from functools import cache
from importlib.resources import files
from random import Random

import msgspec

from engine.bots.mia.ladder import ladder_for
from engine.mia import MiaView, rank_of
from engine.moves import Call, Move, Roll

TABLES_FILE = "tables.json.gz"
CERTAIN = 1_000_000
"""The tables hold chances as whole numbers out of this."""


class RungPolicy(msgspec.Struct, frozen=True, array_like=True):
    offers: list[list[int]]
    """For each height held, the chance of making each offer."""
    calls: list[int]
    """The chance of calling each offer."""


Policy = list[RungPolicy]


def pack(tables: dict[str, Policy]) -> bytes:
    return gzip.compress(msgspec.json.encode(tables), mtime=0)


@cache
def shipped_tables() -> dict[str, Policy]:
    """By ladder name."""
    packed = files("engine.bots.mia").joinpath(TABLES_FILE).read_bytes()
    return msgspec.json.decode(gzip.decompress(packed), type=dict[str, Policy])


def play(view: MiaView, chance: Random) -> Move:
    if view.mia_shown:
        return Roll()
    ladder = ladder_for(view.rules)
    policy = shipped_tables()[ladder.name]
    if view.rolled:
        rung, held = ladder.rung(view.claims), view.rules.height(rank_of(view.dice))
        return chance.choices(ladder.offers[rung], policy[rung].offers[held])[0].move
    rung, place = ladder.locate(view.claims)
    return Call() if chance.random() * CERTAIN < policy[rung].calls[place] else Roll()
