"""`dicecup serve` behind the real Caddy and nginx, which take turns at its PUBLIC_URL."""

import re
import sys
from contextlib import contextmanager

import pytest

from service.channels import connections
from tests.support import proxies
from tests.support.cli import dicecup
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.twilio import FakeTwilio
from tests.support.machine import free_port
from tests.support.waiting import until


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """With no Redis on its PATH, so `doctor` has the hardest store to recognise: one that it must copy."""
    url = f"https://127.0.0.1:{free_port()}"
    settings = {"DICECUP_BROWSER": "on", "DICECUP_RATE_LIMITS": "off", "PATH": "/nowhere"}
    with (
        pytest.MonkeyPatch.context() as patch,
        FakeTelegram() as telegram,
        FakeTwilio(public_url=url) as twilio,
        Cluster(tmp_path_factory.mktemp("site"), telegram, twilio, **settings) as cluster,
    ):
        # Telegram posts to four ports only, and none of them is ours to take.
        patch.setattr("tests.support.fakes.telegram_courier.is_local", lambda to: to.startswith(f"{url}/"))
        telegram.webhook_base = twilio.webhook_base = url
        cluster.public_url, cluster.telegram, cluster.twilio = url, telegram, twilio
        cluster.start("serve")
        yield cluster


@pytest.fixture
def behind(site, tmp_path, monkeypatch):
    """Starts a proxy, which `doctor` and the fake providers then trust. Yields a visitor's client."""

    @contextmanager
    def start(proxy, **options):
        with (
            proxy(tmp_path, site.public_url, f"127.0.0.1:{site.port}", **options) as certificate,
            proxies.client(site.public_url, certificate) as visitor,
            proxies.client(site.public_url, certificate) as provider,
        ):

            def post(url, body, headers):
                return provider.post(url, content=body, headers=headers).status_code

            for fake in ("telegram_courier", "twilio"):
                monkeypatch.setattr(f"tests.support.fakes.{fake}.post", post)
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
            visitor.certificate = certificate
            yield visitor

    yield start
    connections._trusted_roots.cache_clear()


def doctor(site, **settings):
    """Its lines on the address, the proxy and the stream."""
    connections._trusted_roots.cache_clear()
    settings = {"PUBLIC_URL": site.public_url, "DICECUP_BROWSER": "on"} | settings
    lines = (
        " ".join(line.split()) for line in dicecup(site.folder, "doctor", **settings).stdout.splitlines()
    )
    return [line for line in lines if re.match(r"\w+ (address|proxy|stream) ", line)]


def verdicts(lines):
    return [" ".join(line.split()[:2]) for line in lines]


def event_with(lines, words):
    """The next event that has those words. The stream never ends, so a proxy that buffers it times out."""
    return until(lambda: words in (line := next(lines)) and line, pause=lambda _: None, explain=lambda: words)


@pytest.mark.parametrize("proxy", [proxies.caddy, proxies.nginx])
def test_friends_on_telegram_and_sms_join_a_table_that_a_page_opened(site, behind, proxy):
    with behind(proxy) as visitor:
        assert "Secure" in visitor.get("/").headers["set-cookie"]
        with visitor.stream("GET", "/browser/events") as stream:
            lines, said = stream.iter_lines(), {"id": "1", "name": "Anna", "text": "/mia"}
            assert visitor.post("/browser/say", json=said, headers={"Origin": site.public_url}).is_success
            code = re.search(r'"table":"(\w+)"', event_with(lines, '"lobby"'))[1]
            ben = site.telegram.user("Benedikt")
            ben.say(f"/join {code}")
            assert event_with(lines, "Benedikt")
            number = "+12025550123" if proxy is proxies.caddy else "+12025550124"
            assert site.twilio.phone(number).text(f"JOIN {code} Cleopatra").status == 200
            assert event_with(lines, "Cleopatra")
        until(lambda: ben.chat.bot_messages)
        assert verdicts(doctor(site)) == ["ok address", "ok stream"]

        if sys.platform == "linux":  # Elsewhere loopback has one address.
            with proxies.client(site.public_url, visitor.certificate, "127.0.0.7") as other:
                seen = other.get("/whoami", headers={"X-Forwarded-For": "192.0.2.9"}).json()
            assert seen["visitor"] == "127.0.0.7"


def test_doctor_names_each_fault_of_a_careless_proxy(site, behind, monkeypatch):
    monkeypatch.setattr("service.channels.browser.doctor.FIRST_EVENT_WITHIN", 0.5)
    careless = """location / {
        proxy_pass http://127.0.0.1:8000;
        proxy_set_header Host localhost;
        proxy_ignore_headers X-Accel-Buffering;
    }"""
    with behind(proxies.nginx, location=careless):
        address, host, visitor, stream = doctor(site)
        assert address.startswith("ok address") and host.startswith("warn proxy It changes the Host header")
        assert visitor.startswith("warn proxy") and "X-Forwarded-For" in visitor
        assert stream.startswith("FAIL stream") and "buffering" in stream

        monkeypatch.delenv("SSL_CERT_FILE")
        (untrusted,) = doctor(site)
        assert untrusted.startswith("FAIL address") and "no valid certificate (self" in untrusted
