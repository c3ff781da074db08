"""A clock runs only while its player has been told, and could answer."""

import pytest

from service.chat.messages import Board
from service.store import keys
from service.store.importing import restore
from service.store.outages import OUTAGE_GAP
from service.table import clocks
from tests.fixtures.make_export import open_table, say
from tests.support.rig import DAY, HOUR, MINUTE, card_in, is_prompt, posts_in
from tests.support.stored import take_export


def time_left(rig):
    return clocks.deadline(rig.table()) - rig.clock.now


def with_dave(rig, turn):
    """Anna is on turn in a group, and Dave, who plays by text, is next."""
    group, anna = rig.friends("Anna")
    dave = rig.twilio.phone("+12025550123", "Dave")
    anna.say(f"/mia quiet=off timeout=penalty turn={turn}", group)
    dave.text(f"join {rig.table().code} Dave")
    rig.chance.opener = 0
    anna.say("/begin", group)
    return group, anna, dave


def leap(rig, *steps):
    """`wait` would stop at every retry and every look at a clock that stands still."""
    for seconds in steps:
        rig.clock.now += seconds
        rig.settle()


def be_down(rig, seconds):
    """The heartbeats stop afterwards, as the rig's leaping clock would make an outage of every wait."""
    for gap in (0, seconds):
        rig.clock.now += gap
        for role in ("web", "worker"):
            rig.store.heartbeat.beat(role)
    rig.settle()
    rig.store.redis.delete(keys.HEARTBEAT)


