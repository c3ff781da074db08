"""Noticing that the store has lost data, and beginning the recovery that workers/recovery.py carries out.

There are two signs. A process marks its writes with a rising number, so a store that lacks the last mark
has lost that write. And the store names its server, so a restart shows even if no process outlived it.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

import redis

from service.logs import log
from service.store.backend import Backend
from service.store.codec import FORMAT
from service.store.connection import identify_server
from service.store.scripts import FollowUp, Scripts
from service.store.withdrawals import Remembered

_logger = logging.getLogger(__name__)


class Rollbacks:
    def __init__(
        self, backend: Backend, client: redis.Redis, scripts: Scripts, clock: Callable[[], float]
    ) -> None:
        self._backend, self._redis, self._scripts, self._clock = backend, client, scripts, clock
        self._name, self._lock, self._checking = secrets.token_hex(6), threading.Lock(), threading.Lock()
        self._rollbacks_seen = self._mark = 0
        self._server_name = ""
        self._remembered = Remembered()

    def run_checked(
        self, script: str, /, may_begin: bool = False, then: FollowUp | None = None, **arguments: Any
    ) -> Any:
        return self.run_each_checked(script, [arguments], may_begin, then)[0]

    def run_each_checked(
        self,
        script: str,
        arguments: Sequence[dict[str, Any]],
        may_begin: bool = False,
        then: FollowUp | None = None,
    ) -> list[Any]:
        """Run a script that returns its result and then, if it wrote, that of `note_write()`.

        Marking begins with a heartbeat, so that the host's short commands leave no marks behind.
        """
        with self._lock:
            writer = {
                "name": self._name,
                "mark": str(self._mark),
                "rollbacks": self._rollbacks_seen,
                "now": self._clock(),
                "format": FORMAT,
            }
            is_marking = may_begin or self._mark > 0
        marked = [each | {"writer": is_marking and writer} for each in arguments]
        answers = self._scripts.run_each(script, marked, then)
        for _, *noted in answers:
            if noted and noted[0]:
                self._note(*noted[0])
        return [answer[0] for answer in answers]

    def _note(self, rollbacks: int, mark: bytes, finding: bytes, at: bytes, withdrawn: bytes) -> None:
        if finding == b"wiped":
            advice = "Every game is gone. `dicecup import --replace` restores a backup."
            log(_logger, "the store was wiped", logging.CRITICAL, advice=advice)
        elif finding:
            log(_logger, "the store went back in time", logging.ERROR, to=_moment(at))
        if rollbacks > self._rollbacks_seen:
            self._remembered.put_back(self._scripts, self._clock())
        with self._lock:
            self._rollbacks_seen = max(self._rollbacks_seen, rollbacks)
            self._mark = max(self._mark, int(mark))
        if withdrawn != self._remembered.version:
            self._remembered = Remembered.read(self._redis, withdrawn)

    def check_server(self) -> None:
        """Run as each connection opens, so that no command reaches a restarted Redis before it is noticed."""
        with self._checking, self._backend.connect(1) as client:
            server = identify_server(self._backend, client)
            if server is None or server.name == self._server_name:
                return
            scripts, now = Scripts(client), self._clock()
            if at := scripts.run("server", **server._asdict(), now=now, rollbacks=self._rollbacks_seen):
                log(_logger, "the store may have lost data", logging.ERROR, since=_moment(at))
            self._remembered.put_back(scripts, now)
            self._server_name = server.name


def _moment(at: bytes) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(float(at)))
