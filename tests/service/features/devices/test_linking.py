"""One person on several devices."""

import re

import pytest

from service.app.inputs import PlayerInput, ReachChange
from service.app.storage import person_at
from service.chat.messages import Unlinked
from service.chat.text import plain
from service.features.standings.records import top_standings
from service.store import keys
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

ANNA, BEN, CLEO = "tg:1", "tg:2", "tg:3"
PHONE, LAPTOP, TABLET = "sms:+12025550123", "web:laptop", "web:tablet"


@pytest.fixture
def app():
    app = MemoryApp(1)
    for player, name in ((ANNA, "Anna"), (BEN, "Ben"), (CLEO, "Cleo")):
        app.say(player, "/start", name=name)
    return app


def test_one_person_plays_one_seat_from_four_devices(new_rig):
    with new_rig(browser=True) as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        phone, laptop, tablet = rig.twilio.phone("+12025550123", "Anna"), Visitor(rig), Visitor(rig)
        cleo = Visitor(rig, "Cleo")
        for enter in (phone.text, laptop.say, tablet.say):
            anna.say("/link")
            enter(f"LINK {code_in(anna.chat.last.text)}")
            anna.tap(anna.chat.last, "Yes, link them")
        anna.say("/mia lives=4 quiet=off", group)
        code = rig.table().code
        ben.tap(card_in(group), "Join")
        cleo.say(f"/join {code}")
        anna.say("/begin", group)

        def pings():
            turns = [sum(line.kind == "turn" for line in each.update.lines) for each in (laptop, tablet)]
            texts = sum(bool(re.search("You open|or LIAR", text.body)) for text in phone.inbox)
            return [sum(not each.silent for each in anna.chat.bot_messages), texts, *turns]

        # A page that is closed would pass its notices on.
        for page in (laptop, tablet):
            rig.store.redis.zadd(keys.WATCHING + page.player, {"tab": "+inf"})
        devices, used, turns = [anna.say, phone.text, laptop.say, tablet.say], 0, 0
        while not (table := rig.table()).ending:
            rig.wait(10)
            seat, before = table.turn.seat, pings()
            if seat == 0:
                turns += 1
                used = turns % 4
            moves = ["say 65"] if not table.game.claims else ["roll", "say 65"] if seat else ["liar"]
            for move in moves:
                (devices[used], ben.say, cleo.say)[seat](move)
            assert rig.table().moves > table.moves
            has_turn = not rig.table().ending and rig.table().turn.seat == 0
            assert [now - old for now, old in zip(pings(), before, strict=True)] == [
                has_turn and device == used for device in range(4)
            ]
            assert laptop.board.dice == tablet.board.dice and laptop.board.me == tablet.board.me == 0
        assert turns >= 4 and [seat.name for seat in table.seats] == ["Anna", "Ben", "Cleo"]

        ben.say("/stats", group)
        assert group.last.text.count("Anna") == group.last.text.count("Ben") == 1
        for others in (
            str(cleo.update),
            *(each.text for each in (*group.bot_messages, *ben.chat.bot_messages)),
        ):
            assert "0123" not in others and "ending in" not in others


def test_dice_go_to_their_owners_devices_alone(app):
    link(app, ANNA, LAPTOP)
    code = open_table(app, ANNA, TABLET)
    for _ in range(2):
        table = app.table(code)
        mover = (ANNA, TABLET)[table.turn.seat]
        app.say(mover, "say 31")
        other = TABLET if mover == ANNA else ANNA
        messages = app.say(other, "roll")
        holders = {
            each.to for each in messages if "Your dice" in plain(each.text) or getattr(each, "dice", ())
        }
        assert holders == ({TABLET} if other == TABLET else {ANNA, LAPTOP})
        app.say(other, "say 66")
        app.say(mover, "liar")


def test_nothing_is_linked_until_the_first_device_says_yes(app):
    messages = app.say(PHONE, f"link {offer(app, ANNA).lower()}")
    assert "Anna, Telegram" in told(messages, PHONE) and "ending in 23" in told(messages, ANNA)
    assert "555" not in told(messages, ANNA)
    app.say(PHONE, "/link yes")
    app.say(BEN, "/link yes")
    assert not are_one(app, ANNA, PHONE)
    assert "Nothing was linked" in told(app.say(ANNA, "/link no"), PHONE)
    app.say(ANNA, "/link yes")
    assert not are_one(app, ANNA, PHONE)


