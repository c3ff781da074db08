"""A process's open event streams. One Redis connection tells all of them when to look at their feeds."""

import asyncio
import threading
from collections.abc import AsyncGenerator
from contextlib import AbstractContextManager, aclosing, closing, suppress
from dataclasses import dataclass, field

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from service.app.records import Player
from service.app.storage import person_at
from service.channels.browser.events import Profile, Update
from service.channels.browser.headers import PRIVATE
from service.chat.messages import Board, Message
from service.intake import STORE_ERRORS
from service.store.codec import NewerFormat
from service.store.records import UnitOfWork
from service.store.store import Store

MOST_A_PLAYER = 4
"""A browser opens only six connections to a plain HTTP server, and its moves need one."""
HEARTBEAT = 15.0
"""Keeps proxies from closing a quiet stream, and lets the page notice one that has died."""
_CHECK_STOPPING_EVERY = 0.2
_LISTEN_AGAIN_AFTER = 0.2
_CHECK_WORKERS_EVERY = 1.0
_SUPERSEDED = b"event: superseded\ndata: {}\n\n"


@dataclass(eq=False)
class _Stream:
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    is_superseded: bool = False
    erased: set[str] = field(default_factory=set)
    """The handles of the players who have been erased since it last looked."""


class EventStream(StreamingResponse):
    """Holds its `admission` from before its first byte until it ends, however it ends."""

    def __init__(self, events: AsyncGenerator[bytes], admission: AbstractContextManager[None]) -> None:
        super().__init__(
            events, headers={**PRIVATE, "X-Accel-Buffering": "no"}, media_type="text/event-stream"
        )
        self._events, self._admission = events, admission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._admission:
            async with aclosing(self._events):
                await super().__call__(scope, receive, send)


class Streams:
    def __init__(self, store: Store, stopping: threading.Event) -> None:
        self._store, self._stopping = store, stopping
        self._by_player: dict[str, list[_Stream]] = {}
        self._is_stalled = False

    async def follow(self, player: str) -> AsyncGenerator[bytes]:
        """The whole feed, and then what is added. The page opens it again whenever it ends."""
        stream, siblings = _Stream(), self._by_player.setdefault(player, [])
        siblings.append(stream)
        for old in siblings[:-MOST_A_PLAYER]:
            old.is_superseded = True
            old.changed.set()
        try:
            after, named = 0, set[str]()
            while not (self._stopping.is_set() or stream.is_superseded):
                stream.changed.clear()
                erased, stream.erased = stream.erased, set()
                if not erased.isdisjoint(named):
                    after, named = 0, set()
                update, after = await asyncio.to_thread(self._read_feed, player, after, named)
                yield update.as_event()
                with suppress(TimeoutError):
                    await asyncio.wait_for(stream.changed.wait(), HEARTBEAT)
            if stream.is_superseded:
                yield _SUPERSEDED
        except STORE_ERRORS:
            return
        finally:
            siblings.remove(stream)
            if not siblings:
                del self._by_player[player]

    def _read_feed(self, player: str, after: int, named: set[str]) -> tuple[Update, int]:
        """The handles of the players whom the update names are added to `named`."""
        entries, is_whole, handles = self._store.feeds.read(player, after)
        named.update(handles)
        update = Update(self._store.clock(), is_whole, self._is_stalled)
        records = self._store.directory.records()
        for entry in entries:
            if not (is_whole and _is_gone(entry.message, records)):
                update.add(entry)
        # A changed setting is always answered, and by a line that belongs to no table.
        if is_whole or any(line.table is None for line in update.lines):
            known = person_at(records, player) or Player(player)
            update.profile = Profile(
                known.shown_name, known.chosen_language, known.chosen_zone, known.mutes_all
            )
        return update, entries[-1].number if entries else after

    async def run(self) -> None:
        loop, done = asyncio.get_running_loop(), threading.Event()
        threading.Thread(target=self._listen, args=(loop, done), name="feeds", daemon=True).start()
        watching = asyncio.create_task(self._watch_workers())
        try:
            while not self._stopping.is_set():
                await asyncio.sleep(_CHECK_STOPPING_EVERY)
            self._wake("")
        finally:
            watching.cancel()
            done.set()

    async def _watch_workers(self) -> None:
        """A stream stays up while the workers or the store are down, so pages must be told."""
        while True:
            await asyncio.sleep(_CHECK_WORKERS_EVERY)
            try:
                is_stalled = bool(self._by_player) and not await asyncio.to_thread(
                    self._store.heartbeat.is_alive, "worker"
                )
            except STORE_ERRORS:
                is_stalled = True
            if is_stalled != self._is_stalled:
                self._is_stalled = is_stalled
                self._wake("")

    def _listen(self, loop: asyncio.AbstractEventLoop, done: threading.Event) -> None:
        while not done.is_set():
            # RuntimeError: the loop has closed.
            with suppress(*STORE_ERRORS, RuntimeError), closing(self._store.feeds.changes(1.0)) as changes:
                for player in changes:
                    if done.is_set():
                        return
                    if player is not None:
                        loop.call_soon_threadsafe(self._wake, player)
            done.wait(_LISTEN_AGAIN_AFTER)

    def _wake(self, player: str) -> None:
        """Wake a browser's streams. An erased player's handle wakes all, and so does an empty name."""
        is_address = ":" in player
        for streams in [self._by_player.get(player, [])] if is_address else self._by_player.values():
            for stream in streams:
                if player and not is_address:
                    stream.erased.add(player)
                stream.changed.set()


def _is_gone(message: Message, records: UnitOfWork) -> bool:
    """Whether this is the board of a table that is no longer stored. A feed outlasts its tables."""
    if not (isinstance(message, Board) and message.status == "finished" and message.table):
        return False
    try:
        return records.table(message.table) is None
    except NewerFormat:
        return False
