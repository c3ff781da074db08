"""Moves a second through one worker, against one stock RQ job for each move."""

import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random, SystemRandom

from rq import SimpleWorker, Worker

from benchmarks.figures import Figure, none_of, ratio_at_least
from benchmarks.speed import tables
from benchmarks.speed.stock import service_at, stock_jobs
from service.app.context import Context
from service.app.dispatch import handle_input
from service.app.inputs import Envelope, PlayerInput
from service.chat.buttons import Target
from service.features import FEATURES
from service.store import keys
from service.store.codec import read_envelope, write_envelope
from service.store.inboxes import work_of
from service.store.records import Rows, UnitOfWork
from service.store.scripts import Scripts
from service.wiring import Service
from tests.support.redis_server import RedisServer, append_only
from workers.advancer import Advancer
from workers.rq_worker import ThreadWorker
from workers.runner import Runner
from workers.supervisor import tune_interpreter

ROUNDS = 4
MOVES_A_ROUND = {"dicecup": 1200, "SimpleWorker": 200, "Worker": 50}
"""So that each takes about as long. Every move is at a table of its own."""

Move = tuple[str, Envelope]


def one_move(redis_url: str, code: str, entry: str) -> None:
    """The stock job: the same reads, rules, views and commit as `advance`, less its lease and its metrics."""
    service = service_at(redis_url)
    inboxes, now = service.store.inboxes, time.time()
    unit = UnitOfWork(_rows_of(service, code))
    context = Context(unit, service.deployment, FEATURES, SystemRandom(), now)
    handle_input(context, code, read_envelope(entry.encode()))
    inboxes.commit([work_of(code, (), unit, context.effects, now)])


def _rows_of(service: Service, code: str) -> Rows:
    """The table, and then its players and its group together."""
    rows = Rows(_scripts_of(service))
    named = re.findall(rb'"(player|group)":"([^"]+)"', rows[keys.TABLE + code].data)
    rows.fetch(f"{keys.PREFIX}{kind.decode()}:{name.decode()}" for kind, name in named)
    return rows


@cache
def _scripts_of(service: Service) -> Scripts:
    return Scripts(service.store.redis)


def measure(folder: Path, scale: float) -> list[Figure]:
    seconds, made, chance = Counter[str](), Counter[str](), Random(1)
    missing = 0
    tune_interpreter()  # As `dicecup worker` does. It holds for the stock workers too.
    # Syncing every write would cost the stock workers, with their many writes, far more than it costs us.
    with RedisServer(folder, *append_only("everysec")) as redis:
        service, places, played = (
            service_at(redis.url),
            tables.made_up_places(),
            tables.originals(time.time()),
        )
        contenders = {
            "dicecup": _queue_for_advance,
            "SimpleWorker": lambda service, moves: _queue_for_stock(SimpleWorker, service, moves),
            "Worker": lambda service, moves: _queue_for_stock(Worker, service, moves),
        }
        # The first round only warms the caches, which the forking worker's children then inherit.
        for is_timed in [False, *[True] * ROUNDS]:
            for name, queue_up in contenders.items():
                batch = list(islice(places, max(2, round(MOVES_A_ROUND[name] * scale))))
                tables.seed(redis.client, played, batch)
                work = queue_up(service, [_legal_move(service, place.code, chance) for place in batch])
                began = time.perf_counter()
                work()
                seconds[name] += is_timed * (time.perf_counter() - began)
                made[name] += is_timed * len(batch)
                logs = (service.store.directory.log(place.code) for place in batch)
                missing += sum(len(log) != 1 or not log[0].news for log in logs)
                redis.client.flushall()
    rate = {name: made[name] / seconds[name] for name in made}
    return [
        Figure("dicecup", f"{rate['dicecup']:,.0f} a second"),
        Figure("One job a move, SimpleWorker", f"{rate['SimpleWorker']:,.0f} a second"),
        Figure("One job a move, forking worker", f"{rate['Worker']:,.0f} a second"),
        ratio_at_least("Against SimpleWorker", rate["dicecup"] / rate["SimpleWorker"], 8),
        ratio_at_least("Against the forking worker", rate["dicecup"] / rate["Worker"], 35),
        none_of("Moves that were not made", missing),
    ]


def _legal_move(service: Service, code: str, chance: Random) -> Move:
    table = service.store.directory.records().table(code)
    seat = table.seats[table.turn.seat]
    said = PlayerInput(
        sender=seat.player,
        text=tables.next_command(table, chance, in_one_tap=True),
        name=seat.name,
        language="en",
        group=table.group,
        tap=code,
        target=Target(code, table.stamp, table.turn_number),
    )
    return code, Envelope(f"tg:tap:{code}", time.time(), said)


def _queue_for_advance(service: Service, moves: Sequence[Move]) -> Callable[[], object]:
    for _, envelope in moves:
        service.intake.hear(envelope.id, envelope.input)
    worker = ThreadWorker(
        Runner(service, "advance", Advancer(service), threading.Event(), ends_when_idle=True)
    )
    return lambda: worker.run(burst=True)


def _queue_for_stock(kind: type[Worker], service: Service, moves: Sequence[Move]) -> Callable[[], object]:
    jobs = [(service.settings.redis_url, code, write_envelope(envelope)) for code, envelope in moves]
    return stock_jobs(kind, service.settings.redis_url, one_move, jobs)
