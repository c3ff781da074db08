"""The whole service in one process, on an injected clock, between the fake Telegram and the fake Twilio.

Whatever a player does goes through the real web routes, and returns once the workers have nothing left to do.
"""

import asyncio
import hashlib
import re
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from random import Random
from unittest.mock import patch
from zoneinfo import ZoneInfo

import httpx

from engine.dice import roller_from
from service.channels.connections import Answer
from service.channels.registry import Settings
from service.store import keys
from service.store.connection import open_backend, throwaway_backend
from service.table.history import DiceSource
from service.web import Web
from service.wiring import Service
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.twilio import FakeTwilio
from workers.advancer import Advancer
from workers.clock import tick
from workers.rq_worker import ThreadWorker
from workers.runner import Runner
from workers.send_loop import SendLoop

MINUTE, HOUR, DAY = 60, 3600, 86400
ADMIN = {"Authorization": "Bearer admin-token-for-tests"}
POLLING = dict.fromkeys(("public_url", "twilio_account_sid", "twilio_auth_token", "twilio_from_number"))
"""Settings for a rig with no public address. Players' updates are polled once `telegram.sink` is None."""
_INTERNAL = "http://internal"
_SCHEDULE = """
local scores, bookings = {}, {}
for n, key in ipairs(KEYS) do scores[n] = redis.call('ZRANGE', key, 0, 0, 'WITHSCORES')[2] or 'inf' end
for n, key in ipairs(ARGV) do bookings[n] = redis.call('GET', key) or '0' end
return {scores, bookings}
"""


def at(text, zone="Europe/Berlin"):
    """Unix time for `2027-01-12 21:50` on that zone's clocks."""
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp()


class Clock:
    def __init__(self, now):
        self.now = now

    def __call__(self):
        return self.now


class LoadedDice(Random):
    """Seeded chance whose next dice, and next opener, a test can dictate."""

    def __init__(self, seed):
        super().__init__(seed)
        self.dice, self.opener = [], None

    def choice(self, options):
        return self.dice.pop(0) if self.dice and options == (1, 2, 3, 4, 5, 6) else super().choice(options)

    def randrange(self, *limits):
        opener, self.opener = self.opener, None
        return super().randrange(*limits) if opener is None else opener


class PredictableDice(DiceSource):
    """Seeds are counted. The dice come from `chance`, so that a test can load them, or else from the seed."""

    def __init__(self, chance=None):
        self.chance, self.seeds, self.is_salted = chance, 0, False

    def new_seed(self):
        self.seeds += 1
        return hashlib.sha256(str(self.seeds).encode()).hexdigest()

    def first_seed(self):
        return super().first_seed() if self.is_salted else (self.new_seed(), "")

    def roll(self, seed, words, counter, count):
        return roller_from(self.chance)(count) if self.chance else super().roll(seed, words, counter, count)


