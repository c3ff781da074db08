import threading
import time

import click
import pytest

from service.app.inputs import PlayerInput
from service.store import keys
from tests.support.cli import dicecup
from tests.support.rig import Rig, card_in
from tests.support.waiting import until
from workers.cli import admin, main

SMS = {
    "PUBLIC_URL": "https://dicecup.example",
    "TWILIO_ACCOUNT_SID": "AC0",
    "TWILIO_AUTH_TOKEN": "token",
    "TWILIO_FROM_NUMBER": "+12025550100",
}


@pytest.fixture
def rig(redis_url):
    with Rig(redis_url, now=time.time()) as rig:
        yield rig


@pytest.fixture
def run(tmp_path, redis_url):
    return lambda *words, **settings: dicecup(tmp_path, *words, REDIS_URL=redis_url, **settings)


def test_tables_shows_public_facts_and_names_as_text(rig, run):
    assert run("tables").stdout == "No tables.\n"
    group, anna, ben = rig.friends("[red]Anna", "Ben")
    anna.say("/mia", group)
    ben.say("/join", group)
    code = rig.table().code
    rig.twilio.phone("+12025550142").text(f"JOIN {code} Dave")
    rig.chance.dice, rig.chance.opener = [6, 5], 0
    anna.say("/begin", group)
    anna.say("/say 43", group)
    # Names are cleaned on their way in, but a file that is imported may hold anything.
    record = rig.store.redis.hget(keys.TABLE + code, "d")
    rig.store.redis.hset(keys.TABLE + code, "d", record.replace(b'"Ben"', rb'"B\u001b[2J\n\u202e"'))

    _, row, total = run("tables").stdout.splitlines()
    assert row.split()[:5] == [code, "mia", "playing", "1", "43"]
    assert row.endswith(r"[red]Anna (6), B\x1b[2J\n\u202e (6, on turn), Dave (6)")
    assert total == "1 table."
    with_ids = run("tables", "--ids").stdout
    assert f"Anna (6, tg:{anna.id})" in with_ids and "Dave (6)" in with_ids


def test_close_waits_its_turn_and_says_whether_it_took_effect(rig, run, monkeypatch):
    group, *users = rig.friends("Anna", "Ben")
    code = rig.deal(group, users)
    with rig.workers_down():
        users[0].tap(card_in(group), "43")
        result = run("close", code)
        assert result.exit_code == 1 and "not closed yet: no worker is running" in result.stdout
        rig.store.redis.hset(keys.HEARTBEAT, "worker", time.time() + 3600)
        monkeypatch.setattr(admin, "CLOSE_WITHIN", 0)
        assert "the workers are behind" in run("close", code).stdout
    assert (rig.table(code).ending, rig.table(code).moves) == ("closed", 1)
    assert "already over" in run("close", code).stdout
    result = run("close", "Q2QQ\x1b")
    assert result.exit_code == 1 and "no table Q2QQ." in result.stderr


def test_close_sees_a_worker_end_the_table(rig, run):
    group, *users = rig.friends("Anna", "Ben")
    code = rig.deal(group, users)
    rig.store.redis.hset(keys.HEARTBEAT, "worker", time.time() + 3600)

    def work_once():
        until(lambda: rig.store.redis.exists(keys.INBOX + code), 30)
        rig.advancer.step()

    (worker := threading.Thread(target=work_once)).start()
    result = run("close", f" {code.lower()}.")
    worker.join()
    assert (result.exit_code, result.stdout) == (0, f"Table {code} is closed.\n")
    rig.settle()
    assert "host" in group.bot_messages[-1].text


def test_a_blocked_sender_is_ignored_until_unblocked(rig, run):
    _, anna = rig.friends("Anna")
    assert run("block", anna.id).stdout == f"Telegram user {anna.id} is now blocked.\n"
    assert "already" in run("block", anna.id).stdout
    assert "Nobody by that" in run("block", "+1 202 555 0142").stdout
    phone = rig.twilio.phone("+12025550142")
    anna.say("/mia")
    phone.text("NEW MIA")
    assert not list(rig.store.directory.tables()) and not phone.inbox
    assert "no longer" in run("unblock", anna.id).stdout
    assert "was not" in run("unblock", anna.id).stdout
    assert rig.service.intake.hear("again", PlayerInput(sender=f"tg:{anna.id}", text="/mia")) == "stored"


