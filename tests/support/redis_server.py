"""A real Redis on loopback, for one test or benchmark."""

import socket
import subprocess
from contextlib import contextmanager

import redis

from tests.support.machine import REDIS_PROGRAMS, find_program, free_port
from tests.support.waiting import until


def append_only(fsync="always"):
    """Options for a Redis that keeps its data. With `always` it does so as deploy/redis.conf does."""
    return "--appendonly", "yes", "--appendfsync", fsync


class RedisServer:
    """It can be killed, and started again on the same port and files. Its log is `folder`/redis.txt."""

    def __init__(self, folder, *options):
        self.port, self._folder = free_port(), folder
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url)
        program = find_program(*REDIS_PROGRAMS)
        self._command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *options]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()

    def start(self):
        """Returns once it has read its data."""
        log = self._folder / "redis.txt"
        with log.open("a") as output:
            self.process = subprocess.Popen(self._command, cwd=self._folder, stdout=output, stderr=output)
        try:
            until(lambda: self.process.poll() is not None or self._is_ready(), explain=log.read_text)
            assert self.process.poll() is None, f"Redis did not start: {log.read_text()}"
        except BaseException:
            self.kill()
            raise

    def kill(self):
        self.process.kill()
        self.process.wait()

    def memory(self):
        return self.client.info("memory")["used_memory"]

    def _is_ready(self):
        """A demand for a password counts too."""
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=1) as probe:
                probe.sendall(b"PING\r\n")
                return not probe.recv(64).startswith(b"-LOADING")
        except OSError:
            return False


@contextmanager
def running_redis(folder, *options):
    """For those who need only the URL."""
    with RedisServer(folder, *options) as server:
        yield server.url
