"""What a waiting table takes in Redis, with its players and its group.

It leaves out the replay, the log, the ids of a chat's other messages, and the key that each input leaves for
26 hours to catch a repeat.
"""

import time
from itertools import islice
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.speed import tables
from tests.support.redis_server import RedisServer

TABLES = 10_000
BYTES_A_TABLE = 6_000


def measure(folder: Path, scale: float) -> list[Figure]:
    places = list(islice(tables.made_up_places(), round(TABLES * scale)))
    with RedisServer(folder) as redis:
        before = redis.memory()
        tables.seed(redis.client, tables.originals(time.time()), places)
        redis.client.connection_pool.disconnect()  # Its buffers are no part of a table.
        size = (redis.memory() - before) / len(places)
    return [Figure("Redis memory a table", f"{size:,.0f} bytes", "at most 6 KB", size <= BYTES_A_TABLE)]
