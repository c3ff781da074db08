"""Noticing that the store has gone back in time, as after a failover to a stale replica.

A process marks its writes with a rising number. A store that lacks the last mark has lost that write.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import redis

from service.app.inputs import Envelope
from service.logs import log
from service.store import keys
from service.store.codec import FORMAT, write_envelope
from service.store.scripts import Scripts

_logger = logging.getLogger(__name__)


class Announcement(NamedTuple):
    at: float
    """The moment that the store went back to."""
    after: str
    """The code of the last table that has been told."""


class Rollbacks:
    def __init__(self, client: redis.Redis, scripts: Scripts, clock: Callable[[], float]) -> None:
        self._redis, self._scripts, self._clock = client, scripts, clock
        self._name, self._lock = secrets.token_hex(6), threading.Lock()
        self._rollbacks_seen = self._mark = 0

    def run_checked(self, script: str, /, may_begin: bool = False, **arguments: Any) -> Any:
        return self.run_each_checked(script, [arguments], may_begin)[0]

    def run_each_checked(
        self, script: str, arguments: Sequence[dict[str, Any]], may_begin: bool = False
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
        answers = self._scripts.run_each(script, marked)
        for _, *noted in answers:
            if noted and noted[0]:
                self._note(*noted[0])
        return [answer[0] for answer in answers]

    def _note(self, rollbacks: int, mark: bytes, finding: bytes, at: bytes) -> None:
        with self._lock:
            self._rollbacks_seen = max(self._rollbacks_seen, rollbacks)
            self._mark = max(self._mark, int(mark))
        if finding == b"wiped":
            advice = "Every game is gone. `dicecup import --replace` restores a backup."
            log(_logger, "the store was wiped", logging.CRITICAL, advice=advice)
        elif finding:
            moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(float(at)))
            log(_logger, "the store went back in time", logging.ERROR, to=moment)

    def announcing(self) -> Announcement | None:
        """The rollback that tables are still being told of, if any. No timer fires until all have been."""
        at, after = cast(list[bytes], self._redis.hmget(keys.RESTORING, ["at", "after"]))
        return Announcement(float(at), after.decode()) if at else None

    def announce(
        self, pending: Announcement, signal: Envelope, codes: Sequence[str], last: str | None
    ) -> bool:
        """Give these tables the signal, unless another process has. With no `last` code, that was all.

        Returns whether an `advance` job must be enqueued.
        """
        needs_job = self._scripts.run(
            "announce",
            at=repr(pending.at),
            after=pending.after,
            entry=write_envelope(signal),
            now=signal.arrived,
            codes=codes,
            last=last or "",
        )
        return bool(needs_job)
