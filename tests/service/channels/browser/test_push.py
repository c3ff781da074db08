import asyncio
import re
import threading
import time
from types import SimpleNamespace

import msgspec
import pytest
from pydantic import ValidationError

from service.channels.browser import push_client
from service.channels.browser.push_hosts import KNOWN_HOSTS, allowed_origin
from service.channels.browser.push_routes import watched
from service.channels.browser.push_sender import TRIES
from service.channels.browser.streams import Streams
from service.channels.registry import Settings
from service.store import keys
from service.store.feeds import WATCHED_FOR
from service.store.importing import restore
from service.store.outages import OUTAGE_GAP
from tests.support.browser import Visitor
from tests.support.push_service import FakePushService
from tests.support.rig import DAY, HOUR, MINUTE, at
from tests.support.stored import take_export
from tests.support.waiting import PATIENCE, until


@pytest.fixture
def pushes():
    with FakePushService() as service:
        yield service


@pytest.fixture
def site(new_rig):
    with new_rig(browser=True, push_hosts="127.0.0.1", timezone="Europe/Berlin") as rig:
        yield rig


def ask(visitor, method, path="/browser/push", **options):
    return visitor.rig.request(method, path, headers=visitor.headers, **options)


def seated(site, pushes, command="/mia"):
    """It is Anna's turn. Ben has subscribed, and closed his page."""
    anna, ben = Visitor(site, "Anna"), Visitor(site, "Ben")
    anna.say(command)
    ben.say(f"join {anna.board.table}")
    assert ask(ben, "PUT", json=pushes.subscription).status_code == 204
    site.chance.opener = 0
    anna.say("begin")
    return anna, ben, anna.board.table


def link(visitor, user):
    user.say("/link")
    visitor.say(re.search(r"LINK \w+", user.chat.bot_messages[-1].text)[0])
    visitor.say("/link yes")
    user.say("/link yes")


def test_a_closed_page_is_told_of_its_turn_its_timeout_and_the_result(site, pushes):
    anna, ben, code = seated(site, pushes, "/mia turn=1h")
    anna.say("31")
    (push,) = pushes.pushes
    turn = f"It is your turn at table {code}."
    assert push.content == {"title": "dicecup", "body": turn, "table": code, "is_silent": False}
    assert (push.signed_by, push.claims["aud"]) == (ask(ben, "GET").json()["key"], pushes.url)
    assert int(push.headers["TTL"]) >= HOUR
    site.wait(HOUR + MINUTE)
    anna.say("/leave")
    assert [body for body in pushes.bodies if body != turn] == [
        f"You ran out of time at table {code}.",
        f"The game at table {code} is over.",
    ]


def test_a_result_waits_for_the_morning(site, pushes):
    site.wait_until(at("2027-01-12 21:00"))
    anna, _, code = seated(site, pushes)
    site.wait_until(at("2027-01-13 07:57"))
    anna.say("31")
    anna.say("/leave")
    assert site.table(code).ending and not pushes.pushes
    site.wait_until(at("2027-01-13 08:01"))
    assert pushes.bodies == [f"The game at table {code} is over."]


@pytest.mark.parametrize("how", ["in view", "hidden", "silent", "closed", "cut off"])
def test_only_a_page_that_is_not_in_view_gets_a_push(site, pushes, how):
    anna, ben, _ = seated(site, pushes)
    if how == "closed":

        async def look():
            follow = Streams(site.store, threading.Event()).follow(ben.player)
            events = watched(follow, site.store.feeds, ben.player, "tab", is_in_view=True)
            await anext(events)
            assert site.store.feeds.is_watched(ben.player)
            await events.aclose()

        asyncio.run(look())
    else:
        ask(ben, "PUT", "/browser/watching/tab")
    if how == "hidden":
        ask(ben, "DELETE", "/browser/watching/tab")
    site.wait(WATCHED_FOR + 1 if how == "silent" else 1)
    anna.say("31")
    assert len(pushes.pushes) == (how not in ("in view", "cut off")) and ben.update.wants_receipt
    if how == "in view":
        ask(ben, "PUT", "/browser/watching/tab")
    site.wait(OUTAGE_GAP)  # The turn's clock starts now.
    assert len(pushes.pushes) == (how != "in view")


