"""What is said of a person holds on all their devices, and one cannot hand over or erase the others."""

import re

import pytest

from service.app.inputs import ReachChange
from service.app.storage import person_at
from service.chat.messages import Secret
from service.table import clocks
from service.table.options import SHORTEST_SMS_TURN
from tests.support.browser import Visitor
from tests.support.devices import (
    are_one,
    bring_turn_to,
    code_in,
    link,
    notices,
    offer,
    open_table,
    play_out,
    told,
)
from tests.support.memory_app import GROUP, MemoryApp
from tests.support.rig import MINUTE, card_in
from tests.support.stored import keys_holding

ANNA, BEN = "tg:1", "tg:2"
NUMBER = "+12025550123"
PHONE, LAPTOP, TABLET = f"sms:{NUMBER}", "web:laptop", "web:tablet"


@pytest.fixture
def app():
    """Anna has Telegram, which she used last, and a phone."""
    app = MemoryApp(1)
    for player, name in ((ANNA, "Anna"), (BEN, "Ben")):
        app.say(player, "/start", name=name)
    link(app, ANNA, PHONE)
    return app


def link_at(rig, enter):
    """A new Telegram user, Anna, whose second device enters her code."""
    anna = rig.telegram.user("Anna")
    anna.say("/link")
    enter(f"LINK {code_in(anna.chat.last.text)}")
    anna.tap(anna.chat.last, "Yes, link them")
    return anna


@pytest.mark.parametrize(
    "text",
    [
        "wrong number",
        "Sorry, WRONG NUMBER!",
        "You have the wrong number, no one here plays that",
        "Falsche Nummer",
        "forkert nummer",
    ],
)
def test_a_number_with_a_new_owner_is_unlinked_and_its_player_is_told(app, text):
    code = open_table(app, PHONE, BEN)
    messages = app.say(PHONE, text)
    assert "wrong number" in told(messages, ANNA) and not are_one(app, ANNA, PHONE)
    assert told(messages, PHONE) == "You will get no more messages from me."
    assert notices(bring_turn_to(app, code, ANNA, BEN)) == [ANNA] and PHONE not in str(app.stored)


@pytest.mark.parametrize("text", ["oops, wrong number", "wrong number, I meant 64", "wrong number 54"])
def test_a_player_who_mistyped_a_claim_keeps_their_phone(app, text):
    open_table(app, PHONE, BEN)
    app.say(PHONE, text)
    assert are_one(app, ANNA, PHONE) and not person_at(app, ANNA).device(PHONE).opted_out


def test_a_players_only_number_gets_no_more_once_it_says_wrong_number():
    app = MemoryApp(1)
    code = open_table(app, PHONE, BEN)
    assert "no more messages" in told(app.say(PHONE, "wrong number"), PHONE)
    assert app.table(code).seats[0].away and not any(each.to == PHONE for _, each in app.wait(MINUTE))


@pytest.mark.parametrize("text", ["who is this?", "ok", "yes", "no", "👍", "", "/nonsense", "stop it"])
def test_only_a_command_makes_a_device_the_one_used_last(app, text):
    code = open_table(app, ANNA, BEN)
    bring_turn_to(app, code, ANNA, BEN)
    assert not any(isinstance(each, Secret) for each in app.say(PHONE, text))
    assert person_at(app, ANNA).address == ANNA
    app.say(PHONE, "games")
    assert person_at(app, ANNA).address == PHONE


@pytest.mark.parametrize("has_stopped", [False, True])
@pytest.mark.parametrize("text", ["forget me", "FORGET", "/forget all"])
def test_a_number_that_asks_to_be_forgotten_goes_alone(app, text, has_stopped):
    code = open_table(app, ANNA, BEN)
    if has_stopped:
        app.take(ReachChange(address=PHONE, state="opted_out"))
    messages = app.say(PHONE, text)
    assert "asked me to forget you" in told(messages, ANNA) and bool(told(messages, PHONE)) != has_stopped
    assert PHONE not in str(app.stored)
    app.say(PHONE, "/forget all")
    assert app.table(code).seats[0].name == "Anna" and not app.table(code).ending

    app.say(ANNA, "/forget all")
    assert "Anna" not in str(app.stored)


