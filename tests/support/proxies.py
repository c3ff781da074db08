"""Caddy and nginx on loopback, with HTTPS and the configuration in deploy/."""

import os
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import yaml

from tests.support.certificates import self_signed
from tests.support.machine import find_program
from tests.support.waiting import PATIENCE, until

DEPLOY = Path(__file__).parents[2] / "deploy"

# The options keep Caddy to one port on loopback, and out of the machine's list of trusted roots.
_CADDYFILE = """{
    admin off
    default_bind 127.0.0.1
    auto_https disable_redirects
    local_certs
    skip_install_trust
}
import %s
"""
_NGINX = """
daemon off;
master_process off;
pid pid;
events {}
http {
    access_log off;
    %(temporary)s
    server {
        listen %(address)s ssl;
        ssl_certificate cert;
        ssl_certificate_key key;
        %(location)s
    }
}
"""


def caddy(folder, url, upstream):
    """Started by the command in compose.yaml, with a PUBLIC_URL as it is copied from a browser."""
    find_program("caddy")
    (folder / "Caddyfile").write_text(_CADDYFILE % (DEPLOY / "Caddyfile"))
    service = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["caddy"]
    command = [word.replace("$$", "$") for word in service["command"]]
    env = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    env |= {"PATH": os.environ["PATH"], "PUBLIC_URL": f"{url}/", "UPSTREAM": upstream}
    return _running(command, env, folder, url, folder / "caddy/pki/authorities/local/root.crt")


def nginx(folder, url, upstream, location=None):
    """`location` stands in for deploy/nginx.conf."""
    program = find_program("nginx", "/usr/sbin/nginx")
    certificate, _ = self_signed(folder)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    parts = {
        "temporary": " ".join(f"{kind}_temp_path {kind};" for kind in kinds),
        "address": url.removeprefix("https://"),
        "location": (location or (DEPLOY / "nginx.conf").read_text()).replace("127.0.0.1:8000", upstream),
    }
    (folder / "nginx.conf").write_text(_NGINX % parts)
    return _running([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], {}, folder, url, certificate)


def client(url, certificate, address="127.0.0.1"):
    """A visitor who trusts only that certificate, and comes from that address."""
    trust = ssl.create_default_context(cafile=certificate)
    transport = httpx.HTTPTransport(verify=trust, local_address=address)
    return httpx.Client(base_url=url, transport=transport, trust_env=False, timeout=PATIENCE)


@contextmanager
def _running(command, env, folder, url, certificate):
    """Yields the certificate to trust, once the proxy answers with it."""
    log = folder / "log"
    with log.open("w") as output:
        process = subprocess.Popen(command, env=env, cwd=folder, stdout=output, stderr=output)

    def answers():
        assert process.poll() is None, log.read_text()
        with suppress(OSError, httpx.TransportError), client(url, certificate) as visitor:
            return visitor.get("/healthz").is_success

    try:
        until(answers, explain=log.read_text)
        yield certificate
    finally:
        process.kill()
        process.wait()
