import pytest

from service.channels.browser.sign_in import LAUNCH_LASTS
from service.store import keys
from service.store.feeds import WATCHED_FOR
from tests.support.browser import Visitor
from tests.support.cli import dicecup
from tests.support.mini_app import MiniApp, init_data
from tests.support.rig import MINUTE, card_in

PUBLIC = "https://dice.example"
LOCAL = {"host": "localhost:8000"}


@pytest.fixture
def site(new_rig):
    with new_rig(browser=True, public_url=PUBLIC) as rig:
        yield rig


def links(message):
    return [(each.app, each.url) for row in message.buttons for each in row if each.label == "Open the table"]


def test_a_prompt_opens_the_app_and_a_group_only_once_the_app_is_registered(site):
    group, anna, ben = site.friends("Anna", "Ben")
    code = site.deal(group, [anna, ben])
    assert links(anna.chat.bot_messages[-1]) == [(f"{PUBLIC}/app?table={code}&lang=en", None)]
    assert links(card_in(group)) == []
    site.telegram.has_main_web_app = True
    site.restart()
    site.wait(MINUTE)
    anna.say("21")
    assert links(card_in(group)) == [(None, f"https://t.me/{site.telegram.username}?startapp={code}")]


@pytest.mark.parametrize("settings", [{}, {"browser": True, "public_url": "http://127.0.0.1:8000"}])
def test_nothing_leads_to_a_page_that_is_not_public(new_rig, settings):
    with new_rig(**settings) as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        rig.deal(group, [anna, ben])
        assert anna.chat.bot_messages[-1].buttons and not links(anna.chat.bot_messages[-1])


def test_the_app_plays_the_telegram_seat_and_seats_nobody_unasked(site):
    group, anna, ben, cleo = site.friends("Anna", "Ben", "Cleo")
    code = site.deal(group, [anna, ben], dice=[5, 4])
    app, stranger = (
        MiniApp(site, anna),
        MiniApp(site, cleo, init_data(cleo, site.clock.now, start_param=code)),
    )
    assert (app.open().status_code, stranger.open().status_code) == (204, 204)
    assert (app.board.table, app.board.me, app.board.dice) == (code, 0, (5, 4))
    assert app.update.lines == stranger.update.lines == []
    assert not stranger.update.boards and len(site.table(code).seats) == 2
    app.say("54", table=code)
    assert site.tables()[0]["claim"] == "54"


@pytest.mark.parametrize(("bens_move", "news"), [("roll", "Believe it?"), ("/leave", "Anna wins")])
def test_once_the_app_is_closed_telegram_is_told_again(site, bens_move, news):
    anna, ben = site.telegram.user("Anna"), site.telegram.user("Ben")
    anna.say("/mia")
    ben.say(f"/join {site.table().code}")
    site.chance.opener = 0
    anna.say("/begin")
    app, before = MiniApp(site, anna), len(anna.chat.bot_messages)
    app.open()
    app.say("31", table=site.table().code)
    ben.say(bens_move)
    ben.say("32")
    (ping,) = [each for each in anna.chat.bot_messages[before:] if not each.silent]
    assert news in ping.text


@pytest.mark.parametrize("how", ["minimised", "closed"])
def test_an_app_that_is_out_of_view_takes_nothing_from_the_chat(site, how):
    anna, ben, cleo = (site.telegram.user(name) for name in ("Anna", "Ben", "Cleo"))
    anna.say("/mia")
    code = site.table().code
    for user in (ben, cleo):
        user.say(f"/join {code}")
    site.chance.opener = 0
    anna.say("/begin cups=1")
    app, prompt = MiniApp(site, anna), anna.chat.bot_messages[-1]
    app.open()
    site.request("PUT", "/browser/watching/tab", headers=app.headers)
    app.say("31", table=code)
    assert not prompt.labels and "turn" not in prompt.text
    before = len(anna.chat.bot_messages)
    ben.say("/chat hello")
    assert len(anna.chat.bot_messages) == before

    if how == "minimised":
        site.request("DELETE", "/browser/watching/tab", headers=app.headers)
    site.wait(WATCHED_FOR + 1 if how == "closed" else 1)
    for user, text, news, rings in [
        (ben, "/chat still there?", "still there?", False),
        (ben, "/pause", "Ben paused", False),
        (ben, "/kick Anna", "votes to remove you", True),
        (cleo, "/kick Anna", "You were removed", True),
    ]:
        user.say(text)
        assert news in anna.chat.last.text and anna.chat.last.silent != rings
    assert not any("votes to remove" in each.text for each in anna.chat.bot_messages)


