import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import redis

from service.store import keys
from tests.support.cli import FIXTURE, dicecup
from tests.support.fakes.telegram import FakeTelegram
from tests.support.redis_server import running_redis


class Site:
    """Stands at PUBLIC_URL. It answers as the patient's web process would, until a test changes that."""

    def __init__(self):
        self.status, self.body = 200, b'{"store": "ours", "host": "", "visitor": ""}'
        self.server = HTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def _handler(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response_only(site.status)
                if site.status == 308:
                    self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(site.body)

        return Handler

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class Patient:
    """A deployment with nothing wrong, until a test breaks something."""

    def __init__(self, folder, url, client, telegram, site):
        self.folder, self.redis, self.telegram, self.site = folder, client, telegram, site
        self.settings = {
            "REDIS_URL": url,
            "PUBLIC_URL": site.url,
            "TELEGRAM_BOT_TOKEN": telegram.token,
            "TELEGRAM_API_URL": telegram.url,
        }
        client.hset(keys.HEARTBEAT, mapping=dict.fromkeys(("web", "worker"), time.time() + 3600))
        client.set(keys.CLAIM + "name", "ours")
        telegram.courier.webhook_url = f"{site.url}/telegram"

    def complaints(self, **settings):
        """Every line but the good news, joined."""
        result = dicecup(self.folder, "doctor", **self.settings | settings)
        assert self.telegram.token not in result.output and "hunter2" not in result.output
        assert result.exit_code == ("FAIL" in result.stdout)
        *lines, _ = result.stdout.splitlines()
        return " | ".join(" ".join(line.split()) for line in lines if not line.startswith("ok"))


@pytest.fixture
def patient(tmp_path):
    options = ("--appendonly", "yes", "--appendfsync", "always")
    with (
        running_redis(tmp_path, *options) as url,
        redis.Redis.from_url(url) as client,
        FakeTelegram() as fake,
        closing(Site()) as site,
    ):
        yield Patient(tmp_path, url, client, fake, site)


def test_it_says_how_to_switch_inline_mode_on(patient):
    patient.telegram.inline.is_on = False
    complaints = patient.complaints()
    assert complaints.startswith("warn inline") and "/setinline to @BotFather" in complaints


def test_a_sound_deployment_passes_and_is_not_touched(patient):
    assert patient.complaints() == ""
    assert set(patient.redis.keys()) == {keys.HEARTBEAT.encode(), f"{keys.CLAIM}name".encode()}
    assert {call.method for call in patient.telegram.calls} == {"getMe", "getWebhookInfo"}


@pytest.mark.parametrize(
    ("command", "start", "advice"),
    [
        ("CONFIG SET appendonly no", "warn persistence None found", "appendonly yes"),
        ("CONFIG SET appendfsync everysec", "warn persistence", "appendfsync always"),
        ("CONFIG SET maxmemory 1gb maxmemory-policy allkeys-lru", "FAIL eviction", "noeviction"),
        ("CONFIG SET maxmemory 1", "FAIL memory", "Raise maxmemory"),
        ("REPLICAOF 127.0.0.1 0", "FAIL redis It is a replica", "the primary"),
        ("ACL SETUSER default -info -config", "warn redis", "Ask the provider"),
        (f"SET {keys.FORMAT} 99", "FAIL store", "Upgrade dicecup"),
        (f"HSET {keys.HEARTBEAT} worker 0", "FAIL workers", "dicecup worker"),
        (f"HDEL {keys.HEARTBEAT} web", "FAIL web", "dicecup web"),
    ],
)
def test_each_fault_in_redis_is_named_with_its_cure(patient, command, start, advice):
    patient.redis.execute_command(*command.split())
    complaint = patient.complaints(TELEGRAM_BOT_TOKEN="").partition(" | warn token Telegram is off")[0]
    assert complaint.startswith(start) and advice in complaint and "|" not in complaint


@pytest.mark.parametrize("appendonly", ["yes", "no"])
def test_a_provider_that_withholds_config_still_passes(patient, appendonly):
    patient.redis.config_set("appendonly", appendonly)
    patient.redis.execute_command("ACL", "SETUSER", "default", "-config")
    complaint = patient.complaints()
    assert complaint.startswith("warn persistence") and "unknown" in complaint and "|" not in complaint


def test_each_fault_at_telegram_is_named_with_its_cure(patient):
    assert "FAIL token TELEGRAM_BOT_TOKEN was refused" in patient.complaints(TELEGRAM_BOT_TOKEN="1:hunter2")
    patient.telegram.fail_next("getMe", status=502)
    assert "FAIL token Telegram did not answer" in patient.complaints()
    assert "PUBLIC_URL is unset, so dicecup polls. Run `dicecup release`" in patient.complaints(PUBLIC_URL="")
    moved = f"{patient.site.url}/new"
    assert f"should be {moved}/telegram" in patient.complaints(PUBLIC_URL=moved)
    patient.telegram.courier._target = lambda: None
    patient.telegram.courier._last_error = {
        "last_error_date": int(time.time()),
        "last_error_message": "\x1b[2J",
    }
    patient.telegram.user("Anna").start()
    assert r"FAIL webhook Telegram reports “\x1b[2J”, with 1 update waiting" in patient.complaints()


def test_each_fault_at_the_public_address_is_named_with_its_cure(patient):
    for status, body, fault in [
        (200, b'{"store": "theirs", "host": "", "visitor": ""}', "reaches another dicecup"),
        (200, b"<h1>Welcome to nginx!</h1>", "answers 200, but not as dicecup does. Point the proxy"),
        (200, b'{"store": "\xff"}', "answers 200"),
        (502, b"", "answers 502"),
        (308, b"", "redirects to /elsewhere"),
    ]:
        patient.site.status, patient.site.body = status, body
        complaint = patient.complaints()
        assert complaint.startswith("FAIL address") and fault in complaint and "|" not in complaint
    patient.site.close()
    assert patient.complaints().startswith(f"warn address {patient.site.url} does not answer from here")


def test_telegram_is_checked_even_if_redis_is_down(patient, tmp_path):
    complaints = patient.complaints(REDIS_URL=f"unix://:hunter2@{tmp_path}/none", PUBLIC_URL="")
    assert complaints.startswith("FAIL store") and "FAIL webhook" in complaints


def test_it_makes_no_store_and_converts_none(tmp_path):
    assert "where there is no store" in dicecup(tmp_path, "doctor").stdout
    assert list(tmp_path.iterdir()) == []
    (data := tmp_path / "data").mkdir()
    old = FIXTURE.with_name("format-1-store.json").read_bytes()
    (data / "store.json").write_bytes(old)
    assert "No heartbeat" in dicecup(tmp_path, "doctor").stdout
    assert {file.name: file.read_bytes() for file in data.glob("store*")} == {"store.json": old}
