"""What goes wrong around a game: crashes, blocks, upgrades, double taps and failing sends."""

import pytest

from tests.support.rig import DAY, HOUR, MINUTE, Rig, card_in, is_prompt, posts_in


def test_a_restart_between_roll_and_claim_keeps_dice_buttons_and_the_waiting_notice(redis_url):
    with Rig(redis_url, through_rq=True) as rig:
        group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
        rig.deal(group, [anna, ben, cleo])
        card = card_in(group)
        anna.tap(card, "43")
        rolled = ben.tap(card, "Roll").answer.text
        rig.restart()
        assert ben.tap(card, "My dice").answer.text.endswith(rolled.splitlines()[-1])

        with rig.workers_down():
            ben.tap(card, "65")
            rig.advancer.step()
            rig.restart()
        assert is_prompt(cleo.chat.last) and "Ben says 65" in cleo.chat.last.text


def test_players_without_a_private_chat_finish_the_game_from_the_group(rig):
    group, anna, ben = rig.friends("Anna", "Ben", started=False)
    ben.start()
    group.privacy_mode = True
    rig.deal(group, [anna, ben], "/mia@dicecup_bot lives=1", dice=[6, 6, 4, 2])
    first = card_in(group)
    assert first.mentions == [anna.id] and not first.silent
    assert anna.tap(first, "My dice").answer.text.endswith("66")

    ben.block()
    anna.tap(first, "41")
    assert first.deleted and card_in(group).mentions == [ben.id]
    assert ben.tap(card_in(group), "Roll").answer.text.endswith("42")
    ben.tap(card_in(group), "Say my dice")
    anna.tap(card_in(group), "Liar!")
    assert "Ben wins" in group.last.text
    assert [len(message.labels) for message in group.bot_messages] == [0, 4, 7]


def test_a_block_that_only_a_failed_send_reveals_moves_the_notice_to_the_group(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/liars")
    ben.deactivate()
    anna.say("/bid 2 2", group)
    assert card_in(group).mentions == [ben.id] and "Your dice" not in card_in(group).text


def test_private_messages_resume_on_start(rig):
    group, anna, ben = rig.friends("Anna", "Ben", started=False)
    rig.deal(group, [anna, ben], dice=[5, 2])
    anna.start("dice")
    assert "5️⃣2️⃣" in anna.chat.last.text and "✓52" in anna.chat.last.labels


@pytest.mark.parametrize("is_announced", [True, False])
def test_table_settings_and_standings_follow_a_group_that_becomes_a_supergroup(rig, is_announced):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia lives=1", dice=[3, 1])
    anna.say("/say 65", group)
    ben.say("/liar", group)
    rig.chance.opener = 0
    recap = group.last
    anna.tap(recap, "Rematch")
    ben.tap(recap, "Rematch")

    with_service_messages = rig.telegram.sink
    rig.telegram.sink = with_service_messages if is_announced else lambda update: None
    group.upgrade()
    rig.telegram.sink = with_service_messages
    anna.say("43")
    assert len(group.bot_messages) == 1
    ben.tap(card_in(group), "Liar!")
    ben.say("/stats Anna", group)
    assert group.last.text.count("of 2") == 2
    ben.say("/mia", group)
    assert "1 life" in card_in(group).text


def test_every_post_stays_in_its_forum_topic(rig):
    group, anna, ben = rig.friends("Anna", "Ben", started=False, forum=True)
    rig.deal(group, [anna, ben], "/mia lives=1", topic=7)
    rig.wait(2 * HOUR + 1)
    ben.say("/liar", group, topic=7)
    anna.say("/say 43", group, topic=7)
    ben.say("/liar", group, topic=7)
    assert {message.topic for message in posts_in(group)} == {7} and len(posts_in(group)) == 6

    anna.say("/liars", group, topic=8)
    anna.say("/mia", group)
    assert len(list(rig.store.directory.tables())) == 3


def test_a_closed_topic_pauses_only_its_own_table(rig):
    group, anna, ben = rig.friends("Anna", "Ben", forum=True)
    closed, other = (rig.deal(group, [anna, ben], topic=topic) for topic in (7, 8))
    group.close_topic(7)
    anna.say(f"{closed} 43")
    assert (rig.table(closed).status, rig.table(other).status) == ("paused", "playing")


def test_awkward_names_are_sent_told_apart_and_mentioned(rig):
    names = ["<3", "a_b*", "🎲🎲", "مريم", "W" * 64, "Alex", "Alex", "</b>&amp;", "\u3164"]
    group, *users = rig.friends(*names, started=False)
    rig.deal(group, users)
    assert len({seat.name for seat in rig.table().seats}) == len(names)
    for user in users:
        card = card_in(group)
        assert card.mentions == [user.id]
        if "Roll" in card.labels:
            user.tap(card, "Roll")
        user.tap(card, "31")
    assert all(name in card_in(group).text for name in ("<3", "</b>&amp;", "Alex 2", "\u2068مريم\u2069"))


def test_a_double_tap_and_a_repeated_webhook_roll_once(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], dice=[3, 1, 4, 2, 6, 6])
    anna.tap(card_in(group), "43")
    card = card_in(group)
    [roll] = (button.data for row in card.buttons for button in row if button.label == "Roll")
    first, second = (ben.tap_data(card, roll) for _ in range(2))
    rig.telegram.redeliver(first.update)
    assert "already rolled" in second.answer.text
    assert rig.table().moves == 2 and rig.table().game.cup == (4, 2)


