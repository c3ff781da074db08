"""RQ's `SimpleWorker`, fitted to run on a thread and to stop promptly."""

import time
from typing import Any

from redis.client import PubSubWorkerThread
from rq import Queue, SimpleWorker
from rq.command import handle_shutdown_command, parse_payload
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.timeouts import TimerDeathPenalty

from service.queues import queue_named
from workers.runner import Runner

_CONNECTIONS = 3
"""Two for jobs, and one for RQ's commands."""
_COMMAND_WAIT = 0.2
_LOOK_UP_EVERY = 1
_WORKER_TTL = 90


class ThreadWorker(SimpleWorker):
    death_penalty_class = TimerDeathPenalty
    max_connection_wait_time = 1.0

    def __init__(self, runner: Runner) -> None:
        # One queue each: with two, a job popped just before a kill is lost. And a pool of its own,
        # because RQ raises the socket timeout of the pool that it is given.
        connection = runner.service.store.backend.connect(_CONNECTIONS)
        super().__init__(
            [queue_named(runner.queue, connection)],
            connection=connection,
            serializer=JSONSerializer,
            worker_ttl=_WORKER_TTL,
            log_job_description=False,
        )
        self._runner = runner
        self._listener: PubSubWorkerThread | None = None

    def run(self, burst: bool = False) -> None:
        self._takes_commands = not burst and self._runner.service.store.backend.kind == "redis"
        try:
            if not burst:
                self._runner.service.queues.wake(self._runner.queue)
            with self._runner.bound_to_thread():
                self.work(burst=burst, logging_level="WARNING")
        finally:
            if self._listener:  # Not in `unsubscribe`, which RQ skips if Redis is away.
                self._listener.stop(_LOOK_UP_EVERY)
            self.connection.close()

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        if timeout is None:
            return super().dequeue_job_and_maintain_ttl(None)
        while not self._runner.stop.is_set():
            if found := super().dequeue_job_and_maintain_ttl(_LOOK_UP_EVERY, _LOOK_UP_EVERY):
                return found
        raise StopRequested

    def _install_signal_handlers(self) -> None:
        """Install none: only the main thread may, and a signal reaches this one as `Runner.stop`."""

    def subscribe(self) -> None:
        """Listen for RQ's commands in short reads. RQ's own listener takes up to a minute to stop."""
        if self._takes_commands:
            pubsub = self.connection.pubsub()
            pubsub.subscribe(**{self.pubsub_channel_name: self._obey})
            # After an error, the next read connects and subscribes again.
            self._listener = pubsub.run_in_thread(
                _COMMAND_WAIT, daemon=True, exception_handler=lambda *_: time.sleep(_COMMAND_WAIT)
            )

    def _obey(self, message: dict[str, Any]) -> None:
        """A shutdown signals the process, so that all of it stops. The other commands need a forked job."""
        if parse_payload(message)["command"] == "shutdown":
            handle_shutdown_command(self)
