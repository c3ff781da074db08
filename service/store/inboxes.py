"""Input on its way in: accepted once, leased in batches, and consumed together with all its effects."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

import redis
from msgspec import Struct

from service.app.effects import Effects
from service.app.inputs import Envelope, is_table_inbox
from service.chat.addresses import digest
from service.store import keys
from service.store.codec import as_text, write_envelope
from service.store.outages import OUTAGE_GAP, KnownOutages
from service.store.outboxes import EXPENDABLES, OUTBOX_LENGTH, queueing
from service.store.records import RedisCommand, Rows, UnitOfWork, table_remains_deletion
from service.store.rollbacks import Rollbacks
from service.store.scripts import FollowUp, Scripts
from service.store.withdrawals import noting
from service.table.ruling import Outages

INBOXES_AT_ONCE = 32
ENTRIES_AT_ONCE = 16
TIMERS_AT_ONCE = 16
"""Kept small, as a tap waits behind the batch in hand and the one that is leased ahead."""
LEASE = 4.0
DUPLICATES_KEPT = 26 * 3600
"""Telegram gives up on an update after a day."""
LOG_LENGTH = 500
SET_ASIDE_LENGTH = 200
SET_ASIDE_KEPT = 7 * 24 * 3600
POSTPONED_FOR = 60.0

Acceptance = Literal["stored", "duplicate", "blocked", "limit_reached", "over_limit"]


class Arrival(NamedTuple):
    envelope: Envelope
    chat: str
    table: str | None = None
    """The table in whose inbox the input will wait. If its chat still has input waiting, it goes there."""
    sender: str = ""
    """The player whose rate limit the input counts against."""


class Work(Struct):
    inbox: str
    first: str
    consumed: int
    versions: dict[str, str]
    commands: list[RedisCommand]
    has_messages: bool = False
    must_empty: bool = False
    """Whether to refuse the commit if more input has come to the inbox meanwhile."""
    idle_tables: list[str] = []
    """Tables that it worked at without a lease. It is refused if input waits at any of them."""

    def timers(self) -> list[float]:
        """When those that it sets are due."""
        return [float(each[2]) for each in self.commands if each[1] == keys.TIMERS and each[0] == "ZADD"]


@dataclass(frozen=True, slots=True)
class Batch:
    leased: list[tuple[str, list[bytes]]]
    """Inboxes and their entries. One with no entries is a table whose time has come."""
    horizon: float
    """The time to show a table's clock: no input that arrived earlier is still waiting."""
    next_timer: float | None
    outages: Mapping[str, Outages]
    """Outages by channel prefix, and under "" those of the whole service. Each list is sorted by start."""
    proven_until: Mapping[str, float]
    """By channel prefix: all that its players sent up to then has been worked on. Read only for timers."""
    rows: Rows
    """The prefetched records, which are most of what the batch will read."""
    idle_tables: set[str]
    """Where the leased chats are likely to forward to, if no input waits there and it is not leased."""
    is_held: bool
    """Whether an import or a recovery holds back new input."""
    recovery_is_due: bool
    """Whether the recovery's next step may be taken."""

    @property
    def is_full(self) -> bool:
        return len(self.leased) >= min(INBOXES_AT_ONCE, TIMERS_AT_ONCE)

    def input_first(self) -> list["Batch"]:
        """The batch's input and then its timers, to be committed apart, so that no answer waits for those."""
        inputs = [(inbox, entries) for inbox, entries in self.leased if entries]
        timers = [(inbox, entries) for inbox, entries in self.leased if not entries]
        return [replace(self, leased=part) for part in (inputs, timers) if part]


class Committed(NamedTuple):
    counted: list[bool]
    """For each work."""
    needs_job: bool
    """Whether a `deliver` job must be enqueued."""
    leaves_input: bool
    """Whether input waits in an inbox that a work consumed from or forwarded to."""


