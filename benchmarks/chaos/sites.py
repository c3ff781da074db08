"""The service's own processes and store, and what goes wrong with them."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from random import Random

import msgspec

from benchmarks.chaos.evidence import Entry, Outage
from benchmarks.chaos.players import log_of
from benchmarks.chaos.setups import Setup
from service.channels.registry import Settings
from service.store import keys
from service.store.connection import open_backend
from service.store.directory import Directory
from service.store.export_file import reading
from service.store.scripts import Scripts
from service.store.store import Store
from tests.support.cluster import Cluster
from tests.support.machine import free_port
from tests.support.redis_server import RedisServer, append_only
from tests.support.waiting import until

_WORKERS = {"worker 1", "worker 2"}
_BACKUP = "backup.jsonl"


class MovableRedis(RedisServer):
    def move_to(self, port: int) -> None:
        """New connections find it on that port, and those that are open stay."""
        self.client.config_set("port", port)
        self._command[self._command.index("--port") + 1] = str(port)
        self.port, self.url = port, f"redis://127.0.0.1:{port}"
        self.client.close()
        self.client = self.client.from_url(self.url)


class Site:
    """Like a platform, it restarts whatever has ended. With no `redis` it is one `dicecup serve`."""

    def __init__(self, cluster: Cluster, setup: Setup, chance: Random, stack: ExitStack) -> None:
        self._cluster, self._chance, self._stack, self._servers = cluster, chance, stack, count(1)
        self._keeping = () if setup.snapshots_only else append_only()
        self._redis = self._new_redis() if setup.has_redis else None
        self._replica: MovableRedis | None = None
        # With nothing on its PATH, `serve` finds no Redis to run.
        cluster.env |= {"REDIS_URL": self._redis.url} if self._redis else {"PATH": str(cluster.folder)}
        self._processes, self._logs_from = {}, {}
        for name in ("web", *sorted(_WORKERS)) if self._redis else ("serve",):
            self._spawn(name)
        until(cluster.is_healthy, 120, explain=cluster.logs)
        self.outages: list[Outage] = []
        self.crashes = self.writes_refused = 0

    def kill(self, victims: tuple[str, ...], seconds: float) -> None:
        """They are started again after that long."""
        self.restart_fallen()
        start = time.time()
        processes = [self._redis.process if name == "redis" else self._processes[name] for name in victims]
        for process in processes:
            process.kill()
        for process in processes:
            process.wait()
        time.sleep(seconds)
        if "redis" in victims:
            self._redis.start()
        for name in self._processes.keys() & victims:
            self._spawn(name)
        if not set(victims) < _WORKERS:
            self.outages.append(Outage("service", start, time.time()))

    def restart_fallen(self) -> None:
        """Each process that has ended by itself leaves its exit code and its log in an `ended-` file."""
        for name, process in self._processes.items():
            if process.poll() is not None:
                self.crashes += 1
                said = self._log_of(name).read_bytes()[self._logs_from[name] :]
                end = f"{name} ended with {process.returncode} by {time.time():.1f}\n"
                (self._cluster.folder / f"ended-{self.crashes}.txt").write_bytes(said + end.encode())
                self._spawn(name)

    def export(self) -> None:
        self._cluster.run("export", _BACKUP)

    def restore(self, codes: list[str]) -> dict[str, list[Entry]]:
        """Returns those tables' logs from the file in which the import saved what it replaced."""
        self._cluster.run("import", "--replace", _BACKUP)
        [replaced] = self._cluster.folder.glob("*.replaced-*")
        wanted, logs = {keys.LOG + code: code for code in codes}, {}
        with replaced.open("rb") as file, reading(file) as taken:
            for item in (item for item in taken.items if item.key in wanted):
                entries = [msgspec.json.decode(row[0], type=Entry) for row in item.rows]
                logs.setdefault(wanted[item.key], []).extend(entries)
        for each in (replaced, *self._cluster.folder.glob("backup*")):
            each.unlink(missing_ok=True)
        return logs

    def take_snapshot(self) -> None:
        self._redis.client.save()

    def cut_power(self, others: tuple[str, ...], codes: list[str]) -> dict[str, list[Entry]]:
        """Returns those tables' logs as they were at that moment."""
        self._redis.client.client_pause(60_000, all=False)
        directory = self._directory()
        logs = {code: log_of(directory, code) for code in codes}
        self.kill(("redis", *others), 0.3)
        return logs

    def is_in_play(self, code: str) -> bool:
        table = self._directory().records().table(code)
        return table is not None and not table.ending

    def fill_redis(self, seconds: float) -> None:
        """At first far over its limit, or right at it, where some writes pass and others do not."""
        client = self._redis.client
        client.config_resetstat()
        client.config_set("maxmemory", self._chance.choice((1, self._redis.memory() - 50_000)))
        time.sleep(seconds / 2)
        client.config_set("maxmemory", 1)
        start = time.time()
        time.sleep(seconds / 2)
        self.outages.append(Outage("service", start, time.time()))
        client.config_set("maxmemory", 0)
        self.writes_refused += client.info("errorstats").get("errorstat_OOM", {}).get("count", 0)

    def fail_over(self) -> None:
        """A replica that has caught up takes over the address. Open connections stay on the old server."""
        old, new = self._redis, self._new_redis()
        new.client.replicaof("127.0.0.1", old.port)

        def is_ready() -> bool:
            saving = new.client.info("persistence")
            is_saved = not (saving["aof_rewrite_in_progress"] or saving["aof_rewrite_scheduled"])
            return old.client.info("replication").get("slave0", {}).get("state") == "online" and is_saved

        until(lambda: new.client.info("replication")["master_link_status"] == "up" and is_ready())
        old.client.execute_command("FAILOVER")
        until(lambda: old.client.info("replication")["master_failover_state"] == "no-failover")
        assert new.client.info("replication")["role"] == "master", "Redis gave up the failover"
        address = old.port
        old.move_to(free_port())
        new.move_to(address)
        old.client.replicaof("127.0.0.1", address)
        self._redis, self._replica = new, old

    def drop_replica(self) -> None:
        if self._replica:
            self._replica.kill()

    @contextmanager
    def stopped(self) -> Iterator[Store]:
        """Kills the service, and opens what it has stored."""
        self.restart_fallen()
        self._cluster.kill()
        url, folder = self._redis and self._redis.url, self._cluster.env["DICECUP_DATA_DIR"]
        with (
            open_backend(Settings(redis_url=url, data_dir=folder)) as backend,
            (store := Store(backend, time.time)).redis,
        ):
            assert backend.kind == ("redis" if url else "inprocess"), backend.description
            yield store

    def _spawn(self, name: str) -> None:
        log = self._log_of(name)
        self._logs_from[name] = log.stat().st_size if log.exists() else 0
        self._processes[name] = self._cluster.spawn(name.split()[0], log)

    def _log_of(self, name: str) -> Path:
        return self._cluster.folder / f"{name.replace(' ', '-')}.log"

    def _directory(self) -> Directory:
        return Directory(self._redis.client, Scripts(self._redis.client))

    def _new_redis(self) -> MovableRedis:
        folder = Path(self._cluster.folder, f"redis-{next(self._servers)}")
        folder.mkdir()
        return self._stack.enter_context(
            MovableRedis(folder, *self._keeping, "--repl-diskless-sync-delay", "0")
        )
