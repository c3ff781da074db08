import re
from pathlib import Path

import pytest

from service.channels.registry import Settings, load_settings
from service.config import SettingsError

TOKEN = "123456789:fake-token-for-tests-on-loopback-00"
SMS = {
    "TWILIO_ACCOUNT_SID": "AC" + "0" * 32,
    "TWILIO_AUTH_TOKEN": "twilio-auth-token",
    "TWILIO_FROM_NUMBER": "+4915112345678",
    "PUBLIC_URL": "https://dice.example.org",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(file=None, **environment):
        if file is not None:
            Path(".env").write_bytes(file.encode() if isinstance(file, str) else file)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return load


def refusal(load, *file, **environment):
    with pytest.raises(SettingsError) as caught:
        load(*file, **environment)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_defaults(load):
    settings = load()
    assert (settings.port, settings.sms_daily_cap, settings.rate_limits) == (8000, 500, True)
    assert (settings.host, settings.redis_url, settings.allowed_chats) == (None, None, None)
    assert settings.telegram_api_url == "https://api.telegram.org"
    assert settings.data_dir.name == "dicecup"
    assert not settings.sms_on
    assert settings.secrets() == []


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("PORT", ' "8080" ', 8080),
        ("PORT", "  ", 8000),
        ("HOST", "[::1]", "::1"),
        ("PUBLIC_URL", "HTTPS://Dice.Example.org/Bot/", "https://dice.example.org/Bot"),
        ("PUBLIC_URL", "http://localhost:8000/", "http://localhost:8000"),
        ("REDIS_URL", "REDISS://:Pw@db:6380/1", "rediss://:Pw@db:6380/1"),
        ("REDIS_URL", "unix:///run/redis.sock", "unix:///run/redis.sock"),
        ("TELEGRAM_BOT_TOKEN", f"“bot{TOKEN}”\r", TOKEN),
        ("TELEGRAM_API_URL", "http://127.0.0.1:8081/", "http://127.0.0.1:8081"),
        ("TWILIO_FROM_NUMBER", "\u202a+1 (202) 555‑0123\u202c", "+12025550123"),
        ("TWILIO_FROM_NUMBER", "0049 (0)151/12345678", "+4915112345678"),
        ("DICECUP_DATA_DIR", "~/dice", Path.home() / "dice"),
        ("DICECUP_TIMEZONE", "america/new york", "America/New_York"),
        ("DICECUP_TIMEZONE", "Berlin", "Europe/Berlin"),
        ("DICECUP_TIMEZONE", "utc", "UTC"),
        ("DICECUP_ALLOWED_CHATS", "[−100123, tg:42; 7,]", {"-100123", "42", "7"}),
        ("DICECUP_SMS_DAILY_CAP", "1.000", 1000),
        ("DICECUP_SMS_DAILY_CAP", "0", 0),
        ("DICECUP_SMS_COUNTRIES", "DE,us uk", {"DE", "US", "GB"}),
        ("DICECUP_SMS_COUNTRIES", "+49; 0045", {"DE", "DK"}),
        ("DICECUP_SMS_COUNTRIES", "", {"DE"}),
        ("DICECUP_BROWSER", "ON", True),
        ("DICECUP_RATE_LIMITS", "Off", False),
    ],
)
def test_values_as_hosts_write_them(load, name, text, value):
    settings = load(**SMS | {name: text})
    assert getattr(settings, name.removeprefix("DICECUP_").lower()) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("PORT", "80800"),
        ("HOST", "0.0.0.0:8000"),
        ("PUBLIC_URL", "my-app.herokuapp.com"),
        ("PUBLIC_URL", "http://my-app.herokuapp.com"),
        ("PUBLIC_URL", "https://my-app.herokuapp.com/telegram"),
        ("PUBLIC_URL", "https://my-app.herokuapp.com/sms/"),
        ("REDIS_URL", "redis://:hunter/2@db:6379"),
        ("REDIS_URL", "redis://:hunter#2@db:6379"),
        ("REDIS_URL", "redis://:hunter2@db/games"),
        ("REDIS_URL", "postgres://me:hunter2@db"),
        ("TELEGRAM_BOT_TOKEN", "the-half-after-the-colon"),
        ("TELEGRAM_WEBHOOK_SECRET", "base64+is/refused="),
        ("TELEGRAM_API_URL", f"https://api.telegram.org/bot{TOKEN}"),
        ("TWILIO_ACCOUNT_SID", "SK0123"),
        ("TWILIO_FROM_NUMBER", "015112345678"),
        ("TWILIO_FROM_NUMBER", "+1 555 0123"),
        ("ADMIN_TOKEN", "pässwort"),
        ("DICECUP_DATA_DIR", "C:\new"),
        ("DICECUP_TIMEZONE", "Mars/Olympus"),
        ("DICECUP_TIMEZONE", "14:30"),
        ("DICECUP_ALLOWED_CHATS", "@my_group"),
        ("DICECUP_ALLOWED_CHATS", "-1,001,234,567,890"),
        ("DICECUP_ALLOWED_CHATS", ",,"),
        ("DICECUP_SMS_DAILY_CAP", "-1"),
        ("DICECUP_SMS_DAILY_CAP", "1.5"),
        ("DICECUP_SMS_COUNTRIES", "DE,XX"),
        ("DICECUP_BROWSER", "maybe"),
    ],
)
def test_a_wrong_value_is_named_and_not_shown(load, name, text):
    message = refusal(load, **SMS | {name: text})
    assert message.startswith(name + " ")
    assert text not in message
    assert "hunter" not in message