@pytest.mark.parametrize(
    ("status", "tries", "is_kept"), [(404, 1, False), (410, 1, False), (307, 2, True), (503, 2 * TRIES, True)]
)
def test_a_refused_push_is_given_up_and_no_redirect_is_followed(site, pushes, status, tries, is_kept):
    anna, ben, _ = seated(site, pushes)
    pushes.answers = [(status, {"Location": f"{pushes.url}/elsewhere", "Retry-After": "5"})] * 9
    anna.say("31")
    site.wait(MINUTE)
    # The turn's notice is sent once more.
    assert [push.path for push in pushes.pushes] == ["/browser-1"] * tries
    assert bool(ask(ben, "GET").json()["endpoint"]) == is_kept


def test_a_silent_push_service_holds_up_no_feed(site, pushes):
    anna, ben, _ = seated(site, pushes)
    pushes.is_open.clear()
    site.is_working = False

    def work_until(condition):
        until(lambda: (site.advancer.step(), site.send_loop.step(), condition())[-1])

    anna.say("31")
    work_until(lambda: pushes.pushes)
    anna.say("/chat still there?")
    work_until(lambda: ben.update.lines[-1].speaker == "Anna")
    assert site.store.redis.exists(keys.OUTBOX + ben.player.replace("web", "push"))
    pushes.is_open.set()
    site.is_working = True
    site.settle()


@pytest.mark.parametrize("answer", [201, 410, 503, None])
def test_a_turn_that_no_push_brings_goes_to_the_other_device(site, pushes, answer):
    anna, ben, _ = seated(site, pushes)
    phone = site.telegram.user("Ben")
    phone.start()
    link(ben, phone)
    ben.say("/notify here")
    if answer:
        pushes.answers = [(answer, {})]
    else:
        ask(ben, "DELETE")
    before = len(phone.chat.bot_messages)
    anna.say("31")
    assert len(pushes.pushes) == bool(answer)
    assert sum(not each.silent for each in phone.chat.bot_messages[before:]) == (answer != 201)


def test_an_unlinked_browser_is_cut_off_even_on_an_open_stream(site, pushes):
    anna, ben, _ = seated(site, pushes)
    phone = site.telegram.user("Ben")
    phone.start()
    link(ben, phone)

    async def listen():
        streams = Streams(site.store, threading.Event())
        running, events = asyncio.create_task(streams.run()), streams.follow(ben.player)
        assert b'"dice"' in await anext(events)
        await asyncio.to_thread(phone.say, "/unlink browser")
        async for event in events:
            if (update := msgspec.json.decode(event.removeprefix(b"data: ")))["is_whole"]:
                running.cancel()
                return update
        return None

    assert asyncio.run(asyncio.wait_for(listen(), PATIENCE))["boards"] == []
    anna.say("31")
    assert not (ben.update.boards or pushes.pushes or ask(ben, "GET").json()["endpoint"])


def test_forgetting_leaves_no_subscription(site, pushes):
    _, ben, _ = seated(site, pushes)

    ben.say("/forget all")
    site.wait(DAY)
    assert not (site.store.redis.keys(f"{keys.PUSH}*") or pushes.pushes)


def test_the_key_and_the_subscriptions_survive_an_import(site, pushes):
    anna, ben, _ = seated(site, pushes)
    key, export = ask(ben, "GET").json()["key"], take_export(site.store)
    site.store.redis.flushall()
    assert ask(ben, "GET").json()["key"] != key
    restore(site.store, export)
    anna.say("31")
    assert {push.signed_by for push in pushes.pushes} == {key}


