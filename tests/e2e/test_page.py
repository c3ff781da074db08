"""The page in Chromium, against `dicecup serve` on a real Redis, with the fake Telegram."""

import json
import re
import secrets
import signal
import time
from collections import defaultdict
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from engine.mia import rank_of
from service.channels.browser import BROWSER
from service.channels.registry import Settings
from service.chat.text import plain
from service.store import keys
from service.store.connection import open_backend
from service.store.store import Store
from tests.support.browser import Tab
from tests.support.cluster import Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.machine import free_port
from tests.support.redis_server import running_redis
from tests.support.rig import HOUR
from tests.support.waiting import PATIENCE, until

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    settings = {"DICECUP_BROWSER": "on", "DICECUP_RATE_LIMITS": "off"}
    with (
        running_redis(folder) as url,
        FakeTelegram() as telegram,
        Cluster(folder, telegram, REDIS_URL=url, **settings) as cluster,
        open_backend(Settings(redis_url=url)) as backend,
    ):
        cluster.start("serve")
        cluster.telegram, cluster.store = telegram, Store(backend, time.time)
        yield cluster
        assert "Traceback" not in cluster.logs()


# Not for the session: while Playwright runs, no other test could start an event loop on this thread.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_tab(site, browser):
    tabs = []

    def new_tab(**options):
        tabs.append(Tab(browser, site.url, **options))
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


class Game:
    """Follows a table in the store, noting all the dice that each seat has held."""

    def __init__(self, site, code):
        self.site, self.code, self.held = site, code, defaultdict(set)

    @property
    def table(self):
        table = self.site.store.directory.records().table(self.code)
        for seat in range(len(table.seats) if table.game else 0):
            self.held[seat].add(table.game.view(seat).dice)
        return table

    def turns(self, tabs):
        """Yields each seat on turn, with its view, once its page shows that; then waits for its move."""
        until(lambda: self.table.game)
        while not (table := self.table).ending:
            seat, view = table.turn.seat, table.game.view(table.turn.seat)
            if tab := tabs.get(seat):
                tab.until(lambda: self._is_shown(tab, table, view))  # noqa: B023
            yield seat, view
            until(lambda: self.table.moves > table.moves)

    def _is_shown(self, tab, table, view):
        boards = [each["board"] for event in tab.events for each in json.loads(event)["boards"]]
        is_told = boards and (boards[-1].get("turn"), boards[-1]["dice"]) == (table.turn_number, [*view.dice])
        has_picks = is_told and tab.page.locator("[data-key=place]").count() == bool(boards[-1]["picks"])
        return has_picks and tab.page.locator(".my-turn").count()

    def check_secrecy(self, tab, seat):
        """Outside a reveal and the recap, the only dice that a page was sent are its own."""
        mine = self.held[seat] - {()}
        others = set().union(*self.held.values()) - mine - {()}
        spelt = {str(rank_of(dice)) if len(dice) == 2 else " ".join(map(str, dice)) for dice in mine}
        told = set()
        for update in map(json.loads, tab.events):
            boards = [each["board"] | {"reveal": None} for each in update["boards"]]
            texts = [
                plain([p if isinstance(p, str) else p[0] for p in line["text"]]) for line in update["lines"]
            ]
            texts = [text for text in texts if "calls Liar!" not in text and "🏆" not in text]
            assert {tuple(board["dice"]) for board in boards} <= mine | {()}
            told |= set(re.findall(r"Your dice: (?:[⚀-⚅]+ )?([\d ]+)", "\n".join(texts)))
            # Two dice may also be a claim, so Mia's are told apart by where they stand, above.
            for cup in (dice for dice in others if len(dice) > 2):
                assert ", ".join(map(str, cup)) not in json.dumps(boards)
                assert " ".join(map(str, cup)) not in "\n".join(texts)
        assert told and told <= spelt
        assert set(tab.answers) == {204}

    def check_end(self, tabs, chat):
        winners = [self.table.seats[seat].name for seat in self.table.winners]
        for seat, tab in tabs.items():
            expect(tab.page.locator(".winners strong")).to_have_text(winners)
            self.check_secrecy(tab, seat)
        until(lambda: any("🏆" in message.text for message in chat.bot_messages))


