"""One set-up's run. The seed fixes the players' and the faults' choices, but not the dice or the timing."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Protocol

import msgspec

from benchmarks.chaos import wording
from benchmarks.chaos.evidence import Entry, Evidence, Loss, Strike
from benchmarks.chaos.players import Players
from benchmarks.chaos.providers import FlakyProvider, Repeater
from benchmarks.chaos.setups import Failover, Fault, FullRedis, Kill, PowerCut, ProviderOutage, Restore, Setup
from benchmarks.chaos.sites import Site
from service.channels.sms.watch import CHECK_EVERY
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.twilio import FakeTwilio
from tests.support.waiting import WaitedInVain, until

EVIDENCE = "evidence.json"
PATIENCE = 45.0
"""After this long without the progress that it waits for, a run goes on and leaves that to the checker."""
_SETTINGS = {"DICECUP_RATE_LIMITS": "off", "DICECUP_BROWSER": "on", "DICECUP_SMS_DAILY_CAP": "1000000"}
_SECRETS = ("TELEGRAM_BOT_TOKEN", "TWILIO_AUTH_TOKEN", "ADMIN_TOKEN")


class Pacer(Protocol):
    def pause(self, inputs: int) -> float:
        """Told how many inputs this run has sent, it says how long players should think."""

    def await_next_strike(self, faults: int, sleep: Callable[[float], None]) -> bool:
        """Returns when that is due, or with False once the run has done enough."""


def run(setup: Setup, folder: Path, pacer: Pacer, seed: int = 1) -> Evidence:
    """The evidence, all that the providers saw, and the service's logs and store are left in `folder`."""
    before = os.times()
    with ExitStack() as stack:
        evidence = _Run(setup, folder, pacer, seed, stack).evidence()
    own, own_system, children, children_system, _ = (b - a for a, b in zip(before, os.times(), strict=True))
    evidence.cpu = children + children_system, own + own_system
    (folder / EVIDENCE).write_bytes(msgspec.json.encode(evidence))
    return evidence


