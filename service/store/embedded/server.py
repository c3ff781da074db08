"""A private redis-server in the data folder."""

import logging
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import redis

from service.logs import log
from service.store.backend import OLDEST_REDIS, StoreError, new_client, wait_until_loaded
from service.store.embedded.lock import try_lock

logger = logging.getLogger(__name__)

_SOCKET = "redis.sock"
_LONGEST_SOCKET_PATH = 100
"""In bytes: macOS allows 103, Linux 107."""
_CONFIG = {
    "port": "0",
    "unixsocket": _SOCKET,
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "maxmemory-policy": "noeviction",
    "loglevel": "warning",
}
_START_SECONDS = 10
_LOADING_SECONDS = 300
_STOP_SECONDS = 10
_WATCH_SECONDS = 0.2
_RETRY_SECONDS = 3
_TOUCH_SECONDS = 3600


def find_program() -> str | None:
    """A server on the PATH that runs and is new enough."""
    for program in filter(None, map(shutil.which, ("redis-server", "valkey-server"))):
        with suppress(OSError, subprocess.SubprocessError):
            banner = subprocess.run(
                [program, "--version"], capture_output=True, timeout=_START_SECONDS
            ).stdout
            version = re.search(rb"v=(\d+)\.(\d+)", banner)
            if version and (int(version[1]), int(version[2])) >= OLDEST_REDIS:
                return program
    return None


def has_data(folder: Path) -> bool:
    """Whether Redis has data here: a folder of append-only files from Redis 7, or one from Redis 6."""
    return any(folder.glob("appendonly*"))


class PrivateServer(ExitStack):
    """The server inherits a lock. So it is alive exactly while that lock is taken, whoever started it and
    whether or not it answers, and two servers never write one file."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        folder.mkdir(mode=0o700, exist_ok=True)
        self._folder = folder
        self._child: subprocess.Popen[bytes] | None = None
        self._stopping = threading.Event()
        self._shortcut: Path | None = None
        if len(os.fsencode(folder / _SOCKET)) > _LONGEST_SOCKET_PATH:
            # The server binds a relative path. Clients cannot, so they go through a short link.
            temporary = self.enter_context(tempfile.TemporaryDirectory(prefix="dicecup-", dir="/tmp"))
            self._shortcut = Path(temporary, "store")
            self._shortcut.symlink_to(folder)
        self.options: dict[str, Any] = {
            "connection_class": redis.UnixDomainSocketConnection,
            "path": str((self._shortcut or folder) / _SOCKET),
        }

    def run(self, program: str) -> None:
        """Starts the server, or adopts the one a crash left running, and keeps it up until exit."""
        self.callback(self._stop)
        self._bring_up(program)
        watcher = threading.Thread(target=self._watch, args=(program,), name="redis-watcher", daemon=True)
        watcher.start()
        self.callback(watcher.join)
        self.callback(self._stopping.set)

    def visit(self) -> None:
        """Waits for the server that another process runs."""
        deadline = time.monotonic() + _START_SECONDS
        while not self._answers():
            self._pause_before(deadline)

    def _bring_up(self, program: str) -> None:
        deadline = time.monotonic() + _START_SECONDS
        started = False
        while True:
            # Tried on every pass, since a server that was left running may be on its way out.
            started = started or self._start_unless_alive(program)
            if self._answers():
                return
            if started and self._child and self._child.poll() is not None:
                raise StoreError(f"Redis could not start in {self._folder}: {self._complaint()}")
            self._pause_before(deadline)

    def _start_unless_alive(self, program: str) -> bool:
        lock = try_lock(self._folder / "redis.lock")
        if lock is None:
            return False
        try:
            self._refuse_lost_manifest()
            if self._child:
                self._child.wait()
            with (self._folder / "redis.log").open("wb") as output:
                self._child = subprocess.Popen(
                    [program, *(word for name, value in _CONFIG.items() for word in (f"--{name}", value))],
                    cwd=self._folder,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    pass_fds=[lock],
                    # Ctrl-C must not reach it: the workers need it while they finish.
                    start_new_session=True,
                )
        finally:
            os.close(lock)
        return True

    def _refuse_lost_manifest(self) -> None:
        """Raise if the manifest is gone: Redis would start empty, and write over the files it listed."""
        files = self._folder / "appendonlydir"
        if any(files.glob("*.aof")) and not any(files.glob("*.manifest")):
            raise StoreError(f"{files} is damaged: its manifest is missing. Restore it from a backup.")

    def _answers(self) -> bool:
        try:
            with new_client(self.options) as client:
                wait_until_loaded(client, _LOADING_SECONDS)
        except redis.RedisError:
            return False
        return True

    def _pause_before(self, deadline: float) -> None:
        if time.monotonic() > deadline:
            raise StoreError(f"The Redis in {self._folder} does not answer. See redis.log there.")
        time.sleep(0.003)

    def _complaint(self) -> str:
        lines = (self._folder / "redis.log").read_text(errors="replace").strip().splitlines() or [
            "no message"
        ]
        return lines[-1].split(" # ", 1)[-1].strip()

    def _alive(self) -> bool:
        lock = try_lock(self._folder / "redis.lock")
        if lock is not None:
            os.close(lock)
        return lock is None

    def _watch(self, program: str) -> None:
        touched = time.monotonic()
        while not self._stopping.wait(_WATCH_SECONDS):
            try:
                if not self._alive():
                    log(logger, "private redis died, restarting it", logging.WARNING)
                    self._bring_up(program)
                if self._shortcut and time.monotonic() > touched + _TOUCH_SECONDS:
                    # Systems clear out of /tmp what has not been touched for days.
                    touched = time.monotonic()
                    os.utime(self._shortcut, follow_symlinks=False)
            except (StoreError, OSError) as error:
                log(logger, "private redis is down", logging.ERROR, reason=error)
                self._stopping.wait(_RETRY_SECONDS)

    def _stop(self) -> None:
        if self._child and self._child.poll() is None:
            self._child.terminate()
        else:
            with suppress(redis.RedisError), new_client(self.options) as client:
                client.shutdown()
        deadline = time.monotonic() + _STOP_SECONDS
        with suppress(OSError):
            while self._alive() and time.monotonic() < deadline:
                time.sleep(0.01)
        if self._child:
            # Every write is already on disk, so a server that hangs can be killed.
            self._child.kill()
            self._child.wait()
