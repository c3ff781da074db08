"""Messages on their way out: in order within a chat, paced, and kept until they have gone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, cast

import redis

from service.app.records import Player
from service.chat.addresses import channel_of
from service.chat.messages import Message, NewButtons, Popup, TakeBack
from service.store import keys
from service.store.channel_state import KEPT
from service.store.codec import decoder, read_message, short_id, write_message
from service.store.records import RedisCommand
from service.store.scripts import FollowUp, Scripts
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


@dataclass(frozen=True, slots=True)
class Pace:
    """At least `gap` seconds between sends; over time one in `steady_gap`, with bursts of `burst`."""

    gap: float = 0.0
    steady_gap: float = 0.0
    burst: int = 1


UNPACED = Pace()
Lanes = Mapping[str, tuple[int, Pace]]
"""By lane: how many messages it has room for, and its flood limit."""
MemoNames = Mapping[str, Sequence[str]]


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


class Taken(NamedTuple):
    batch: list[QueuedMessage]
    next_due: float | None
    needs_job: bool
    """Whether a `deliver` job must be enqueued."""


def queueing(messages: Iterable[Message], now: float, is_awaited: bool) -> list[RedisCommand]:
    """The Redis commands that queue the messages, and store the names and words that they refer to.

    commit.lua applies backlog.lua's limits to them. A chat with an awaited message goes ahead of a backlog
    of nudges, until its outbox is empty.
    """
    referring, commands, due = Referring(now), list[RedisCommand](), repr(now - 1)
    lanes: dict[str, list[str]] = {}
    for message in messages:
        is_tap, entry = isinstance(message, Popup), write_message(message, short_id())
        chat = _TAP + message.tap if isinstance(message, Popup) else message.to
        outbox, kept = keys.OUTBOX + chat, 60 if is_tap else OUTBOX_KEPT
        commands += [
            # A pop-up is gone in a minute, so it keeps its words.
            ("RPUSH", outbox, unmarked(entry) if is_tap else referring(entry)),
            ("PERSIST", outbox) if message.is_notice and not is_tap else ("EXPIRE", outbox, str(kept)),
        ]
        lanes.setdefault(lane_of(message), []).extend((due, chat))
    for lane, chats in lanes.items():
        commands.append(("ZADD", keys.LANE + lane, "NX", *chats))
        if is_awaited and lane != TAPS:
            commands.append(("ZADD", keys.AWAITED + lane, "NX", *chats))
    return referring.saving() + commands


def lane_of(message: Message) -> str:
    return TAPS if isinstance(message, Popup) else channel_of(message.to)


class Outboxes:
    def __init__(self, client: redis.Redis, scripts: Scripts, clock: Callable[[], float]) -> None:
        self._redis, self._scripts, self._clock = client, scripts, clock

    def take(
        self, lanes: Lanes, memo_names: MemoNames | None = None
    ) -> tuple[list[QueuedMessage], float | None]:
        """For the job: lease up to so many messages in each lane. Also returns when the next one is due."""
        answer = self._scripts.run("take", **self._taking(lanes, memo_names or {}), is_job=True)
        return taken_by(answer)[:2]

    def follow_up(self, lanes: Lanes, memo_names: MemoNames, next_look: float) -> FollowUp:
        """The same for a commit or a settling, whose answer `taken_by` reads.

        It wakes the job if a message is left that is due before `next_look`. If that is 0, it always does.
        """
        return FollowUp("take", {**self._taking(lanes, memo_names), "next_look": next_look})

    def _taking(self, lanes: Lanes, memo_names: MemoNames) -> dict[str, Any]:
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
        return {
            "now": now,
            "lease_until": now + LEASE,
            "names": list(lanes),
            "lanes": wanted,
            "longest_gap": LONGEST_GAP,
        }

    def renew(self, batch: Iterable[QueuedMessage]) -> None:
        if held := [(queued.lane, queued.chat, queued.entry.decode(errors="replace")) for queued in batch]:
            self._scripts.run("renew", lease_until=self._clock() + LEASE, messages=held)

    def settle(self, *settlements: Settlement, then: FollowUp | None = None) -> bool:
        """Returns whether a `deliver` job must be enqueued. Safe to repeat, and after a lease has lapsed."""
        now = self._clock()
        arguments = [_settling(each, now) | {"wakes": not then} for each in settlements]
        return any(self._scripts.run_each("settle", arguments, then))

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


def taken_by(answer: Any) -> Taken:
    taken, soonest, needs_job = answer
    batch = [
        QueuedMessage(
            lane.decode(),
            chat.decode(),
            entry,
            {name.decode(): raw or None for name, raw in memos},
            dict(words),
            decoder(Player).decode(owner) if owner else None,
        )
        for lane, chat, entry, memos, words, owner in taken
    ]
    return Taken(batch, float(soonest) if soonest else None, bool(needs_job))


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