def test_liars_dice_by_keys_alone_at_a_telegram_groups_table_across_a_reload(site, new_tab):
    tess = site.telegram.user("Tess")
    group = site.telegram.group("Friends", tess)
    tess.start()
    tess.say(f"/liars@{site.telegram.username} lives=1", group)
    link = until(lambda: re.search(r"/\?join=(\w+)", "".join(each.text for each in group.bot_messages)))
    game, tabs = Game(site, link[1]), {1: new_tab(), 2: new_tab()}
    for tab, name in zip(tabs.values(), ("Anna", "Ben"), strict=True):
        tab.open(link[0])
        tab.tab_to("#name")
        tab.page.keyboard.type(f"{name}\n")
        expect(tab.page.locator(".seat.you .name")).to_have_text(name)
    tabs[2].tab_to("[data-key=begin]")
    tabs[2].keys("Space")

    for seat, view in game.turns(tabs):
        tab, calls = tabs.get(seat), len(view.claims) >= 3
        if tab is None:
            bid = view.raises()[0]
            tess.say("/liar" if calls else f"/bid {bid.quantity} {bid.face}")
            continue
        if view.round == 1 and not calls:
            talk = tab.page.locator("#talk").inner_text()
            tab.page.reload()
            expect(tab.page.locator("#talk")).to_contain_text(talk, use_inner_text=True)
            expect(tab.page).to_have_title(re.compile("Your turn"))
        tab.keys("Space")
        expect(tab.page.locator("#spoken")).to_have_text(f"Your dice: {' '.join(map(str, view.dice))}")
        if calls:
            tab.keys("x")
        else:
            tab.keys("w", "w", "s", "d", "d", "a", "e")
            lowest = view.raises()[0]
            placed = until(lambda: game.table.game.claims[len(view.claims) :])[0].bid  # noqa: B023
            assert (placed.quantity, placed.face) == (lowest.quantity + 1, lowest.face % 6 + 1)
    game.check_end(tabs, group)


def test_mia_by_taps_at_a_browsers_table_across_a_restart(site, new_tab):
    anna, ben, tess = new_tab(timezone_id="Asia/Tokyo"), new_tab(**PHONE), site.telegram.user("Tess")
    anna.open().fill("#name", "Anna")
    anna.page.get_by_role("button", name="Invite friends").first.click()
    game, tabs = Game(site, anna.page.inner_text(".code")), {0: anna, 1: ben}
    anna.say("set lives=1 quiet=off")
    ben.open().fill("#name", "Ben")
    ben.page.fill("#code", f" {game.code.lower()} ")
    ben.page.get_by_role("button", name="Join").tap()
    expect(anna.page.locator(".seat:not(.free)")).to_have_count(2)
    tess.start(game.code)
    expect(anna.page.locator(".seat .name")).to_have_text(["Anna", "Ben", "Tess"])
    assert site.store.directory.records().player(anna.player).zone == "Asia/Tokyo"
    anna.page.get_by_role("button", name="Begin").click()

    has_restarted = False
    for seat, view in game.turns(tabs):
        tab, rank = tabs.get(seat), str(41 + len(view.claims))
        move = rank if view.rolled else "liar" if len(view.claims) == 3 else "roll"
        if tab is None:
            tess.say(move)
        elif view.rolled:
            if not has_restarted:
                assert site.kill(signal.SIGTERM) == [0]
                # This is how uvicorn reports having had to cut a response off.
                assert "graceful shutdown" not in site.logs()
                expect(tab.page.locator("#connection")).to_contain_text("Connection lost")
                expect(tab.page.locator("#clock")).to_be_hidden()
                has_restarted = site.start("serve")
                expect(tab.page.locator("#connection")).to_be_empty()
            expect(tab.page.locator("#hand .dice")).to_have_accessible_name(" ".join(map(str, view.dice)))
            tab.page.click(f".ranks [data-key='{rank}']")
            tab.page.get_by_role("button", name=f"Claim {rank}").click()
        elif move == "roll" and tab is anna:
            tab.keys("r")
        else:
            tab.page.click(f"[data-key={move}]")
    assert has_restarted
    assert f"To play, open {site.url}" in site.logs()
    game.check_end(tabs, tess.chat)
    assert ben.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    anna.page.get_by_role("button", name="Rematch").click()
    rematch = until(lambda: game.table.rematch)
    expect(ben.page.locator("#title")).to_contain_text(rematch)


