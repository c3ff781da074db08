"""The real client over HTTPS, through our own pool, against the fake with a certificate made here."""

import asyncio
import ssl

import pytest
from telegram.error import NetworkError

from service.channels import connections
from service.channels.registry import Settings
from service.channels.telegram.client import new_bot
from tests.support.certificates import self_signed
from tests.support.fakes.telegram import FakeTelegram


@pytest.fixture(autouse=True)
def _trust_is_read_anew(monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    connections._trusted_roots.cache_clear()
    yield
    connections._trusted_roots.cache_clear()


def telegram_with(certificate, key):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return FakeTelegram(tls=tls)


def greet_anna(telegram):
    """Returns her chat."""
    anna = telegram.user("Anna")
    anna.start()
    bot = new_bot(Settings(_env_file=None, telegram_bot_token=telegram.token, telegram_api_url=telegram.url))

    async def send():
        try:
            await bot.send_message(anna.id, "Grüß dich 🎲")
            await bot.send_document(anna.id, b"{}", caption="Proof", filename="proof.json")
        finally:
            await bot.request.shutdown()

    asyncio.run(send())
    return anna.chat


@pytest.mark.parametrize("trusted_by", ["certifi", "the host"])
def test_messages_and_files_go_to_a_server_that_is_trusted(tmp_path, monkeypatch, trusted_by):
    certificate, key = self_signed(tmp_path)
    if trusted_by == "certifi":
        monkeypatch.setattr("certifi.where", lambda: str(certificate))
    else:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with telegram_with(certificate, key) as telegram:
        greeting, proof = greet_anna(telegram).bot_messages
    assert telegram.url.startswith("https://127.0.0.1:")
    assert (greeting.text, proof.file) == ("Grüß dich 🎲", ("proof.json", b"{}"))


@pytest.mark.parametrize(
    ("name", "is_trusted", "reason"),
    [("IP:127.0.0.1", False, "self.signed"), ("DNS:elsewhere.example", True, "mismatch")],
)
def test_a_certificate_that_is_unknown_or_anothers_is_sent_nothing(
    tmp_path, monkeypatch, name, is_trusted, reason
):
    certificate, key = self_signed(tmp_path, name)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with telegram_with(certificate, key) as telegram, pytest.raises(NetworkError, match=reason) as refusal:
        greet_anna(telegram)
    assert telegram.calls == [] and telegram.token not in str(refusal.value)
