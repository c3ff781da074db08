"""After `/forget`, the store holds neither the name nor the address."""

import asyncio
import json
import threading

import pytest
from redis import Redis

from engine import fair_dice
from service.channels.browser.streams import Streams
from service.chat.text import plain
from service.store import keys
from service.store.importing import restore
from tests.fixtures.make_export import say
from tests.support.browser import Visitor
from tests.support.cli import FIXTURE, read
from tests.support.endings import play_out
from tests.support.rig import DAY, MINUTE, Rig
from tests.support.stored import keys_holding, lasting_keys_holding
from tests.support.waiting import PATIENCE

NUMBER = "+12025550123"


def table_of(host, guest_joins):
    host.say("/mia quiet=off lives=1")
    guest_joins(code := host.board.table)
    return code


def test_a_name_and_a_number_are_gone_from_the_whole_store():
    with Rig(browser=True) as rig:
        anna, phone = Visitor(rig, "Anna"), rig.twilio.phone(NUMBER)
        for name, last_words in (("Zebedee", "leave"), ("Quillon", "status")):
            phone.text(f"name {name}")
            code = table_of(anna, lambda code: phone.text(f"join {code}"))
            rig.chance.opener = 0
            for text in (f"{code} begin", f"{code} say 43", "/games"):
                anna.say(text)
            phone.text(last_words)
        table_of(anna, lambda code: phone.text(f"join {code}"))
        phone.text("name Xanthippe Yarrow")
        phone.text(f"{anna.board.table} leave")
        rig.store.redis.rpush(keys.SET_ASIDE, f'[2,0,"id",{{"player":"sms:{NUMBER}"}}]', "another's")
        traces = ("Zebedee", "Quillon", "Xanthipp", NUMBER[2:])
        assert "Zebedee" in str(anna.update)

        phone.text("forget all")
        rig.wait(MINUTE)
        assert "I have erased" in phone.last.body
        assert keys_holding(rig, *traces) == []
        assert rig.store.redis.lrange(keys.SET_ASIDE, 0, -1) == [b"another's"]
        assert any("? has left" in plain(line.text) for line in anna.update.lines)


def test_a_feed_that_has_outlasted_the_table_is_cleaned_but_a_namesake_stays(new_rig):
    with new_rig(browser=True) as rig:
        anna, mia, namesake = Visitor(rig, "Anna"), Visitor(rig, "Mia"), Visitor(rig, "Mia")
        old = table_of(anna, lambda code: mia.say(f"/join {code}"))
        rig.chance.opener = 1
        anna.say("/begin")
        anna.say("/leave")
        rig.wait(15 * DAY)
        assert rig.table(old) is None
        table_of(anna, lambda code: [each.say(f"/join {code}") for each in (mia, namesake)])
        other = table_of(anna, lambda code: namesake.say(f"/join {code}"))

        mia.say("/forget")
        rig.wait(MINUTE)
        boards = {drawing.board.table: drawing.board for drawing in anna.update.boards}
        assert {board.title for board in boards.values()} == {"Mia"}
        assert [seat.name for seat in boards.pop(other).seats] == ["Anna", "Mia"]
        assert {seat.name for board in boards.values() for seat in board.seats} <= {"Anna", "?", "Mia 2"}
        told = [plain(line.text) for line in anna.update.lines if line.table == old]
        assert any("? opens" in line for line in told) and not any("Mia opens" in line for line in told)
        assert [plain(line.text)[:13] for line in mia.update.lines] == ["I have erased"]


def test_a_message_that_is_still_waiting_goes_out_without_the_name(rig):
    zebedee, phone = rig.telegram.user("Zebedee"), rig.twilio.phone(NUMBER)
    phone.text("new mia quiet=off")
    rig.twilio.fail_next(503, times=8)
    zebedee.say(f"/join {rig.table().code}")
    rig.wait(20)
    assert rig.store.redis.exists(keys.OUTBOX + f"sms:{NUMBER}")
    zebedee.say("/forget")
    rig.wait(5 * MINUTE)
    assert len(phone.inbox) > 1 and not any("Zebedee" in text.body for text in phone.inbox)
    assert keys_holding(rig, "Zebedee", f"tg:{zebedee.id}") == []


