"""Proof that players' moves reach us, which every timeout waits for.

Each channel has a `Watch`, and one web process runs them all. A check ends in one of three ways:

- `reachable(until)`: all that players sent up to then has been stored. Timeouts up to then may fire.
- `cut_off(trouble)`: an outage, counted from the last proof. Its players' clocks stand still.
- Neither: it cannot be told yet, and timeouts go on waiting.
"""

import asyncio
import logging
import math
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar, NamedTuple

from service.intake import STORE_ERRORS
from service.logs import log
from service.store.store import Store

PAUSE_AFTER_FAILURE = 2.0

_logger = logging.getLogger(__name__)


class Trouble(NamedTuple):
    event: str
    """For the log."""
    reason: str
    """Anyone may read it, so it is in our own words."""
    detail: object = ""
    """For the log."""
    pause: float = 5.0
    """Seconds until the next check."""
    level: int = logging.ERROR


class Watch:
    prefix: ClassVar[str]
    is_back: ClassVar[str]
    """What the log says when an outage ends."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.trouble: Trouble | None = None
        self._reported = -math.inf

    async def check(self) -> float:
        """Look once, and report. Returns the seconds until the next check, unless a timeout waits sooner."""
        raise NotImplementedError

    async def proven_until(self) -> float:
        """The channel's last proof, whichever process gave it. Now, if it has never had one."""
        proven = await asyncio.to_thread(self.store.heartbeat.proven_until, self.prefix)
        return min(proven, self.store.clock())

    async def reachable(self, until: float, may_wait: bool = False) -> None:
        """A proof that `may_wait` is left to the next check if the last one is less than a second older."""
        if may_wait and not self.trouble and 0 <= until - self._reported < 1:
            return
        await asyncio.to_thread(self.store.heartbeat.report_reachable, self.prefix, until)
        self._reported = until
        if self.trouble:
            log(_logger, self.is_back)
        self.trouble = None

    async def cut_off(self, trouble: Trouble) -> float:
        """Logs each new trouble once. Returns its pause."""
        if not self.trouble or trouble.reason != self.trouble.reason:
            log(_logger, trouble.event, trouble.level, why=trouble.reason, detail=trouble.detail)
        self.trouble = trouble
        # No report is needed while the store is away: that is an outage of the whole service.
        with suppress(*STORE_ERRORS):
            since = await self.proven_until()
            await asyncio.to_thread(self.store.heartbeat.report_cut_off, self.prefix, since, trouble.reason)
        return trouble.pause


async def keep_watch(store: Store, watches: Sequence[Watch]) -> None:
    """Run the watches whenever this process holds the claim. Telegram allows only one poller."""
    me, heartbeat = secrets.token_hex(8), store.heartbeat
    running: dict[asyncio.Task[None], asyncio.Event] = {}
    try:
        while True:
            try:
                if not await asyncio.to_thread(heartbeat.claim, "poller", me):
                    _stop(running)
                elif not running:
                    await asyncio.to_thread(heartbeat.expect_proof, [watch.prefix for watch in watches])
                    for watch in watches:
                        is_wanted = asyncio.Event()
                        running[asyncio.create_task(_keep_checking(watch, is_wanted))] = is_wanted
                elif await asyncio.to_thread(heartbeat.take_wish_for_proof):
                    for is_wanted in running.values():
                        is_wanted.set()
            except STORE_ERRORS:
                _stop(running)
            await asyncio.sleep(1)
    finally:
        _stop(running)


def _stop(running: dict[asyncio.Task[None], asyncio.Event]) -> None:
    while running:
        running.popitem()[0].cancel()


async def _keep_checking(watch: Watch, is_wanted: asyncio.Event) -> None:
    while True:
        is_wanted.clear()
        pause = PAUSE_AFTER_FAILURE
        try:
            pause = await watch.check()
        except STORE_ERRORS as error:
            log(_logger, "the store is unavailable", logging.ERROR, error=error)
        except Exception as error:
            reason = "its answer cannot be read"
            pause = await watch.cut_off(Trouble("a channel's check failed", reason, type(error).__name__))
        if watch.trouble:  # A provider that fails is not asked any sooner.
            await asyncio.sleep(pause)
        elif pause:
            with suppress(TimeoutError):
                await asyncio.wait_for(is_wanted.wait(), pause)
        else:
            await asyncio.sleep(0)
