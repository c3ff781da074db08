"""Playing by text, at a group's table or without a group."""

from random import Random

import pytest

from tests.support.rig import ADMIN, DAY, HOUR, MINUTE, Rig, card_in
from tests.support.stored import snapshot

DAVE, ERIN = "+12025550123", "+13105550145"


def mixed_table(rig, command="/mia", dice=(), opener=0):
    """Anna in a group, then Dave by text."""
    group, anna = rig.friends("Anna")
    dave = rig.twilio.phone(DAVE, "Dave")
    anna.say(f"{command} quiet=off", group)
    code = rig.table().code
    assert f"text JOIN {code} and your name to {rig.twilio.number}" in card_in(group).text
    dave.text(f"Join {code.lower()} Dave")
    rig.chance.dice, rig.chance.opener = list(dice), opener
    anna.say("/begin", group)
    return group, anna, dave


def test_the_first_text_carries_the_notice_and_a_turn_is_one_text(rig):
    group, anna, dave = mixed_table(rig, dice=[3, 1, 6, 2])
    [welcome] = dave.inbox
    assert all(word in welcome.body for word in ("dicecup", "rates", "STOP", "HELP"))
    anna.say("/say 54", group)
    dave.text("ROLL")
    code = rig.table().code
    prompts = [line for text in dave.inbox[1:] for line in text.body.splitlines() if line.startswith(code)]
    assert [prompt.split(" Ranks")[0] for prompt in prompts] == [
        f"{code}: Anna says 54. Reply ROLL or LIAR.",
        f"{code}: Anna says 54. Reply 54 or higher. Or BLIND.",
    ]
    assert prompts[1].endswith("Lives: 6. Move by Tue 10:00. Your dice: 62")


TEXTED = {
    "claim": {
        "63|3 6| 63. |Say 63!|I have 63|six three|sixty-three|６３": "You say 63",
        "double 4s|pair of fours": "You say 44",
        "MIA!!|meyer|12": "You say Mia",
        "That or above": "You say 43 or above",
        "67": "no such roll",
        "63 or 64": "Which do you mean",
        "liar": "You have rolled",
    },
    "respond": {
        "LIAR!|liar 🙄|Bluff|call": "Dave called Anna",
        "Roll|trust|roll\nSent from my tablet": "Your dice",
        "lair": "Did you mean LIAR",
        "no liar here": "no command",
        "62": "ROLL first",
    },
    "bid": {
        "4 6|4x6|4 × 6|4,6|4 6’s|Four sixes": "You say 4 sixes",
        "three aces": "You say 3 ones",
        "46": "Do you mean 4 6",
        "4 7": "no such face",
        "11 2": "only 10 dice",
    },
}


@pytest.mark.parametrize("situation", TEXTED)
def test_moves_are_read_as_people_text_them(rig, situation):
    anna, dave = rig.twilio.phone(ERIN), rig.twilio.phone(DAVE)
    anna.text("name Anna")
    anna.text("new liars quiet=off" if situation == "bid" else "new mia quiet=off")
    dave.text(f"join {rig.table().code} Dave")
    rig.chance.opener = 0
    anna.text("begin")
    anna.text("bid 1 1" if situation == "bid" else "say 43")
    if situation == "claim":
        dave.text("roll")
    moves, go_back = rig.table().moves, snapshot(rig)
    for texts, outcome in TEXTED[situation].items():
        for text in texts.split("|"):
            dave.inbox.clear()
            dave.text(text)
            assert outcome in dave.last.body, text
            assert (rig.table().moves > moves) == outcome.startswith(("Dave", "You say", "Your dice")), text
            go_back()


def test_a_picture_an_empty_text_or_a_reaction_is_never_a_move(rig):
    group, anna, dave = mixed_table(rig)
    anna.say("/say 43", group)
    dave.text("liar", media=1)
    dave.text("")
    dave.text("Loved “Anna says 43. Reply ROLL or LIAR”")
    assert ["only read words" in text.body for text in dave.inbox[2:]] == [True, True]
    assert rig.table().moves == 1


