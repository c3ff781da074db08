"""The work of the `deliver` job: many chats in flight on one long-lived event loop, each chat in order."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from queue import Empty, SimpleQueue

from msgspec.structs import replace

from service.app.inputs import GroupChange, ReachChange
from service.channels.sending import NEEDLESS, Outcome, Sender
from service.chat.messages import Card, Message, Secret, is_talk
from service.intake import STORE_ERRORS
from service.logs import log
from service.store import words
from service.store.codec import NewerFormat, format_of, read_message
from service.store.memos import Memos
from service.store.outboxes import TAPS, UNPACED, Lanes, QueuedMessage, Settlement, taken_by
from service.store.scripts import FollowUp
from service.wiring import Service
from workers.runner import LONGEST_WAIT, Progress

_RECHECK_QUIET_HOURS_EVERY = 30.0
_WAIT_FOR_NEWER_WORKER = 30.0
_RENEW_EVERY = 1.0
_GATHER_FOR = 0.01
"""Seconds that a finished send waits for others, as each settling is a write to Redis's disk."""
_SETTLE_TRIES, _SETTLE_PAUSE = 300, 0.2

_Finished = tuple[Settlement, ReachChange | GroupChange | None]

_logger = logging.getLogger(__name__)


class SendLoop:
    """Messages are taken by the job, or by the commit or the settling that makes them due. An event loop
    sends them, and a thread settles them in batches.

    Those two outlive each job. The loop never waits for the store.
    """

    def __init__(self, service: Service, is_resident: bool = False) -> None:
        """The job of one that `is_resident` never ends for lack of work, so it need not hear of each send."""
        self._service, self._store = service, service.store
        self._is_paced, self._is_resident = service.settings.rate_limits, is_resident
        self._in_flight: dict[str, QueuedMessage] = {}
        """The message that is being sent to each chat, until it is settled."""
        self._lock = threading.Lock()
        """Held while taking or settling, during which `_in_flight` lags behind the store."""
        self._next_look = 0.0
        """When a resident job will take messages without being woken."""
        self._gathered: list[_Finished] = []
        """Finished sends that wait on the event loop for those that follow close behind."""
        self._gathering: asyncio.TimerHandle | None = None
        self._finished = SimpleQueue[list[_Finished]]()
        self._sends: dict[str, asyncio.Task[None]] = {}
        self._is_closing = self._is_closed = False
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._run_loop, name="sending", daemon=True).start()
        self.senders = asyncio.run_coroutine_threadsafe(self._make_senders(), self._loop).result()
        self._memo_names = {lane: sender.memo_names for lane, sender in self.senders.items()}
        threading.Thread(target=self._keep_settling, name="settling", daemon=True).start()

    def step(self, wait: float = 0) -> Progress:
        if wait:
            self._store.heartbeat.wait_for_wake_up("deliver", wait)
        with self._lock:
            batch, next_due = self._store.outboxes.take(self._rooms(self.senders), self._memo_names)
            self._start(batch)
            now = self._store.clock()
            due_in = math.inf if next_due is None else max(0, next_due - now)
            if self._is_resident:
                self._next_look = now + min(due_in, LONGEST_WAIT)
            return Progress(bool(self._in_flight) or due_in == 0, due_in)

    @contextmanager
    def taking(
        self, lanes: Iterable[str], settled: Collection[QueuedMessage] = ()
    ) -> Iterator[FollowUp | None]:
        """Yields what takes these lanes' messages, to be run with a commit or a settling. Then sends them."""
        with self._lock:
            rooms = {} if self._is_closing else self._rooms(lanes, settled)
            take = self._store.outboxes.follow_up(rooms, self._memo_names, self._next_look) if rooms else None
            yield take
            self._release(settled)
            if not take:
                return
            taken = taken_by(take.answer)
            self._start(taken.batch)
        if taken.needs_job:
            self._enqueue_job()

    def _rooms(self, lanes: Iterable[str], settled: Collection[QueuedMessage] = ()) -> Lanes:
        sending = [queued.lane for queued in self._in_flight.values()]
        freed = [queued.lane for queued in settled]
        return {
            lane: (
                max(0, sender.in_flight - sending.count(lane) + freed.count(lane)),
                sender.pace if self._is_paced else UNPACED,
            )
            for lane in lanes
            if (sender := self.senders.get(lane))
        }

    def _start(self, taken: list[QueuedMessage]) -> None:
        """Hand messages to the event loop, without waiting for them to be sent."""
        # While Redis is away our leases lapse, so we may be handed a chat that we are still sending to.
        if batch := [queued for queued in taken if queued.chat not in self._in_flight]:
            self._store.backend.save()  # Dice are saved before they are shown.
            self._in_flight.update({queued.chat: queued for queued in batch})
            self._loop.call_soon_threadsafe(self._deliver_all, batch)

    def _enqueue_job(self) -> None:
        with suppress(*STORE_ERRORS):  # Then the clock's next tick does.
            self._service.queues.wake("deliver")

    def close(self, seconds: float) -> None:
        """Let the sends in flight finish, if they will within that time."""
        deadline, self._is_closing = time.monotonic() + seconds, True
        while (self._lock.locked() or self._in_flight) and time.monotonic() < deadline:
            time.sleep(0.01)
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(self._close_senders(), self._loop).result(2)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._is_closed = True
        self._finished.put([])

    def _run_loop(self) -> None:
        with closing(self._loop):
            self._loop.run_forever()

    async def _make_senders(self) -> dict[str, Sender]:
        return {lane: make() for lane, make in self._service.senders.items()}

    async def _close_senders(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        for sender in self.senders.values():
            await sender.close()

    def _deliver_all(self, batch: list[QueuedMessage]) -> None:
        # aiohttp writes a request in the loop's next round, so the rest begin only then. That sends a
        # pop-up 2 ms sooner.
        first, *rest = sorted(batch, key=lambda queued: queued.lane != TAPS)
        self._begin([first])
        self._loop.call_soon(self._begin, rest)

    def _begin(self, batch: list[QueuedMessage]) -> None:
        for queued in batch:
            self._sends[queued.chat] = self._loop.create_task(self._deliver_one(queued))

    async def _deliver_one(self, queued: QueuedMessage) -> None:
        message, memos = None, Memos(queued.memos)
        try:
            sender = self.senders[queued.lane]
            message, is_wanted = _as_it_stands(queued, sender)
            outcome = await self._send(sender, message, memos) if is_wanted else NEEDLESS
        except NewerFormat:
            outcome = Outcome("retry", _WAIT_FOR_NEWER_WORKER, "stored in a newer format")
        except STORE_ERRORS as error:
            outcome = Outcome("retry", failure=type(error).__name__)
        except Exception as error:
            log(_logger, "message cannot be sent", logging.ERROR, exc_info=True, chat=queued.chat)
            outcome = Outcome("dropped", failure=type(error).__name__)
        if outcome.failure:
            level = logging.INFO if outcome.news else logging.WARNING
            log(_logger, "send failed", level, chat=queued.chat, why=outcome.failure, then=outcome.kind)
        del self._sends[queued.chat]
        self._gathered.append((self._settlement(queued, message, outcome, memos), outcome.news))
        if not self._sends:
            self._hand_over()
        elif self._gathering is None:
            self._gathering = self._loop.call_later(_GATHER_FOR, self._hand_over)

    def _hand_over(self) -> None:
        """Pass the finished sends to the thread that settles them."""
        if self._gathering:
            self._gathering.cancel()
        self._finished.put(self._gathered)
        self._gathered, self._gathering = [], None

    async def _send(self, sender: Sender, message: Message, memos: Memos) -> Outcome:
        now = self._store.clock()
        if message.quiet and message.quiet.covers(now):
            # The reader's quiet hours began while it waited. An answer queued behind it shows them awake.
            latest = await asyncio.to_thread(self._store.outboxes.latest, message.to)
            if not isinstance(message, Card) and (latest is None or latest.quiet):
                return Outcome("retry", min(_RECHECK_QUIET_HOURS_EVERY, message.quiet.wakes_at(now) - now))
            message = replace(message, silent=True)
        return await sender.send_with(message, memos)

    def _settlement(
        self, queued: QueuedMessage, message: Message | None, outcome: Outcome, memos: Memos
    ) -> Settlement:
        counters = [f"messages:{queued.lane}"] if outcome.kind == "sent" else []
        if outcome.failure:
            counters.append(f"send_failures:{queued.lane}")
        return Settlement(
            queued,
            outcome.kind,
            message,
            self.senders[queued.lane].chat_pace(queued.chat) if self._is_paced else UNPACED,
            outcome.wait,
            counters,
            outcome.is_capped,
            outcome.failure if message else "",  # No provider is to blame for one that we cannot read.
            outcome.arrives_within,
            memos.changes(),
        )

    def _keep_settling(self) -> None:
        """Settle finished sends. This thread also renews the leases, so none is renewed once settled."""
        renewed_at, earlier = time.monotonic(), set[str]()
        while not self._is_closed:
            if finished := self._next_finished(renewed_at + _RENEW_EVERY - time.monotonic()):
                self._settle_or_give_up(finished)
            if time.monotonic() >= renewed_at + _RENEW_EVERY:
                if not earlier.isdisjoint(self._in_flight.copy()):  # Only a slow send needs renewing.
                    self._renew()
                renewed_at, earlier = time.monotonic(), set(self._in_flight.copy())

    def _next_finished(self, seconds: float) -> list[_Finished]:
        """The next sends that are handed over within that time, and any that wait already."""
        found = []
        with suppress(Empty):
            found += self._finished.get(timeout=max(0.0, seconds))
            while not self._finished.empty():
                found += self._finished.get()
        return found

    def _renew(self) -> None:
        with suppress(*STORE_ERRORS):
            self._store.outboxes.renew(self._in_flight.copy().values())

    def _settle_or_give_up(self, finished: list[_Finished]) -> None:
        """A message that is not settled will be sent again, so this waits out a restart of Redis."""
        for tries_left in reversed(range(_SETTLE_TRIES)):
            try:
                return self._settle(finished)
            except Exception as error:
                if not tries_left or self._is_closed or not isinstance(error, STORE_ERRORS):
                    log(
                        _logger,
                        "message may be sent again",
                        logging.WARNING,
                        count=len(finished),
                        error=error,
                    )
                    with self._lock:
                        return self._release(settlement.queued for settlement, _ in finished)
            time.sleep(_SETTLE_PAUSE)
            self._renew()
        return None

    def _settle(self, finished: list[_Finished]) -> None:
        intake = self._service.intake
        if news := [intake.of_channel(change) for _, change in finished if change]:
            intake.store(news)
        settlements = [settlement for settlement, _ in finished]
        settled = [settlement.queued for settlement in settlements]
        with self.taking({queued.lane for queued in settled}, settled) as take:
            needs_job = self._store.outboxes.settle(*settlements, then=take)
        if needs_job:
            self._enqueue_job()

    def _release(self, settled: Iterable[QueuedMessage]) -> None:
        for queued in settled:
            if self._in_flight.get(queued.chat) is queued:
                del self._in_flight[queued.chat]


def _as_it_stands(queued: QueuedMessage, sender: Sender) -> tuple[Message, bool]:
    """The message with its names filled in, and whether it is still to be sent.

    It is not if its address has left the player whom it was for, or if it is a forgotten player's talk.
    """
    json, has_erased = words.resolved(queued.entry, queued.words, sender.takes_names == "marked")
    message = read_message(queued.entry if sender.takes_names == "referred" else json)
    owner = queued.owner
    if message.reader:
        is_misaddressed = not (owner and message.reader in owner.handles)
    else:
        is_misaddressed = isinstance(message, Secret) and format_of(queued.entry) < 3 and not owner
    return message, not (is_misaddressed or (has_erased and is_talk(message)))
