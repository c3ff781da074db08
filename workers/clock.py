"""Every worker process looks once a second for anything due. It needs no leader: a spare job does no harm."""

import threading

from service.wiring import Service


def tick(service: Service) -> None:
    for queue in service.store.heartbeat.queues_with_work(service.senders):
        service.queues.wake(queue)


def keep_time(service: Service, stop: threading.Event) -> None:
    while not stop.is_set():
        service.store.heartbeat.beat("worker")
        tick(service)
        stop.wait(1)