class _Run:
    def __init__(self, setup: Setup, folder: Path, pacer: Pacer, seed: int, stack: ExitStack) -> None:
        self._setup, self._folder, self._pacer = setup, folder, pacer
        self._faults, self._strikes, self._losses = Counter[str](), [], []
        chance = Random(f"{setup.name} {seed}")
        self._telegram = telegram = stack.enter_context(FakeTelegram())
        twilio = None if setup.polls else stack.enter_context(FakeTwilio())
        self._fakes = {"Telegram": telegram} | ({"Twilio": twilio} if twilio else {})
        self._cluster = stack.enter_context(Cluster(folder, telegram, twilio, setup.polls, **_SETTINGS))
        self._site = Site(self._cluster, setup, Random(chance.random()), stack)
        self._players = Players(setup.parties, chance, telegram, twilio, self._cluster.url)
        self._repeater = Repeater(telegram, Random(chance.random()))
        self._providers = {
            name: FlakyProvider(name, fake, Random(chance.random()), setup.long_hangs)
            for name, fake in self._fakes.items()
        }

    def evidence(self) -> Evidence:
        # A /start is in no ledger. Overtaken by its player's /mia, it would be in that table's log.
        with suppress(WaitedInVain):
            until(
                lambda: not any(phone.unsent for phone in self._players.phones) and self._is_idle(), PATIENCE
            )
        with self._playing():
            self._strike_until_done()
            self._players.is_closing, self._players.pause = True, 0.0
            for provider in self._providers.values():
                provider.is_flaky = False
            self._play_out()
        last_miss = max((at for phone in self._players.phones for at in phone.missed_at), default=0.0)
        if last_miss:
            self._wait(lambda: self._providers["Twilio"].listed_at > last_miss)
            time.sleep(2)
        self._wait(self._is_idle)
        with self._site.stopped() as store:
            evidence = self._players.evidence(store.directory)
            set_aside = int(store.usage.counters().get("inputs_set_aside", 0))
        providers = self._providers.values()
        for party in self._players.parties:
            hangs = [each.hangs.get(address, ()) for each in providers for address in party.addresses]
            phones = (phone for phone in self._players.phones if phone.party == party.number)
            hangs += [[(at, at + CHECK_EVERY) for at in phone.missed_at] for phone in phones]
            evidence.parties[party.number].hangs = [hang for some in hangs for hang in some]
        evidence.strikes, evidence.faults, evidence.losses = self._strikes, dict(self._faults), self._losses
        evidence.outages = [outage for each in (self._site, *providers) for outage in each.outages]
        evidence.leaks += self._leaks()
        evidence.counts |= dict(sum((each.counts for each in providers), Counter())) | {
            "inputs acknowledged again": len(evidence.acknowledged) - len(set(evidence.acknowledged)),
            "writes that a full Redis refused": self._site.writes_refused,
            "taps": len(self._telegram.taps),
            "taps answered": sum(tap.answer is not None for tap in self._telegram.taps.values()),
            "processes that ended by themselves": self._site.crashes,
            "inputs set aside": set_aside,
        }
        self._keep_what_providers_saw()
        return evidence

    def _is_idle(self) -> bool:
        return not self._telegram.pending and self._cluster.is_idle()

    def _strike_until_done(self) -> None:
        """Each strike waits until every party is playing again, so that a slow recovery has one cause."""
        since = 0.0
        for fault in cycle(self._setup.faults):
            self._wait(lambda since=since: self._players.have_played_since(since))
            self._site.drop_replica()
            if not self._pacer.await_next_strike(self._faults.total(), self._sleep):
                return
            if strike := self._strike(fault):
                self._strikes.append(strike)
                since = strike.at

    def _play_out(self) -> None:
        """Goes on for as long as any party does, however slow the machine."""
        parties, since = self._players.parties, -1.0
        while not self._players.are_done and any(party.answered_at > since for party in parties):
            since = time.time()
            self._wait(lambda: self._players.are_done)

    def _strike(self, fault: Fault) -> Strike | None:
        match fault:
            case Kill(victims, seconds):
                at, kinds = time.time(), [name.split()[0] for name in victims]
                self._site.kill(victims, seconds)
                self._faults.update(f"kill -9 of {kind}" for kind in kinds)
                if seconds > 1:
                    return Strike(f"{seconds:.0f} s without {' + '.join(kinds)}", time.time())
                return Strike(f"killing {' + '.join(kinds)}", at)
            case FullRedis(seconds):
                self._site.fill_redis(seconds)
                self._faults["a full Redis"] += 1
                return Strike("a full Redis", time.time())
            case Failover():
                self._site.fail_over()
                self._faults["a failover"] += 1
                return Strike("a failover", time.time())
            case Restore(seconds):
                return self._go_back("a restore", self._site.export, seconds, self._site.restore)
            case PowerCut(others, seconds):
                what = "a power cut" if others else "a power cut at Redis alone"
                cut = partial(self._site.cut_power, others)
                return self._go_back(what, self._site.take_snapshot, seconds, cut, may_lose_input=True)
            case ProviderOutage(troubles, seconds):
                with ThreadPoolExecutor() as pool:
                    list(
                        pool.map(lambda name: self._providers[name].suffer(troubles[name], seconds), troubles)
                    )
                kinds = [f"{name} {trouble}" for name, trouble in troubles.items()]
                self._faults.update(kinds)
                return Strike(" and ".join(kinds), time.time(), is_ours=False)

    def _go_back(
        self,
        what: str,
        save: Callable[[], None],
        seconds: float,
        put_back: Callable[[list[str]], dict[str, list[Entry]]],
        may_lose_input: bool = False,
    ) -> Strike | None:
        """Save the store, play on for that long, and put it back. None if a lobby or a link would not end."""
        players = self._players
        players.is_holding = True
        if not self._wait(lambda: all(party.is_settled for party in players.parties)):
            players.is_holding = False
            return None
        saving_from, unsafe_from = time.time(), len(players.ledger.acknowledged) if may_lose_input else None
        save()
        saved_at = time.time()
        time.sleep(seconds)
        undone = put_back([party.table for party in players.parties if party.table])
        at = time.time()
        self._losses.append(
            Loss(saving_from=saving_from, saved_at=saved_at, at=at, undone=undone, unsafe_from=unsafe_from)
        )
        time.sleep(1)  # For the messages that were on their way.
        players.go_on_after_loss(self._site.is_in_play)
        self._faults[what] += 1
        return Strike(what, at)

    @contextmanager
    def _playing(self) -> Iterator[None]:
        stop, players = threading.Event(), self._players

        def play() -> None:
            while not stop.wait(0.05):
                pause = self._pacer.pause(len(players.ledger.sent))
                players.pause = 0.0 if players.is_closing else pause
                players.step()
                self._repeater.step()
                for fake in self._fakes.values():
                    fake.calls.clear()

        with ThreadPoolExecutor(1) as pool:
            self._play = pool.submit(play)
            try:
                yield
            finally:
                stop.set()
        self._play.result()

    def _wait(self, has_happened: Callable[[], bool]) -> bool:
        """Returns whether it happened in time."""
        with suppress(WaitedInVain):
            until(has_happened, PATIENCE, self._sleep)
            return True
        return False

    def _sleep(self, seconds: float) -> None:
        if self._play.done():
            self._play.result()
        self._site.restart_fallen()
        time.sleep(seconds)

    def _leaks(self) -> list[str]:
        phones = self._fakes["Twilio"].phones if "Twilio" in self._fakes else ()
        secrets = {self._cluster.env[name]: name for name in _SECRETS if name in self._cluster.env}
        secrets |= {number[1:]: "a phone number" for number in phones} | {wording.OWN_DICE: "dice"}
        logs = self._cluster.logs()
        return sorted(
            {f"the service's logs hold {kind}" for secret, kind in secrets.items() if secret in logs}
        )

    def _keep_what_providers_saw(self) -> None:
        seen = sorted((each for fake in self._fakes.values() for each in fake.entries), key=lambda e: e.order)
        with (self._folder / "providers.txt").open("w") as file:
            file.writelines(f"{e.time:.3f} [{e.where}] {e.who} {e.action}: {e.text!r}\n" for e in seen)
