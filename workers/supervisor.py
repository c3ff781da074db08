"""A worker process: two RQ workers and the clock, each on a thread that is restarted if it ends."""

import gc
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from service.intake import STORE_ERRORS
from service.logs import log
from service.wiring import Service
from workers.advancer import Advancer
from workers.clock import keep_time
from workers.rq_worker import ThreadWorker
from workers.runner import Runner
from workers.send_loop import SendLoop

STOP_WITHIN = 12.0
"""Heroku allows 30 seconds. Whatever is cut off is in the store, and another worker takes it up."""
COUNTS_EVERY = 5.0
"""Seconds by which the metrics may lag. A worker that is killed loses what it has counted since."""
_RESTART_PAUSE = 0.5

_logger = logging.getLogger(__name__)


@contextmanager
def workers_running(service: Service) -> Iterator[threading.Event]:
    """Yields the event that stops them."""
    stop, send_loop = threading.Event(), SendLoop(service, is_resident=True)
    advancer = Advancer(service, send_loop=send_loop, counts_every=COUNTS_EVERY)
    advancing, delivering = (
        Runner(service, "advance", advancer, stop),
        Runner(service, "deliver", send_loop, stop),
    )
    loops: dict[str, Callable[[], None]] = {
        "advance": lambda: ThreadWorker(advancing).run(),
        "deliver": lambda: ThreadWorker(delivering).run(),
        "clock": lambda: keep_time(service, stop),
    }
    threads = [
        threading.Thread(target=_supervise, args=(name, loop, stop), name=name, daemon=True)
        for name, loop in loops.items()
    ]
    tune_interpreter()
    for thread in threads:
        thread.start()
    try:
        yield stop
    finally:
        stop.set()
        deadline = time.monotonic() + STOP_WITHIN
        for thread in threads:
            # A worker that is waiting for Redis to come back has nothing to finish.
            thread.join(max(0.0, deadline - STOP_WITHIN / 2 - time.monotonic()))
        send_loop.close(deadline - time.monotonic())
        with suppress(*STORE_ERRORS):
            advancer.save_counts()


def tune_interpreter() -> None:
    # A send gives up the interpreter at each system call. While `advance` is busy, the default would have
    # it wait 5 ms to get it back, every time.
    sys.setswitchinterval(0.0005)
    # Spare the collector all that was imported, and a batch's many short-lived objects.
    gc.freeze()
    gc.set_threshold(20_000)


def _supervise(name: str, loop: Callable[[], None], stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            loop()
        except STORE_ERRORS as error:
            log(_logger, "the store is unavailable", logging.ERROR, thread=name, error=error)
        except Exception:
            log(_logger, "thread failed", logging.ERROR, exc_info=True, thread=name)
        stop.wait(_RESTART_PAUSE)
