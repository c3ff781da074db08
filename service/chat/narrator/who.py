"""Step one, who: the seats that an event concerns, and how urgent it is for them."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from types import UnionType
from typing import Any

from engine.events import AnyCall, KnockedOut, Left, MayCostLife, Penalised, Voided, life_change
from service.table.events import (
    AskedAgain,
    FellAsleep,
    Finished,
    Forced,
    GotThrough,
    Kicked,
    NoticeHeld,
    Nudge,
    Paused,
    PlanEnded,
    Restored,
    TableEvent,
    TimedOut,
    TurnNotice,
    Voted,
    VoteFailed,
)
from service.table.model import Table


class Urgency(IntEnum):
    STORY = 0
    """The table's news. A member of its group reads it there, and a phone gets it with its next text."""
    QUIET = 1
    """The reader's own news, with no sound: by an edit, or with their next message."""
    NOW = 2
    """At once, and with no sound where a device can do that. It is worth a text."""
    RING = 3
    """A Telegram sound, a text or a push. Quiet hours hold it back."""


def _everyone(event: Any, table: Table, seat: int) -> bool:
    return True


def _its_seat(event: Any, table: Table, seat: int) -> bool:
    return bool(event.seat == seat)


def _the_others(event: Any, table: Table, seat: int) -> bool:
    return bool(event.seat != seat)


def _its_seat_once_a_visit(event: TurnNotice, table: Table, seat: int) -> bool:
    return event.seat == seat and not (event.follows or event.is_planned)


def _those_a_new_vote_concerns(event: Voted, table: Table, seat: int) -> bool:
    is_new = any(vote.target == event.target and vote.voters == [event.seat] for vote in table.votes)
    return is_new and seat != event.seat and (seat == event.target or table.is_present(seat))


def _whoever_is_asked(event: AskedAgain, table: Table, seat: int) -> bool:
    return event.claimant == seat


def _everyone_if_the_group_is_lost(event: Paused, table: Table, seat: int) -> bool:
    return event.seat is None


def _its_claimant(event: AnyCall, table: Table, seat: int) -> bool:
    return event.claim.seat == seat


def _whoever_loses_a_life(event: Any, table: Table, seat: int) -> bool:
    change = life_change(event)
    return change is not None and change[0] == seat and change[1] < 0


def _whoever_loses_the_last_round(event: Any, table: Table, seat: int) -> bool:
    return table.ending is not None and _whoever_loses_a_life(event, table, seat)


def _those_who_play_on(event: Any, table: Table, seat: int) -> bool:
    return table.ending is None and table.lives[seat] > 0


def _those_on_turn(event: Any, table: Table, seat: int) -> bool:
    return table.turn_of(seat) is not None


Concerns = Callable[[Any, Table, int], bool]

# The first row that fits counts. Whatever has no row is `STORY`.
WHO_IS_TOLD: list[tuple[type | UnionType, Concerns, Urgency]] = [
    (TurnNotice, _its_seat_once_a_visit, Urgency.RING),
    (Nudge, _its_seat, Urgency.RING),
    (TimedOut | Penalised | KnockedOut | Kicked, _its_seat, Urgency.RING),
    (Voted, _those_a_new_vote_concerns, Urgency.RING),
    (AskedAgain, _whoever_is_asked, Urgency.RING),
    (Paused, _everyone_if_the_group_is_lost, Urgency.RING),
    (Finished, _everyone, Urgency.RING),
    (MayCostLife, _whoever_loses_the_last_round, Urgency.NOW),
    (Forced, _its_seat, Urgency.NOW),
    (Restored, _everyone, Urgency.NOW),
    (NoticeHeld, _the_others, Urgency.NOW),
    (MayCostLife, _whoever_loses_a_life, Urgency.QUIET),
    (AnyCall, _its_claimant, Urgency.QUIET),
    (GotThrough | PlanEnded, _its_seat, Urgency.QUIET),
    (Penalised | KnockedOut | Kicked | Left | Voided, _those_who_play_on, Urgency.QUIET),  # A new deal.
    (Paused, _those_on_turn, Urgency.QUIET),
]

POSTED_IN_THE_GROUP = Paused | VoteFailed | FellAsleep | NoticeHeld | Restored
"""Each gets a silent post there. So does the end of a round, and the card shows the rest."""


def urgency(event: TableEvent, table: Table, seat: int) -> Urgency:
    """How urgent the event is for that seat. `table` is as it stands now."""
    for concerns, found in rows_for(type(event)):
        if concerns(event, table, seat):
            # The end of a game rings once, and that is for its result.
            return min(found, Urgency.NOW) if table.ending and not isinstance(event, Finished) else found
    return Urgency.STORY


@cache
def rows_for(kind: type) -> list[tuple[Concerns, Urgency]]:
    return [(concerns, found) for kinds, concerns, found in WHO_IS_TOLD if issubclass(kind, kinds)]
