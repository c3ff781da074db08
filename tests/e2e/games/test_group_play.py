"""An ordinary game in a Telegram group, and bad input to it."""

import pytest

from tests.support.rig import ADMIN, HOUR, MINUTE, card_in, code_on, posts_in


def test_a_round_of_mia_by_buttons_takes_two_taps_a_turn(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, [anna, ben, cleo], dice=[4, 5, 3, 1])
    card = card_in(group)
    assert "Your dice: 5️⃣4️⃣" in anna.chat.last.text and not anna.chat.last.silent

    anna.tap(card, "Say my dice")
    assert ben.tap(card, "Roll").answer.text.endswith("31")
    assert ben.chat.last.text.startswith("Your dice: 3️⃣1️⃣")
    ben.tap(card, "62")
    assert "Ben says 62.\nBefore: Anna 54" in card.text and "👉 Cleo" in card.text
    assert "61" not in card.labels
    cleo.tap(card, "Liar!")

    assert posts_in(group) == [card, group.last]
    assert "31" in group.last.text and "Ben loses a life" in group.last.text
    assert rig.table().lives == (6, 5, 6)


def test_any_bid_takes_two_taps_and_the_first_is_private(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/liars", dice=[6, 5, 2, 2, 1, 5, 5, 3, 3, 3])
    card, seen = card_in(group), len(group.history)
    assert "1️⃣2️⃣2️⃣5️⃣6️⃣" in anna.chat.last.text and not anna.chat.last.silent
    assert ben.chat.last.text.endswith("3 3 3 5 5") and ben.chat.last.silent
    assert "how many first" in anna.tap(card, "⚄ 5").answer.text

    anna.tap(card, "3×")
    assert len(group.history) == seen
    anna.tap(card, "⚄ 5")
    assert "Anna bids 3 fives" in card.text and "2×" not in card.labels
    ben.tap(card, "Liar!")

    assert "Anna 1·2·2·5️⃣·6\nBen 3·3·3·5️⃣·5️⃣" in group.last.text and "Ben loses a life" in group.last.text


def test_my_dice_names_the_round_and_ends_with_the_dice(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/liars dice=2", dice=[1, 4, 6, 2])
    seen = len(group.history)
    ben.say("/dice", group)
    expected = "Round 1. Your dice: 2 6"
    assert ben.chat.last.text == ben.tap(card_in(group), "My dice").answer.text == expected
    assert posts_in(group, seen) == []


def test_a_reply_to_the_card_is_a_move_but_talk_is_not_answered(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    sent = len(rig.telegram.calls)
    anna.say("what shall I say now", reply_to=card_in(group))
    anna.say("/weather", group, bare=True)
    anna.say("/say@other_bot 54", group)
    group.privacy_mode = False
    anna.say("54", group)
    assert len(rig.telegram.calls) == sent

    anna.say("Fifty-four!", reply_to=card_in(group))
    assert "Anna says 54" in card_in(group).text


def test_editing_a_message_makes_no_move(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    anna.edit(anna.say("/sey 54", group), "/say 54")
    assert rig.table().moves == 0


def test_a_mistake_with_no_private_chat_gets_one_reply_which_is_tidied_away(rig):
    group, anna, ben = rig.friends("Anna", "Ben", started=False)
    rig.deal(group, [anna, ben])
    seen = len(group.history)
    ben.say("/liar", group)
    [reply] = posts_in(group, seen)
    assert reply.text == "Ben: It is not your turn: Anna is on turn." and reply.silent
    rig.wait(2 * MINUTE)
    anna.say("/say 54", group)
    assert reply.deleted


def test_a_second_table_in_a_group_shows_the_first(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    anna.say("/mia", group)
    first = card_in(group)
    ben.say("/liars", group)
    assert first.deleted and card_in(group).text == first.text
    assert len(list(rig.store.directory.tables())) == 1


def test_forged_button_data_is_answered_and_changes_nothing(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    code = rig.deal(group, [anna, ben])
    table, seen = rig.table(), len(group.history)
    for data in ["x", ":::", "K7QM:abcd:1:liar", f"{code}:zzzz:1:say 54", ":::roll twice", "é" * 30]:
        assert anna.tap_data(card_in(group), data).answer.text, data
        assert rig.table() == table and len(group.history) == seen, data


def test_being_an_admin_of_one_group_gives_no_power_over_anothers_table(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    code = rig.deal(group, [anna, ben])
    stranger = rig.telegram.user("Stranger")
    elsewhere = rig.telegram.group("Elsewhere", admins=[stranger])
    stranger.say(f"/abandon@dicecup_bot {code}", elsewhere)
    assert rig.table(code).status == "playing"


def test_a_move_typed_before_the_turn_began_is_refused(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    typed_at = rig.clock.now
    rig.wait(HOUR)
    anna.say("/say 54", group)
    ben.say("/liar", group, date=typed_at)
    assert "before this turn began" in ben.chat.last.text
    assert rig.table().moves == 1


def test_an_anonymous_admin_is_never_seated_but_may_end_the_game(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    anna.say("/mia", group)
    group.say_anonymously("/join")
    assert len(rig.table().seats) == 1 and "can't tell who you are" in group.last.text
    ben.say("/join", group)
    ben.say("/begin", group)
    group.say_anonymously("/abandon")
    assert rig.table().ending == "abandoned"


def test_commands_sent_in_one_breath_keep_their_order(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.chance.opener = 1
    with rig.workers_down():
        anna.say("/mia", group)
        ben.say("/join", group)
        anna.say("/addbot", group)
        anna.say("/begin", group)
        ben.say("/say 43", group)
    table = rig.table()
    assert [seat.name for seat in table.seats] == ["Anna", "Ben", "Robo"] and table.moves == 1


def test_a_tap_does_not_overtake_a_typed_move(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    anna.say("/say 43", group)
    card = card_in(group)
    claim = card.buttons[0][0].data.replace("roll", "say 65")
    with rig.workers_down():
        ben.say("/roll", group)
        ben.tap_data(card, claim)
    assert "Ben says 65" in card_in(group).text


@pytest.mark.parametrize("rolls_in_private", [False, True])
def test_the_card_offers_claims_only_to_someone_who_has_rolled(rig, rolls_in_private):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    anna.tap(card := card_in(group), "43")
    assert card.labels[:3] == ["Roll", "Liar!", "My dice"]
    if rolls_in_private:
        ben.say("/roll")
    ben.tap(card, "Roll")
    assert {"65", "Say my dice", "Blind re-roll"} <= set(card.labels) and "Roll" not in card.labels


@pytest.mark.parametrize("game", ["mia", "liars"])
def test_a_live_game_stays_within_the_flood_limits_and_never_reposts_its_card(new_rig, game):
    with new_rig(flood_limits=True) as rig:
        group, anna = rig.friends("Anna", started=False)
        for command in (f"/{game} live lives=2", "/addbot", "/addbot hard", "/addbot", "/begin"):
            anna.say(command, group)
        while not (table := rig.table()).ending:
            if table.waits_for(f"tg:{anna.id}"):
                opening = "/say 32" if game == "mia" else "/bid 1 2"
                anna.say("/liar" if table.game.claims else opening, group)
            rig.wait(3)
        rig.wait(2 * MINUTE)
        assert len(posts_in(group)) == 1 + table.game.round + 1
        assert "🏆" in group.last.text


def test_admin_tables_shows_public_facts(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    code = rig.deal(group, [anna, ben], "/liars day")
    anna.say("/bid 3 5", group)
    assert rig.request("GET", "/admin/tables", headers=ADMIN).json() == {
        "tables": [
            {
                "code": code,
                "game": "liars",
                "status": "playing",
                "round": 1,
                "moves": 1,
                "turn": "Ben",
                "claim": "3x5",
                "cups": [{"cup": "red", "round": 1, "turn": "Ben", "claim": "3x5"}],
                "deadline": rig.clock.now + 4 * HOUR,
                "winners": [],
                "seats": [{"name": name, "lives": 2, "away": False} for name in ("Anna", "Ben")],
            }
        ],
        "next": None,
    }


def test_only_allowed_chats_may_open_tables(new_rig):
    with new_rig(allowed_chats="-5000002") as rig:
        group, anna = rig.friends("Anna")
        anna.say("/mia")
        assert f"Its id is {anna.id}" in anna.chat.last.text
        group.upgrade()
        anna.say("/mia", group)
        assert f"Its id is {group.id}" in anna.chat.last.text
    with new_rig(allowed_chats="-5000002") as rig:
        group, anna = rig.friends("Anna")
        anna.say("/mia", group)
        group.upgrade()
        anna.say("/abandon", group)
        anna.say("/liars", group)
        assert "Liar's Dice" in card_in(group).text


@pytest.mark.parametrize("command", ["/today", "/daily 09:00", "/learn"])
def test_nothing_else_is_played_in_a_chat_that_is_not_allowed(new_rig, command):
    with new_rig(allowed_chats="-1", timezone="Europe/Berlin") as rig:
        group, anna = rig.friends("Anna")
        anna.say(command, group)
        assert f"Its id is {group.id}" in anna.chat.last.text and not group.bot_messages[1:]
        if "daily" not in command:
            anna.say(command)
            assert f"Its id is {anna.id}" in anna.chat.last.text


def test_lobby_buttons_set_options_and_the_group_remembers_them(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    anna.say("/mia", group)
    card = card_in(group)
    assert "no seat" in ben.tap(card, "Options").answer.text
    for label in ("Options", "All options…", "24 h", "Penalty", "♥2", "Little Mia (31)"):
        anna.tap(card, label)
    in_force = "2 lives · 1 day a turn · being late costs a life · Little Mia (31)"
    assert in_force in card.text and "✓ Little Mia (31)" in card.labels

    code = code_on(card)
    anna.tap(card, "Leave")
    ben.say("/mia", group)
    assert code_on(card_in(group)) != code and in_force in card_in(group).text


def test_with_norepeat_a_claim_is_told_once_and_claiming_too_low_costs_a_life(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    rig.deal(group, [anna, ben, cleo], "/mia norepeat day", dice=[3, 1, 3, 2])
    anna.tap(card_in(group), "64")
    card = card_in(group)
    assert "Anna says 64" in ben.chat.last.text and "64" not in card.text
    assert "have heard" in ben.tap(card, "Listen").answer.text
    assert "Anna says 64" in cleo.tap(card, "Listen").answer.text
    rig.wait(2 * HOUR + 1)
    ben.say("/status")
    assert not any("64" in message.text for message in ben.chat.bot_messages[-2:])

    ben.tap(card, "Say it again")
    assert "asks Anna to repeat" in anna.chat.last.text
    anna.say("/again")
    assert "Anna says 64" in ben.chat.last.text
    ben.tap(card, "Roll")
    ben.tap(card, "63")
    assert "too low" in group.last.text and rig.table().lives == (6, 5, 6)


def test_banter_in_reply_to_a_reveal_is_no_move(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], dice=[3, 1])
    for user, move in ((anna, "/say 54"), (ben, "/liar"), (anna, "/say 66")):
        user.say(move, group)
    ben.say("Liar liar pants on fire 😂", reply_to=group.last)
    assert rig.table().moves == 3