def test_someone_with_seats_is_not_taken_over_by_entering_a_strangers_code(app):
    open_table(app, BEN, CLEO)
    assert "Is that you?" in told(app.say(BEN, f"LINK {offer(app, ANNA)}"), BEN)
    app.say(ANNA, "/link yes")
    assert not are_one(app, ANNA, BEN)
    app.say(BEN, "/link yes")
    assert are_one(app, ANNA, BEN)


def test_an_old_yes_button_confirms_no_later_device(app):
    old = offer(app, ANNA)
    app.say(LAPTOP, f"LINK {old}")
    app.say(TABLET, f"LINK {offer(app, ANNA)}")
    app.say(ANNA, f"link yes {old}", is_button=True)
    assert not are_one(app, ANNA, LAPTOP) and not are_one(app, ANNA, TABLET)


@pytest.mark.parametrize("fault", ["wrong", "spent", "expired", "replaced", "seen by a group"])
def test_a_bad_code_is_refused_and_its_owner_is_not_asked(app, fault):
    code = offer(app, ANNA)
    match fault:
        case "wrong":
            code = "A2AAAAAA"
        case "spent":
            app.say(TABLET, f"LINK {code}")
        case "expired":
            app.now += 10 * MINUTE
        case "replaced":
            offer(app, ANNA)
        case _:
            app.say(ANNA, f"/link {code}", group=GROUP)
    messages = app.say(LAPTOP, f"LINK {code}")
    assert "wrong, used or over 10 minutes old" in told(messages, LAPTOP) and not told(messages, ANNA)
    app.say(ANNA, "/link yes")
    assert not are_one(app, ANNA, LAPTOP)


def test_guessing_is_limited(app):
    for digit in "23456":
        app.say(LAPTOP, f"LINK A{digit}AAAAAA")
    messages = app.say(LAPTOP, f"LINK {offer(app, ANNA)}")
    assert "too many wrong codes" in told(messages, LAPTOP) and not told(messages, ANNA)


def test_no_code_is_made_in_a_group(app):
    assert "LINK" not in told(messages := app.say("tg:9", "/link", group=GROUP), GROUP) and messages


def test_linking_is_refused_at_the_same_game_even_if_they_join_it_after_the_question(app):
    app.say(LAPTOP, f"LINK {offer(app, ANNA)}")
    open_table(app, ANNA, LAPTOP)
    assert "same game" in told(app.say(ANNA, "/link yes"), ANNA)
    assert "same game" in told(app.say(LAPTOP, f"LINK {offer(app, ANNA)}"), LAPTOP)
    assert not are_one(app, ANNA, LAPTOP)


def test_linking_keeps_the_seats_and_results_of_both(app):
    for devices in ((ANNA, BEN), (CLEO, BEN), (ANNA, CLEO)):
        play_out(app, open_table(app, *devices, options="lives=1 quiet=off", group=GROUP), *devices)
    codes = [open_table(app, each, BEN) for each in (ANNA, CLEO)]
    link(app, ANNA, CLEO)

    assert all(app.table(code).seats[0].player == ANNA for code in codes)
    standings = {each.player: each for each in top_standings(app, GROUP, 10)}
    assert standings.keys() == {ANNA, BEN} and standings[ANNA].score.games == 4
    assert sum(standings[BEN].against[ANNA]) == 2 and standings[BEN].against.keys() == {ANNA}
    assert standings[ANNA].against == {BEN: standings[BEN].against[ANNA][::-1]}
    play_out(app, codes[1], ANNA, BEN)
    assert person_at(app, CLEO).score.games == 5


def test_notices_go_to_the_chosen_device_and_on_when_that_fails(app):
    link(app, ANNA, PHONE)
    link(app, ANNA, LAPTOP)
    code = open_table(app, ANNA, BEN)
    app.say(ANNA, "/notify browser")
    messages = bring_turn_to(app, code, ANNA, BEN)
    assert notices(messages) == [LAPTOP] and next(each for each in messages if each.is_notice).has_fallback

    assert notices(app.take(ReachChange(address=LAPTOP, state="unattended"))) == [ANNA]
    assert notices(app.take(ReachChange(address=ANNA, state="closed"))) == [PHONE]
    assert notices(app.take(ReachChange(address=PHONE, state="opted_out"))) == [LAPTOP]
    assert not app.take(ReachChange(address=LAPTOP, state="unattended"))
    assert not app.table(code).seats[0].away
    assert told(app.say(LAPTOP, "/status"), LAPTOP) and not app.say(PHONE, "/status")