def test_a_browser_is_blocked_by_its_id_in_the_list(rig, run):
    browser = "web:" + "0123456789abcdef" * 2
    rig.service.intake.hear("first", PlayerInput(sender=browser, text="/mia", name="Troll"))
    rig.settle()
    assert f"Troll (6, {browser})" in run("tables", "--ids").stdout
    assert "is now blocked" in run("block", browser, **SMS).stdout
    assert rig.service.intake.hear("second", PlayerInput(sender=browser, text="/mia")) == "blocked"
    assert "no longer" in run("unblock", browser[4:].upper(), **SMS).stdout


def test_senders_are_read_as_people_write_them(rig, run):
    forms = {
        "tg:123456789": [
            "123456789",
            " ID: 123456789",
            "tg:123456789",
            "tg://user?id=123456789",
            "１２３４５６７８９",
        ],
        "tg:2025550142": ["tg:2025550142"],
        "sms:+12025550142": [
            *("+12025550142", "+1 (202) 555-0142", "001 202 555 0142", "(202) 555‑0142", "202.555.0142"),
            *("\u202a+1\xa0202\xa0555\xa00142\u202c", "tel:+1-202-555-0142", "sms:2025550142"),
        ],
        "sms:+4915123456789": ["+49 (0)151 234 567 89", "004915123456789"],
    }
    for sender, written in forms.items():
        for form in written:
            run("block", *form.split(" "), **SMS)
            assert rig.store.redis.spop(keys.BLOCKED, 9) == [sender.encode()], form
    refusals = {
        "2025550142": "tg:2025550142 or +12025550142",
        "@anna": "Give an id",
        "-1001234567890": "DICECUP_ALLOWED_CHATS",
        "Anna": "SENDER must be",
        "+1202": "SENDER must be",
        "": "SENDER must be",
    }
    for form, why in refusals.items():
        result = run("block", form, **SMS)
        assert result.exit_code == 1 and why in result.stderr, form
    assert "country code" in run("block", "(202) 555-0142").stderr
    assert not rig.store.redis.exists(keys.BLOCKED)


COMMANDS = [
    *("serve", "web", "worker", "release", "doctor", "tables", "usage", "failed"),
    *("close K7QM", "block 1", "unblock 1", "export out", "import in"),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_wrong_setting_stops_a_command_with_one_line(tmp_path, command):
    for name, value in {"PORT": "eighty", "TELEGRAM_BOT_TOKEN": "hunter2", "DICECUP_TIMEZON": "UTC"}.items():
        result = dicecup(tmp_path, *command.split(), **{name: value})
        (line,) = result.output.splitlines()
        assert result.exit_code == 1 and name in line and "hunter2" not in line


def test_only_the_commands_for_players_are_not_tried_with_wrong_settings():
    tried = {command.split()[0] for command in COMMANDS}
    assert set(main.list_commands(click.Context(main))) - tried == {"play", "arena", "solve", "verify"}


@pytest.mark.parametrize("command", ["tables", "usage", "failed", "close K7QM", "block 1", "export out"])
def test_a_newer_store_is_left_alone(rig, run, command):
    rig.store.redis.set(keys.FORMAT, 99)
    result = run(*command.split())
    assert result.exit_code == 1 and "format 99" in result.stderr


def test_everyone_whom_a_cup_waits_for_is_on_turn(rig, run):
    group, *users = rig.friends("Anna", "Ben", "Cleo", "Dave")
    rig.deal(group, users, "/mia cups=2")
    assert "Anna (6, on turn), Ben (6), Cleo (6, on turn), Dave (6)\n" in run("tables").stdout


def test_a_damaged_table_is_named_by_the_list_and_stops_close_with_one_line(rig, run):
    group, *users = rig.friends("Anna", "Ben")
    code = rig.deal(group, users)
    rig.store.redis.hset(keys.TABLE + code, "d", '{"code":')

    listed = run("tables")
    assert (listed.exit_code, listed.stdout) == (0, "No tables.\n")
    assert f'event="table cannot be read" table={code}' in listed.stderr

    closed = run("close", code)
    (line,) = closed.output.splitlines()
    assert closed.exit_code == 1 and "is damaged" in line
