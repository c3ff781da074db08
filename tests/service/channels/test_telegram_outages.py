"""While Telegram cannot bring us moves, its players' clocks stand still."""

import asyncio
import json
import logging

import aiohttp
import pytest

from service.channels.telegram.outages import TelegramWatch
from service.channels.telegram.polling import BATCH, LONG_POLL
from service.wiring import Service
from tests.support.rig import MINUTE, POLLING, card_in, posts_in

TURN = 5 * MINUTE


@pytest.fixture
def polling_rig(new_rig):
    with new_rig(**POLLING) as rig:
        yield rig


def begin(rig):
    """Anna has a minute of her turn left. From now on, what players do waits at Telegram."""
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia turn=5m")
    rig.wait(TURN - MINUTE)
    rig.check_telegram()
    rig.telegram.sink = None
    return group, anna, ben


def go_on(rig, seconds):
    for _ in range(seconds // 30):
        rig.check_telegram()
        rig.wait(30)


def has_timed_out(rig):
    return "ran out of time" in rig.transcript()


def check_that_the_move_counts_and_clocks_run_again(rig, group):
    rig.check_telegram()
    assert "Anna says 43" in card_in(group).text and not has_timed_out(rig)
    rig.wait(TURN + MINUTE)
    assert has_timed_out(rig)


@pytest.mark.parametrize("status", [502, 409, 401, None], ids=["down", "conflict", "revoked", "dropped"])
def test_a_move_made_in_time_counts_once_polling_works_again(polling_rig, status, caplog):
    rig = polling_rig
    group, anna, _ = begin(rig)
    caplog.set_level(logging.WARNING)
    if status:
        rig.telegram.fail_next("getUpdates", status=status, times=99)
    else:
        rig.telegram.hang_next("getUpdates", seconds=0, times=99)
    anna.say("43")
    go_on(rig, 3 * MINUTE)
    assert not has_timed_out(rig) and len(caplog.records) == 1
    rig.telegram.clear_faults()
    check_that_the_move_counts_and_clocks_run_again(rig, group)


def test_the_time_before_a_dead_link_was_noticed_is_given_back(polling_rig):
    rig = polling_rig
    begin(rig)
    rig.telegram.fail_next("getUpdates")
    rig.wait(50)
    rig.check_telegram()
    rig.check_telegram()
    rig.wait(50)
    assert not has_timed_out(rig)
    rig.wait(TURN)
    assert has_timed_out(rig)


def test_a_poll_is_given_up_within_ten_seconds(polling_rig, monkeypatch):
    patience = []

    async def hang(*_, data, timeout, **__):
        patience.append(timeout.total - json.loads(data.decode())["timeout"])
        raise TimeoutError

    monkeypatch.setattr(aiohttp.ClientSession, "_request", hang)
    polling_rig.check_telegram()
    assert 0 < patience[0] <= 10 - LONG_POLL


def test_the_outage_lasts_until_the_whole_backlog_is_stored(polling_rig):
    rig = polling_rig
    group, anna, _ = begin(rig)
    rig.telegram.fail_next("getUpdates")
    rig.check_telegram()
    for _ in range(BATCH):
        rig.telegram.user("Cleo").join(group)
    anna.say("43")
    rig.check_telegram()
    rig.wait(2 * TURN)
    rig.check_telegram()
    assert "Anna says 43" in card_in(group).text and not has_timed_out(rig)


@pytest.mark.parametrize("settings", [{}, POLLING], ids=["webhook", "polling"])
def test_clocks_stand_still_if_telegram_cannot_be_reached_at_start(new_rig, settings):
    with new_rig(**settings) as rig:
        begin(rig)
        rig.telegram.fail_next("getMe", status=502)
        rig.restart()
        rig.wait(2 * TURN)
        assert not has_timed_out(rig)
        rig.check_telegram()
        rig.wait(2 * TURN)
        assert has_timed_out(rig)


def test_a_move_made_in_time_counts_once_the_webhook_works_again(rig):
    sink = rig.telegram.sink
    group, anna, _ = begin(rig)
    anna.say("43")
    for _ in range(3):
        rig.telegram.fail_delivery()
        go_on(rig, 2 * MINUTE)
    rig.telegram.sink = sink
    rig.telegram.deliver_backlog()
    check_that_the_move_counts_and_clocks_run_again(rig, group)


def test_clocks_stand_still_while_the_webhook_is_gone(rig):
    begin(rig)
    ours, rig.telegram.courier.webhook_url = rig.telegram.webhook_url, ""
    go_on(rig, 2 * MINUTE)
    assert not has_timed_out(rig)
    rig.telegram.courier.webhook_url = ours
    go_on(rig, TURN + MINUTE)
    assert has_timed_out(rig)


def test_a_move_counts_that_was_made_just_before_the_deadline_while_a_poll_hung(polling_rig):
    rig = polling_rig
    group, anna, _ = begin(rig)
    rig.gives_proof = False
    rig.wait(MINUTE - 5)
    anna.say("43")
    rig.wait(5 + 4)
    assert not has_timed_out(rig)
    rig.gives_proof = True
    check_that_the_move_counts_and_clocks_run_again(rig, group)


def test_a_roll_that_arrives_after_the_deadline_leaves_time_to_claim(polling_rig):
    rig = polling_rig
    _, anna, ben = begin(rig)
    anna.say("43")
    rig.check_telegram()
    rig.gives_proof = False
    rig.wait(TURN - 5)
    ben.say("roll")
    rig.wait(10)
    rig.gives_proof = True
    go_on(rig, MINUTE)
    assert "Your dice" in ben.chat.last.text and not has_timed_out(rig)
    go_on(rig, TURN)
    assert has_timed_out(rig)


@pytest.mark.parametrize("proof", ["update", "probe"])
def test_an_empty_queue_is_no_recovery_once_a_tap_may_have_been_dropped(rig, proof):
    sink = rig.telegram.sink
    _, anna, ben = begin(rig)
    rig.answers_publicly = False
    anna.tap(anna.chat.last, anna.chat.last.labels[0])
    rig.telegram.fail_delivery()
    go_on(rig, 2 * TURN)
    assert rig.telegram.pending == 0 and not has_timed_out(rig) and rig.store.heartbeat.cut_off_channels()

    rig.restart()
    rig.check_telegram()
    assert rig.store.heartbeat.cut_off_channels()
    rig.telegram.sink, rig.answers_publicly = sink, proof == "probe"
    if proof == "update":
        ben.say("/games")
    seen = len(anna.chat.history)
    rig.check_telegram()
    assert any("Odds" in post.labels for post in posts_in(anna.chat, seen))
    go_on(rig, TURN + MINUTE)
    assert has_timed_out(rig)


def test_an_update_that_waits_with_no_error_yet_is_no_proof(rig):
    sink = rig.telegram.sink
    group, anna, _ = begin(rig)
    anna.say("43")
    go_on(rig, 3 * MINUTE)
    rig.telegram.sink = sink
    rig.telegram.deliver_backlog()
    check_that_the_move_counts_and_clocks_run_again(rig, group)


@pytest.mark.parametrize("is_watcher", [True, False], ids=["to the watcher", "to another web process"])
def test_a_queue_that_is_never_empty_delays_a_timeout_but_does_not_stop_it(rig, is_watcher):
    sink = rig.telegram.sink
    [other] = [each.watch for each in Service.receivers(rig.service) if isinstance(each.watch, TelegramWatch)]
    _, _, ben = begin(rig)
    rig.gives_proof = False
    ben.say("/status")
    for second in range(0, 150, 10):
        assert second > MINUTE + 70 or not has_timed_out(rig)
        if is_watcher:
            sink({"update_id": second})
        else:
            asyncio.run(other.note_update())
        rig.check_telegram()
        rig.wait(10)
    assert has_timed_out(rig)


def test_an_error_that_was_overcome_stops_no_clock(rig):
    begin(rig)
    rig.answers_publicly = False
    rig.telegram.fail_delivery()
    go_on(rig, 90)
    assert has_timed_out(rig)


def test_a_host_name_that_telegram_does_not_know_yet_is_offered_again(rig):
    rig.telegram.courier.webhook_url = ""
    refusal = "Bad Request: bad webhook: Failed to resolve host: Name or service not known"
    rig.telegram.fail_next("setWebhook", status=400, description=refusal)
    rig.restart()
    rig.wait(MINUTE)
    rig.check_telegram()
    assert rig.telegram.webhook_url == "https://dicecup.example/telegram"
