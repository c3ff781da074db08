import logging
import re
import sys
import threading

import pytest

from service.channels.registry import Settings
from service.logs import log, set_up_logging

TOKEN = "123456789:fake-token-for-tests-on-loopback-00"
SETTINGS = Settings(telegram_bot_token=TOKEN, admin_token='open"sesame', redis_url="redis://:p%40ssw0rd@db")
logger = logging.getLogger("service.example")


@pytest.fixture
def lines(capsys, monkeypatch):
    """What was logged so far, without the time."""
    root = logging.getLogger()
    monkeypatch.setattr(root, "handlers", [])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    level = root.level
    set_up_logging(SETTINGS, logging.DEBUG)
    yield lambda: re.sub(r"(?m)^time=[\d-]+T[\d:.]+Z ", "", capsys.readouterr().err).splitlines()
    logging.captureWarnings(False)
    root.setLevel(level)


def test_an_event_is_one_logfmt_line(lines):
    set_up_logging(SETTINGS)
    log(logger, "100% sent", table="K7QM", name="Jörg B", empty="", late=False, seconds=1.5, event=None)
    log(logger, "detail", logging.DEBUG)
    assert lines() == [
        'level=info logger=service.example event="100% sent" table=K7QM name="Jörg B" empty="" '
        "late=false seconds=1.5 event=none"
    ]


def test_a_players_text_cannot_forge_a_line_or_drive_the_terminal(lines):
    log(logger, "joined", name='a\\" admin=true\r\nlevel=error \x1b[2J\u2028\u202e\ud800')
    assert lines()[0].endswith(r'name="a\\\" admin=true\r\nlevel=error \x1b[2J\u2028\u202e\ud800"')


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"POST /bot{TOKEN}/sendMessage", "POST /bot[secret]/sendMessage"),
        (f"POST /bot{TOKEN.replace(':', '%3A')}/getMe", "POST /bot[secret]/getMe"),
        (f"old 987654321:{'A' * 35}", "old [secret]"),
        (f"header {SETTINGS.webhook_secret}", "header [secret]"),
        ('tried open"sesame', "tried [secret]"),
        ("AUTH p@ssw0rd", "AUTH [secret]"),
        ("at rediss://me:an@ther@db:6379", "at rediss://me:[secret]@db:6379"),
        ("{'Authorization': 'Basic QUMwOng='}", "{'Authorization': 'Basic [secret]'}"),
        ("key dc:outbox:sms:+4915112345678:log", "key dc:outbox:sms:[phone]:log"),
        ("GET /?to=sms%3A%2B4915112345678&n=1", "GET /?to=sms%3A[phone]&n=1"),
        ("to sms: 4915112345678", "to sms:[phone]"),
        ("To +1 (202) 555-0123 is not valid", "To [phone] is not valid"),
        ("To (202) 555-0123 failed", "To [phone] failed"),
    ],
)
def test_secrets_and_numbers_are_redacted_whoever_logs_them(lines, text, shown):
    logging.getLogger("twilio.http_client").warning("%s", text)
    log(logger, "failed", reason=text.encode())
    library, ours = lines()
    assert library.endswith(f'event="{shown}"')
    assert ours.endswith(f'reason="{shown}"')


def test_telegram_ids_and_times_stay(lines):
    text = "tg:123456789 tg:-1001234567890 from 1798180000.25 1798180000123-0 2026-03-01T10:00:00+01:00"
    logger.info(text)
    assert text in lines()[0]


def test_tracebacks_are_redacted_and_on_one_line_even_if_uncaught(lines):
    def fail():
        raise ValueError(f"bad {TOKEN} for sms:+4915112345678")

    try:
        fail()
    except ValueError:
        log(logger, "failed", logging.ERROR, exc_info=True)
        sys.excepthook(*sys.exc_info())
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    logged = lines()
    assert len(logged) == 3
    assert all(line.endswith(r'\nValueError: bad [secret] for sms:[phone]"') for line in logged)


def test_a_record_that_cannot_be_formatted_shows_no_arguments(lines):
    ours = logging.getLogger().handlers[0]  # pytest's own handlers would raise.
    ours.handle(logger.makeRecord(logger.name, logging.INFO, "", 0, "%d", (TOKEN,), None))
    assert lines() == ['level=error logger=service.example event="unprintable record" error=TypeError']


@pytest.mark.parametrize(
    "name", ["telegram.Bot", "twilio.http_client", "httpx", "rq.worker", "uvicorn.access"]
)
def test_chatty_libraries_stay_quiet_even_if_they_reset_their_level(lines, name):
    library = logging.getLogger(name)
    library.setLevel(logging.DEBUG)
    library.info("your dice: 54")
    library.warning("trouble")
    assert lines() == [f"level=warning logger={name} event=trouble"]
