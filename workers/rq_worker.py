"""RQ's `SimpleWorker`, fitted to run on a thread and to stop promptly."""

from rq import Queue, SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.timeouts import TimerDeathPenalty

from service.queues import queue_named
from workers.runner import Runner

_CONNECTIONS = 2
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

    def run(self, burst: bool = False) -> None:
        self._runner.bind_to_thread()
        try:
            self.work(burst=burst, logging_level="WARNING")
        finally:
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
        """Only the main thread may, and the supervisor passes signals on."""

    def subscribe(self) -> None:
        """RQ's command channel costs a connection, and can hold up shutdown for a minute."""
