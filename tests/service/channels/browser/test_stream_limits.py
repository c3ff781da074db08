import secrets
import socket
import subprocess
from collections import Counter
from contextlib import ExitStack

from service.channels.browser.stream_limits import MOST_A_NETWORK
from tests.support.cluster import DICECUP, Cluster
from tests.support.waiting import PATIENCE, until


def open_at_once(site, stack, networks):
    """One stream for each address that a proxy names. Returns how many got each status."""
    lines = [
        stack.enter_context(socket.create_connection(("127.0.0.1", site.port), PATIENCE)) for _ in networks
    ]
    for line, network in zip(lines, networks, strict=True):
        headers = (
            f"Host: localhost\r\nCookie: dicecup={secrets.token_urlsafe(32)}\r\nX-Forwarded-For: {network}"
        )
        line.sendall(f"GET /browser/events HTTP/1.1\r\n{headers}\r\n\r\n".encode())
    return Counter(int(line.recv(12)[-3:]) for line in lines)


def test_streams_opened_at_once_keep_to_the_limits_and_leave_descriptors_for_the_rest(tmp_path):
    with Cluster(tmp_path, DICECUP_BROWSER="on", PUBLIC_URL="https://dice.example") as site:
        command = ["sh", "-c", 'ulimit -n 256 && exec "$0" serve', DICECUP]
        site.processes.append(subprocess.Popen(command, env=site.env, cwd=tmp_path))
        until(site.is_healthy)
        with ExitStack() as stack:
            assert open_at_once(site, stack, ["192.0.2.1"] * 200) == {200: MOST_A_NETWORK, 503: 140}
            others = [f"198.51.100.{n}" for n in range(150)]
            assert open_at_once(site, stack, others) == {200: 4, 503: 146}
            assert site.is_healthy()
        with ExitStack() as stack:
            until(lambda: open_at_once(site, stack, ["192.0.2.1"]) == {200: 1})