class Inboxes:
    def __init__(
        self, client: redis.Redis, scripts: Scripts, clock: Callable[[], float], rollbacks: Rollbacks
    ) -> None:
        self._redis, self._scripts, self._clock, self._rollbacks = client, scripts, clock, rollbacks
        self._outages = KnownOutages()

    def accept(self, arrivals: Sequence[Arrival], limit: int = 0) -> tuple[list[Acceptance], bool]:
        """What became of each input, and whether an `advance` job must be enqueued."""
        arguments = [
            {
                "id": envelope.id,
                "entry": write_envelope(envelope),
                "now": envelope.arrived,
                "chat": chat,
                "inbox": table or chat,
                "sender": sender,
                "limit": limit,
                "counter": f"{digest(sender)}:{int(envelope.arrived // 60)}",
                "remember_for": str(DUPLICATES_KEPT),
            }
            for envelope, chat, table, sender in arrivals
        ]
        answers = self._rollbacks.run_each_checked("accept", arguments)
        return [status.decode() for status, _ in answers], any(needs_job for _, needs_job in answers)

    def unseen(self, input_ids: Sequence[str]) -> set[str]:
        """Those of the ids that `accept` would not drop as duplicates."""
        marks = self._redis.mget([keys.SEEN + each for each in input_ids]) if input_ids else []
        return {each for each, mark in zip(input_ids, marks, strict=True) if mark is None}

    def note_seen(self, input_id: str) -> None:
        self._redis.set(keys.SEEN + input_id, 1, ex=DUPLICATES_KEPT)

    def lease(self, wait: float = 0) -> Batch:
        """Lease a batch, after up to `wait` seconds without input. Timers count as of the wait's start."""
        now, known = self._clock(), self._outages
        run = partial(self._scripts.run_when_woken, "advance", wait) if wait else self._scripts.run
        leased, horizon, next_timer, news, up_until, cut_off, proofs, records, idle, recovery = run(
            "lease",
            now=now,
            lease_until=now + LEASE,
            gap=OUTAGE_GAP,
            inboxes=INBOXES_AT_ONCE,
            entries=ENTRIES_AT_ONCE,
            timers=TIMERS_AT_ONCE,
            known_outages=known.last_entries(),
            outages_version=known.version,
        )
        if news:
            self._outages = known = known.updated(*news)
        rows = Rows(self._scripts)
        rows.add((key.decode(errors="replace"), fields) for key, fields in records)
        return Batch(
            [(name.decode(), entries) for name, entries in leased],
            # Lua's six decimals may fall a hair short of the timer that they let through.
            float(horizon) + 1e-6,
            float(next_timer) if next_timer else None,
            known.with_open_ones(self._clock(), up_until, cut_off) if leased else {"": []},
            {prefix.decode(): float(moment) for prefix, moment in proofs},
            rows,
            {code.decode(errors="replace") for code in {*idle} - {name for name, _ in leased}},
            is_held=bool(recovery[0]),
            recovery_is_due=bool(recovery[1]),
        )

    def commit(
        self, works: Sequence[Work], is_recovering: bool = False, then: FollowUp | None = None
    ) -> Committed:
        """`then` takes the new messages. Without it, the `deliver` job is woken for them."""
        counted, needs_job, leaves_input = self._rollbacks.run_checked(
            "commit",
            then=then,
            works=works,
            is_recovering=is_recovering,
            wakes=not then,
            outbox_length=OUTBOX_LENGTH,
            expendables=EXPENDABLES,
        )
        return Committed(list(map(bool, counted)), bool(needs_job), bool(leaves_input))

    def postpone(self, inbox: str) -> None:
        """Leave an inbox that we cannot work on for later, without letting it hold up every timer."""
        later = self._clock() + POSTPONED_FOR
        with self._redis.pipeline() as pipe:
            pipe.zadd(keys.LEASES, {inbox: later})
            pipe.zadd(keys.READY, {inbox: float("inf")}, xx=True)
            pipe.zadd(keys.TIMERS, {inbox: later}, xx=True)
            pipe.execute()


def work_of(
    inbox: str,
    entries: Sequence[bytes],
    unit: UnitOfWork,
    effects: Effects,
    now: float,
    is_aside: bool = False,
) -> Work:
    """Everything that the app did with these entries, as one commit."""
    commands: list[RedisCommand] = []
    for code, envelope in effects.forwards:
        commands.append(("RPUSH", keys.INBOX + code, write_envelope(envelope)))
        commands.append(("ZADD", keys.READY, "NX", repr(envelope.arrived), code))
    for code, entry in effects.log:
        commands.append(("RPUSH", keys.LOG + code, as_text(entry)))
        commands.append(("LTRIM", keys.LOG + code, str(-LOG_LENGTH), "-1"))
    for code, history in groupby(effects.history, itemgetter(0)):
        commands.append(("RPUSH", keys.HISTORY + code, *(as_text(entry) for _, entry in history)))
    commands += queueing(effects.messages, now, is_awaited=bool(entries))
    commands += noting(effects.withdrawals, now)
    if is_aside:
        commands.append(("RPUSH", keys.SET_ASIDE, entries[0].decode(errors="replace")))
        commands.append(("LTRIM", keys.SET_ASIDE, str(-SET_ASIDE_LENGTH), "-1"))
        commands.append(("EXPIRE", keys.SET_ASIDE, str(SET_ASIDE_KEPT)))
    # `finish` changes the rows that the rest of the batch builds on, so it comes after all that may raise.
    versions, saving = unit.finish()
    commands = saving + commands
    if not entries and not any(command[1] == keys.TIMERS and command[-1] == inbox for command in commands):
        # The tick did not change the table, so nothing has moved its timer. It must not fire again at once.
        due = effects.next_timer
        timer = ("ZADD", keys.TIMERS, repr(max(due, now + 1))) if due else ("ZREM", keys.TIMERS)
        commands.append((*timer, inbox))
        if not due and is_table_inbox(inbox):
            # The store has lost the table. What it left behind must not pass to the next one with its code.
            commands += table_remains_deletion(inbox)
    first = entries[0].decode(errors="replace") if entries else ""
    return Work(inbox, first, len(entries), versions, commands, bool(effects.messages))