@pytest.mark.parametrize("texts", [("STOP", "FORGET"), ("FORGET ALL", "STOP")])
def test_an_opt_out_outlasts_being_forgotten_and_holds_no_number(rig, texts):
    phone = rig.twilio.phone(NUMBER)
    for text in ("name Zebedee", "new mia", "addbot", "begin", *texts):
        phone.text(text)
    calls = len(rig.twilio.calls)
    phone.text("new mia")
    rig.wait(MINUTE)
    assert len(rig.twilio.calls) == calls and keys_holding(rig, "Zebedee", NUMBER[2:]) == []
    phone.text("START")
    phone.text("games")
    assert "not at any table" in phone.last.body


def test_a_command_that_was_still_on_its_way_brings_nothing_back(rig):
    anna, zebedee = rig.telegram.user("Anna"), rig.telegram.user("Zebedee")
    anna.say("/mia")
    with rig.workers_down():
        zebedee.say(f"/join {rig.table().code}")
        zebedee.say("/forget")
    rig.wait(MINUTE)
    assert keys_holding(rig, "Zebedee", f"tg:{zebedee.id}") == []


def test_being_forgotten_lifts_no_cap(new_rig):
    with new_rig(sms_daily_cap=15) as rig:
        phone = rig.twilio.phone(NUMBER)
        for text in ("games", "forget") * 3:
            phone.text(text)
        assert sum(text.segments for text in phone.inbox) <= 3


def test_a_group_forgets_who_set_its_zone(rig):
    group, anna = rig.friends("Anna")
    anna.say("/timezone Berlin", group)
    anna.say("/forget")
    rig.wait(MINUTE)
    assert keys_holding(rig, f"tg:{anna.id}") == []


def test_forget_erases_a_player_from_every_record(rig):
    group, anna, ben = rig.friends("Anna", "Benedikta")
    play_out(rig, group, anna, ben)
    code = rig.deal(group, [anna, ben])
    ben.say("/forget")
    assert "/forget all" in ben.chat.last.text and rig.table(code).status == "playing"
    ben.tap(ben.chat.last, "Forget me")

    redis = rig.store.redis
    stored = b"".join(
        key + redis.hget(key, "d")
        for kind in ("table", "player", "group")
        for key in redis.keys(f"dc:{kind}:*")
    )
    assert b"Anna" in stored and b"Benedikta" not in stored and str(ben.id).encode() not in stored
    assert rig.table(code).winners == (0,)


@pytest.mark.parametrize("name", ["Mia", "21"])
def test_only_the_name_goes_whatever_it_is_made_of(new_rig, name):
    with new_rig(browser=True) as rig:
        anna, leaver = Visitor(rig, "Anna"), Visitor(rig, name)
        table_of(anna, lambda code: leaver.say(f"/join {code}"))
        rig.chance.opener, rig.chance.dice = 0, [2, 1]
        for visitor, text in ((anna, "/begin"), (anna, "/say 21"), (leaver, "/liar")):
            visitor.say(text)
        before = [line.text for line in anna.update.lines]
        leaver.say("/forget all")
        rig.wait(MINUTE)
        after = [line.text for line in anna.update.lines]
        assert len(after) >= len(before) > 1 and after[: len(before)] != before
        for old, new in zip(before, after, strict=False):
            assert plain(new).replace("?", name) == plain(old).replace("?", name)
        assert any("Mia" in plain(each) for each in after) and anna.board.title == "Mia"


