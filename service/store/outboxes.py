"""Messages on their way out: in order within a chat, paced, and kept until they have gone."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, cast

import redis

from service.chat.addresses import channel_of
from service.chat.messages import Message, NewButtons, Popup
from service.store import keys
from service.store.codec import FORMAT, read_message, write_message
from service.store.records import Command
from service.store.scripts import Scripts

TAPS = "taps"
"""The lane for pop-ups, which wait behind nothing. Every other lane is a channel."""
OUTBOX_LENGTH = 100
"""Past this, messages that no game needs are dropped. See backlog.lua."""
EXPENDABLES = 10
"""How many refusals and hints may wait for one chat."""
OUTBOX_KEPT = 3 * 24 * 3600
"""Unless it holds the notice of an open turn."""
LEASE = 4.0
LONGEST_GAP = 15.0
"""No pace makes a send wait longer. A longer wait is from before the host's clock stepped back."""
FAILURES_TO_REPORT = 3
FAILURES_REPORTED_FOR = 15 * 60
_LONGEST_FAILURE = 200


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


def queueing(message: Message, now: float, is_awaited: bool) -> list[Command]:
    """A chat with an awaited message goes ahead of a backlog of nudges, until its outbox is empty.

    commit.lua applies backlog.lua's rules to the commands on the outbox.
    """
    is_tap = isinstance(message, Popup)
    chat = f"tap:{message.tap}" if isinstance(message, Popup) else message.to
    outbox, lane = keys.OUTBOX + chat, TAPS if is_tap else channel_of(chat)
    due, kept = repr(now - 1), 60 if is_tap else OUTBOX_KEPT
    return [
        ("RPUSH", outbox, write_message(message, secrets.token_hex(4))),
        ("PERSIST", outbox) if message.is_notice and not is_tap else ("EXPIRE", outbox, str(kept)),
        ("ZADD", keys.LANE + lane, "NX", due, chat),
        *([("ZADD", keys.AWAITED + lane, "NX", due, chat)] if is_awaited and not is_tap else []),
    ]


class Outboxes:
    def __init__(self, client: redis.Redis, scripts: Scripts, clock: Callable[[], float]) -> None:
        self._redis, self._scripts, self._clock = client, scripts, clock

    def take(self, lanes: Mapping[str, tuple[int, Pace]]) -> tuple[list[QueuedMessage], float | None]:
        """Lease up to so many messages in each lane. Also returns when the next one is due."""
        now = self._clock()
        wanted = [
            {"name": name, "room": room, "gap": pace.steady_gap, "burst": pace.burst}
            for name, (room, pace) in lanes.items()
        ]
        taken, soonest = self._scripts.run(
            "take", now=now, lease_until=now + LEASE, lanes=wanted, longest_gap=LONGEST_GAP, format=FORMAT
        )
        batch = [QueuedMessage(lane.decode(), chat.decode(), entry) for lane, chat, entry in taken]
        return batch, float(soonest) if soonest else None

    def renew(self, batch: Iterable[QueuedMessage]) -> None:
        if held := [(queued.lane, queued.chat, queued.entry.decode(errors="replace")) for queued in batch]:
            self._scripts.run("renew", lease_until=self._clock() + LEASE, messages=held)

    def settle(
        self,
        queued: QueuedMessage,
        outcome: Literal["sent", "dropped", "retry"],
        message: Message | None = None,
        pace: Pace = UNPACED,
        wait: float | None = None,
        counters: Sequence[str] = (),
        is_capped: bool = False,
        failure: str = "",
        arrives_within: float = 0.0,
    ) -> bool:
        """With no `wait`, a retry backs off. Returns whether a `deliver` job must be enqueued.

        Safe to repeat, and to call after the lease has lapsed. A retry's `failure` is the provider's.
        """
        needs_job = self._scripts.run(
            "settle",
            now=self._clock(),
            lane=queued.lane,
            chat=queued.chat,
            entry=queued.entry.decode(errors="replace"),
            outcome=outcome,
            wait=-1 if wait is None else wait,
            notice_of=message.table if message and message.is_notice else "",
            turn=str(message.turn) if message else "",
            notice=str(message.notice) if message else "",
            is_capped=is_capped,
            arrives_within=arrives_within,
            gap=pace.gap,
            steady_gap=pace.steady_gap,
            burst=pace.burst,
            longest_gap=LONGEST_GAP,
            outbox_kept=str(OUTBOX_KEPT),
            counters=counters,
            failure=failure[:_LONGEST_FAILURE],
        )
        return bool(needs_job)

    def failing_lanes(self) -> dict[str, str]:
        """Those whose latest sends have all failed, each with the last cause."""
        now, failing = self._clock(), {}
        for lane, stored in cast(dict[bytes, bytes], self._redis.hgetall(keys.FAILING)).items():
            count, moment, cause = stored.decode().split(" ", 2)
            if int(count) >= FAILURES_TO_REPORT and abs(now - float(moment)) < FAILURES_REPORTED_FOR:
                failing[lane.decode()] = cause
        return failing

    def latest(self, chat: str) -> Message | None:
        """New buttons aside, which others' taps cause."""
        entries = cast(list[bytes], self._redis.lrange(keys.OUTBOX + chat, -OUTBOX_LENGTH, -1))
        messages = map(read_message, reversed(entries))
        return next((message for message in messages if not isinstance(message, NewButtons)), None)
