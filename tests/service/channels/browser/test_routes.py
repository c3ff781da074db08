import asyncio
import re

import pytest

from service.channels.browser import bodies, limits
from service.channels.browser.words import IN_PAGE, IN_SCRIPTS
from service.chat import translator
from service.chat.text import plain
from service.games import GAMES
from service.store import keys
from tests.support.browser import Visitor
from tests.support.rig import HOUR, card_in

LOCAL = {"host": "localhost:8000"}


@pytest.fixture(scope="module")
def site(new_rig):
    """Public, behind a proxy, with its limits on."""
    with new_rig(browser=True, rate_limits=True, public_url="https://dice.example") as rig:
        yield rig


@pytest.fixture
def hour(site):
    """The site with fresh budgets."""
    site.clock.now += HOUR
    return site


def behind_proxy(rig, forwarded):
    return Visitor(rig, **{"x-forwarded-for": forwarded})


def last_line(visitor):
    return plain(visitor.update.lines[-1].text)


def test_with_the_channel_off_nothing_offers_play(new_rig):
    # In process, as `site` may be using the shared Redis.
    with new_rig(in_process=True) as rig:
        page = rig.request("GET", "/", headers=LOCAL)
        assert (page.status_code, "DICECUP_BROWSER" in page.text) == (404, True)
        assert Visitor(rig).post(text="/mia").status_code == 404
        group, anna = rig.friends("Anna")
        anna.say("/mia", group)
        assert "?join=" not in card_in(group).text


def test_the_page_sets_a_guarded_cookie_and_keeps_one_that_it_finds(site):
    page = site.request("GET", "/", headers={"host": "dice.example", "cookie": "dicecup=guessable"})
    cookie, *flags = page.headers["set-cookie"].split("; ")
    assert re.fullmatch(r"dicecup=[\w-]{43}", cookie)
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(flags)
    assert page.headers["cache-control"] == "no-store"
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    again = site.request("GET", "/", headers=LOCAL | {"cookie": cookie})
    assert again.headers["set-cookie"].startswith(cookie)


def test_plain_http_is_sent_on_to_https(site):
    page = site.request("GET", "/?join=K7QM", headers={"host": "dice.example", "x-forwarded-proto": "http"})
    assert page.headers["location"] == "https://dice.example/?join=K7QM"


def test_the_store_never_holds_the_cookie(hour):
    anna = Visitor(hour, "Anna")
    anna.say("/mia")
    stored = b" ".join(key + hour.store.redis.dump(key) for key in hour.store.redis.keys("dc:*"))
    assert anna.player.encode() in stored and anna.token.encode() not in stored


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "https://other.example"}, 403),
        ({"origin": "http://localhost:8001"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"content-type": "text/plain"}, 415),
        ({"host": "rebound.example:8000", "origin": "http://rebound.example:8000"}, 421),
        ({"host": "localhost.rebound.example"}, 421),
        ({"cookie": ""}, 401),
        ({"accept-language": "de," * 20_000}, 431),
        ({"origin": "http://localhost:8000", "sec-fetch-site": "same-origin"}, 204),
        ({"host": "[::1]:8000"}, 204),
        ({"host": "127.0.0.1:8000", "origin": "https://dice.example"}, 204),
    ],
)
def test_only_our_own_page_is_heard(hour, headers, status):
    visitor = Visitor(hour)
    assert visitor.post(headers, text="/help").status_code == status
    assert bool(visitor.update.lines) == (status == 204)


@pytest.mark.parametrize("path", ["/", "/browser/events"])
def test_a_rebound_name_reads_nothing(site, path):
    headers = Visitor(site).headers | {"host": "rebound.example:8000"}
    assert site.request("GET", path, headers=headers).status_code == 421


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"text": 5}, 400),
        ({"id": "a b"}, 400),
        ({"table": "K7QM\n"}, 400),
        ({"button": "liar"}, 400),
        ({"zone": "x" * 101}, 400),
        ({"player": "tg:1"}, 400),
        ({"text": "\ud800"}, 400),
        ({"text": "x" * 70_000}, 413),
    ],
)
def test_what_the_page_would_not_send_is_refused(site, body, status):
    assert Visitor(site).post(**body).status_code == status


def test_a_post_that_never_ends_is_refused(site, monkeypatch):
    async def body():
        yield b"{"
        await asyncio.Event().wait()

    monkeypatch.setattr(bodies, "BODY_WITHIN", 0.01)
    headers = Visitor(site).headers | {"content-type": "application/json"}
    assert site.request("POST", "/browser/say", content=body(), headers=headers).status_code == 408