def test_launch_data_that_is_forged_or_stale_is_refused_and_changes_nothing(site):
    _, anna, ben = site.friends("Anna", "Ben")
    now, cookie = site.clock.now, Visitor(site).headers
    good = init_data(anna, now)
    forged = [
        *("", "hash=", "hash=%C3%A4%FF", good.rpartition("&")[0], good + "&start_param=K7QM"),
        good.replace(str(anna.id), str(ben.id)),
        init_data(anna, now, token="1:another-bot"),
        init_data(anna, now, auth_date="soon"),
    ]
    stale = [init_data(anna, now - LAUNCH_LASTS - 1), init_data(anna, now + LAUNCH_LASTS)]
    before = sorted(site.store.redis.keys(f"{keys.SEEN}*"))
    for data in forged + stale:
        app = MiniApp(site, anna, data)
        for answer in (
            app.post(cookie, text="/mia"),
            site.request("GET", "/browser/events", headers=app.headers),
        ):
            assert answer.status_code == 401
            assert ("too long ago" if data in stale else "cannot tell who") in answer.text
    assert sorted(site.store.redis.keys(f"{keys.SEEN}*")) == before
    site.store.blocks.block(f"tg:{anna.id}")
    assert MiniApp(site, anna).post(text="/mia").status_code == 403
    assert not site.tables()


def test_only_the_app_may_be_framed_and_it_gets_no_cookie(site):
    app, page = (site.request("GET", path, headers=LOCAL) for path in ("/app?lang=de", "/"))
    assert (
        "frame-ancestors https://web.telegram.org https://webk.telegram.org;"
        in app.headers["content-security-policy"]
    )
    assert "frame-ancestors 'none';" in page.headers["content-security-policy"]
    assert "set-cookie" not in app.headers and 'lang="de"' in app.text


def test_doctor_says_how_to_register_the_app(site, tmp_path):
    fake = site.telegram
    settings = {"TELEGRAM_BOT_TOKEN": fake.token, "TELEGRAM_API_URL": fake.url, "PUBLIC_URL": PUBLIC}

    def finding():
        said = dicecup(tmp_path, "doctor", DICECUP_BROWSER="on", **settings).stdout
        return next(line for line in said.splitlines() if "mini app" in line)

    assert finding().startswith("warn") and f"{PUBLIC}/app" in finding()
    fake.has_main_web_app = True
    assert finding().startswith("ok")


def test_guessed_link_codes_count_against_the_network(new_rig, monkeypatch):
    monkeypatch.setattr("service.channels.guessing.WRONG_CODES_A_NETWORK", 2)
    with new_rig(browser=True, rate_limits=True) as rig:
        tries = ["link AAAA2222", "/link", "/join K7QM", "/link BBBB3333", "/link yes"]
        assert [Visitor(rig).post(text=text).status_code for text in tries] == [204, 204, 204, 429, 204]


def test_leave_to_write_opens_a_private_chat(site):
    anna = site.telegram.user("Anna")
    anna.start()
    anna.block()
    site.settle()
    assert site.store.directory.records().player(f"tg:{anna.id}").reachable is False
    anna.chat.blocked = False
    head = {
        "message_id": 99,
        "date": int(site.clock.now),
        "from": anna.to_json(),
        "chat": anna.chat.to_json(),
    }
    site.telegram.courier.make("message", head | {"write_access_allowed": {"from_request": True}})
    site.telegram.courier.feed_sink()
    site.settle()
    assert site.store.directory.records().player(f"tg:{anna.id}").reachable