def test_an_open_page_loses_the_name_the_talk_and_the_shaken_word_at_once(new_rig):
    with new_rig(browser=True, seeded_dice=True) as rig:
        anna, zebedee = Visitor(rig, "Anna"), rig.telegram.user("Zebedee")
        code = table_of(anna, lambda code: zebedee.say(f"/join {code}"))
        traces = ("Zebedee", "kumquat", "psst")
        for text in ("/shake kumquat", "/chat psst"):
            zebedee.say(text)

        async def watch():
            streams = Streams(rig.store, threading.Event())
            running, events = asyncio.create_task(streams.run()), streams.follow(anna.player)
            shown = (await anext(events)).decode()
            assert all(each in shown for each in traces)
            for text in ("/begin", "/forget all"):
                await asyncio.to_thread(zebedee.say, text)
            await asyncio.to_thread(rig.wait, 2)
            async for event in events:
                if b'"is_whole":true' in event:
                    running.cancel()
                    return event.decode()
            return ""

        shown = asyncio.run(asyncio.wait_for(watch(), PATIENCE))
        assert "Anna" in shown and not any(each in shown for each in traces)
        rig.wait(MINUTE)
        proof = rig.request("GET", f"/proof/{code}").json()
        assert keys_holding(rig, *traces) == [] and proof["shaken"] == ["?"]
        assert fair_dice.holds(
            proof["commitment"], proof["seed"], proof["words"], [*map(tuple, proof["rolls"])]
        )


@pytest.mark.parametrize(
    ("fixture", "arrival"), [("format-1.jsonl", "imported"), ("format-2.jsonl", "opened")]
)
def test_a_name_goes_from_a_released_formats_feeds_without_a_scan(new_rig, monkeypatch, fixture, arrival):
    export = read(FIXTURE.with_name(fixture).read_bytes())
    with new_rig(now=export.taken_ms / 1000, browser=True) as rig:
        redis, feed = rig.store.redis, f"{keys.FEED}web:miaplaying"
        redis.flushall()
        restore(rig.store, export)
        if arrival == "opened":
            redis.delete(*redis.keys(f"{keys.OLD_FEEDS}*"))
            redis.set(keys.FORMAT, fixture[7])
            rig.store.upgrades.mark_format()
        redis.delete(keys.RESTORING, keys.HEARTBEAT, keys.READY, keys.LANE + "tg", keys.LANE + "taps")
        redis.delete(*redis.keys(f"{keys.SEEN}*"))
        before = keys_holding(rig, "Terry")

        with monkeypatch.context() as patch:
            for searching in ("scan", "keys"):
                patch.setattr(Redis, searching, lambda *_, **__: pytest.fail("the store was searched"))
            say(rig, "term:stranger", "/forget")
            say(rig, "term:miaplaying", "/forget all")
            rig.wait(10)
        gone = set(before) - set(keys_holding(rig, "Terry"))
        # The namesakes at other tables stay.
        assert {key for key in gone if key.startswith(keys.FEED)} == {feed}
        assert rig.store.feeds.read("web:miaplaying").entries

        say(rig, "web:miaplaying", "/forget all")
        rig.wait(10)
        assert lasting_keys_holding(rig, "web:miaplaying") == []
        assert not redis.exists(keys.OLD_FEEDS + "E4W2")


@pytest.mark.parametrize("forgotten", ["before the upgrade", "after it"])
def test_a_first_address_that_format_2_unlinked_does_not_stay(rig, forgotten):
    anna, phone = rig.telegram.user("Anna"), f"sms:{NUMBER}"
    telegram, stranger = f"tg:{anna.id}", f"{phone}~k2x7"
    records = [{"id": stranger, "linked": [{"address": phone}]}, {"id": phone, "plays_as": stranger}]
    if forgotten == "after it":
        records[1] |= {"linked": [{"address": telegram, "number": 2}], "chosen_name": "Zebedee"}
        records.append({"id": telegram, "plays_as": phone})
    for each in records:
        rig.store.redis.hset(keys.PLAYER + each["id"], mapping={"f": 2, "v": "1", "d": json.dumps(each)})
    rig.store.redis.set(keys.FORMAT, 2)
    rig.store.upgrades.mark_format()
    if forgotten == "after it":
        anna.say("/forget")
        rig.wait(MINUTE)
    assert keys_holding(rig, NUMBER[2:], "Zebedee", telegram) == []
