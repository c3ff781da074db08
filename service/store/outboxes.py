"""Messages on their way out: in order within a chat, paced, and kept until they have gone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, cast

import msgspec
import redis

from service.app.records import Player
from service.chat.addresses import channel_of
from service.chat.messages import Message, NewButtons, Popup, TakeBack
from service.store import keys
from service.store.channel_state import KEPT
from service.store.codec import read_message, short_id, write_message
from service.store.records import RedisCommand
from service.store.scripts import Scripts
from service.store.words import Referring, Words
from service.table.marks import unmarked

TAPS = "taps"
"""The lane for pop-ups, which wait behind nothing. Every other lane is a channel."""
OUTBOX_LENGTH = 100
"""Past this, messages that no game needs are dropped. See backlog.lua."""
EXPENDABLES = 10
"""How many refusals and hints may wait for one chat."""
OUTBOX_KEPT = 3 * 24 * 3600
"""Seconds until an outbox expires. One that holds the notice of an open turn never does."""
LEASE = 4.0
LONGEST_GAP = 15.0
"""No pace makes a send wait longer. A longer wait is from before the host's clock stepped back."""
FAILURES_TO_REPORT = 3
FAILURES_REPORTED_FOR = 15 * 60
_LONGEST_FAILURE = 200
_TAP = "tap:"

_read_player = msgspec.json.Decoder(Player).decode


@dataclass(frozen=True, slots=True)
class Pace:
    """At least `gap` seconds between sends; over time one in `steady_gap`, with bursts of `burst`."""

    gap: float = 0.0
    steady_gap: float = 0.0
    burst: int = 1


UNPACED = Pace()


@dataclass(frozen=True, slots=True)
class QueuedMessage:
    lane: str
    chat: str
    entry: bytes
    memos: Mapping[str, bytes | None] = field(default_factory=dict)
    """The memos that the lane's sender asks for, as they were when the message was taken."""
    words: Words = field(default_factory=dict)
    """Those that the entry refers to."""
    owner: Player | None = None
    """Whose the address was at that moment, if the message has a `reader` or is of format 1 or 2."""


@dataclass(frozen=True, slots=True)
class Settlement:
    queued: QueuedMessage
    outcome: Literal["sent", "dropped", "retry"]
    message: Message | None = None
    pace: Pace = UNPACED
    wait: float | None = None
    """Seconds until a retry. If None, the retry backs off."""
    counters: Sequence[str] = ()
    is_capped: bool = False
    failure: str = ""
    """Why a retry is needed, if the provider is to blame."""
    arrives_within: float = 0.0
    memos: Mapping[str, bytes | None] = field(default_factory=dict)
    """The memos that the sender has changed."""


def queueing_all(messages: Iterable[Message], now: float, is_awaited: bool) -> list[RedisCommand]:
    """The Redis commands that queue the messages, and store the names and words that they refer to."""
    referring = Referring(now)
    commands = [each for message in messages for each in _queueing(message, now, is_awaited, referring)]
    return referring.saving() + commands


def queueing(message: Message, now: float, is_awaited: bool) -> list[RedisCommand]:
    return queueing_all([message], now, is_awaited)


def _queueing(message: Message, now: float, is_awaited: bool, referring: Referring) -> list[RedisCommand]:
    """The Redis commands that queue a message. commit.lua applies backlog.lua's limits to them.

    A chat with an awaited message goes ahead of a backlog of nudges, until its outbox is empty.
    """
    is_tap = isinstance(message, Popup)
    chat = _TAP + message.tap if isinstance(message, Popup) else message.to
    outbox, lane = keys.OUTBOX + chat, TAPS if is_tap else channel_of(chat)
    due, kept = repr(now - 1), 60 if is_tap else OUTBOX_KEPT
    entry = write_message(message, short_id())
    return [
        # A pop-up is sent without being taken, and is gone in a minute, so it keeps its words.
        ("RPUSH", outbox, unmarked(entry) if is_tap else referring(entry)),
        ("PERSIST", outbox) if message.is_notice and not is_tap else ("EXPIRE", outbox, str(kept)),
        ("ZADD", keys.LANE + lane, "NX", due, chat),
        *([("ZADD", keys.AWAITED + lane, "NX", due, chat)] if is_awaited and not is_tap else []),
    ]


