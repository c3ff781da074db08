"""One process's handle on the store."""

from collections.abc import Callable

from service.store.backend import Backend
from service.store.blocks import Blocks
from service.store.channel_state import ChannelState
from service.store.directory import Directory
from service.store.feeds import Feeds
from service.store.heartbeat import Heartbeat
from service.store.inboxes import Inboxes
from service.store.outboxes import Outboxes
from service.store.rollbacks import Rollbacks
from service.store.scripts import Scripts
from service.store.upgrades import Upgrades
from service.store.usage import Usage

CONNECTIONS = 4
"""Per process. With RQ's and the feeds', a web and a worker stay within the 20 of Heroku's smallest plan."""


class Store:
    def __init__(self, backend: Backend, clock: Callable[[], float], is_serving: bool = False) -> None:
        """A process that `is_serving` looks out for restarts of Redis. The host's commands do not."""
        self.backend, self.clock = backend, clock
        self.redis = backend.connect(CONNECTIONS, self._check_server if is_serving else None)
        self.scripts = scripts = Scripts(self.redis)
        self.rollbacks = Rollbacks(backend, self.redis, scripts, clock)
        self.inboxes = Inboxes(self.redis, scripts, clock, self.rollbacks)
        self.outboxes = Outboxes(self.redis, scripts, clock)
        self.heartbeat = Heartbeat(backend, self.redis, scripts, clock, self.rollbacks)
        self.channel_state = ChannelState(self.redis, scripts)
        self.feeds = Feeds(backend, self.redis, scripts, clock)
        self.directory = Directory(self.redis, scripts)
        self.blocks = Blocks(self.redis, self.directory)
        self.upgrades = Upgrades(self.redis, self.directory)
        self.usage = Usage(self.redis, scripts)

    def _check_server(self) -> None:
        self.rollbacks.check_server()
