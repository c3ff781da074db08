"""RQ's two queues. A job is only a wake-up call: the work itself waits in the store, and survives the job."""

import redis
from rq import Queue
from rq.serializers import JSONSerializer

from service.store.heartbeat import QueueName

# Queued jobs outlive a deploy, so these names must keep working.
_JOBS: dict[QueueName, str] = {"advance": "workers.advance.advance", "deliver": "workers.deliver.deliver"}
JOB_TIMEOUT = 180
_KEPT = 300


def queue_named(name: QueueName, connection: redis.Redis) -> Queue:
    return Queue(name, connection=connection, serializer=JSONSerializer)


class Queues:
    def __init__(self, connection: redis.Redis) -> None:
        self._queues = {name: queue_named(name, connection) for name in _JOBS}

    def has_job(self, name: QueueName) -> bool:
        return self._queues[name].count > 0

    def wake(self, name: QueueName) -> None:
        """Enqueue a job, unless one is already waiting."""
        queue = self._queues[name]
        if not self.has_job(name):
            queue.enqueue(_JOBS[name], job_timeout=JOB_TIMEOUT, result_ttl=0, ttl=_KEPT, failure_ttl=_KEPT)