@pytest.mark.parametrize("path", ["/sms", "/sms/status"])
def test_a_wrong_or_missing_signature_gets_403(rig, path):
    form = {"MessageSid": "SM1", "From": DAVE, "Body": "NEW MIA"}
    inbound = rig.twilio.signed(f"http://internal{path}", form)
    for_another_address = inbound.headers.pop("X-Twilio-Signature")
    assert rig.twilio.redeliver(inbound) == 403
    for signature in ("", "AAAA", for_another_address):
        inbound.headers["X-Twilio-Signature"] = signature
        assert rig.twilio.redeliver(inbound) == 403, signature
    assert rig.twilio.texts == [] and not rig.store.redis.keys("dc:seen:*")


def test_a_repeated_or_delayed_liar_never_hits_a_claim_that_was_not_told(rig):
    group, anna, dave = mixed_table(rig, dice=[3, 1])
    anna.say("/say 54", group)
    call = dave.text("LIAR")
    rig.twilio.fail_next(20429, times=5)
    anna.say("/say 61", group)
    rig.twilio.redeliver(call)
    dave.text("LIAR")
    assert rig.table().lives == (5, 6) and rig.table().moves == 3

    rig.wait(MINUTE)
    assert "Anna says 61" in dave.inbox[-2].body and "does not count" in dave.last.body
    dave.text("LIAR")
    assert rig.table().moves == 4


def test_a_text_that_waited_in_our_inbox_does_not_count_for_a_later_claim(rig):
    group, anna, dave = mixed_table(rig)
    with rig.workers_down():
        anna.say("/say 61", group)
        rig.clock.now += 1
        dave.text("LIAR")
        rig.clock.now += 1
    assert rig.table().moves == 1


@pytest.mark.parametrize("keyword", ["STOP", " quit "])
def test_stop_ends_all_texts_and_start_restores_the_seat(rig, keyword):
    *_, dave = mixed_table(rig, "/liars lives=6", opener=1)
    texts = len(dave.inbox)
    dave.text(keyword)
    dave.text("status")
    rig.wait(5)
    assert rig.table().seats[1].away and rig.table().moves == 1 and rig.table().lives == (6, 6)
    assert len(rig.twilio.calls) == texts

    dave.text("START")
    assert not rig.table().seats[1].away and "Welcome back" in dave.last.body


def test_the_carriers_opt_in_words_also_answer_us(rig):
    group, anna = rig.friends("Anna")
    dave = rig.twilio.phone(DAVE)
    anna.say("/mia quiet=off", group)
    dave.text(f"join {rig.table().code} Dave")
    rig.chance.opener = 0
    dave.text("Start")
    anna.say("/say 43", group)
    dave.text("laier")
    dave.text("Yes")
    assert "Dave called Anna" in dave.last.body


def test_an_opt_out_in_a_sentence_gets_one_last_text(rig):
    group, anna, dave = mixed_table(rig)
    texts = len(dave.inbox)
    dave.text("Could you stop messaging me")
    anna.say("/say 43", group)
    dave.text("status")
    assert len(dave.inbox) == texts + 1 and "no more messages" in dave.last.body
    dave.text("START")
    assert not rig.table().seats[1].away


@pytest.mark.parametrize("error", [21610, 21211])
def test_a_final_error_hands_the_seat_to_the_stand_in(rig, error):
    group, anna, _ = mixed_table(rig, "/liars")
    rig.twilio.fail_next(error)
    anna.say("/bid 1 1", group)
    calls = len(rig.twilio.calls)
    rig.wait(5)
    assert rig.table().seats[1].away and rig.table().moves == 2 and len(rig.twilio.calls) == calls


def test_an_undelivered_prompt_is_sent_once_more(rig):
    group, anna, dave = mixed_table(rig)
    anna.say("/say 43", group)
    rig.twilio.report(dave.last, "undelivered", 30003)
    assert "Anna says 43" in dave.last.body and "A text to Dave did not arrive" in card_in(group).text
    rig.twilio.report(dave.last, "undelivered", 30003)
    assert len(rig.twilio.texts) == 3