@pytest.mark.parametrize(("late_by", "lives"), [(-1, (6, 6)), (1, (5, 6))])
def test_a_move_racing_the_timeout_costs_one_penalty_at_most(rig, late_by, lives):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia timeout=penalty day")
    card, deadline = card_in(group), rig.clock.now + 4 * HOUR
    claim = next(button.data for row in card.buttons for button in row if button.label == "43")
    rig.wait_until(deadline + late_by)
    with rig.workers_down():
        anna.tap_data(card, claim)
        rig.clock.now = deadline + 30
    assert rig.table().lives == lives


def test_a_typed_move_that_arrived_in_time_beats_the_timeout(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia timeout=penalty")
    rig.wait(4 * HOUR - 1)
    with rig.workers_down():
        anna.say("/say 43", group)
        rig.clock.now += 30
    assert rig.table().lives == (6, 6) and rig.table().moves == 1


def test_a_spectator_tapping_an_old_card_gets_private_answers_and_causes_no_post(rig):
    group, anna, ben, spectator = rig.friends("Anna", "Ben", "Spectator", started=False)
    anna.say("/mia", group)
    anna.tap(card_in(group), "Options")
    buttons = [button.data for row in card_in(group).buttons for button in row if button.data]
    ben.say("/join", group)
    anna.say("/begin", group)
    card = card_in(group)
    buttons += [button.data for row in card.buttons for button in row]
    anna.say("/abandon", group)
    ben.say("/abandon", group)
    buttons = [data for data in buttons if not data.endswith(":join")]
    seen = len(group.history)
    rig.wait(DAY)
    assert all(spectator.tap_data(card, data).answer.text for data in buttons)
    assert group.history[seen:] == []


@pytest.mark.parametrize("leaver", [0, 1], ids=["claimant", "on turn"])
@pytest.mark.parametrize("leaves_group", [True, False])
def test_play_goes_on_after_a_departure_and_no_bystander_pays(rig, leaver, leaves_group):
    group, *users = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, users)
    users[0].say("/say mia", group)
    if leaves_group:
        users[leaver].leave(group)
        users[leaver].join(group)
    else:
        users[leaver].say("/leave", group)
    users[leaver].say("/join", group)
    users[leaver].say("/back", group)
    table = rig.table()
    assert table.lives == tuple(0 if seat == leaver else 6 for seat in range(3))
    assert (table.status, table.game.round, table.game.claims) == ("playing", 2, ())


@pytest.mark.parametrize("status", [429, 500])
def test_a_failed_send_is_repeated_and_the_move_stands(rig, status):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    rig.telegram.fail_next("sendMessage", ben.chat, status, times=3, retry_after=20)
    anna.say("/say 54", group)
    assert "Anna says 54" in card_in(group).text and not is_prompt(ben.chat.last)

    rig.wait(59 if status == 429 else 5)
    assert (is_prompt(ben.chat.last)) == (status == 500)
    rig.wait(2)
    assert sum(is_prompt(message) for message in ben.chat.bot_messages) == 1


def test_the_clock_waits_while_the_notice_cannot_be_sent(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia turn=10m")
    rig.telegram.fail_next("sendMessage", ben.chat, 429, retry_after=30 * MINUTE)
    anna.say("/say 54", group)
    rig.wait(39 * MINUTE)
    assert not rig.table().seats[1].away
    rig.wait(2 * MINUTE)
    assert rig.table().seats[1].away


def test_outdated_edits_and_notices_are_not_sent(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/liars")
    seen, told = len(group.history), len(ben.chat.messages)
    rig.telegram.fail_next(None, group, 429, retry_after=30)
    rig.telegram.fail_next(None, ben.chat, 429, retry_after=30)
    for user, bid in ((anna, "1 1"), (ben, "1 2"), (anna, "1 3"), (ben, "1 4")):
        user.say(f"/bid {bid}", group)
    rig.wait(MINUTE)
    [edit] = [change for change in group.history[seen:] if change.message.from_bot]
    assert "Ben bids 1 four" in edit.text and len(ben.chat.messages) == told


def test_a_deleted_or_buried_card_comes_back(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    group.delete(card_in(group))
    anna.say("/say 54", group)
    second = card_in(group)
    assert "Anna says 54" in second.text and is_prompt(ben.chat.last)

    ben.say("so, about dinner", group)
    ben.say("/status", group)
    assert second.deleted and group.messages[-1].text == second.text


def test_a_card_too_old_to_delete_loses_its_buttons(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia turn=7d")
    old = card_in(group)
    rig.wait(3 * DAY)
    ben.say("/status", group)
    assert old.labels == [] and card_in(group).labels


@pytest.mark.parametrize("is_announced", [True, False])
def test_a_table_pauses_while_the_bot_is_out_of_the_group(rig, is_announced):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    if is_announced:
        group.remove_bot()
    else:
        group.has_bot = False
        anna.say("43")
    rig.wait(3 * DAY)
    assert rig.table().status == "paused" and "could not post in the group" in ben.chat.last.text

    group.add_bot()
    ben.tap(card_in(group), "Resume")
    assert rig.table().status == "playing" and not any(seat.away for seat in rig.table().seats)


def test_an_input_that_raises_is_set_aside_and_its_neighbours_go_on(empty_store, monkeypatch, caplog):
    with Rig(empty_store()) as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        rig.deal(group, [anna, ben])
        monkeypatch.setattr("service.table.presence.pause", lambda ruling: 1 / 0)
        with rig.workers_down():
            anna.say("/say 43", group)
            anna.say("/pause", group)
            ben.say("/roll", group)
        assert rig.table().moves == 2 and rig.table().status == "playing"
        assert anna.chat.last.text.startswith("Sorry") and caplog.text.count("input set aside") == 1
