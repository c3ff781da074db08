"""Texts that Twilio refuses or loses, keywords that it does or does not know, and phones that talk back."""

import pytest

from service.channels.sms.numbers import read_number, zone_of
from service.channels.sms.troubles import HOLD
from tests.support.rig import HOUR, MINUTE

DAVE = "+12025550123"


def logged(caplog):
    return str([getattr(record, "fields", "") for record in caplog.records])


@pytest.fixture
def game(rig):
    """Anna is on turn in a group, and Dave, who plays by text, is next."""
    group, anna = rig.friends("Anna")
    dave = rig.twilio.phone(DAVE, "Dave")
    anna.say("/mia quiet=off turn=5m", group)
    dave.text(f"join {rig.table().code} Dave")
    rig.chance.opener = 0
    anna.say("/begin", group)
    return lambda: anna.say("/say 43", group), dave


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (21606, "TWILIO_FROM_NUMBER"),
        (20003, "TWILIO_AUTH_TOKEN"),
        (20005, "suspended"),
        (572006, "trial account"),
        (21999, "error 21999"),
    ],
)
def test_a_mistake_of_the_hosts_holds_the_prompt_and_is_named(rig, game, caplog, error, cause):
    claim, dave = game
    rig.twilio.fail_next(error, times=13)
    claim()
    rig.wait(6 * MINUTE)
    assert len(dave.inbox) == 1 and cause in logged(caplog)
    rig.wait(2 * MINUTE)
    assert "Anna says 43" in dave.last.body
    assert rig.table().lives == (6, 6) and not rig.table().seats[1].away


def test_an_unregistered_sender_shows_in_a_report_and_holds_later_texts(rig, game, caplog):
    claim, dave = game
    claim()
    rig.twilio.report(dave.last, "undelivered", 30034)
    rig.wait(HOLD - MINUTE)
    assert len(rig.twilio.texts) == 2 and "not registered for A2P 10DLC" in logged(caplog)
    rig.wait(2 * MINUTE)
    assert "Anna says 43" in dave.last.body and rig.table().lives == (6, 6)


def test_a_prompt_that_is_refused_for_its_text_is_not_lost_in_silence(rig, game):
    claim, dave = game
    rig.twilio.fail_next(21617)
    claim()
    rig.wait(5)
    assert "Anna says 43" in dave.last.body and not rig.table().seats[1].away


def test_a_report_of_a_landline_is_final(rig, game):
    claim, dave = game
    claim()
    rig.twilio.report(dave.last, "undelivered", 30006)
    rig.wait(10)
    assert rig.table().seats[1].away and rig.table().moves > 1
    rig.wait(HOUR)
    assert len(rig.twilio.texts) == 2


@pytest.mark.parametrize("error", [30004, 30005])
def test_a_number_that_seems_dead_is_given_up_only_after_reports_over_an_hour(rig, game, error):
    claim, dave = game
    claim()
    first = rig.twilio.report(dave.last, "undelivered", error)
    assert "Anna says 43" in dave.last.body and len(rig.twilio.texts) == 3
    rig.twilio.report(dave.last, "undelivered", error)
    rig.clock.now += 2 * HOUR
    rig.twilio.redeliver(first)
    rig.wait(1)
    assert not rig.table().seats[1].away and rig.table().lives == (6, 6)
    rig.twilio.report(dave.last, "undelivered", error)
    assert rig.table().seats[1].away


@pytest.mark.parametrize("sign_of_life", ["text", "report"])
def test_a_phone_that_finds_its_signal_again_starts_afresh(rig, game, sign_of_life):
    claim, dave = game
    claim()
    for _ in range(2):
        rig.twilio.report(dave.last, "undelivered", 30005)
    rig.clock.now += 2 * HOUR
    dave.text("status") if sign_of_life == "text" else rig.twilio.report(dave.last, "delivered")
    rig.twilio.report(dave.last, "undelivered", 30005)
    assert not rig.table().seats[1].away


@pytest.mark.parametrize("list_fails", [0, 3])
def test_a_text_that_twilio_took_without_saying_so_is_sent_once(rig, game, list_fails):
    claim, dave = game
    rig.twilio.hang_next(seconds=0, times=9, applied=True)
    rig.twilio.fail_lists(503, times=list_fails)
    claim()
    rig.wait(MINUTE if list_fails else 0)
    dave.text("ROLL")
    assert [text.body.count("Reply ROLL") for text in dave.inbox] == [0, 1, 0]
    assert "Your dice" in dave.last.body


def test_a_text_whose_worker_died_before_noting_it_is_sent_once(rig, game, monkeypatch):
    claim, dave = game
    with monkeypatch.context() as patch:
        patch.setattr(rig.store.outboxes, "settle", lambda *_: False)
        claim()
    rig.restart()
    rig.wait(MINUTE)
    assert len(dave.inbox) == 2 and not rig.store.redis.keys("*sms:attempt*")
    rig.telegram.refusals.clear()  # The card's edit was repeated.


def test_the_same_answer_twice_is_two_texts(rig, game):
    _, dave = game
    dave.text("games")
    dave.text("games")
    assert len(dave.inbox) == 3 and dave.inbox[1].body == dave.inbox[2].body


def test_a_hosts_own_keywords_are_obeyed(rig, game):
    _, dave = game
    rig.twilio.own_keywords = {"ARRET": "STOP", "DEBUT": "START", "AIDE": "HELP"}
    dave.text("aide")
    dave.text("arret")
    assert rig.table().seats[1].away and len(rig.twilio.calls) == 1
    dave.text("debut")
    assert not rig.table().seats[1].away


def test_what_only_resembles_a_keyword_is_asked_about(rig, game):
    _, dave = game
    for count, text in enumerate(("/quit", "end?", "stop?", "stop it", "cancel please", "go away"), 2):
        dave.text(text)
        assert len(dave.inbox) == count and "send STOP" in dave.last.body and "send LEAVE" in dave.last.body
    assert not rig.table().seats[1].away


@pytest.mark.parametrize("auto_reply", ["I'm driving, and will see this later", "three fours", "join"])
def test_a_phone_that_answers_every_text_gets_three_answers(rig, game, auto_reply):
    claim, dave = game
    claim()
    for command, answer in (("status", "Anna says 43"), ("roll", "Reply 43 or higher")):
        before = len(dave.inbox)
        for _ in range(5):
            dave.text(auto_reply)
            dave.text("Loved “Anna says 43”")
        assert len(dave.inbox) == before + 3 and "until you send a command" in dave.last.body
        dave.text(command)
        assert answer in dave.last.body


@pytest.mark.parametrize(
    ("number", "zone"),
    [
        ("+447400123456", "Europe/London"),
        ("+358412345678", "Europe/Helsinki"),
        ("+4915112345678", "Europe/Berlin"),
        ("+61412345678", None),
        ("+18005550123", None),
    ],
)
def test_a_number_has_a_zone_if_all_that_it_may_be_in_share_a_clock(number, zone):
    assert zone_of(read_number(number)) == zone
