"""Telegram's side of the door: what is acknowledged, and what is never stored."""

import asyncio
import copy
import json
import logging
from random import Random

import pytest
import redis

from service.channels.telegram.inbound import TelegramReceiver
from service.channels.telegram.markup import MAX_TEXT, as_html, as_pop_up
from service.chat.text import bold
from service.config import SettingsError
from tests.support.cli import dicecup
from tests.support.fakes.telegram import FakeTelegram
from tests.support.rig import POLLING, Rig, card_in

JUNK = [None, True, 0, -1, 2**70, 1.5, "", "x", "\ud83d", "\0", "9" * 5000, [], [1], {}, {"id": None}]


def post(rig, secret=None, **body):
    headers = {"X-Telegram-Bot-Api-Secret-Token": secret or rig.settings.webhook_secret}
    return rig.request("POST", "/telegram", headers=headers, **body).status_code


def held_back(rig, action):
    """The update that an action makes, not yet delivered."""
    sink, rig.telegram.sink = rig.telegram.sink, lambda update: None
    action()
    rig.telegram.sink = sink
    return rig.telegram.updates[-1]


def test_a_wrong_or_missing_secret_gets_403(rig):
    update = held_back(rig, lambda: rig.telegram.user("Anna").say("/mia"))
    assert post(rig, "guess", json=update) == rig.request("POST", "/telegram", json=update).status_code == 403
    assert not rig.store.redis.keys("dc:seen:*")


def test_what_is_no_update_gets_200_and_is_not_stored(rig):
    for body in (b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"update_id": 1}', b"[" * 50_000):
        assert post(rig, content=body) == 200, body[:20]
    assert not rig.store.redis.keys("dc:seen:*")


def mangled(value, chance):
    value = copy.deepcopy(value)
    holder = value
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.8):
            break
        holder = holder[key]
    if chance.random() < 0.3:
        del holder[key]
    else:
        holder[key] = chance.choice(JUNK)
    return value


def test_mangled_updates_are_acknowledged_and_break_nothing(rig):
    group, anna, ben = rig.friends("Anna", "Ben", forum=True)
    rig.deal(group, [anna, ben], topic=3)
    actions = [
        lambda: anna.tap(card_in(group), "My dice"),
        lambda: ben.say("/kick Anna", group, topic=3),
        lambda: ben.say("status", reply_to=card_in(group)),
        lambda: ben.say("/help"),
        anna.unblock,
        lambda: rig.telegram.user("Cleo").join(group),
    ]
    samples, chance = [held_back(rig, action) for action in actions], Random(1)
    with rig.workers_down():
        for number in range(400):
            update = mangled(chance.choice(samples) | {"update_id": number}, chance)
            assert post(rig, content=json.dumps(update)) == 200
    rig.telegram.refusals.clear()
    anna.say("/say 43", group, topic=3)
    assert rig.table().moves == 1


def test_mangled_button_data_is_always_answered_and_moves_nothing_for_a_seat_not_on_turn(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, [anna, ben, cleo])
    card, game, chance = card_in(group), rig.table().game, Random(1)
    genuine = [button.data for row in card.buttons for button in row]

    def mangled_data():
        data = list(chance.choice(genuine))
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.choice(
                ["", ":", "9" * 9, "-", "\n", "é", "<", "{", "*", "0"]
            )
        return "".join(data)

    for _ in range(10):
        with rig.workers_down():
            taps = [ben.tap_data(card, mangled_data()) for _ in range(15)]
        assert all(tap.answer for tap in taps)
    assert rig.table().game == game


def test_an_update_that_could_not_be_stored_gets_503_and_counts_once_when_repeated(rig, monkeypatch):
    anna = rig.telegram.user("Anna")
    update = held_back(rig, lambda: anna.say("/mia"))

    def fail(*_, **__):
        raise redis.ConnectionError

    for broken in (rig.store.inboxes, "accept"), (rig.backend, "save"):
        with monkeypatch.context() as patch:
            patch.setattr(*broken, fail)
            assert post(rig, json=update) == 503
    rig.telegram.redeliver(update)
    assert len(list(rig.store.directory.tables())) == 1