def lease_pop_ups(commands: list[RedisCommand], now: float) -> list[QueuedMessage]:
    """The pop-ups that these commands queue. A lease on each is added, so that they need not be taken."""
    leased: dict[str, QueuedMessage] = {}
    for command in commands:
        if command[0] == "RPUSH" and command[1].startswith(keys.OUTBOX + _TAP):
            chat = command[1].removeprefix(keys.OUTBOX)
            leased.setdefault(chat, QueuedMessage(TAPS, chat, command[2].encode()))
    commands += [("ZADD", keys.LANE + TAPS, repr(now + LEASE), chat) for chat in leased]
    return list(leased.values())


class Outboxes:
    def __init__(self, client: redis.Redis, scripts: Scripts, clock: Callable[[], float]) -> None:
        self._redis, self._scripts, self._clock = client, scripts, clock

    def take(
        self, lanes: Mapping[str, tuple[int, Pace]], memo_names: Mapping[str, Sequence[str]] = {}
    ) -> tuple[list[QueuedMessage], float | None]:
        """Lease up to so many messages in each lane. Also returns when the next one is due."""
        now = self._clock()
        wanted = [
            {
                "name": name,
                "room": room,
                "gap": pace.steady_gap,
                "burst": pace.burst,
                "memos": memo_names.get(name, ()),
            }
            for name, (room, pace) in lanes.items()
        ]
        taken, soonest = self._scripts.run(
            "take", now=now, lease_until=now + LEASE, lanes=wanted, longest_gap=LONGEST_GAP
        )
        batch = [
            QueuedMessage(
                lane.decode(),
                chat.decode(),
                entry,
                {name.decode(): raw or None for name, raw in memos},
                dict(words),
                _read_player(owner) if owner else None,
            )
            for lane, chat, entry, memos, words, owner in taken
        ]
        return batch, float(soonest) if soonest else None

    def renew(self, batch: Iterable[QueuedMessage]) -> None:
        if held := [(queued.lane, queued.chat, queued.entry.decode(errors="replace")) for queued in batch]:
            self._scripts.run("renew", lease_until=self._clock() + LEASE, messages=held)

    def settle(self, *settlements: Settlement) -> bool:
        """Returns whether a `deliver` job must be enqueued. Safe to repeat, and after a lease has lapsed."""
        now = self._clock()
        return any(self._scripts.run_each("settle", [_settling(each, now) for each in settlements]))

    def failing_lanes(self) -> dict[str, str]:
        """The lanes whose latest sends have all failed, each with the last cause."""
        now, failing = self._clock(), {}
        for lane, stored in cast(dict[bytes, bytes], self._redis.hgetall(keys.FAILING)).items():
            count, moment, cause = stored.decode().split(" ", 2)
            if int(count) >= FAILURES_TO_REPORT and abs(now - float(moment)) < FAILURES_REPORTED_FOR:
                failing[lane.decode()] = cause
        return failing

    def latest(self, chat: str) -> Message | None:
        """The newest message waiting for a chat. Those that only change an earlier one do not count."""
        entries = cast(list[bytes], self._redis.lrange(keys.OUTBOX + chat, -OUTBOX_LENGTH, -1))
        messages = map(read_message, reversed(entries))
        return next((message for message in messages if not isinstance(message, NewButtons | TakeBack)), None)


def _settling(settled: Settlement, now: float) -> dict[str, object]:
    queued, message, pace = settled.queued, settled.message, settled.pace
    return {
        "now": now,
        "lane": queued.lane,
        "chat": queued.chat,
        "entry": queued.entry.decode(errors="replace"),
        "outcome": settled.outcome,
        "wait": -1 if settled.wait is None else settled.wait,
        "notice_of": message.table if message and message.is_notice else "",
        "turn": str(message.turn) if message else "",
        "notice": str(message.notice) if message else "",
        "is_capped": settled.is_capped,
        "arrives_within": settled.arrives_within,
        "gap": pace.gap,
        "steady_gap": pace.steady_gap,
        "burst": pace.burst,
        "longest_gap": LONGEST_GAP,
        "outbox_kept": str(OUTBOX_KEPT),
        "counters": settled.counters,
        "failure": settled.failure[:_LONGEST_FAILURE],
        "memos": {name: (raw or b"").decode() for name, raw in settled.memos.items()},
        "memos_kept": str(KEPT),
    }
