"""Getting about, and being told what has happened."""

import re

from playwright.sync_api import expect

from service.games import GAMES
from tests.support.browser import PHONE
from tests.support.page_games import Game


def test_each_tap_on_a_slow_line_opens_its_own_table_and_back_goes_back(site, new_tab):
    tab, name = new_tab(**PHONE), "<img src=x onerror=alert(1)>"
    page, held = tab.open(), []
    expect(page.locator(".game")).to_have_count(len(GAMES))
    page.fill("#code", "A2AAAA")
    page.press("#code", "Enter")
    expect(page.locator("#invitation [role=alert]")).to_contain_text("There is no table A2AAAA")
    expect(page.locator("#accept")).to_be_hidden()
    page.tap("#back")

    page.fill("#name", name)
    page.route("**/browser/say", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Invite friends").first.tap()
    page.locator("[data-game=liars]").get_by_role("button", name="Play the computer").dblclick()
    tab.until(lambda: held)[0].continue_()
    expect(page.locator("#hand .die")).to_have_count(5)
    expect(page.locator(".seat.you .name")).to_have_text(name)
    assert page.locator("main img").count() == 0
    records = site.store.directory.records()
    lobby, solo = map(records.table, records.player(tab.player).tables)
    assert (lobby.status, len(lobby.seats), solo.status, len(solo.seats)) == ("lobby", 1, "playing", 3)
    assert tab.answers == [204, 204]

    tab.say("/games")
    tab.click(f"#sheet button:has-text('{lobby.code}')")
    expect(page.locator("#felt .code")).to_have_text(lobby.code)
    page.tap("[data-key=qr]")
    expect(page.locator("#share input")).to_have_value(f"{site.url}/?join={lobby.code}")
    expect(page.locator("#share .warning")).to_contain_text("--lan")
    expect(page.locator("#share .qr")).not_to_have_js_property("naturalWidth", 0)
    for screen in ("table", "table", "table", "home"):
        page.go_back()
        expect(page.locator("body")).to_have_attribute("data-screen", screen)
    expect(page.locator(":is(#needs, #tables) a")).to_have_count(2)


def test_options_are_open_for_me_alone_and_changes_and_a_removal_are_told(site, new_tab):
    tab = new_tab(**PHONE)
    page = tab.open()
    game = Game.opened_by(site, tab, "/mia")
    [ben] = game.seat("Ben")
    tab.click("#buttons [data-key=options]")
    tab.click("[data-key='set turn=5m']")
    expect(page.locator("[data-key='set turn=5m']")).to_have_attribute("aria-pressed", "true")
    tab.click("[data-key='set lille']")
    expect(page.locator("[data-key='set lille']")).to_have_attribute("aria-pressed", "true")
    assert not site.store.directory.records().read_state(game.code).options_open
    for command in ("options", "set lives=2", "options"):
        ben.post(button=f"{game.code}:{game.table.stamp}:0:{command}")
    expect(page.locator("#alerts")).to_contain_text("Ben has changed the options: 2 lives")
    expect(page.locator("[data-key='set lives=2']")).to_have_attribute("aria-pressed", "true")

    ben.say("/kick Anna")
    expect(page.locator("#home")).to_be_visible()
    page.reload()
    expect(page.locator("#alerts .notice")).to_have_text(re.compile(f"removed from table {game.code}"))
    tab.click("[data-key=dismiss]")
    expect(page.locator("#alerts")).to_be_empty()


def test_a_latecomer_watches_and_is_offered_the_rematch_which_the_old_link_leads_to(site, new_tab):
    tab, game = new_tab(**PHONE), Game.of_friends(site, "/liars lives=1 quiet=off", "Anna", "Ben")
    anna, _ = game.friends.values()
    game.begin()
    page = tab.open(f"/?join={game.code}")
    expect(page.locator(".preview")).to_contain_text(re.compile("Liar's Dice.*Anna.*Ben.*under way"))
    page.fill("#name", "Cleo")
    page.tap("#accept")
    expect(page.locator("#buttons button")).to_have_text(["Leave"])
    page.tap("#to-talk")
    game.move(game.table.turn, "bid 1 2")
    anna.say("Hello Cleo", table=game.code, is_talk=True)
    expect(page.locator("#talk p")).to_have_text([re.compile("bids 1 two"), "Anna Hello Cleo"])
    game.move(game.table.turn, "liar")
    page.tap("#back")
    expect(page.locator("#latecomers")).to_contain_text("Cleo")
    tab.go(f"{game.code}/standings")
    expect(page.locator(".ranking bdi")).to_have_count(2)  # All time would repeat the season.

    tab.say("/mia")
    lobby = page.inner_text("#felt .code")
    anna.say(f"/rematch {game.code}")
    expect(page.locator("#alerts")).to_contain_text("Anna wants a rematch")
    rematch = game.table.rematch
    tab.until(lambda: any(f'"table":"{rematch}","turn"' in event for event in tab.events))
    expect(page.locator("#title")).to_contain_text(lobby)
    tab.click("#alerts [data-key=status]")
    expect(page.locator("#buttons button")).to_have_text(["I'm in", "Not now"])
    tab.click("#buttons [data-key=join]")
    expect(page.locator("#title")).to_contain_text(rematch)
    expect(page.locator("#seats .you .name")).to_have_text("Cleo")
    tab.go(game.code)
    tab.click("#elsewhere a")
    expect(page.locator("#title")).to_contain_text(rematch)
    page.go_back()
    assert not page.url.endswith(game.code)

    tab.context.clear_cookies()
    tab.open(f"/?join={game.code}")
    expect(page.locator("#title")).to_contain_text(rematch)
    expect(page.locator("#accept")).to_be_visible()


def test_the_page_says_why_its_stream_has_ended(new_tab):
    tab = new_tab(**PHONE)
    page = tab.open()
    banner, reconnect = page.locator("#connection"), "dispatchEvent(new Event('online'))"
    superseded = "event: superseded\ndata: {}\n\n"
    page.route("**/browser/events*", lambda route: route.fulfill(body=superseded), times=1)
    page.evaluate(reconnect)
    expect(banner).to_contain_text("This tab is resting")
    tab.click("#title")
    expect(banner).to_be_empty()
    tab.context.clear_cookies()
    page.evaluate(reconnect)
    expect(banner).to_contain_text("Playing needs one cookie")