@pytest.mark.parametrize("name", SMS)
def test_sms_names_what_it_lacks(load, name):
    assert refusal(load, **SMS | {name: ""}).startswith(f"{name} must be set")


FILE = "PORT=8080\n# Würfel\n\nADMIN_TOKEN=a${b}c\nDICECUP_TIMEZONE=\n"


@pytest.mark.parametrize(
    "saved",
    [
        *(FILE.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        FILE.replace("=", " = ").replace("\n", "  # why\n"),
        "export port=\"8080\"\n  Admin_Token='a${b}c'\nADMIN_TOKEN=\nOTHER_PROGRAM=1",
    ],
)
def test_the_file_however_it_was_saved(load, saved):
    settings = load(saved)
    assert (settings.port, settings.admin_token, settings.timezone) == (8080, "a${b}c", None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_short_file_of_mostly_foreign_letters_is_read(tmp_path, encoding):
    (tmp_path / ".env").write_bytes("DICECUP_DATA_DIR=/home/Ægir/ÅÄÖ".encode(encoding))
    assert str(load_settings(tmp_path / ".env").data_dir) == "/home/Ægir/ÅÄÖ"


def test_a_value_in_a_code_page_is_refused_and_not_guessed_at(load):
    saved = "DICECUP_DATA_DIR=/home/Ægir".encode("cp1252")
    assert refusal(load, saved) == "DICECUP_DATA_DIR has a character that cannot be read. Save .env as UTF-8."


def test_the_environment_outranks_the_file_unless_empty(load):
    settings = load("PORT=1\nHOST=::", PORT="2", HOST="")
    assert (settings.port, settings.host) == (2, "::")


@pytest.mark.parametrize("line", [TOKEN, f"TELEGRAM_BOT_TOKEN: {TOKEN}", f'TELEGRAM_BOT_TOKEN="{TOKEN}'])
def test_a_broken_line_is_numbered_and_not_shown(load, line):
    assert refusal(load, f"PORT=1\n\n{line}\n") == "Line 3 of .env must read NAME=value, or start with #."


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("DICECUP_ALLOWED_CHAT", "DICECUP_ALLOWED_CHATS"),
        ("DICECUP_PORT", "PORT"),
        ("TELEGRAM_TOKEN", "TELEGRAM_BOT_TOKEN"),
        ("TIMEZONE", "DICECUP_TIMEZONE"),
    ],
)
def test_a_mistyped_name_is_pointed_out(load, typed, meant):
    assert refusal(load, f"{typed}=1") == f"{typed} is not a setting. Did you mean {meant}?"


def test_only_our_own_names_are_checked_in_the_environment(load):
    others = {"BROWSER": "firefox", "DICECUP_SERVICE_HOST": "dice", "DICECUP_PORT": "tcp://dice:80"}
    assert load(**others).browser is None
    assert "Did you mean DICECUP_BROWSER?" in refusal(load, DICECUP_BROWSR="on")


def test_the_webhook_secret_is_given_or_derived():
    derived = Settings(_env_file=None, telegram_bot_token=TOKEN).webhook_secret
    assert re.fullmatch(r"[A-Za-z0-9_-]{32,256}", derived)
    assert derived == Settings(telegram_bot_token=TOKEN).webhook_secret
    assert derived != Settings(telegram_bot_token=TOKEN + "1").webhook_secret
    assert Settings(telegram_bot_token=TOKEN, telegram_webhook_secret="0f" * 32).webhook_secret == "0f" * 32


def test_the_browser_is_on_only_in_private_unless_asked_for():
    assert all(map(Settings().browser_on, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(Settings().browser_on, ["0.0.0.0", "::", "", "192.168.1.5"]))
    assert not Settings(public_url="https://dice.example.org").browser_on("127.0.0.1")
    assert not Settings(browser=False).browser_on("127.0.0.1")
    assert Settings(browser=True).browser_on("0.0.0.0")


def test_secrets_are_listed_and_not_in_the_repr(load):
    settings = load(
        **SMS, TELEGRAM_BOT_TOKEN=TOKEN, ADMIN_TOKEN="open-sesame", REDIS_URL="redis://:p%40ss@db"
    )
    expected = {TOKEN, settings.webhook_secret, "twilio-auth-token", "open-sesame", "p%40ss", "p@ss"}
    assert expected <= set(settings.secrets())
    assert not [secret for secret in settings.secrets() if secret in f"{settings!r} {settings}"]