class Rig:
    def __init__(self, redis_url=None, seed=1, now=None, through_rq=False, flood_limits=False, **settings):
        self.clock, self.chance = Clock(now or at("2027-01-12 12:00")), LoadedDice(seed)
        self.dice = PredictableDice(None if settings.pop("seeded_dice", False) else self.chance)
        self.through_rq, self.is_working = through_rq, True
        self.answers_publicly, self.gives_proof, self._checked = True, True, set()
        """With `gives_proof`, the channels that have been checked are checked again when a timeout waits."""
        self._stack, self._processes = ExitStack(), ExitStack()
        self.telegram = self._stack.enter_context(FakeTelegram(clock=self.clock, flood_limits=flood_limits))
        self.twilio = self._stack.enter_context(FakeTwilio(clock=self.clock))
        self.telegram.sink, self.twilio.sink = self._post_update, self._post_form
        defaults = {
            "redis_url": redis_url,
            "public_url": self.twilio.public_url,
            "telegram_bot_token": self.telegram.token,
            "telegram_api_url": self.telegram.url,
            "twilio_account_sid": self.twilio.account_sid,
            "twilio_auth_token": self.twilio.auth_token,
            "twilio_from_number": self.twilio.number,
            "twilio_api_url": self.twilio.url,
            "admin_token": ADMIN["Authorization"].split()[1],
            "rate_limits": flood_limits,
        }
        self.settings = Settings(_env_file=None, **defaults | settings)
        self.backend = self._stack.enter_context(
            open_backend(self.settings) if redis_url else throwaway_backend()
        )
        # Not the runner's own `run`, which swaps signal handlers at every call.
        self._run = self._stack.enter_context(asyncio.Runner()).get_loop().run_until_complete
        self._start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._processes.close()
        self._stack.close()

    def _start(self):
        self.service = Service(self.settings, self.backend, clock=self.clock)
        self.service.deployment = replace(self.service.deployment, dice=self.dice)
        self.store = self.service.store
        self._read_schedule = self.store.redis.register_script(_SCHEDULE)
        web, self.send_loop, stop = self._new_web(), SendLoop(self.service), threading.Event()
        self.advancer = Advancer(self.service, self.chance)
        self._runners = [
            Runner(self.service, "advance", self.advancer, stop, ends_when_idle=True),
            Runner(self.service, "deliver", self.send_loop, stop, ends_when_idle=True),
        ]
        running = web.running(with_heartbeat=False)
        self._run(running.__aenter__())
        self._transport = httpx.ASGITransport(web.app)
        self._http = httpx.AsyncClient(transport=self._transport, base_url=_INTERNAL)
        self._processes.callback(self.store.redis.close)
        self._processes.callback(lambda: self._run(running.__aexit__(None, None, None)))
        self._processes.callback(self.send_loop.close, 0)

    def _new_web(self):
        """The watches would run in real time, so `check` steps them instead."""
        receivers = self.service.receivers()
        self.watches = {each.watch.prefix: each.watch for each in receivers if each.watch}
        if "tg" in self.watches:
            self.watches["tg"].long_poll = 0
        self.service.receivers = lambda: receivers
        return Web(self.service)

    def check(self, prefix):
        """Have that channel's watch look once. Timeouts wait for a channel's proof only after its first."""
        self._look(prefix)
        self.settle()

    def check_telegram(self):
        """Poll once, or look at the webhook once. To poll, make the rig with `**POLLING`."""
        self.check("tg")

    def _look(self, prefix):
        self._checked.add(prefix)
        with patch("service.channels.connections.ask_once", self._ask_ourselves):
            self._run(self.watches[prefix].check())

    async def _ask_ourselves(self, method, url, seconds, **options):
        """Stands for the way from our public address back to us."""
        if not self.answers_publicly:
            return None
        answer = await self._http.request(method, url.removeprefix(self.settings.public_url), **options)
        return Answer(answer.status_code, answer.headers, answer.content)

    def restart(self):
        """Forget everything that is not in the store."""
        self._processes.close()
        self._start()

    def request(self, method, path, **options):
        return self._run(self._http.request(method, path, **options))

    def _post_update(self, update):
        secret = {"X-Telegram-Bot-Api-Secret-Token": self.settings.webhook_secret}
        assert self._post("/telegram", json=update, headers=secret) == 200

    def _post_form(self, path, form, headers):
        return self._post(path, data=form, headers=headers)

    def _post(self, path, **options):
        """As a provider, which needs none of the client's cookies. Returns the status."""
        request = httpx.Request("POST", _INTERNAL + path, **options)
        status = self._run(self._transport.handle_async_request(request)).status_code
        self.settle()
        return status

    def settle(self):
        """Run the jobs until nothing is due."""
        while self.is_working:
            if self.through_rq:
                tick(self.service)
            if self._checked and self.gives_proof and self.store.heartbeat.take_wish_for_proof():
                for prefix in sorted(self._checked):
                    self._look(prefix)
            due = self._due()
            if not due:
                return
            for runner in self._runners:
                if runner.queue in due:
                    ThreadWorker(runner).run(burst=True) if self.through_rq else runner.work()

    def _due(self):
        now = self.clock.now
        return [
            queue
            for queue in self.store.heartbeat.queues_with_work(self.service.senders)
            if (queue == "deliver" and self._next_times()[1] <= now)
            or (queue == "advance" and not self.store.redis.zcount(keys.LEASES, f"({now}", "+inf"))
        ]

    def _next_times(self):
        """Of the next timer and the next send, in one round trip: this is asked after every step."""
        senders = self.send_loop.senders
        sets = [keys.TIMERS, *(keys.LANE + lane for lane in senders)]
        scores, bookings = self._read_schedule(sets, [keys.PACE + lane for lane in senders])
        timer, *firsts = map(float, scores)
        sends = (
            max(first, float(booked) - (sender.pace.burst - 1) * sender.pace.steady_gap)
            for first, booked, sender in zip(firsts, bookings, senders.values(), strict=True)
        )
        return timer, min(sends)

    def next_due(self):
        return min(self._next_times())

    def wait(self, seconds):
        """Let time pass, stopping at every moment at which something is due."""
        self.wait_until(self.clock.now + seconds)

    def wait_until(self, moment):
        self.settle()
        while self.is_working and (due := self.next_due()) <= moment:
            self.clock.now = max(due + 0.001, self.clock.now + 0.01)
            self.settle()
        self.clock.now = max(moment, self.clock.now)
        self.settle()

    @contextmanager
    def workers_down(self):
        """Input is stored meanwhile, but nothing is done about it."""
        was_working, self.is_working = self.is_working, False
        yield
        self.is_working = was_working
        self.settle()

    def table(self, code=None):
        """The stored table; with no code, the one opened last."""
        if code:
            return self.store.directory.records().table(code)
        return max(self.store.directory.tables(), key=lambda table: (not table.ending, table.active_at))

    def tables(self):
        """As the admin's route lists them."""
        return self.request("GET", "/admin/tables", headers=ADMIN).json()["tables"]

    def friends(self, *names, started=True, **group_options):
        """A group, and its members, who have opened a private chat with the bot unless told otherwise."""
        users = [self.telegram.user(name) for name in names]
        group = self.telegram.group("Friends", *users, **group_options)
        with self.workers_down():  # One batch is quicker.
            for user in users if started else ():
                user.start()
        return group, *users

    def deal(self, group, users, command="/mia", dice=(), opener=0, topic=None):
        """Open a table in the group, seat the users and begin. Returns the table's code."""
        users[0].say(command, group, topic=topic)
        for user in users[1:]:
            user.tap(card_in(group), "Join")
        self.chance.dice, self.chance.opener = list(dice), opener
        users[0].tap(card_in(group), begin_label(card_in(group), "cups=each" in command))
        return code_on(card_in(group))

    def own_faults(self):
        """The calls that a provider refused, other than for something that a player or an admin did."""
        excused = (
            "forbidden",
            "upgraded",
            "not found",
            "rights",
            "topic_closed",
            "be deleted",
            "unsubscribed",
        )
        refused = [*self.telegram.refusals, *self.twilio.refusals]
        return [call for call in refused if not any(excuse in call.error.lower() for excuse in excused)]

    def transcript(self, times=True):
        return self.telegram.transcript(self.twilio, times=times)


def card_in(chat):
    """The latest message of the bot's that is headed by a table."""
    return next(
        message
        for message in reversed(chat.bot_messages)
        if not message.deleted and re.match(r"🎲 [\w' ]+(: | · |\n|$)", message.text)
    )


def is_prompt(message):
    """Whether a private message on Telegram tells its reader of a turn."""
    return bool(re.search(r"Believe it\?|You open:|Liar! risks", message.text))


def begin_label(card, with_a_cup_each=False):
    """A lobby has one button to begin, or one for each choice of cups."""
    if "Begin" in card.labels:
        return "Begin"
    return "Begin with a cup each" if with_a_cup_each else "Begin with one cup"


def code_on(card):
    """A lobby names its table. A card in play has the code only in its buttons."""
    if " · table " in card.text:
        return card.text.split(" · table ")[1].split()[0]
    return next(button.data for row in card.buttons for button in row if button.data).split(":")[0]


def posts_in(chat, since=0):
    """What the bot has posted, edits aside, from that place in the chat's history on."""
    return [
        change.message for change in chat.history[since:] if change.kind == "send" and change.message.from_bot
    ]