def test_a_tap_that_waited_too_long_counts_but_is_not_answered(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    with rig.workers_down():
        tap = anna.tap(card_in(group), "43")
        rig.clock.now += 60
    assert tap.answer is None and rig.table().moves == 1


def test_the_webhook_is_registered_once_however_often_the_web_process_starts(rig):
    rig.restart()
    assert [call.method for call in rig.telegram.calls].count("setWebhook") == 1
    assert rig.telegram.webhook_url == "https://dicecup.example/telegram"


async def start_receiver(settings, rig):
    receiver = TelegramReceiver(settings, rig.store, rig.service.intake, rig.service.deployment)
    try:
        await receiver.start()
    finally:
        await receiver.close()


def test_a_refused_token_stops_start_up_without_showing_it():
    token = "42:" + "wrong" * 7
    with Rig() as rig, pytest.raises(SettingsError, match="TELEGRAM_BOT_TOKEN") as refusal:
        settings = rig.settings.model_copy(update={"telegram_bot_token": token})
        asyncio.run(start_receiver(settings, rig))
    assert token not in str(refusal.value)


def test_long_texts_keep_their_end_and_pop_ups_their_start():
    assert len(html := as_html([*["line\n"] * 2000, bold("54")])) < MAX_TEXT + 10 and html.endswith(
        "<b>54</b>"
    )
    assert as_pop_up(["a" + "🎲" * 150]) == "a" + "🎲" * 99 + "…"


def test_a_bare_command_reaches_us_only_while_no_other_bot_has_posted_since(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    anna.say("/mia", group, bare=True)
    assert not group.bot_messages
    rig.deal(group, [anna, ben])
    anna.say("/say 43", group, bare=True)
    assert rig.table().moves == 1
    group.another_bot_posts()
    ben.say("/roll", group, bare=True)
    assert rig.table().moves == 1
    ben.say("/roll", reply_to=card_in(group), bare=True)
    assert rig.table().moves == 2


def test_a_command_in_reply_to_a_very_long_post_is_obeyed(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    command = anna.say("/mia", reply_to=ben.say("x" * 72_000, group))
    assert len(json.dumps(command.update)) > 72_000 and "Join" in card_in(group).labels


def test_a_body_is_read_only_with_the_secret_and_only_up_to_a_megabyte(rig):
    update, read = json.dumps(held_back(rig, lambda: rig.telegram.user("Anna").say("/mia"))).encode(), []

    async def padded(kilobytes):
        for chunk in (update, *[b" " * 1024] * kilobytes):
            read.append(chunk)
            yield chunk

    assert post(rig, "guess", content=padded(5000)) == 403 and not read
    assert post(rig, content=padded(5000)) == 200 and len(read) == 1025
    assert not rig.store.redis.keys("dc:seen:*")
    assert post(rig, content=padded(1023)) == 200 and rig.store.redis.keys("dc:seen:*")


def test_a_polled_update_that_cannot_be_parsed_is_skipped_and_not_logged(new_rig, caplog):
    caplog.set_level(logging.WARNING)
    with new_rig(**POLLING) as rig:
        rig.telegram.sink, anna, ben = None, rig.telegram.user("Anna"), rig.telegram.user("Ben")
        anna.say("my own words").update["message"]["chat"] = "of an unknown shape"
        ben.say("/mia").update["message"]["link_preview_options"] = "of an unknown shape, and not read"
        rig.check_telegram()
        rig.check_telegram()
        assert [seat.name for seat in rig.table().seats] == ["Ben"] and rig.telegram.pending == 0
    assert [record.getMessage() for record in caplog.records] == ["unusable update"]
    assert "Anna" not in (logged := repr(vars(caplog.records[0]))) and "own words" not in logged


@pytest.mark.parametrize(
    "origin",
    [
        {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Dora"}},
        {"via_bot": {"id": 7, "is_bot": True, "first_name": "Quotes"}},
    ],
)
def test_someone_elses_words_are_no_command(rig, origin):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, [anna, ben, cleo])
    table, seen, told = rig.table(), len(group.history), len(ben.chat.bot_messages)
    ben.say("/leave", group, **origin)
    assert len(group.history) == seen + 1
    ben.say("/leave", **origin)
    assert rig.table().lives == table.lives and len(ben.chat.bot_messages) == told + 1


def test_admins_are_known_though_the_bot_is_no_admin(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    group.admins.append(anna)
    rig.telegram.fail_next("getChatMember", status=400, times=9)
    rig.deal(group, [anna, ben, cleo])
    anna.say("/kick Ben", group)
    assert rig.table().lives == (6, 0, 6)


@pytest.mark.parametrize("upgrade", ["none", "announced", "unannounced"])
def test_an_admins_command_sent_in_private_needs_no_vote(rig, upgrade):
    group, anna, *others = rig.friends("Anna", "Ben", "Cleo", "Dora")
    group.admins.append(anna)
    rig.deal(group, [anna, *others])
    {"none": list, "announced": group.upgrade, "unannounced": lambda: held_back(rig, group.upgrade)}[
        upgrade
    ]()
    anna.say("/kick Ben")
    assert rig.table().lives == (6, 0, 6, 6)
    others[1].say("/abandon")
    assert rig.table().status == "playing"


def test_admins_are_asked_for_only_where_it_matters_and_silence_means_a_vote(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    group.admins.append(anna)
    rig.deal(group, [anna, ben, cleo])
    anna.say("43")
    anna.say("/timezone Berlin")
    assert "getChatAdministrators" not in {call.method for call in rig.telegram.calls}
    rig.telegram.fail_next("getChatAdministrators", status=502)
    anna.say("/kick Ben")
    assert rig.table().lives == (6, 6, 6) and "Remove Ben?" in card_in(group).text


def test_a_public_url_that_telegram_refuses_is_named_at_start_and_by_release_and_doctor(tmp_path, redis_url):
    url = "https://dicecup.example:8000"
    with Rig(**POLLING) as rig, pytest.raises(SettingsError, match=r"PUBLIC_URL .* only on ports 80, 88"):
        settings = rig.settings.model_copy(update={"public_url": url})
        asyncio.run(start_receiver(settings, rig))
    with FakeTelegram() as fake:
        env = {"TELEGRAM_BOT_TOKEN": fake.token, "TELEGRAM_API_URL": fake.url, "PUBLIC_URL": url}
        for command in ("release", "doctor"):
            result = dicecup(tmp_path, command, REDIS_URL=redis_url, **env)
            assert result.exit_code and "PUBLIC_URL" in result.output and "ports 80, 88" in result.output
