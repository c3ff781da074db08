"""Records of format 1, brought up to date as they are read. Format 2 reads as it is."""

from typing import Any

import msgspec

from service.features.standings.records import Standing
from service.table.history import DiceSource
from service.table.opening import new_seed
from service.table.score import Score


class _OldGroup(msgspec.Struct):
    id: str
    standings: dict[str, Score] = {}


def upgraded_table(data: bytes) -> bytes:
    """A table of format 1 with its game as the only cup. A lobby gets a seed; a begun game stays sealed."""
    table: dict[str, Any] = msgspec.json.decode(data)
    if game := table.pop("game", None):
        table["cups"] = {"games": [game]}
    elif "ending" not in table:
        table["seeds"] = [new_seed(DiceSource().new_seed())]
    if turn := table.pop("turn", None):
        table |= {"turns": [turn], "waiting": [0], "turn_count": turn["number"]}
    if bluff := table.pop("open_bluff", None):
        table["open_bluffs"] = {0: bluff}
    for seat in table.get("seats", ()):
        claims, _, _, calls, _ = seat.get("tally", [0] * 5)
        seat["gave_up"] = seat.get("left", False)
        seat["own_turns"] = claims + calls
        seat["stand_in_turns"] = seat["absence"][1] if "absence" in seat else 0
    return msgspec.json.encode(table)


def standings_in_group(data: bytes) -> list[Standing]:
    """The scores that a group of format 1 held, as records of their own."""
    group = msgspec.json.decode(data, type=_OldGroup)
    return [Standing(group.id, player, score) for player, score in group.standings.items()]