def test_a_bad_subscription_is_refused_and_the_old_one_stays(site, pushes):
    ben, good = Visitor(site), pushes.subscription
    ask(ben, "PUT", json=good)
    for change, reason in [
        ({"endpoint": "https://push.example/1"}, "does not allow"),
        ({"keys": good["keys"] | {"p256dh": "B" + "A" * 86}}, "keys"),
        ({"keys": good["keys"] | {"auth": "AAAA"}}, "keys"),
        ({"keys": None}, "not what the page sends"),
    ]:
        refusal = ask(ben, "PUT", json=good | {"endpoint": f"{pushes.url}/2"} | change)
        assert refusal.status_code == 400 and reason in refusal.text
    assert ask(ben, "GET").json()["endpoint"] == good["endpoint"]


def test_which_endpoints_are_allowed():
    assert allowed_origin("https://web.push.apple.com/a?b", KNOWN_HOSTS) == "https://web.push.apple.com"
    hosts = Settings(push_hosts="Push.Example, *.mail.example:8443").push_hosts
    assert allowed_origin("https://a.mail.example:8443/x", hosts) and allowed_origin(
        "https://push.example/", hosts
    )
    refused = [
        *("http://push.example/x", "https://push.example:444/x", "https://push.example.other.example/x"),
        *("https://push.example@other.example/x", "https://other.example\\@push.example/x"),
        *("https://email.example:8443/x", "https://a.mail.example/x", "https://push.example/x\n"),
        *("https://web.push.apple.com/a", "http://127.0.0.1/x"),
    ]
    assert [each for each in refused if allowed_origin(each, hosts)] == []
    with pytest.raises(ValidationError, match="must list host names"):
        Settings(push_hosts="https://push.example/")


@pytest.mark.parametrize("status", [410, 503])
def test_the_clock_waits_for_a_player_whose_push_did_not_go(site, pushes, status):
    anna, _, code = seated(site, pushes, "/mia turn=1h quiet=off timeout=penalty")
    pushes.answers = [(status, {})] * 2 * TRIES
    anna.say("31")
    site.wait(2 * HOUR)
    assert site.table(code).lives == (6, 6)
    site.clock.now += DAY
    site.wait(HOUR + MINUTE)
    assert site.table(code).lives == (6, 5)


def test_a_lost_subscription_is_wanted_until_the_page_renews_or_drops_it(site, pushes):
    anna, ben, _ = seated(site, pushes)
    pushes.answers = [(410, {})]
    anna.say("31")
    states = []
    for method, options in (("GET", {}), ("PUT", {"json": pushes.subscription}), ("DELETE", {})):
        ask(ben, method, **options)
        kept = ask(ben, "GET").json()
        states.append((bool(kept["endpoint"]), kept["is_wanted"]))
    assert states == [(False, True), (True, True), (False, False)]


def test_one_token_serves_for_hours(site, pushes, monkeypatch):
    anna, _, _ = seated(site, pushes, "/mia turn=4h quiet=off")
    began = time.time()
    anna.say("31")
    for hours in (2, 7):
        monkeypatch.setattr(push_client, "time", SimpleNamespace(time=lambda h=hours: began + h * HOUR))
        site.wait(2 * HOUR + MINUTE)
    first, second, *_, last = (push.headers["Authorization"] for push in pushes.pushes)
    assert first == second != last


def test_the_contact_is_our_address_only_if_that_is_public():
    assert push_client.contact_for("https://dice.example.org:8443/bot") == "https://dice.example.org"
    private = ["pi.local", "localhost", "a.localhost", "pi", "pi.home.arpa", "10.0.0.2", "[::1]", "pi.LAN."]
    for url in (None, *(f"https://{name}" for name in private)):
        assert push_client.contact_for(url) == "mailto:dicecup@example.org"


@pytest.mark.parametrize("confirms", [True, False])
def test_a_turn_that_a_page_with_no_push_does_not_confirm_goes_to_the_other_device(site, pushes, confirms):
    anna, ben, _ = seated(site, pushes)
    ask(ben, "DELETE")
    (phone := site.telegram.user("Ben")).start()
    link(ben, phone)
    ben.say("/notify here")
    ask(ben, "PUT", "/browser/watching/tab")
    anna.say("31")
    if confirms:
        ask(ben, "PUT", "/browser/watching/tab")
    site.wait(OUTAGE_GAP)
    assert any("Anna says 31" in each.text for each in phone.chat.bot_messages) != confirms
