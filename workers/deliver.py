"""The `deliver` job: many chats in flight on one long-lived event loop, each chat in order."""

import asyncio
import logging
import threading
import time
from collections import Counter
from contextlib import closing, suppress

from msgspec.structs import replace

from service.channels.sending import Outcome, Sender
from service.chat.messages import Card, Message
from service.intake import STORE_ERRORS
from service.logs import log
from service.store.codec import NewerFormat, read_message
from service.store.outboxes import TAPS, UNPACED, QueuedMessage
from service.wiring import Service
from workers.runner import Progress, run_job

_RECHECK_QUIET_HOURS_EVERY = 30.0
_WAIT_FOR_NEWER_WORKER = 30.0
_TAPS_HEAD_START = 0.02
"""Writing out a card takes the loop milliseconds, which a pop-up taken with it should not wait for."""
_SETTLE_TRIES, _SETTLE_PAUSE = 300, 0.2

_logger = logging.getLogger(__name__)


def deliver() -> None:
    run_job("deliver")


class SendLoop:
    """The job's thread takes messages. The loop's thread sends and settles them, and outlives each job."""

    def __init__(self, service: Service) -> None:
        self._service, self._store = service, service.store
        self._is_paced = service.settings.rate_limits
        self._in_flight: dict[str, QueuedMessage] = {}
        """By chat."""
        self._lock = threading.Lock()
        """Keeps a lease from being renewed after it was settled."""
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._run_loop, name="sending", daemon=True).start()
        self.senders = asyncio.run_coroutine_threadsafe(self._make_senders(), self._loop).result()
        self._renewing = asyncio.run_coroutine_threadsafe(self._renew_leases(), self._loop)

    def step(self) -> Progress:
        with self._lock:
            sending = Counter(queued.lane for queued in self._in_flight.values())
        lanes = {
            lane: (sender.in_flight - sending[lane], sender.pace if self._is_paced else UNPACED)
            for lane, sender in self.senders.items()
        }
        batch, next_due = self._store.outboxes.take(lanes)
        if batch:
            self._store.backend.save()
        with self._lock:
            # While Redis is away our leases lapse, so we may be handed a chat that we are still sending to.
            batch = [queued for queued in batch if queued.chat not in self._in_flight]
            self._in_flight |= {queued.chat: queued for queued in batch}
        if batch:
            asyncio.run_coroutine_threadsafe(self._deliver_all(batch), self._loop)
        is_busy = bool(batch or sending)
        if next_due is None:
            return Progress(is_busy)
        wait = next_due - self._store.clock()
        return Progress(is_busy or wait <= 0, wait)

    def close(self, seconds: float) -> None:
        """Let the sends in flight finish, if they will within that time."""
        deadline = time.monotonic() + seconds
        while self._in_flight and time.monotonic() < deadline:
            time.sleep(0.01)
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(self._close_senders(), self._loop).result(2)
        self._loop.call_soon_threadsafe(self._loop.stop)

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

    async def _renew_leases(self) -> None:
        while True:
            await asyncio.sleep(1)
            with self._lock, suppress(*STORE_ERRORS):
                self._store.outboxes.renew(self._in_flight.values())

    async def _deliver_all(self, batch: list[QueuedMessage]) -> None:
        taps = [asyncio.create_task(self._deliver_one(queued)) for queued in batch if queued.lane == TAPS]
        if taps:
            await asyncio.wait(taps, timeout=_TAPS_HEAD_START)
        await asyncio.gather(*taps, *(self._deliver_one(queued) for queued in batch if queued.lane != TAPS))

    async def _deliver_one(self, queued: QueuedMessage) -> None:
        message = None
        try:
            message = read_message(queued.entry)
            outcome = await self._send(self.senders[queued.lane], message)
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
        await self._settle_or_wait(queued, message, outcome)

    async def _settle_or_wait(self, queued: QueuedMessage, message: Message | None, outcome: Outcome) -> None:
        """A message that is not settled will be sent again, so this waits out a restart of Redis."""
        for tries_left in reversed(range(_SETTLE_TRIES)):
            with self._lock:
                del self._in_flight[queued.chat]
                try:
                    self._settle(queued, message, outcome)
                    return
                except STORE_ERRORS as error:
                    if not tries_left:
                        log(
                            _logger,
                            "message may be sent again",
                            logging.WARNING,
                            chat=queued.chat,
                            error=error,
                        )
                        return
                self._in_flight[queued.chat] = queued
            await asyncio.sleep(_SETTLE_PAUSE)

    async def _send(self, sender: Sender, message: Message) -> Outcome:
        now = self._store.clock()
        if message.quiet and message.quiet.covers(now):
            # It was held up until its recipient went to bed. An answer behind it shows that they are awake.
            latest = self._store.outboxes.latest(message.to)
            if not isinstance(message, Card) and (latest is None or latest.quiet):
                return Outcome("retry", min(_RECHECK_QUIET_HOURS_EVERY, message.quiet.wakes_at(now) - now))
            message = replace(message, silent=True)
        return await sender.send(message)

    def _settle(self, queued: QueuedMessage, message: Message | None, outcome: Outcome) -> None:
        counters = [f"messages:{queued.lane}"] if outcome.kind == "sent" else []
        if outcome.news:
            self._service.intake.note(outcome.news)
        if outcome.failure:
            counters.append(f"send_failures:{queued.lane}")
        pace = self.senders[queued.lane].chat_pace(queued.chat) if self._is_paced else UNPACED
        failure = outcome.failure if message else ""  # No provider is to blame for one that we cannot read.
        if self._store.outboxes.settle(
            queued,
            outcome.kind,
            message,
            pace,
            outcome.wait,
            counters,
            outcome.is_capped,
            failure,
            outcome.arrives_within,
        ):
            self._service.queues.wake("deliver")
