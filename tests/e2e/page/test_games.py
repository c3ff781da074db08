"""Whole games on the page, by keys and by taps, with a friend on Telegram."""

import re
import secrets
import signal
from contextlib import ExitStack

import httpx
from playwright.sync_api import expect

from tests.support.browser import PHONE, ZONE
from tests.support.cluster import Cluster
from tests.support.machine import free_port
from tests.support.page_games import Game
from tests.support.waiting import PATIENCE, until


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
    for control in ("#to-menu", "#menu [data-key=begin]", "[data-key=confirm]", "#back"):
        tabs[2].tab_to(control)
        tabs[2].keys("Enter")
    has_reloaded = False

    for seat, view in game.turns(tabs):
        tab, calls = tabs.get(seat), len(view.claims) >= 2
        if tab is None:
            bid = view.raises()[0]
            tess.say("/liar" if calls else f"/bid {bid.quantity} {bid.face}")
            continue
        if view.round == 1 and not has_reloaded:
            has_reloaded, talk = True, tab.page.locator("#talk").inner_text()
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
    anna, ben, tess = new_tab(), new_tab(**PHONE), site.telegram.user("Tess")
    anna.open().fill("#name", "Anna")
    anna.page.get_by_role("button", name="Invite friends").first.click()
    game, tabs = Game(site, anna.page.inner_text(".code")), {0: anna, 1: ben}
    anna.say("set lives=1 quiet=off")
    ben.open().fill("#code", f" {game.code.lower()} ")
    ben.page.get_by_role("button", name="Join").tap()
    expect(ben.page.locator(".preview")).to_contain_text(re.compile("Mia.*Anna.*has not begun.*1 life"))
    ben.page.fill("#name", "Ben")
    ben.page.tap("#accept")
    expect(anna.page.locator(".seat:not(.free)")).to_have_count(2)
    tess.start(game.code)
    expect(anna.page.locator(".seat .name")).to_have_text(["Anna", "Ben", "Tess"])
    assert site.store.directory.records().player(anna.player).zone == ZONE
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
            tab.click(f".ranks [data-key='{rank}']")
            tab.click(f"button:text('Claim {rank}')")
        elif move == "roll" and tab is anna:
            tab.keys("r")
        else:
            tab.click(f"[data-key={move}]")
    assert has_restarted
    assert f"To play, open {site.url}" in site.logs()
    game.check_end(tabs, tess.chat)
    assert ben.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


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