@pytest.mark.parametrize(("going", "staying", "number"), [(LAPTOP, TABLET, 1), (TABLET, LAPTOP, 2)])
def test_an_unlinked_device_is_a_stranger_and_can_be_linked_again(app, going, staying, number):
    link(app, LAPTOP, TABLET)
    code = open_table(app, LAPTOP, BEN)
    assert any(
        isinstance(each, Unlinked) and each.to == going for each in app.say(staying, f"/unlink {number}")
    )

    assert going not in {each.to for each in bring_turn_to(app, code, staying, BEN)}
    assert "Your dice" not in told(app.say(going, f"{code} dice"), going)
    assert "not at any table" in told(app.say(going, "/games"), going)
    app.say(going, "/forget")
    assert "not at any table" in told(app.say(going, "/games"), going)

    link(app, staying, going)
    assert code in told(app.say(going, "/games"), going)


def test_devices_are_listed_with_two_digits_of_a_number(app):
    link(app, ANNA, PHONE)
    assert "1. Telegram (this one)\n2. phone number ending in 23" in told(app.say(ANNA, "/devices"), ANNA)
    assert "Which of these?" in told(app.say(ANNA, "/unlink 7"), ANNA) and are_one(app, ANNA, PHONE)
    assert "This device is unlinked" in told(app.say(ANNA, "/unlink sms"), PHONE)
    assert "this device alone" in told(app.say(ANNA, "/unlink here"), ANNA)


def test_forget_erases_every_device_but_an_opt_out_stays(app):
    link(app, ANNA, PHONE)
    link(app, ANNA, LAPTOP)
    app.take(ReachChange(address=PHONE, state="opted_out"))
    assert "asked me to forget you" in told(app.say(ANNA, "/forget"), LAPTOP) and are_one(app, ANNA, LAPTOP)
    app.say(ANNA, "/forget all")
    assert are_one(app, ANNA, LAPTOP)
    messages = app.say(LAPTOP, "/forget all")
    assert [each.to for each in messages if isinstance(each, Unlinked)] == [LAPTOP]
    assert not any(address in str(app.stored) for address in (ANNA, PHONE, LAPTOP))
    assert not app.say(PHONE, "/status")


def test_a_mini_app_is_its_telegram_account_and_goes_with_it(app):
    code = open_table(app, ANNA, BEN)
    opened = app.take(PlayerInput(sender="web:app-1", text="", vouched_by=ANNA))
    assert [(each.table, each.me) for each in opened if each.to == "web:app-1"] == [(code, 0)]

    link(app, LAPTOP, ANNA)
    assert told(app.say(LAPTOP, "/devices"), LAPTOP).count("browser") == 1
    app.say(LAPTOP, "/unlink telegram")
    app.take(PlayerInput(sender="web:app-1", text="", vouched_by=ANNA))
    assert are_one(app, ANNA, "web:app-1") and not are_one(app, LAPTOP, "web:app-1")


def test_a_phone_number_gives_a_zone_openly_and_never_over_a_browsers(app):
    app.say(PHONE, f"LINK {offer(app, ANNA)}", zone="America/New_York")
    assert "Your time zone is New York" in told(app.say(ANNA, "/link yes"), ANNA)
    link(app, ANNA, LAPTOP)
    app.say(LAPTOP, "/games", zone="Europe/Berlin")
    app.say(PHONE, "/games", zone="America/New_York")
    assert person_at(app, ANNA).zone == "Europe/Berlin"


def test_a_latecomer_with_two_browsers_reads_each_claim_once_in_each(app):
    app.say(LAPTOP, "/name Dora")
    link(app, LAPTOP, TABLET)
    code = open_table(app, ANNA, BEN)
    app.say(LAPTOP, f"/join {code}")
    table = app.table(code)
    made = app.say(table.seats[table.turn.seat].player, "/say 43")
    assert [told(made, each).count("says 43") for each in (LAPTOP, TABLET)] == [1, 1]
