"""One process's handle on the store."""

from collections.abc import Callable

from service.store.backend import Backend
from service.store.channel_state import ChannelState
from service.store.directory import Directory
from service.store.feeds import Feeds
from service.store.heartbeat import Heartbeat
from service.store.inboxes import Inboxes
from service.store.outboxes import Outboxes
from service.store.rollbacks import Rollbacks
from service.store.scripts import Scripts

CONNECTIONS = 4
"""Per process. With RQ's and the feeds', a web and a worker stay within the 20 of Heroku's smallest plan."""


class Store:
    def __init__(self, backend: Backend, clock: Callable[[], float]) -> None:
        self.backend, self.clock = backend, clock
        self.redis = backend.connect(CONNECTIONS)
        scripts = Scripts(self.redis)
        self.rollbacks = Rollbacks(self.redis, scripts, clock)
        self.inboxes = Inboxes(self.redis, scripts, clock, self.rollbacks)
        self.outboxes = Outboxes(self.redis, scripts, clock)
        self.heartbeat = Heartbeat(backend, self.redis, scripts, clock, self.rollbacks)
        self.channel_state = ChannelState(self.redis, scripts)
        self.feeds = Feeds(backend, self.redis, scripts, clock)
        self.directory = Directory(self.redis, scripts)
