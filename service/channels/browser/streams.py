"""A process's open event streams. One Redis connection tells all of them when to look at their feeds."""

import asyncio
import threading
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import closing, suppress
from dataclasses import dataclass, field

from service.app.records import Player
from service.channels.browser.events import Profile, Update
from service.intake import STORE_ERRORS
from service.store.store import Store

MOST_IN_ALL = 1000
MOST_A_NETWORK = 60
MOST_A_PLAYER = 4
"""A browser opens only six connections to a plain HTTP server, and its moves need one."""
HEARTBEAT = 15.0
"""Keeps proxies from closing a quiet stream, and lets the page notice one that has died."""
_LOOK_UP_EVERY = 0.2
_SUPERSEDED = b"event: superseded\ndata: {}\n\n"


@dataclass(eq=False)
class _Stream:
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    is_superseded: bool = False


class Streams:
    def __init__(self, store: Store, stopping: threading.Event) -> None:
        self._store, self._stopping = store, stopping
        self._by_player: dict[str, list[_Stream]] = {}
        self._by_network = Counter[str]()

    def has_room(self, network: str | None) -> bool:
        is_crowded = network is not None and self._by_network[network] >= MOST_A_NETWORK
        return not is_crowded and self._by_network.total() < MOST_IN_ALL

    async def follow(self, player: str, network: str) -> AsyncIterator[bytes]:
        """The whole feed, and then what is added. The page opens it again whenever it ends."""
        stream, siblings = _Stream(), self._by_player.setdefault(player, [])
        siblings.append(stream)
        self._by_network[network] += 1
        for old in siblings[:-MOST_A_PLAYER]:
            old.is_superseded = True
            old.changed.set()
        try:
            after = 0
            while not (self._stopping.is_set() or stream.is_superseded):
                stream.changed.clear()
                update, after = await asyncio.to_thread(self._look, player, after)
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
            self._by_network -= Counter([network])

    def _look(self, player: str, after: int) -> tuple[Update, int]:
        entries, is_whole = self._store.feeds.read(player, after)
        update = Update(self._store.clock(), is_whole)
        for entry in entries:
            update.add(entry)
        # A changed setting is always answered, and by a line that belongs to no table.
        if is_whole or any(line.table is None for line in update.lines):
            known = self._store.directory.records().player(player) or Player(player)
            update.profile = Profile(known.chosen_name or known.name, known.chosen_language)
        return update, entries[-1].number if entries else after

    async def run(self) -> None:
        loop, done = asyncio.get_running_loop(), threading.Event()
        threading.Thread(target=self._listen, args=(loop, done), name="feeds", daemon=True).start()
        try:
            while not self._stopping.is_set():
                await asyncio.sleep(_LOOK_UP_EVERY)
            self._wake("")
        finally:
            done.set()

    def _listen(self, loop: asyncio.AbstractEventLoop, done: threading.Event) -> None:
        while not done.is_set():
            # RuntimeError: the loop has closed.
            with suppress(*STORE_ERRORS, RuntimeError), closing(self._store.feeds.changes(1.0)) as changes:
                for player in changes:
                    if done.is_set():
                        return
                    if player is not None:
                        loop.call_soon_threadsafe(self._wake, player)
            done.wait(_LOOK_UP_EVERY)

    def _wake(self, player: str) -> None:
        """An empty name wakes every stream, as changes may have been missed."""
        for streams in [self._by_player.get(player, [])] if player else self._by_player.values():
            for stream in streams:
                stream.changed.set()
