"""The work of the `advance` job: lease inboxes, let the app work on them, and commit."""

import logging
import math
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from itertools import compress
from random import Random, SystemRandom
from typing import NamedTuple

from redis import RedisError

from engine.events import Dealt
from service.app.context import Context
from service.app.dispatch import apologise, handle_input, handle_timer
from service.app.inputs import Envelope, PlayerInput, is_table_inbox
from service.app.storage import next_look
from service.features import FEATURES
from service.logs import log
from service.metrics import Counts
from service.store import keys
from service.store.backend import StoreError
from service.store.codec import NewerFormat, read_envelope
from service.store.inboxes import ENTRIES_AT_ONCE, Batch, Work, work_of
from service.store.outboxes import lane_of
from service.store.records import UnitOfWork
from service.store.set_aside import noting
from service.table.clocks import awaits_proof
from service.wiring import Service
from workers.recovery import take_next_step
from workers.runner import Progress
from workers.send_loop import SendLoop

_HELD_TIMER_WAIT = 0.1
_BATCHES_IN_A_STEP = 16
_STORE_ERRORS = (RedisError, StoreError)
"""These abort a batch. `OSError` must not: redis-py wraps its own, so a bare one is an input's fault."""

_logger = logging.getLogger(__name__)


class _Prepared(NamedTuple):
    """Work, and what to count if it is committed."""

    work: Work
    inputs: int = 0
    """One that is forwarded counts at its chat, and again at its table."""
    at_tables: Sequence[Envelope] = ()
    """Those that it worked on at a table."""
    timer_due: float | None = None
    games: int = 0
    is_aside: bool = False
    lanes: Sequence[str] = ()
    """Those of its messages."""


