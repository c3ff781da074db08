"""What tests need of the machine: programs and ports."""

import os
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


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