def test_a_twilio_that_hangs_is_given_up_on_and_tried_again(rig, monkeypatch):
    group, anna, dave = mixed_table(rig)
    with monkeypatch.context() as patch:
        patch.setattr("service.channels.sms.sender.TIMEOUT", 0.05)
        rig.twilio.hang_next()
        anna.say("/say 43", group)
    rig.wait(1)
    assert "Anna says 43" in dave.last.body


def test_a_stranger_gets_one_hint_a_day_but_may_still_join(rig):
    stranger = rig.twilio.phone(DAVE)
    for nonsense in ("hello", "who is this", "54", "liar"):
        stranger.text(nonsense)
    assert len(stranger.inbox) == 1 and "NEW MIA" in stranger.last.body
    rig.wait(DAY)
    stranger.text("hello?")
    stranger.text("JOIN K7QM Dave")
    assert len(stranger.inbox) == 3 and "There is no table K7QM" in stranger.last.body


def test_numbers_of_other_countries_are_not_answered(new_rig):
    with new_rig(sms_countries="US, DE") as rig:
        for number in ("+4915112345678", "+447400123456", "+18765550123", "12345"):
            assert rig.twilio.phone(number).text("NEW MIA").status == 200
        assert {text.to for text in rig.twilio.texts} == {"+4915112345678"}


def test_at_the_daily_cap_texts_wait_and_one_number_gets_a_fifth(new_rig, caplog):
    with new_rig(sms_daily_cap=15) as rig:
        phones = [rig.twilio.phone(f"+1202555012{n}") for n in range(7)]
        for phone in phones:
            for _ in range(3):
                phone.text("games")
        spent = [sum(text.segments for text in phone.inbox) for phone in phones]
        assert max(spent) == 3 and sum(spent) == 15
        assert "texts wait until midnight" in caplog.text
        rig.wait(DAY)
        assert all(len(phone.inbox) == 3 for phone in phones)


def test_texts_are_paced_at_one_a_second(new_rig):
    with new_rig(flood_limits=True) as rig:
        for n in range(3):
            rig.twilio.phone(f"+1202555012{n}").text("games")
        rig.wait(5)
        first, second, third = (text.sent_at for text in rig.twilio.texts)
        assert second - first > 0.99 and third - second > 0.99


def test_a_table_with_a_text_seat_needs_two_minutes_a_turn(rig):
    group, anna = rig.friends("Anna")
    dave = rig.twilio.phone(DAVE)
    anna.say("/mia live", group)
    for text in (f"JOIN {rig.table().code} Dave", "NEW MIA turn=90s"):
        dave.text(text)
        assert "2 minutes or more" in dave.last.body
    assert [len(table.seats) for table in rig.store.directory.tables()] == [1]


def test_rules_come_in_a_few_texts_with_no_drinking_words(rig):
    dave = rig.twilio.phone(DAVE)
    dave.text("new liars")
    dave.text("RULES")
    assert 2 <= len(dave.inbox) <= 4 and "all cups are lifted" in "".join(text.body for text in dave.inbox)
    assert not any(word in text.body for text in dave.inbox for word in ("poison", "drink", "bet"))


def test_a_command_goes_to_the_table_that_waits_and_asks_if_several_do(rig):
    dave, erin = rig.twilio.phone(DAVE), rig.twilio.phone(ERIN)
    codes = []
    for opener in (0, 1):
        dave.text("new mia quiet=off")
        codes.append(code := next(table.code for table in rig.store.directory.tables() if not table.game))
        erin.text(f"join {code} Erin")
        rig.chance.opener = opener
        dave.text("begin")
    dave.text("43")
    assert [rig.table(code).moves for code in codes] == [1, 0]
    dave.text("liar")
    assert "No table is waiting for you" in dave.last.body
    erin.text("roll")
    assert "Which table?" in erin.last.body and all(code in erin.last.body for code in codes)
    erin.text(f"{codes[0].lower()} roll")
    assert [rig.table(code).moves for code in codes] == [2, 0]
    erin.text("games")
    assert erin.last.body.count("your turn") == 2


