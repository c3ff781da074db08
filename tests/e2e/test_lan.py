"""`dicecup serve --lan` in one network namespace, and a guest's Chromium in another. The test makes both."""

import json
import re
import secrets
import subprocess
import sys

import pytest

from tests.support.browser import CHEAP_CHROMIUM
from tests.support.cluster import DICECUP, Cluster
from tests.support.machine import find_program
from tests.support.waiting import PATIENCE, until

HOST, GUEST = "192.168.77.1", "192.168.77.2"
ADDRESS_AND_QR = re.compile(r"can play at (\S+)\n[█▀▄ ]{25}")
# The host opens a table on localhost, and prints its code and the address that the page would share.
OPEN_A_TABLE = """
import re, sys, urllib.request as web
url, browser = sys.argv[1], web.build_opener(web.ProxyHandler({}), web.HTTPCookieProcessor())
browser.open(url)
said = b'{"id": "1", "text": "/mia", "name": "Annabel"}'
browser.open(web.Request(url + "/browser/say", said, {"Content-Type": "application/json"}))
tables = (re.search(rb'"table":"(....)"', line) for line in browser.open(url + "/browser/events"))
print(next(filter(None, tables))[1].decode(), browser.open(url + "/browser/address").read().decode())
"""
# The guest takes a seat, and prints the invitation that their own page shows.
VISIT = """
import sys
from playwright.sync_api import sync_playwright
chromium, invitation, *flags = sys.argv[1:]
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
    page.goto(invitation)
    page.fill("#name", "Ben")
    page.click("#accept")
    page.locator("body[data-screen=table]", has_text="Annabel").wait_for()
    page.click("[data-key=qr]")
    page.locator("#share img[src]").evaluate("image => image.decode()")
    print(page.input_value("#share input"))
"""


@pytest.fixture
def two_machines():
    """For each, the words that run a command there. They reach each other and nothing else."""
    ip, names = find_program("ip"), [f"dicecup-{secrets.token_hex(4)}" for _ in range(2)]
    host, guest = names
    steps = [
        *(f"netns add {name}" for name in names),
        f"-n {host} link add eth0 type veth peer name eth0 netns {guest}",
        *(f"-n {name} address add {own}/24 dev eth0" for name, own in ((host, HOST), (guest, GUEST))),
        *(f"-n {name} link set {device} up" for name in names for device in ("lo", "eth0")),
        f"netns exec {host} true",
    ]
    try:
        for step in steps:
            if (done := subprocess.run([ip, *step.split()], capture_output=True, text=True)).returncode:
                pytest.skip(f"network namespaces cannot be made here: {done.stderr.strip()}")
        yield [[ip, "netns", "exec", name] for name in names]
    finally:
        for name in names:
            subprocess.run([ip, "netns", "delete", name], capture_output=True)


def run(machine, script, *words):
    command = [*machine, sys.executable, "-c", script, *words]
    done = subprocess.run(command, capture_output=True, text=True, timeout=3 * PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_an_invitation_opens_from_another_machine(two_machines, chromium, tmp_path):
    host, guest = two_machines
    with Cluster(tmp_path, PYTHONUTF8="1") as site, (tmp_path / "serve.log").open("w") as log:
        command = [*host, DICECUP, "serve", "--lan"]
        site.processes.append(subprocess.Popen(command, env=site.env, cwd=tmp_path, stdout=log, stderr=log))
        printed = until(lambda: ADDRESS_AND_QR.search(site.logs()), explain=site.logs)[1]
        code, address = run(host, OPEN_A_TABLE, site.url).split(" ", 1)
        assert printed == f"http://{HOST}:{site.port}"
        assert json.loads(address) == {"url": printed, "warning": None}
        invitation = f"{printed}/?join={code}"
        assert run(guest, VISIT, chromium, invitation, "--no-proxy-server", *CHEAP_CHROMIUM) == invitation
        assert "Traceback" not in site.logs()
