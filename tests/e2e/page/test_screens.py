"""Getting about, and being told what has happened."""

import re

from playwright.sync_api import expect

from service.games import GAMES
from tests.support.browser import PHONE
from tests.support.page_games import Friend, Game
from tests.support.waiting import until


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


def test_my_name_and_language_hold_everywhere_until_i_am_forgotten(site, new_tab):
    tab = new_tab(**PHONE)
    page = tab.open()
    game = Game.opened_by(site, tab, "/liars")
    tab.say("/name Grete")
    expect(page.locator(".seat.you .name")).to_have_text("Grete")
    page.tap("#back")
    page.get_by_role("button", name="Invite friends").first.tap()
    expect(page.locator("#title")).to_contain_text("Mia")
    expect(page.locator(".seat.you .name")).to_have_text("Grete")

    tab.go("settings")
    expect(page.locator("#new-name")).to_have_value("Grete")
    tab.click("[data-key='quiet 23:00-07:00']")
    expect(page.locator("[data-key='quiet 23:00-07:00']")).to_have_attribute("aria-pressed", "true")
    tab.click("[data-key='language de']")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    page.tap("#back")
    tab.go(game.code)
    expect(page.locator("#title")).to_contain_text("Lügenwürfel")

    tab.go("settings")
    tab.click("#forget")
    tab.click("[data-key=confirm]")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator("#new-name:visible")).to_have_value("")
    tab.say("/games")
    expect(page.locator("#notices, #sheet").filter(has_text="not at any table")).to_be_attached()
    assert site.store.directory.records().player(tab.player).name == ""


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
    expect(page.locator(".ranking bdi")).to_have_count(4)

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


def test_an_old_result_stays_listed_until_it_has_been_seen_in_any_tab(site, new_tab):
    tab, ben, codes = new_tab(**PHONE), Friend(site, "Ben"), []
    page = tab.open()
    for _ in range(4):
        tab.post(text="/mia")
        code = page.locator("#tables a:has-text('Not begun')").get_attribute("data-key")
        for command in ("join", "begin", "leave"):
            ben.say(f"/{command} {code}")
            until(lambda: command != "join" or ben.player in Game(site, code).table.players())  # noqa: B023
        codes.append(code)
        expect(page.locator(".unseen-result")).to_have_count(len(codes))
    other = tab.context.new_page()
    other.goto(site.url)
    expect(other.locator("#tables code")).to_have_text(codes[::-1])
    page.tap(f"#tables [data-key='{codes[0]}']")
    expect(page.locator(".winners")).to_be_attached()
    page.tap("#back")
    expect(page.locator("#tables code")).to_have_text(codes[:0:-1])
    other.tap(f"#tables [data-key='{codes[1]}']")
    other.tap("#back")
    expect(other.locator("#tables code")).to_have_text(codes[:0:-1])
    expect(other.locator(".unseen-result")).to_have_count(2)
    other.close()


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


def test_a_link_is_spent_only_by_a_tap_and_confirmed_where_i_am_looking(site, new_tab):
    first, second = new_tab(), new_tab(**PHONE, user_agent="Mozilla/5.0 (iPhone; like Mac OS X) Safari/604.1")
    first.open()
    game = Game.opened_by(site, first, "/mia")
    first.go("devices")
    first.click("#get-link")
    expect(first.page.locator("#sheet .qr")).to_be_visible()
    code = re.search(r"LINK (\w+)", first.page.inner_text("#sheet code"))[1]
    first.keys("Escape")
    first.go(f"{game.code}/rules")
    second.open(f"/?link={code}")
    assert (second.answers, "link=" in second.page.url) == ([], False)
    second.page.tap("#use-link")
    first.click("#sheet-close")
    first.go("new")
    first.click("#needs a")
    first.click("#link-question [data-key^='link yes']")
    expect(second.page.locator("#tables a")).to_contain_text(game.code)

    first.go("devices")
    expect(first.page.locator(".device h2")).to_have_text([re.compile("^1. Chrome"), "2. Safari, iPhone"])
    expect(first.page.locator(".device .hint")).to_have_text(["this one", re.compile(r"Last used: .*\d")])
    chosen = first.page.locator("#device-list [aria-pressed=true]")
    expect(chosen).to_have_attribute("data-key", "notify auto")
    first.click("[data-key='notify 2']")
    expect(chosen).to_have_attribute("data-key", "notify 2")
    first.say("/language de")
    expect(second.page.locator("#tables a")).to_be_visible()
    second.page.reload()
    for tab in (first, second):
        expect(tab.page.locator("html[lang=de] body[data-screen]")).to_be_attached()
    first.click("[data-key='unlink 2']")
    first.click("[data-key=confirm]")
    expect(second.page.locator("html[lang=en] #note")).to_contain_text("Gerät")
    expect(second.page.locator("#tables a")).to_have_count(0)
    expect(first.page.locator(".device")).to_have_count(0)