def test_a_stream_is_not_held_open_for_a_request_that_wants_no_body(site):
    assert site.request("HEAD", "/browser/events", headers=Visitor(site).headers).status_code == 405


def test_a_repeated_post_counts_once_but_ids_are_not_shared(hour):
    anna, ben = Visitor(hour), Visitor(hour)
    for visitor in (anna, anna, ben):
        visitor.say("/mia", id="same")
    assert len(anna.record.tables) == len(ben.record.tables) == 1


@pytest.mark.parametrize(
    ("zone", "kept"), [("Asia/Tokyo", "Asia/Tokyo"), ("Mars/Base", None), ("../UTC", None), ("Europe", None)]
)
def test_the_zone_is_the_browsers_if_it_is_one(hour, zone, kept):
    visitor = Visitor(hour)
    visitor.say("/mia", zone=zone)
    assert visitor.record.zone == kept


def test_the_page_speaks_the_best_liked_language_through_the_catalogue(site, monkeypatch):
    class Marking:
        def gettext(self, text):
            return f"«{text}»<"

    monkeypatch.setattr(translator, "LANGUAGES", ("en", "sv", "fi"))
    monkeypatch.setattr(translator, "_catalogue", lambda _: Marking())
    wishes = {"accept-language": "tlh, fi;q=0.2, ;;, sv-SE;q=0.8, en;q=0"}
    page = site.request("GET", "/", headers=LOCAL | wishes).text
    assert '<html lang="sv">' in page and "»<" not in page
    assert page.count("\\u00ab") == len(IN_SCRIPTS) + 2 * len(GAMES)
    assert len(set(re.findall("«(.*?)»", page))) == len(set(IN_PAGE.values()))
    untranslated = re.findall(r"[A-Za-z]{2,}", re.sub(r"«.*?»&lt;|<[^>]*>", " ", page))
    assert set(untranslated) == {"dicecup"}


def test_typed_text_goes_to_the_table_on_show_unless_it_names_another(hour):
    anna = Visitor(hour, "Anna")
    anna.say("/mia")
    anna.say("/liars", table=anna.board.table)
    first, second = anna.record.tables
    anna.say("addbot", table=first)
    anna.say(f"{second} set lives=1", table=first)
    assert [len(hour.table(code).seats) for code in (first, second)] == [2, 1]
    assert [hour.table(code).options.rules.lives for code in (first, second)] == [6, 1]
    anna.say("?", table=first)
    assert "/games" in last_line(anna)


def test_forgetting_erases_the_feed(hour):
    anna = Visitor(hour, "Anna")
    anna.say("/mia")
    anna.say("/forget")
    assert "erased" in last_line(anna)
    assert b"Anna" not in b"".join(hour.store.redis.zrange(keys.FEED + anna.player, 0, -1))


def test_new_visitors_are_limited_by_the_address_that_the_proxy_saw(hour, monkeypatch):
    monkeypatch.setattr(limits, "NEW_VISITORS_A_NETWORK", 2)
    monkeypatch.setattr(limits, "NEW_VISITORS_IN_ALL", 5)
    addresses = [f"192.0.2.{n}, 198.51.100.1" for n in range(3)] + [f"2001:db8::{n}" for n in range(3)]
    visitors = [behind_proxy(hour, each) for each in (*addresses, "198.51.100.2", "198.51.100.3")]
    statuses = [visitor.post(text="/games").status_code for visitor in visitors]
    assert statuses == [204, 204, 429, 204, 204, 429, 204, 429]
    visitors[0].say("/games")
    hour.clock.now += HOUR
    visitors[-1].say("/games")


def test_new_cookies_buy_no_more_guesses_at_codes(hour, monkeypatch):
    monkeypatch.setattr("service.channels.guessing.WRONG_CODES_A_NETWORK", 2)
    host = behind_proxy(hour, "198.51.100.1")
    host.say("/mia")
    code = host.board.table
    guesses = [code, code, code, "A2AA", "A2AC", "A2AD"]
    answers = [behind_proxy(hour, "198.51.100.1").post(text=f"join {guess}") for guess in guesses]
    assert [answer.status_code for answer in answers] == [204] * 5 + [429]
    assert behind_proxy(hour, "198.51.100.1").post(button=f":::join {code}").status_code == 429
    assert behind_proxy(hour, "198.51.100.1").post(text="join", table=code).status_code == 429
    host.say("addbot", table=code)
    behind_proxy(hour, "198.51.100.2").say(f"join {code}")
    assert len(host.board.seats) == 6
