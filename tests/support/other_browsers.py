"""Debian's Firefox and WebKit. Playwright drives only its own builds of them, so these speak WebDriver."""

import itertools
import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx

from tests.support.machine import find_program, free_port
from tests.support.waiting import PATIENCE, until

_LONGEST_COMMAND = 3 * PATIENCE


class Window:
    """`send` takes one of WebDriver's commands, by Firefox's name for it, and returns its value."""

    def __init__(self, send):
        self._send = send

    def open(self, url):
        self._send("Navigate", url=url)

    def reload(self):
        self._send("Refresh")

    def run(self, script, *args):
        return self._send("ExecuteScript", script=script, args=args)

    def click(self, x, y, times=1):
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0}, *press * times]
        self._send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])

    def type(self, text):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": keys}])


@contextmanager
def _running(command, folder, **env):
    """Its own home and process group, so that nothing of it outlasts the test."""
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"} | env
    with (folder / "browser.log").open("a") as log:
        process = subprocess.Popen(command, env=env, stdout=log, stderr=log, start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _connect(port, folder):
    def attempt():
        with suppress(ConnectionError):
            return socket.create_connection(("127.0.0.1", port), _LONGEST_COMMAND)

    return until(attempt, explain=(folder / "browser.log").read_text)


@contextmanager
def firefox(folder, site):
    """Debian has no geckodriver, so this speaks Marionette: the same commands, as `length:JSON` over TCP."""
    program, port, ids = find_program("firefox-esr", "firefox"), free_port(), itertools.count(1)
    # With the site for a proxy, Firefox's own requests fail and stay on loopback.
    proxy = {
        "type": 1,
        "http": "127.0.0.1",
        "ssl": "127.0.0.1",
        "http_port": site.port,
        "ssl_port": site.port,
    }
    settings = {f"network.proxy.{name}": value for name, value in proxy.items()} | {
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.connectivity-service.enabled": False,
        "network.trr.mode": 5,
        "marionette.port": port,
    }
    (folder / "user.js").write_text(
        "".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    )
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(folder)]
    with _running(command, folder), _connect(port, folder) as link, link.makefile("rb") as answers:

        def receive():
            length = b""
            while (byte := answers.read(1)).isdigit():
                length += byte
            return json.loads(answers.read(int(length)))

        def send(name, **given):
            body = json.dumps([0, next(ids), f"WebDriver:{name}", given]).encode()
            link.sendall(b"%d:%s" % (len(body), body))
            *_, error, result = receive()
            assert error is None, error
            return result and result.get("value")

        receive()  # Its greeting.
        send("NewSession")
        yield Window(send)


_ROUTES = {
    "Navigate": "url",
    "Refresh": "refresh",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
}


@contextmanager
def webkit(folder, site):
    """WebKitGTK cannot run without a screen, so it gets a virtual one."""
    driver, xvfb, port = find_program("WebKitWebDriver"), find_program("Xvfb"), free_port()
    log = folder / "browser.log"
    with ExitStack() as stack:
        # Xvfb takes a free display, and writes its number once it is ready.
        stack.enter_context(_running([xvfb, "-displayfd", "1", "-screen", "0", "1024x768x24"], folder))
        [display] = until(lambda: [*filter(str.isdigit, log.read_text().split("\n"))], explain=log.read_text)
        env = {"DISPLAY": f":{display}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        stack.enter_context(_running([driver, f"--port={port}"], folder, **env))
        _connect(port, folder).close()
        http = stack.enter_context(httpx.Client(trust_env=False, verify=False, timeout=_LONGEST_COMMAND))

        def post(path, body):
            response = http.post(f"http://127.0.0.1:{port}/session{path}", json=body)
            assert response.is_success, response.text + log.read_text()
            return response.json()["value"]

        session = post("", {"capabilities": {}})["sessionId"]
        yield Window(lambda name, **given: post(f"/{session}/{_ROUTES[name]}", given))