def test_a_number_can_neither_unlink_its_players_other_device_nor_bring_in_a_new_one(app):
    for text in ("/unlink 1", "/unlink telegram", "/link", f"LINK {offer(app, LAPTOP)}"):
        assert "can only unlink itself" in told(app.say(PHONE, text), PHONE)
    assert are_one(app, ANNA, PHONE) and not are_one(app, ANNA, LAPTOP)


def test_a_player_who_stops_texts_plays_the_rematch_on_telegram(app):
    old = open_table(app, PHONE, BEN, options="lives=1 quiet=off")
    play_out(app, old, PHONE, BEN)
    app.take(ReachChange(address=PHONE, state="opted_out"))
    assert "wants a rematch" in told(app.say(BEN, "/rematch"), ANNA)
    app.say(ANNA, "/rematch")
    table = app.table(code := app.table(old).rematch)
    assert table.game and not any(seat.away for seat in table.seats)
    assert notices(bring_turn_to(app, code, ANNA, BEN)) == [ANNA]


def test_the_shortest_turn_goes_by_where_a_player_is_told(app):
    app.say(PHONE, "/mia")
    [table] = app.tables()
    app.say(BEN, f"/join {table.code}")
    assert "2 minutes or more" in told(app.say(BEN, "/set turn=1m"), BEN)
    app.say(ANNA, "/unlink sms")
    app.say(BEN, "/set turn=1m")
    assert app.table(table.code).options.turn == MINUTE


def test_a_player_who_moves_to_sms_in_a_fast_game_gets_time_to_answer(app):
    code = open_table(app, ANNA, BEN, options="turn=1m")
    app.say(ANNA, "/notify sms")
    assert notices(bring_turn_to(app, code, ANNA, BEN)) == [PHONE]
    assert clocks.length_of(app.table(code), app.table(code).turn) == SHORTEST_SMS_TURN
    assert "2 minutes or more" in told(app.say(ANNA, "/mia turn=1m"), ANNA)


def test_a_mute_follows_the_person_through_linking_and_unlinking(app):
    app.say(LAPTOP, "/name Dora")
    code = open_table(app, LAPTOP, BEN)
    assert "first" in told(app.say(LAPTOP, "/chat first"), BEN)
    app.say(BEN, "/mute Dora")
    link(app, ANNA, LAPTOP)
    assert not told(app.say(ANNA, f"/chat {code} second"), BEN)
    app.say(LAPTOP, "/unlink telegram")
    assert not told(app.say(PHONE, "/chat third"), BEN)
    app.say(BEN, "/unmute Dora")
    assert "fourth" in told(app.say(LAPTOP, "/chat fourth"), BEN)


@pytest.mark.parametrize("details", [{"text": "/name Dora"}, {"text": "/games", "name": "Dora"}])
def test_a_name_is_kept_when_the_other_device_has_none(app, details):
    app.say(TABLET, **details)
    link(app, LAPTOP, TABLET)
    assert app.table(open_table(app, LAPTOP, BEN)).seats[0].name == "Dora"


@pytest.mark.parametrize("going", ["/unlink 2", "wrong number"])
def test_dice_that_waited_for_twilio_do_not_go_to_a_number_that_was_unlinked_meanwhile(rig, going):
    phone = rig.twilio.phone(NUMBER)
    anna = link_at(rig, phone.text)
    for text in ("/notify sms", "/mia quiet=off", "/addbot"):
        anna.say(text)
    rig.twilio.fail_next(503, times=2)
    rig.chance.opener, heard = 0, len(phone.inbox)
    phone.text("begin")
    assert len(phone.inbox) == heard
    (anna.say if going.startswith("/") else phone.text)(going)
    rig.wait(5 * MINUTE)
    [goodbye] = phone.inbox[heard:]
    assert "unlinked" in goodbye.body or "no more messages" in goodbye.body
    assert keys_holding(rig, NUMBER[2:]) == []