def test_several_cups_are_named_fit_a_small_phone_and_take_one_move_for_a_double_tap(site, new_tab):
    tab, tess = new_tab(**PHONE | {"viewport": {"width": 360, "height": 640}}), site.telegram.user("Tess")
    page = tab.open()
    tab.say("/liars cups=2 lives=1 quiet=off")
    game = Game(site, page.inner_text(".code"))
    tess.start(game.code)
    tess.say("/begin")
    # Each opens one cup, so after Tess's bid both wait for the page.
    until(lambda: any("Your turn" in message.text for message in tess.chat.bot_messages))
    tess.say("/bid 1 2")
    expect(page.locator("#cups-waiting")).to_have_text("1 more cup waits for you")
    expect(page.locator("#cups .mine .colour")).to_have_text(["Red cup", "Blue cup"])

    def check_shown_cup():
        cup = game.table.cups_waiting_for(0)[0]
        name, dice = ("Red cup", "Blue cup")[cup], game.table.cups.games[cup].view(0).dice
        for place in ("#cup-heading", "#prompt"):
            expect(page.locator(f"{place} .cup-label")).to_have_text(name)
        expect(page.locator("#hand .dice")).to_have_accessible_name(" ".join(map(str, dice)))
        for part in ("#shown-cup", "#controls"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    check_shown_cup()
    # What a second tap would hit at the worst moment: just as the next cup's Liar! appears.
    page.evaluate(
        """() => new MutationObserver(() => {
          const box = document.querySelector("[data-key=liar]")?.getBoundingClientRect();
          if (box) window.hit ??= document.elementFromPoint(box.x + 20, box.y + 20).tagName;
        }).observe(document.querySelector("#buttons"), {childList: true})"""
    )
    page.tap("[data-key=place]")
    assert tab.until(lambda: page.evaluate("window.hit")) != "BUTTON"
    check_shown_cup()
    expect(page.locator("#cups-waiting")).to_be_empty()

    tess.say("/abandon")
    expect(page.locator("#votes button")).to_have_text(["Yes, end the game", "No"])
    page.tap("[data-key=liar]")
    expect(page.locator(".winners strong")).to_have_count(1)
    expect(page.locator(".seat:not(.winner) .tags")).to_contain_text("place 2")
    expect(page.locator("#cups li")).to_have_count(0)


def test_one_click_starts_a_game_and_bad_input_is_explained_in_place(site, new_tab):
    tab, name = new_tab(), "<img src=x onerror=alert(1)>"
    page = tab.open()
    page.fill("#code", "A2AAAA")
    page.press("#code", "Enter")
    expect(page.locator("#join [role=alert]")).to_contain_text("There is no table A2AAAA")

    page.fill("#name", name)
    page.get_by_role("button", name="Play the computer").last.dblclick()
    expect(page.locator("#hand .die")).to_have_count(5)
    expect(page.locator(".seat.computer")).to_have_count(2)
    expect(page.locator("#tabs a")).to_have_count(1)
    expect(page.locator(".seat.you .name")).to_have_text(name)
    assert page.locator("main img").count() == 0

    page.wait_for_selector(".my-turn")
    tab.say("bid 16 3")
    expect(page.locator("#mine [role=alert]")).to_contain_text("15")
    tab.say("/forget all")
    expect(page.locator("#home [role=alert]")).to_contain_text("erased")
    expect(page.locator("#tabs a")).to_have_count(0)
    expect(page.locator("#name")).to_have_value("")


def test_a_forgotten_name_is_not_sent_again(site, new_tab):
    tab = new_tab()
    page = tab.open()
    page.fill("#name", "Grete")
    tab.say("/language de")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("#name")).to_have_value("Grete")
    tab.say("/forget")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator("#note")).to_contain_text("gelöscht")
    expect(page.locator("#note")).to_be_in_viewport()
    tab.say("/games")
    expect(page.locator("body")).to_contain_text("not at any table")
    assert site.store.directory.records().player(tab.player).name == ""


