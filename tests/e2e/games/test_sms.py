"""Playing by text, at a group's table or without a group."""

from random import Random

import pytest

from tests.support.rig import ADMIN, DAY, HOUR, MINUTE, Rig, at, card_in

DAVE, ERIN = "+12025550123", "+13105550145"


def mixed_table(rig, command="/mia", dice=(), opener=0):
    """Anna in a group, then Dave by text."""
    group, anna = rig.friends("Anna")
    dave = rig.twilio.phone(DAVE, "Dave")
    anna.say(f"{command} quiet=off", group)
    code = rig.table().code
    assert f"Text JOIN {code} to {rig.twilio.number}" in card_in(group).text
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
    prompts = [line for text in dave.inbox[1:] for line in text.body.splitlines() if "Reply " in line]
    assert [prompt.split(" Ranks")[0] for prompt in prompts] == [
        "Anna says 54. Reply ROLL or LIAR.",
        "Reply 54 or higher. Or BLIND re-rolls unseen.",
    ]
    assert prompts[0].endswith("Lives: 6. Move by 10:00 EST.") and prompts[1].endswith("Your dice: 62")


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
    assert "Dave doubts Anna" in dave.last.body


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
        patch.setattr("service.channels.sms.api.SEND_TIMEOUT", 0.05)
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
    with new_rig(sms_daily_cap=15, now=at("2027-01-12 23:30", "UTC")) as rig:
        phones = [rig.twilio.phone(f"+1202555012{n}") for n in range(7)]
        rig.telegram.user("Anna").say("/mia")
        for phone in phones:
            for text in (f"join {rig.table().code} Dave", "games", "games"):
                phone.text(text)
        spent = [sum(text.segments for text in phone.inbox) for phone in phones]
        assert max(spent) == 3 and sum(spent) == 15
        assert "texts wait until midnight UTC" in caplog.text
        assert not phones[-1].inbox
        rig.wait(DAY - rig.clock.now % DAY + 1)
        assert 15 < sum(text.segments for text in rig.twilio.texts) <= 30


def test_texts_are_paced_at_one_a_second(new_rig):
    with new_rig(flood_limits=True) as rig:
        for n in range(3):
            rig.twilio.phone(f"+1202555012{n}").text("games")
        rig.wait(5)
        first, second, third = (text.sent_at for text in rig.twilio.texts)
        assert second - first > 0.99 and third - second > 0.99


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
    with rig.workers_down():  # One batch is quicker.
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