def test_a_first_address_that_is_unlinked_leaves_the_store_and_its_player_keeps_all(rig):
    phone, anna, ben = rig.twilio.phone(NUMBER), rig.telegram.user("Anna"), rig.telegram.user("Ben")
    for text in ("NAME Zebedee", "new mia quiet=off"):
        phone.text(text)
    ben.say(f"/join {rig.table().code}")
    rig.chance.opener = 0
    for say, text in ((phone.text, "begin"), (phone.text, "43"), (ben.say, "/liar"), (ben.say, "/leave")):
        say(text)
    phone.text("new mia quiet=off")
    phone.text("link")
    anna.say(f"LINK {code_in(phone.last.body)}")
    phone.text("link yes")
    anna.say("/unlink sms")
    rig.wait(MINUTE)
    assert keys_holding(rig, NUMBER[2:]) == []
    player = person_at(rig.store.directory.records(), f"tg:{anna.id}")
    assert player.score.games == 1 and rig.table().seats[0].player == player.id

    anna.say("/forget")
    rig.wait(MINUTE)
    assert keys_holding(rig, NUMBER[2:], "Zebedee", f"tg:{anna.id}", player.id) == []


@pytest.mark.parametrize("by", ["telegram", "number"])
def test_a_block_holds_on_all_of_a_persons_devices(new_rig, by):
    with new_rig(browser=True) as rig:
        phone, laptop, ben = rig.twilio.phone(NUMBER), Visitor(rig), rig.telegram.user("Ben")
        anna = link_at(rig, phone.text)
        anna.say("/link")
        laptop.say(f"LINK {code_in(anna.chat.last.text)}")
        anna.say("/link yes")
        anna.say("/mia quiet=off")
        ben.say(f"/join {rig.table().code}")
        addresses = [f"tg:{anna.id}", PHONE][:: 1 if by == "telegram" else -1]
        assert rig.store.blocks.block(addresses[0])
        for say in (anna.say, phone.text, lambda text: laptop.post(text=text)):
            say("/chat blocked")
        assert not any("blocked" in each.text for each in ben.chat.bot_messages)
        assert rig.store.blocks.unblock(addresses[1])
        phone.text("/chat free")
        assert "free" in ben.chat.last.text


@pytest.mark.parametrize("name", ["/leave@dicecup_bot", "@everyone"])
def test_a_name_is_only_text_in_a_group(rig, name):
    group, anna, ben = rig.friends("Anna", "Ben")
    ben.say(f"/name {name}")
    rig.deal(group, [anna, ben], opener=1)
    ben.say("/say 43", group)
    anna.say("/liar", group)
    assert name in card_in(group).text
    for call in rig.telegram.calls:
        html = str(call.params.get("text", ""))
        if str(call.params.get("chat_id")) == str(group.id):
            assert name not in re.sub(r"<code>.*?</code>|<a .*?</a>", "", html)


def test_a_code_that_its_owner_has_called_off_links_nothing(app):
    code = offer(app, ANNA)
    app.say(ANNA, "/link no")
    assert "wrong, used or" in told(app.say(LAPTOP, f"/link {code}"), LAPTOP)


def test_a_device_that_unlinks_itself_tells_the_others(app):
    link(app, ANNA, LAPTOP)
    assert "has unlinked itself" in told(app.say(LAPTOP, "/unlink here"), ANNA)
    assert are_one(app, ANNA, PHONE) and not are_one(app, ANNA, LAPTOP)


def test_devices_are_not_listed_in_a_group(app):
    app.take(ReachChange(address=ANNA, state="closed"))
    assert told(app.say(ANNA, "/devices", group=GROUP), GROUP) == "Anna: Send that in our private chat."


def test_whoever_chose_a_groups_zone_may_change_it_after_linking(app):
    app.say(BEN, "/timezone group Berlin", group=GROUP)
    link(app, LAPTOP, BEN)
    app.say(BEN, "/timezone group London", group=GROUP)
    assert app.group(GROUP).zone == "Europe/London" and BEN not in repr(app.group(GROUP))