class Advancer:
    def __init__(
        self,
        service: Service,
        chance: Random | None = None,
        send_loop: SendLoop | None = None,
        counts_every: float = 0,
    ) -> None:
        """With a `send_loop`, messages go straight to it from their commit.

        The metrics are added to the store once in `counts_every` seconds, and by `save_counts`.
        """
        self._send_loop = send_loop
        self._service, self._store = service, service.store
        self._chance = chance or SystemRandom()
        self._tallies, self._players = Counts(), set[str]()
        self._counts_every, self._counted_at = counts_every, time.monotonic()

    def step(self, wait: float = 0) -> Progress:
        progress = self._advance(wait)
        if time.monotonic() - self._counted_at >= self._counts_every:
            self.save_counts()
        return progress

    def save_counts(self) -> None:
        tallies, players = +self._tallies, self._players
        self._tallies, self._players, self._counted_at = Counts(), set(), time.monotonic()
        if tallies:
            self._store.usage.add(tallies, players, self._store.clock())

    def _advance(self, wait: float) -> Progress:
        batch = self._store.inboxes.lease(wait)
        if batch.recovery_is_due:
            take_next_step(self._store, self._service.deployment)
            return Progress(is_busy=True, wait=0)
        if not batch.leased:
            if batch.is_held:
                return Progress(is_busy=False, wait=_HELD_TIMER_WAIT)
            if batch.next_timer is None:
                return Progress(is_busy=False)
            due_in = batch.next_timer - self._store.clock()
            is_held = due_in <= 0 and not wait
            return Progress(is_busy=False, wait=_HELD_TIMER_WAIT if is_held else max(0, due_in))
        if batch.is_full:
            self._catch_up(batch)
            return Progress(is_busy=True, wait=0)
        prepared = self._work_on(batch)
        if not self._commit(prepared, batch.is_held) or batch.is_held:
            return Progress(is_busy=True, wait=0)
        # Input that has come since the lease has left a wake-up call, so there is no need to look again.
        timers = [batch.next_timer or math.inf, *(due for each in prepared for due in each.work.timers())]
        due_in = max(0.0, min(timers) - self._store.clock())
        return Progress(is_busy=due_in == 0, wait=due_in)

    def _catch_up(self, first: Batch) -> None:
        """Work on one batch while a second thread commits the last and leases the next.

        That hides Redis's time, a fifth of a move's: 0.45 ms of processor time, beside 1.8 ms here.
        """
        batch: Batch | None = first
        commits: list[Future[bool]] = []
        with ThreadPoolExecutor(1) as in_turn:
            while batch and batch.leased:
                goes_on = batch.is_full and len(commits) < _BATCHES_IN_A_STEP
                upcoming = in_turn.submit(self._store.inboxes.lease) if goes_on else None
                for part in batch.input_first():
                    work, is_awaited = self._work_on(part), any(entries for _, entries in part.leased)
                    commits.append(in_turn.submit(self._commit, work, batch.is_held, is_awaited))
                batch = upcoming.result() if upcoming else None
        for commit in commits:
            commit.result()

    def _work_on(self, batch: Batch) -> list[_Prepared]:
        self._service.refresh_channels()
        self._fetch_traces(batch)
        return [each for inbox, entries in batch.leased if (each := self._prepare(inbox, entries, batch))]

    def _commit(self, prepared: Sequence[_Prepared], is_recovering: bool, takes: bool = True) -> bool:
        """Returns whether all of it counted, and no input is left in its inboxes.

        One that `takes` its messages must wait for any settling, so a timers' backlog leaves them to the job.
        """
        lanes = {lane for each in prepared for lane in each.lanes} if takes else set()
        with self._send_loop.taking(lanes) if self._send_loop and lanes else nullcontext() as take:
            committed = self._store.inboxes.commit([each.work for each in prepared], is_recovering, take)
        if committed.needs_job:
            self._service.queues.wake("deliver")
        if not is_recovering:  # Its inputs are dated back, and would pass for a backlog.
            self._count(compress(prepared, committed.counted))
        return all(committed.counted) and not committed.leaves_input

    def _fetch_traces(self, batch: Batch) -> None:
        """Fetch unknown senders' records under their hashed addresses, which Lua cannot work out."""
        strangers = batch.rows.missing(keys.PLAYER)
        hashes = (self._service.deployment.hashed, self._service.deployment.format_2_hash)
        with suppress(KeyError):  # An address of no known channel is the fault of its own input.
            batch.rows.fetch({keys.PLAYER + hashed(each) for each in strangers for hashed in hashes})

    def _prepare(self, inbox: str, entries: Sequence[bytes], batch: Batch) -> _Prepared | None:
        try:
            if not entries:
                return self._tick(inbox, batch)
            try:
                return self._consume(inbox, entries, batch, goes_on=not batch.is_held)
            except RedisError:
                raise
            except Exception:
                # One of the inputs raised. Take them one at a time, so that only that one is set aside.
                return self._consume_one(inbox, entries[0], batch)
        except NewerFormat as error:
            log(_logger, "left for a newer worker", logging.ERROR, inbox=inbox, error=error)
        except _STORE_ERRORS:
            raise
        except Exception:
            log(_logger, "table cannot be advanced", logging.ERROR, exc_info=True, inbox=inbox)
        self._store.inboxes.postpone(inbox)
        return None

    def _new_context(self, batch: Batch, now: float) -> tuple[UnitOfWork, Context]:
        unit = UnitOfWork(batch.rows)
        return unit, Context(unit, self._service.deployment, FEATURES, self._chance, now, batch.outages)

    def _tick(self, code: str, batch: Batch) -> _Prepared:
        unit, context = self._new_context(batch, batch.horizon)
        due = next_look(table, unit.read_state(code)) if (table := unit.table(code)) else None
        context.proven_until = batch.proven_until
        handle_timer(context, code)
        work = work_of(code, (), unit, context.effects, context.now)
        if (table := unit.table(code)) and awaits_proof(table, context.now):
            work.commands.append(("SET", keys.PROOF_WANTED, "1", "EX", "60"))
        return _Prepared(work, timer_due=due, games=_games_begun(context), lanes=_lanes(context))

    def _consume(
        self, inbox: str, entries: Sequence[bytes], batch: Batch, goes_on: bool = False
    ) -> _Prepared:
        """Work that `goes_on` also does what it forwards to idle tables, sparing a lease and a commit."""
        unit, context = self._new_context(batch, self._store.clock())
        envelopes = list(map(read_envelope, entries))
        for envelope in envelopes:
            handle_input(context, inbox, envelope)
        # Once a table has opened the next one, its group's input goes straight there. Whatever was still
        # waiting at the old table, to be passed on, would be overtaken.
        has_opened_next = is_table_inbox(inbox) and any(code != inbox for code, _ in context.effects.log)
        followed = _follow_forwards(context, batch.idle_tables) if goes_on else []
        work = work_of(inbox, entries, unit, context.effects, context.now)
        work.must_empty = has_opened_next and goes_on and len(entries) < ENTRIES_AT_ONCE
        work.idle_tables = list({code for code, _ in followed})
        at_tables = [*(envelopes if is_table_inbox(inbox) else ()), *(each for _, each in followed)]
        return _Prepared(
            work,
            len(envelopes) + len(followed),
            at_tables,
            games=_games_begun(context),
            lanes=_lanes(context),
        )

    def _consume_one(self, inbox: str, entry: bytes, batch: Batch) -> _Prepared:
        try:
            return self._consume(inbox, [entry], batch)
        except _STORE_ERRORS:
            raise
        except Exception as error:
            log(_logger, "input set aside", logging.ERROR, exc_info=True, inbox=inbox)
            note = noting(inbox, entry, error)
        unit, context = self._new_context(batch, self._store.clock())
        try:
            apologise(context, read_envelope(entry))
        except Exception:
            unit, context = self._new_context(batch, self._store.clock())
        work = work_of(inbox, [entry], unit, context.effects, context.now, is_aside=True)
        work.commands += note
        return _Prepared(work, inputs=1, is_aside=True, lanes=_lanes(context))

    def _count(self, committed: Iterable[_Prepared]) -> None:
        now, tallies = self._store.clock(), self._tallies
        for _, inputs, at_tables, timer_due, games, is_aside, _ in committed:
            tallies["games"] += games
            tallies["inputs_set_aside"] += is_aside
            tallies["inputs"] += inputs
            for envelope in at_tables:
                tallies.observe("move_latency", now - envelope.arrived)
                if isinstance(envelope.input, PlayerInput):
                    self._players.add(envelope.input.sender)
            if timer_due is not None:
                tallies.observe("timer_lateness", now - timer_due)


def _follow_forwards(context: Context, idle_tables: set[str]) -> list[tuple[str, Envelope]]:
    """Work on what has been forwarded to those tables, and return it. The rest will wait in its inboxes.

    A table is idle for one work of a batch only, as a second would not see the history that the first adds.
    """
    forwards = context.effects.forwards
    followed = [each for each in forwards if each[0] in idle_tables]
    context.effects.forwards = [each for each in forwards if each[0] not in idle_tables]
    idle_tables.difference_update(code for code, _ in forwards)
    for code, envelope in followed:
        handle_input(context, code, envelope)
    return followed


def _lanes(context: Context) -> list[str]:
    return list(map(lane_of, context.effects.messages))


def _games_begun(context: Context) -> int:
    news = (event for _, entry in context.effects.log for event in entry.news)
    return sum(isinstance(event, Dealt) and event.round == 1 and event.cup == 0 for event in news)
