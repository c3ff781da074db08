"""`dicecup` as a real process that need not import anything: it is forked from one that has.

Imports are nearly all that a start costs. The tests of the Procfile, `--lan` and `play` start from nothing.
"""

import multiprocessing
import os
import subprocess
import sys

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.preloaded", __name__])


class Forked:
    """As much of `subprocess.Popen` as a `Cluster` needs. All output is appended to the file `log`."""

    def __init__(self, words, env, folder, log):
        self._words = words
        self._process = _CONTEXT.Process(target=_run, args=(words, env, folder, log), daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self._words, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self._process.kill()


def _run(words, env, folder, log):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    with open(log, "a") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())

    from workers.cli import main

    main(words, "dicecup")