def test_a_table_opened_in_a_private_chat_is_joined_by_link_and_told_to_each_seat(rig):
    anna, ben, cleo = (rig.telegram.user(name) for name in ("Anna", "Ben", "Cleo"))
    anna.say("/mia lives=1")
    lobby, code = anna.chat.last, rig.table().code
    assert f"https://t.me/dicecup_bot?start={code}" in lobby.text
    ben.start(code)
    cleo.say(f"/join {code}")
    assert "Seated: Anna, Ben, Cleo." in lobby.text
    rig.chance.dice, rig.chance.opener = [3, 1], 0
    ben.tap(card_in(ben.chat), "Begin")
    anna.tap(anna.chat.last, "65")
    assert "Anna says 65" in cleo.chat.last.text and cleo.chat.last.silent and lobby.labels == []
    ben.tap(ben.chat.last, "Liar!")
    assert all(
        "31" in user.chat.last.text and "Ben wins" in user.chat.last.text for user in (anna, ben, cleo)
    )


def test_nobody_else_sees_a_number(empty_store):
    with Rig(empty_store()) as rig:
        group, anna = rig.friends("Anna")
        dave, erin = rig.twilio.phone(DAVE, "Dave"), rig.twilio.phone(ERIN, "Erin")
        anna.say("/mia lives=1 quiet=off", group)
        for phone in (dave, erin):
            phone.text(f"JOIN {rig.table().code}")
        rig.twilio.fail_next(21612, to=dave)
        anna.say("/begin", group)
        rig.wait(13 * HOUR)
        anna.say("/stats", group)
        shown = [rig.transcript(), rig.request("GET", "/admin/tables", headers=ADMIN).text]
        shown += [
            rig.request("GET", "/metrics", headers=ADMIN).text,
            *(post.html for post in group.bot_messages),
        ]
        assert "Player 2" in shown[0] and not any(
            number[2:] in text for number in (DAVE, ERIN) for text in shown
        )


def test_a_vote_is_told_at_once_to_those_whose_vote_it_needs(rig):
    phones = [rig.twilio.phone(f"+1202555012{n}") for n in range(3)]
    phones[0].text("new mia quiet=off")
    assert "NAME Dave" in phones[0].inbox[-1].body
    for phone, name in zip(phones[1:], ("Bob", "Cy"), strict=True):
        phone.text(f"join {rig.table().code} {name}")
    phones[0].text("begin")
    phones[1].text("kick player")
    assert "1 of 2 votes" in phones[1].last.body and "KICK #1 agrees" in phones[2].last.body


def test_with_norepeat_an_undelivered_prompt_is_not_the_one_hearing(rig):
    group, anna, dave = mixed_table(rig, "/mia norepeat")
    anna.say("/say 54", group)
    rig.twilio.report(dave.last, "undelivered", 30003)
    assert "Anna says 54" in dave.last.body


def test_signed_forms_with_odd_fields_get_200_and_break_nothing(rig):
    _, _, dave = mixed_table(rig)
    odd, chance = (
        ["", " ", "0", "-1", "+", "+1", "+١٢٣", "a" * 3000, "\0", "%ff", "🎲", DAVE + "\n"],
        Random(1),
    )
    for number in range(150):
        form = {"MessageSid": f"SM{number}", "From": DAVE, "To": DAVE, "Body": "status", "NumMedia": "0"}
        form |= {
            "MessageStatus": "failed",
            "ErrorCode": "30003",
            chance.choice(list(form)): chance.choice(odd),
        }
        url = rig.twilio.public_url + chance.choice(["/sms", "/sms/status"])
        assert rig.twilio.redeliver(rig.twilio.signed(url, form)) == 200
    assert {text.to for text in rig.twilio.texts} == {dave.number} and rig.table().moves == 0
