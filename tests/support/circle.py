"""A group that plays a game every day, on a real Redis and an injected clock. No message is delivered."""

import math
import time
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from typing import NamedTuple

from service.app.inputs import PlayerInput
from service.channels.registry import Settings
from service.chat.buttons import Target
from service.chat.text import plain
from service.store import keys
from service.store.connection import open_backend
from service.table.options import DAY, HOUR
from service.wiring import Service
from tests.support.played_games import next_move
from tests.support.rig import Clock, PredictableDice, at
from workers.advancer import Advancer

GROUP = "tg:-100"
FRIENDS = {"Anna": "tg:1", "Ben": "tg:2", "Cleo": "tg:3", "Dora": "tg:4"}


class Cost(NamedTuple):
    """Of one move, from its inbox to its commit, as Redis counts it. Commands within scripts count too."""

    bytes_read: int
    commands: int
    seconds: float


class _ListeningAdvancer(Advancer):
    def _new_context(self, *arguments):
        unit, context = super()._new_context(*arguments)
        self.contexts.append(context)
        return unit, context


class Circle:
    def __init__(self, service, first_day, options):
        self.service, self.options, self.chance, self.inputs = service, options, Random(1), 0
        self.clock, self.opens_at = service.store.clock, at(f"{first_day} 09:00")
        self.advancer = _ListeningAdvancer(service, Random(2), counts_every=math.inf)
        self.clock.now = self.opens_at - 2 * HOUR
        for player in FRIENDS.values():
            self.say(player, "/start", group=None)
        self.say(FRIENDS["Anna"], "/timezone Berlin")

    @property
    def table(self):
        records = self.service.store.directory.records()
        return records.table(records.group(GROUP).tables[0])

    def say(self, player, text, group=GROUP):
        self._hear(player, text, group)
        self._work()
        return self.posted

    @property
    def posted(self):
        """The last thing that the latest input sent to the group."""
        sent = [message for context in self.advancer.contexts for message in context.effects.messages]
        return next((plain(message.text) for message in reversed(sent) if message.to == GROUP), "")

    def _hear(self, player, text, group, **details):
        self.inputs += 1
        self.clock.now += 10
        name = next(name for name, each in FRIENDS.items() if each == player)
        said = PlayerInput(sender=player, text=text, name=name, group=group, **details)
        self.service.intake.hear(f"input:{self.inputs}", said)

    def _work(self):
        self.advancer.contexts = []
        while self.advancer.step().is_busy:
            pass

    def play_a_day(self, names):
        """Returns the finished table, and what each move cost."""
        self._drop_messages()
        self.clock.now = self.opens_at + 1
        self._work()
        opener, *others = (FRIENDS[name] for name in names)
        self.say(opener, f"/new {self.options}")
        for player in others:
            self.say(player, "/join")
        self.say(opener, "/begin")
        self.opens_at += DAY
        costs, table = [], self.table
        while not table.ending:
            costs.append(self._move(table))
            before, table = table, self.table
            assert table.moves > before.moves
        return table, costs

    def _move(self, table):
        redis, target = self.service.store.redis, Target(table.code, table.stamp, table.turn.number)
        self._hear(*next_move(table, self.chance), GROUP, tap=str(self.inputs), target=target)
        self._drop_messages()
        redis.config_resetstat()
        began = time.perf_counter()
        self._work()
        seconds, stats = time.perf_counter() - began, redis.info("stats")
        return Cost(stats["total_net_output_bytes"], stats["total_commands_processed"] - 1, seconds)

    def _drop_messages(self):
        """As if they had been delivered: adding to an outbox in which some wait costs more."""
        outboxes = [keys.OUTBOX + to for to in (GROUP, *FRIENDS.values())]
        self.service.store.redis.delete(keys.WAKE_UP + "deliver", *outboxes)


@contextmanager
def circle_of_friends(redis_url, first_day, options):
    settings = Settings(_env_file=None, redis_url=redis_url, rate_limits=False)
    with open_backend(settings) as backend:
        service = Service(settings, backend, clock=Clock(0.0))
        service.deployment = replace(service.deployment, dice=PredictableDice())
        with service.store.redis:
            yield Circle(service, first_day, options)
