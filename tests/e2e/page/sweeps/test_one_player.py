"""One player across reloads, tabs and linked browsers."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.page_games import Friend, Game
from tests.support.waiting import until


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
