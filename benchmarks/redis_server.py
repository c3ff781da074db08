"""A Redis of the benchmark's own, which can be killed and started again on the same port and files."""

import shutil
import subprocess
import time
from pathlib import Path

import redis

from tests.conftest import free_port


class RedisServer:
    """Append-only. With `fsync="always"` it is set up like deploy/redis.conf."""

    def __init__(self, folder: Path, fsync: str = "always") -> None:
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if program is None:
            raise SystemExit("The benchmarks need redis-server or valkey-server on the PATH.")
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}"
        self.client = redis.Redis.from_url(self.url)
        self._command = [
            *(program, "--bind", "127.0.0.1", "--port", str(port), "--dir", str(folder), "--save", ""),
            *("--appendonly", "yes", "--appendfsync", fsync, "--logfile", "redis.txt"),
        ]

    def __enter__(self) -> "RedisServer":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.client.close()

    def start(self) -> None:
        """Returns once it has read its data."""
        self.process = subprocess.Popen(self._command)
        while True:
            try:
                self.client.ping()
                return
            except redis.ConnectionError:
                if self.process.poll() is not None:
                    raise RuntimeError("Redis did not start; see redis.txt") from None
                time.sleep(0.02)

    def memory(self) -> int:
        return self.client.info("memory")["used_memory"]
