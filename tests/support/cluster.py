"""The service as real processes, for tests and benchmarks."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import redis

from tests.support.forked import Forked, dicecup_script
from tests.support.machine import free_port
from tests.support.rig import ADMIN
from tests.support.waiting import until

DICECUP = str(Path(sys.executable).with_name("dicecup"))


class Cluster:
    """Runs `dicecup` commands in `folder`, logging to files there. `settings` are environment variables."""

    forks = False
    """The tests turn this on. The benchmarks measure starts and memory, so theirs must be whole."""

    def __init__(self, folder, telegram=None, twilio=None, polling=False, **settings):
        self.folder, self.port = Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = os.environ | {
            "HOST": "127.0.0.1",
            "PORT": str(self.port),
            "ADMIN_TOKEN": ADMIN["Authorization"].split()[1],
            "DICECUP_DATA_DIR": str(self.folder / "data"),
            # The service probes its PUBLIC_URL. With itself for a proxy, that fails and stays on loopback.
            "https_proxy": self.url,
            "no_proxy": "127.0.0.1,localhost",
        }
        if telegram:
            self.env |= {"TELEGRAM_BOT_TOKEN": telegram.token, "TELEGRAM_API_URL": telegram.url}
            self.env |= {} if polling else {"PUBLIC_URL": self.url}
        if twilio:
            self.env |= {
                "PUBLIC_URL": twilio.public_url,
                "TWILIO_ACCOUNT_SID": twilio.account_sid,
                "TWILIO_AUTH_TOKEN": twilio.auth_token,
                "TWILIO_FROM_NUMBER": twilio.number,
                "TWILIO_API_URL": twilio.url,
            }
        for fake in filter(None, (telegram, twilio)):
            fake.webhook_base = self.url
        self.env |= settings
        self.processes = []
        # One client for all the polling. Each call has its own connection, as the server comes and goes.
        self._http = httpx.Client(verify=False, trust_env=False, headers={"Connection": "close"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        # A private Redis outlives a `serve` that is killed.
        socket = self.folder / "data" / "redis" / "redis.sock"
        if socket.exists():
            with suppress(redis.RedisError), redis.Redis(unix_socket_path=str(socket), retry=None) as client:
                client.shutdown(nosave=True)

    def spawn(self, command, log=None):
        self.processes.append(process := self._begin([command], log or self.folder / f"{command}.log"))
        return process

    def run(self, *words):
        """A host's command, which must succeed."""
        log = self.folder / "host.log"
        process = self._begin(words, log)
        try:
            assert process.wait() == 0, log.read_text()
        finally:
            process.kill()

    def _begin(self, words, log):
        if self.forks:
            return Forked(dicecup_script(*words), self.env, self.folder, stdout=log, stderr=log)
        with log.open("a") as output:
            command = [DICECUP, *words]
            return subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=output, stderr=output)

    def start(self, *commands):
        """Returns once the web process answers that a worker is alive."""
        started = [self.spawn(command) for command in commands]

        def is_up():
            assert all(process.poll() is None for process in started), self.logs()
            return self.is_healthy()

        until(is_up, explain=self.logs)
        return started

    def is_healthy(self):
        try:
            return self._http.get(f"{self.url}/healthz").status_code == 200
        except httpx.TransportError:
            return False

    def kill(self, how=signal.SIGKILL):
        """Returns the exit codes."""
        ending, self.processes = self.processes, []
        for process in ending:
            process.send_signal(how)
        return [process.wait(30) for process in ending]

    def is_idle(self):
        """Whether no input and no message is waiting."""
        try:
            metrics = self._http.get(f"{self.url}/metrics", headers=ADMIN).text.splitlines()
        except httpx.TransportError:
            return False
        backlogs = [float(line.split()[-1]) for line in metrics if line.startswith("dicecup_backlog")]
        return bool(backlogs) and not any(backlogs)

    def tables(self):
        return self._http.get(f"{self.url}/admin/tables", headers=ADMIN).json()["tables"]

    def logs(self):
        return "".join(log.read_text() for log in sorted(self.folder.glob("*.log")))
