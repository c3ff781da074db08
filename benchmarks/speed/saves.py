"""What one move costs the in-process store, among 20 tables and among 1,000."""

import os
import statistics
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from unittest.mock import patch

from benchmarks.figures import Figure, none_of, ratio_at_most
from benchmarks.speed import tables
from service.app.inputs import PlayerInput
from service.channels.registry import Settings
from service.chat.buttons import Target
from service.store.connection import open_backend
from service.wiring import Service
from workers.advancer import Advancer

FEW, MANY = 20, 1000
MOVES = 100


def measure(folder: Path, scale: float) -> list[Figure]:
    moves = max(5, round(MOVES * scale))
    figures, results = [], []
    for count in (FEW, max(FEW + 1, round(MANY * scale))):
        written, seconds, missing = result = _play(folder / str(count), count, moves)
        results.append(result)
        figures += [
            Figure(f"Written for a move among {count:,} tables", f"{written / 1000:,.1f} KB"),
            Figure(f"CPU time for a move among {count:,} tables, p50", f"{seconds * 1000:.1f} ms"),
            none_of("Moves that were not made", missing),
        ]
    few, many = results
    return [
        *figures,
        ratio_at_most("Bytes, many tables against few", many[0] / few[0], 1.5),
        ratio_at_most("CPU time, many tables against few", many[1] / few[1], 1.5),
    ]


def _play(folder: Path, count: int, moves: int) -> tuple[float, float, int]:
    """A move is saved twice: before it is acknowledged, and before its messages go out."""
    settings, chance = Settings(_env_file=None, data_dir=folder, rate_limits=False), Random(1)
    # With no Redis to be found, a new folder gets the in-process store.
    with patch.dict(os.environ, PATH=""), open_backend(settings) as backend:
        service, places = Service(settings, backend), list(islice(tables.made_up_places(), count))
        directory, advancer, seconds = service.store.directory, Advancer(service, chance), []
        tables.seed(service.store.redis, tables.originals(time.time()), places)
        backend.save()
        before = _bytes_written()
        for n, place in enumerate(islice(cycle(places[:FEW]), moves)):
            table = directory.records().table(place.code)
            said = PlayerInput(
                sender=table.seats[table.turn.seat].player,
                text=tables.next_command(table, chance, in_one_tap=True),
                group=table.group,
                tap=str(n),
                target=Target(table.code, table.stamp, table.turn.number),
            )
            began = time.process_time()
            service.intake.hear(f"tg:tap:{n}", said)
            advancer.step()
            backend.save()
            seconds.append(time.process_time() - began)
        written = _bytes_written() - before
        made = sum(bool(entry.news) for place in places[:FEW] for entry in directory.log(place.code))
    return written / moves, statistics.median(seconds), max(0, moves - made)


def _bytes_written() -> int:
    """By this process, as Linux counts them."""
    counts = dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())
    return int(counts["wchar"])