def test_results_of_days_ago_are_shown_until_they_have_been_seen(site, new_tab):
    tab, tess = new_tab(), site.telegram.user("Tess")
    page, codes = tab.open(), []
    for _ in range(3):
        tab.say("/mia")
        codes.append(page.inner_text(".code:visible"))
        page.get_by_role("link", name="New table").click()
        page.wait_for_selector("#home")
    page.goto("about:blank")
    for code in codes:
        tess.start(code)
        tess.say(f"/begin {code}")
        tess.say(f"/leave {code}")
        until(lambda: Game(site, code).table.ending)  # noqa: B023
    until(lambda: not any(site.store.directory.backlog([BROWSER]).values()))
    # An entry's number is its time.
    feed = keys.FEED + tab.player
    for entry, number in site.store.redis.zrange(feed, 0, -1, withscores=True):
        earlier = int(number) - 25 * HOUR * 1000
        site.store.redis.zrem(feed, entry)
        site.store.redis.zadd(feed, {entry.replace(b"%d" % number, b"%d" % earlier, 1): earlier})

    tab.open()
    expect(page.locator("#title")).to_contain_text(codes[-1])
    page.click(f"#tabs [data-key='{codes[0]}']")
    expect(page.locator("#title")).to_contain_text(codes[0])
    page.get_by_role("link", name="New table").click()
    expect(page.locator("#tabs b")).to_have_text(sorted(codes[1:]))


def test_a_player_who_looks_away_is_told_of_their_turn(site, new_tab):
    tab, tess = new_tab(), site.telegram.user("Tess")
    # A headless Chromium always has the focus, and shows no notifications.
    tab.page.add_init_script(
        """document.hasFocus = () => false;
        window.notices = [];
        window.Notification = class {
          static permission = "granted";
          constructor(_, {body}) { notices.push(body); }
          close() {}
        };"""
    )
    page = tab.open()
    tab.say("/liars quiet=off")
    game = Game(site, page.inner_text(".code"))
    tess.start(game.code)
    tess.say("/begin")
    page.get_by_role("link", name="New table").click()
    if until(lambda: game.table.turn).seat == 1:
        tess.say("/bid 1 2")
    expect(page).to_have_title("● Your turn! · dicecup")
    expect(page.locator("#tabs .waits")).to_contain_text(game.code)
    assert tab.until(lambda: page.evaluate("notices")) == [f"It is your turn at table {game.code}."]
    page.click("#tabs .waits")
    shown = page.inner_text("#clock")
    assert re.fullmatch(r"(4:00|3:5\d):\d\d left", shown)
    expect(page.locator("#clock")).not_to_have_text(shown)


def test_another_web_process_streams_to_many_on_few_connections(site, tmp_path):
    with Cluster(tmp_path, **site.env | {"PORT": str(free_port())}) as other, ExitStack() as stack:
        other.url = f"http://127.0.0.1:{other.env['PORT']}"
        other.start("web")
        http = stack.enter_context(httpx.Client(timeout=PATIENCE, verify=False))
        cookies = [{"cookie": f"dicecup={secrets.token_urlsafe(32)}"} for _ in range(30)]
        streams = [
            stack.enter_context(http.stream("GET", f"{other.url}/browser/events", headers=cookie))
            for cookie in cookies
        ]
        for cookie in cookies:
            http.post(f"{site.url}/browser/say", json={"id": "1", "text": "/games"}, headers=cookie)
        for stream in streams:
            assert any("not at any table" in line for line in stream.iter_lines())
        # Two web processes, a worker and this test.
        assert len(site.store.redis.client_list()) <= 20
