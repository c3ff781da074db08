"""Nudges, timeouts, quiet hours, pauses and outages."""

import pytest

from service.table import clocks
from tests.support.rig import DAY, HOUR, MINUTE, at, card_in, is_prompt, posts_in


def pings(user, since):
    return [
        (round(sent.sent_at - since), sent.text[:12]) for sent in user.chat.bot_messages if not sent.silent
    ][1:]


def test_with_no_input_at_all_a_player_is_nudged_twice_and_then_stood_in_for(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia day")
    began = rig.clock.now
    rig.wait(4 * HOUR + 1)
    assert pings(anna, began) == [
        (0, "You open: an"),
        (2 * HOUR, "⏰ Still your"),
        (3.6 * HOUR, "⏰ Last call!"),
        (4 * HOUR, "⏰ You ran ou"),
    ]
    assert anna.chat.last.labels == ["I'm back"]
    assert rig.table().seats[0].away and rig.table().waits_for(f"tg:{ben.id}")
    assert len(posts_in(group)) == 1


def test_a_short_turn_gets_one_nudge_and_none_follows_a_move(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia turn=4m")
    began = rig.clock.now
    rig.wait(239)
    anna.say("/say 43", group)
    rig.wait(100)
    assert [after for after, _ in pings(anna, began)] == [0, 120]


def test_a_timeout_after_the_roll_keeps_that_roll(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia noblind day", dice=[3, 1, 6, 4])
    anna.say("/say 31", group)
    rig.wait(3 * HOUR)
    ben.say("/roll", group)
    rig.wait(HOUR + 1)
    assert rig.table().seats[1].away and rig.table().game.cup == (6, 4)


def test_with_penalty_lateness_costs_a_life_and_the_round_is_dealt_again(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/liars timeout=penalty day")
    rig.wait(4 * HOUR + 1)
    assert rig.table().lives == (1, 2) and "ran out of time and loses a life" in group.last.text
    rig.wait(4 * HOUR)
    assert "Ben wins" in group.last.text


def test_with_wait_there_is_one_nudge_a_day_until_the_table_expires(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia timeout=wait")
    began = rig.clock.now
    rig.wait(20 * DAY)
    assert [after // DAY for after, _ in pings(anna, began)] == list(range(14))
    assert "lay idle" in group.last.text


@pytest.mark.parametrize(
    "evening", ["2027-01-12", "2027-03-27", "2027-10-30"], ids=["plain", "spring", "autumn"]
)
def test_a_turn_that_starts_at_ten_to_ten_uses_ten_minutes_that_night(new_rig, evening):
    with new_rig(now=at(f"{evening} 21:50"), timezone="Europe/Berlin") as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        rig.deal(group, [anna, ben])
        tomorrow = f"{evening[:-2]}{int(evening[-2:]) + 1}"
        assert clocks.deadline(rig.table()) == at(f"{tomorrow} 11:50")
        assert "11:50" in anna.chat.last.text
        rig.wait_until(at(f"{tomorrow} 09:49"))
        assert len(pings(anna, 0)) == 1


def test_a_sleeper_is_left_alone_and_wakes_to_one_catch_up(new_rig):
    with new_rig(now=at("2027-01-12 23:00")) as rig:
        group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
        for user, city in ((anna, "New York"), (ben, "New York"), (cleo, "Berlin")):
            user.say(f"/timezone {city}")
        rig.deal(group, [anna, ben, cleo], "/liars dice=1", dice=[1, 1, 1, 2, 2, 5])
        rig.wait(16 * MINUTE)
        told = len(cleo.chat.bot_messages)
        for user, move in ((anna, "/bid 3 6"), (anna, "/bid 1 2"), (ben, "/bid 1 3")):
            user.say(move, group)
        assert {post.silent for post in posts_in(group, 2)} == {True}

        rig.wait_until(at("2027-01-13 07:59"))
        assert len(cleo.chat.bot_messages) == told
        rig.wait(2 * MINUTE)
        [catch_up] = cleo.chat.bot_messages[told:]
        assert "Anna loses a life" in catch_up.text and is_prompt(catch_up)
        assert catch_up.text.endswith("by 12:00") and "Your dice: 5️⃣" in catch_up.text


def test_a_sleeper_without_a_private_chat_is_not_mentioned_until_morning_but_may_move(new_rig):
    with new_rig(now=at("2027-01-12 23:00"), timezone="Europe/Berlin") as rig:
        group, anna, ben = rig.friends("Anna", "Ben", started=False)
        rig.deal(group, [anna, ben])
        rig.wait(16 * MINUTE)
        seen = len(group.history)
        anna.tap(card_in(group), "43")
        assert "👉 Ben ♥6 · asleep until 08:00 CET" in card_in(group).text
        rig.wait_until(at("2027-01-13 07:59"))
        assert rig.table().moves == 1 and not any(post.mentions for post in posts_in(group, seen))
        rig.wait(2 * MINUTE)
        assert card_in(group).mentions == [ben.id] and not card_in(group).silent


def test_a_message_held_up_until_night_waits_for_the_morning(new_rig):
    with new_rig(now=at("2027-01-12 21:55"), timezone="Europe/Berlin") as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        ben.say("/quiet 22-22:15")
        rig.deal(group, [anna, ben])
        rig.telegram.fail_next("sendMessage", ben.chat, 429, retry_after=10 * MINUTE)
        anna.say("/say 43", group)
        rig.wait(HOUR)
        assert is_prompt(ben.chat.last) and not ben.chat.last.silent
        assert ben.chat.last.sent_at == pytest.approx(at("2027-01-12 22:15"), abs=1)


@pytest.mark.parametrize("options", ["quiet=off", "turn=9m"])
def test_some_tables_ignore_quiet_hours(new_rig, options):
    with new_rig(now=at("2027-01-12 23:00"), timezone="Europe/Berlin") as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        rig.deal(group, [anna, ben], f"/mia {options}", opener=1)
        assert is_prompt(ben.chat.last)
        rig.wait(rig.table().options.turn + 1)
        assert rig.table().seats[1].away


def test_toggling_pause_or_quiet_hours_never_refills_the_clock(new_rig):
    with new_rig(timezone="Europe/Berlin") as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        rig.deal(group, [anna, ben])
        deadline = clocks.deadline(rig.table())
        for _ in range(5):
            rig.wait(20 * MINUTE)
            anna.say("/quiet 12-23")
            anna.say("/pause", group)
            rig.wait(15 * MINUTE)
            ben.say("/resume", group)
            anna.say("/quiet off")
        assert clocks.deadline(rig.table()) == pytest.approx(deadline + 5 * 15 * MINUTE, abs=1)


def test_a_pause_ends_by_itself_after_a_day(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    ben.say("/pause", group)
    anna.say("54")
    assert "paused" in anna.chat.last.text
    rig.wait(DAY + 1)
    assert rig.table().status == "playing" and is_prompt(anna.chat.last)


@pytest.mark.parametrize("still_beating", [[], ["worker"]], ids=["everything down", "web down"])
def test_six_hours_of_downtime_bring_no_timeout_and_no_nudges(rig, still_beating):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia ends=5h")
    rig.wait(HOUR)
    for role in ("web", "worker"):
        rig.store.heartbeat.beat(role)
    deadline, sent = clocks.deadline(rig.table()), len(anna.chat.bot_messages)
    for _ in range(6):
        rig.clock.now += HOUR
        for role in still_beating:
            rig.store.heartbeat.beat(role)
            rig.settle()
    for role in ("worker", "web"):
        rig.store.heartbeat.beat(role)
        rig.settle()
    assert clocks.deadline(rig.table()) == pytest.approx(deadline + 6 * HOUR, abs=1)
    assert [is_prompt(message) for message in anna.chat.bot_messages[sent:]] == [True]
    assert not rig.table().last_round


def test_ends_makes_the_round_the_last_and_voids_it_a_turn_later(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia ends=1h turn=2h", dice=[3, 1])
    anna.say("/say 65", group)
    ben.say("/liar", group)
    rig.wait(HOUR + 1)
    assert "last round" in card_in(group).text
    anna.say("/say 43", group)
    rig.wait(HOUR)
    ben.say("/roll", group)
    ben.say("/say 43", group)
    rig.wait(HOUR)
    assert "Ben wins" in group.last.text and rig.table().lives == (5, 6)


def test_idle_lobbies_expire_and_finished_tables_leave_nothing_behind(rig):
    group, anna = rig.friends("Anna")
    anna.say("/mia", group)
    card = card_in(group)
    join = card.buttons[0][0].data
    rig.wait(DAY + 1)
    assert "lay idle" in group.last.text and group.last.silent and card.labels == []

    rig.wait(14 * DAY)
    assert "gone" in anna.tap_data(card, join).answer.text
    lasting = {key for key in rig.store.redis.keys("dc:*") if rig.store.redis.ttl(key) < 0}
    assert lasting - {b"dc:duty:server"} == {  # Only a real Redis has a name to note.
        b"dc:memo:telegram:has-app",
        b"dc:memo:telegram:has-inline",
        b"dc:metrics",
        b"dc:pace:tick",
        b"dc:memo:telegram:username",
        f"dc:group:tg:{group.id}".encode(),
    }


def test_the_deadline_told_is_the_games_if_that_comes_first(new_rig):
    with new_rig(now=at("2027-01-12 21:00"), timezone="Europe/Berlin") as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        rig.deal(group, [anna, ben], "/mia ends=1h")
        assert "by 02:00" in anna.chat.last.text