def test_a_notice_on_which_telegram_hangs_is_not_told_whoever_asks_for_the_status(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia turn=2m timeout=penalty")
    rig.telegram.hang_next("sendMessage", ben.chat, seconds=0, times=1000)
    anna.say("/say 43", group)
    for _ in range(3):
        anna.say("/status", group)
        leap(rig, MINUTE)
    assert rig.table().lives == (6, 6) and not is_prompt(ben.chat.last)

    rig.telegram.clear_faults()
    while not is_prompt(ben.chat.last):
        rig.wait_until(rig.next_due())
    rig.wait_until(ben.chat.last.sent_at + 2 * MINUTE - 1)
    assert rig.table().lives == (6, 6)
    rig.wait(2)
    assert rig.table().lives == (6, 5)


@pytest.mark.parametrize("error", [500, 21606])
def test_a_notice_that_twilio_refuses_waits_and_after_an_hour_the_table_is_told(rig, error):
    group, anna, dave = with_dave(rig, "5m")
    rig.twilio.fail_next(error, times=1000)
    anna.say("/say 43", group)
    anna.say("/status", group)
    leap(rig, 6 * MINUTE, HOUR)
    assert rig.table().lives == (6, 6) and len(dave.inbox) == 1
    assert sum("not getting through to Dave" in post.text for post in posts_in(group)) == 1

    rig.twilio.clear_faults()
    while len(dave.inbox) == 1:
        rig.wait_until(rig.next_due())
    assert "Anna says 43" in dave.last.body
    rig.wait_until(dave.last.sent_at + 5 * MINUTE - 1)
    dave.text("ROLL")
    assert rig.table().lives == (6, 6) and "Your dice" in dave.last.body


def test_dice_that_wait_for_the_daily_cap_stop_the_clock_and_the_table_is_told_why(new_rig):
    with new_rig(sms_daily_cap=20) as rig:
        group, anna, dave = with_dave(rig, "10m")
        anna.say("/say 43", group)
        assert sum(text.segments for text in dave.inbox) == 4, "that is this number's share of the cap"
        rig.wait(MINUTE)
        dave.text("ROLL")
        leap(rig, 11 * MINUTE, 48 * MINUTE)
        assert "used up" not in group.last.text
        leap(rig, 2 * MINUTE)
        assert "texts are used up" in group.last.text and "Dave" in group.last.text
        rig.clock.now += DAY - rig.clock.now % DAY
        rig.wait(1)
        assert "Your dice" in dave.last.body and rig.table().lives == (6, 6)
        rig.wait(8 * MINUTE)
        dave.text("66")
        assert rig.table().game.claims[-1].rank == 66


def test_a_prompt_that_was_held_up_leaves_no_deadline_that_has_passed(rig):
    group, anna, dave = with_dave(rig, "2h")
    dave.text("timezone Berlin")
    rig.twilio.fail_next(21606, times=1000)
    anna.say("/say 43", group)
    leap(rig, 3 * HOUR)
    rig.twilio.clear_faults()
    rig.wait(6 * MINUTE)
    assert any("Anna says 43" in text.body for text in dave.inbox)
    assert "14:00" not in dave.last.body and "13:00" not in card_in(group).text


@pytest.mark.parametrize("stop", ["pause", "outage"])
def test_after_a_long_stop_with_seconds_left_comes_a_fresh_notice_and_time_to_answer(rig, stop):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia timeout=penalty day")

    def stand_still_with_20_seconds_left():
        rig.wait(time_left(rig) - 20)
        seen = len(anna.chat.history)
        if stop == "pause":
            ben.say("/pause", group)
            rig.wait(20 * HOUR)
            ben.say("/resume", group)
        else:
            be_down(rig, 20 * HOUR)
        return [post for post in posts_in(anna.chat, seen) if not post.silent]

    [notice] = stand_still_with_20_seconds_left()
    assert is_prompt(notice) and 10 * MINUTE <= time_left(rig) < 2 * HOUR
    stand_still_with_20_seconds_left()
    assert time_left(rig) == pytest.approx(20, abs=1) and rig.table().lives == (6, 6)


def test_a_short_outage_redraws_the_deadline(new_rig):
    with new_rig(browser=True) as rig:
        for player, text in (("web:anna", "/mia turn=90s"), ("web:ben", "/join {}"), ("web:anna", "/begin")):
            say(rig, player, text.format(rig.table().code) if "{}" in text else text)

        def deadlines():
            feeds = (rig.store.feeds.read(player).entries for player in ("web:anna", "web:ben"))
            return {[e.message for e in feed if isinstance(e.message, Board)][-1].deadline for feed in feeds}

        [before] = deadlines()
        rig.wait(10)
        be_down(rig, 45)
        [after] = deadlines()
        assert after == pytest.approx(before + OUTAGE_GAP + 45, abs=1)


def test_an_import_brings_fresh_cards_and_prompts_and_word_of_what_was_undone(rig):
    group, anna, dave = with_dave(rig, "4h")
    anna.say("/say 43", group)
    export = take_export(rig.store)
    rig.wait(HOUR)
    dave.text("ROLL")
    dave.text("54")
    stale_card, stale_prompt = card_in(group), anna.chat.last
    stale_call = stale_prompt.buttons[0][1].data

    restore(rig.store, export, before_replacing=lambda: None)
    be_down(rig, 0)
    assert card_in(group) is not stale_card and "👉 Dave" in card_in(group).text
    assert any("undone" in post.text for post in posts_in(group)) and "undone" in anna.chat.last.text
    assert "undone" in "".join(text.body for text in dave.inbox[-2:]) and "You open" in dave.last.body
    assert time_left(rig) == pytest.approx(4 * HOUR, abs=1)

    dave.text("66")
    assert "nothing happened" in anna.tap_data(stale_prompt, stale_call).answer.text


def test_resume_elsewhere_moves_a_table_whose_topic_was_deleted(rig):
    group, anna, ben = rig.friends("Anna", "Ben", forum=True)
    rig.deal(group, [anna, ben], topic=7)
    del group._topic_is_open[7]
    anna.say("43")
    ben.say("liar")
    assert rig.table().status == "paused"

    ben.say("/resume", group, topic=8)
    assert rig.table().status == "playing" and card_in(group).topic == 8
    mover = (anna, ben)[rig.table().turn.seat]
    mover.say("/say 54", group, topic=8)
    assert rig.table().status == "playing" and "says 54" in card_in(group).text


def test_a_page_has_time_to_open_its_stream_again_before_its_clock_starts(rig):
    code = open_table(rig, "web:anna", "/mia turn=20s timeout=penalty")
    say(rig, "web:ben", f"/join {code}", "/begin")
    rig.wait(20 + OUTAGE_GAP - 1)
    assert rig.table().lives == (6, 6)
    rig.wait(2)
    assert sorted(rig.table().lives) == [5, 6]
