"""Real processes that need not import the service: they are forked from one that has.

Imports are nearly all that a start costs. The tests of the Procfile and `--lan`, and one of `play`, start
from nothing.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.waiting import PATIENCE

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.preloaded", __name__])


def dicecup_script(*words):
    return f"from workers.cli import main; main({list(words)!r}, 'dicecup')"


class Forked:
    """As much of `subprocess.Popen` as a `Cluster` needs. Its three streams are paths."""

    def __init__(self, script, env, folder, stdout, stderr, stdin=os.devnull):
        self._script = script
        arguments = (script, env, folder, stdin, stdout, stderr)
        self._process = _CONTEXT.Process(target=_become, args=arguments, daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self._script, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self._process.kill()


def run_forked(script, folder, typed="", **env):
    """As `subprocess.run` with its output captured as text."""
    with tempfile.TemporaryDirectory() as streams:
        stdin, stdout, stderr = (Path(streams, name) for name in ("in", "out", "err"))
        stdin.write_bytes(typed.encode())
        process = Forked(script, os.environ | env, folder, stdout, stderr, stdin)
        try:
            code = process.wait(PATIENCE)
        finally:
            process.kill()
        return subprocess.CompletedProcess(script, code, stdout.read_text("utf-8"), stderr.read_text("utf-8"))


def _become(script, env, folder, stdin, stdout, stderr):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    for number, (path, mode) in enumerate([(stdin, "rb"), (stdout, "ab"), (stderr, "ab")]):
        with open(path, mode) as file:
            os.dup2(file.fileno(), number)
    sys.stdin = os.fdopen(0)  # multiprocessing has closed the first.
    exec(script, {})
