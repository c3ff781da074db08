"""A game's history, cut into its rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.dice import Dice
from engine.events import AnyClaim, Dealt, OpenRoll, Voided
from service.table import history
from service.table.events import Behind, News, OutOfTime, ends_round
from service.table.model import Table


@dataclass
class Round:
    cup: int
    number: int
    events: list[News] = field(default_factory=list)
    behind: dict[int, tuple[Dice, ...]] = field(default_factory=dict)
    """The dice behind each claim, by its place in `events`. Empty unless everyone may see them."""


def rounds_of(table: Table, entries: Sequence[history.Entry]) -> list[Round]:
    """In the order in which they ended. A round that is still in play is left out."""
    ended, in_play, latest = list[Round](), dict[int, Round](), None
    for entry in entries:
        if isinstance(entry, Behind) and latest and history.is_disclosed(table):
            latest.behind[len(latest.events) - 1] = entry.dice
        elif isinstance(entry, Dealt):
            ended += [in_play[entry.cup]] if entry.cup in in_play else []
            in_play[entry.cup] = Round(entry.cup, entry.round)
        elif isinstance(entry, AnyClaim | OpenRoll) or (ends_round(entry) and isinstance(entry, News)):
            latest = in_play.get(entry.cup)
            if latest and not isinstance(entry, Voided | OutOfTime):
                latest.events.append(entry)
    unfinished = sorted(in_play.values(), key=lambda each: any(map(ends_round, each.events)))
    return [each for each in (*ended, *(unfinished if table.ending else ())) if each.events]
