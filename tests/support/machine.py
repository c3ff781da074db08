"""What tests need of the machine: programs and ports."""

import contextlib
import functools
import itertools
import os
import random
import shutil
import socket

import pytest

REDIS_PROGRAMS = ("redis-server", "valkey-server")


def installed(*names):
    """The path of the first of these programs that is there, or None."""
    return next(filter(None, map(shutil.which, names)), None)


def find_program(*names):
    """Its path. Without it the test is skipped, except in CI, which installs it."""
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return installed(*names) or give_up(f"{names[0]} is not installed")


@functools.cache
def _ports(process):
    """From below the range in which systems choose a port for a connection, which could take it meanwhile.

    Each of xdist's workers has its own, and a forked process has its own order.
    """
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(12_000 + worker, 22_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)))
    return itertools.cycle(random.sample(ports, len(ports)))


def free_port():
    for port in itertools.islice(_ports(os.getpid()), 100):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("No port on loopback can be listened on.")
