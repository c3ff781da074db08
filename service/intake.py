"""The one way in: store an input, wake a worker, and only then let the channel acknowledge it."""

import secrets
from collections.abc import Sequence

from msgspec.structs import replace
from redis import RedisError

from service.app.inputs import Envelope, GroupChange, PlayerInput, ReachChange, TableSignal, Withdrawal
from service.chat.parser import MAX_TEXT
from service.queues import Queues
from service.store import keys
from service.store.backend import StoreError
from service.store.inboxes import Acceptance, Arrival
from service.store.store import Store
from service.store.withdrawals import noting
from service.table.commands import Signal
from service.table.marks import SIGNS

STORE_ERRORS = (RedisError, OSError, StoreError)
INPUTS_A_MINUTE = 60
_LONGEST_NAME = 200
_WITHOUT_MARKS = str.maketrans("", "", SIGNS)


class Intake:
    """Its methods raise one of `STORE_ERRORS` if the input may not have been stored."""

    def __init__(self, store: Store, queues: Queues, rate_limits: bool) -> None:
        self._store, self._queues = store, queues
        self._limit = INPUTS_A_MINUTE if rate_limits else 0

    def hear(self, input_id: str, said: PlayerInput) -> Acceptance:
        return self.store([self.of_player(input_id, said)])[0]

    def note(self, change: ReachChange | GroupChange, input_id: str | None = None) -> None:
        self.store([self.of_channel(change, input_id)])

    def close_table(self, code: str) -> None:
        signal = TableSignal(signal=Signal.CLOSED_BY_HOST)
        self.store([Arrival(Envelope(_own_id(), self._store.clock(), signal), code)])

    def apply_withdrawal(self, withdrawal: Withdrawal) -> None:
        """List it, so that no restore undoes it, and have a worker apply it."""
        now = self._store.clock()
        for command in noting([(withdrawal, True)], now):
            self._store.redis.execute_command(*command)  # type: ignore[no-untyped-call]
        self.store([Arrival(Envelope(_own_id(), now, withdrawal), keys.WITHDRAWALS_INBOX)])

    def of_player(self, input_id: str, said: PlayerInput) -> Arrival:
        """`input_id` is the provider's, so that a repeated delivery is recognised."""
        # One character too many is enough for the parser to refuse it.
        said = replace(
            said,
            text=_storable(said.text, MAX_TEXT + 1),
            name=_storable(said.name, _LONGEST_NAME),
            username=said.username and _storable(said.username, _LONGEST_NAME),
            group_name=_storable(said.group_name, _LONGEST_NAME),
            points_at=said.points_at and (said.points_at[0], _storable(said.points_at[1], _LONGEST_NAME)),
        )
        chat, table = said.group or said.sender, said.target.code if said.target else None
        return Arrival(Envelope(input_id, self._store.clock(), said), chat, table, said.sender)

    def of_channel(
        self, change: ReachChange | GroupChange, input_id: str | None = None, seen_in: str | None = None
    ) -> Arrival:
        chat = seen_in or (change.address if isinstance(change, ReachChange) else change.group)
        return Arrival(Envelope(input_id or _own_id(), self._store.clock(), change), chat)

    def store(self, arrivals: Sequence[Arrival]) -> list[Acceptance]:
        """In this order, and in one step."""
        statuses, needs_job = self._store.inboxes.accept(arrivals, self._limit)
        self._store.backend.save()
        if needs_job:
            self._queues.wake("advance")
        for (envelope, chat, *_), status in zip(arrivals, statuses, strict=True):
            if status == "limit_reached" and isinstance(envelope.input, PlayerInput):
                flood = replace(envelope.input, text="", is_flood=True)
                self.store([Arrival(Envelope(f"{envelope.id}:flood", envelope.arrived, flood), chat)])
        return statuses


def _own_id() -> str:
    return f"own:{secrets.token_hex(8)}"


def _storable(text: str, length: int) -> str:
    """JSON can smuggle in half a surrogate pair, which UTF-8 cannot hold. Only we may write marks."""
    return text[:length].translate(_WITHOUT_MARKS).encode(errors="replace").decode()
