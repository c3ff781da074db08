"""From the invitation to the deal, and what Home lists."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.page_games import Game
from tests.support.waiting import until


def test_a_host_removes_seats_is_asked_before_leaving_and_can_name_themselves_later(site, new_tab):
    tab = new_tab(**PHONE)
    page = tab.open()
    game = Game.opened_by(site, tab, "/mia", name="")
    tab.click("[data-key='addbot easy']")
    expect(page.locator("#seats .computer")).to_be_visible()
    game.seat("Stranger", "Ben")
    expect(page.locator("#seats .seat")).to_have_count(4)
    assert not re.search(r"[0-9a-f]{16}|/\w", page.inner_text("#table"))
    tab.click("[data-key='remove Stranger']")
    # The seats move up while the question is open.
    tab.post(text="/kick Robo", table=game.code)
    expect(page.locator("#seats .computer")).to_have_count(0)
    tab.click("[data-key=confirm]")
    expect(page.locator("#seats .name")).to_have_text(["Player 1", "Ben"])
    tab.click("[data-key='askfirst leave']")
    expect(page.locator("#sheet")).to_contain_text("Leave")
    assert len(game.table.seats) == 2
    expect(page.locator("#sheet button:visible")).to_have_text(["No", "Yes, leave"])
    tab.click("#sheet [data-key^='yesno 0']")

    tab.go("new")
    page.fill("#name", "Anna")
    tab.click(f"#tables [data-key='{game.code}']")
    expect(page.locator("#seats .you .name")).to_have_text("Anna")


def test_an_open_invitation_keeps_up_and_home_lists_what_needs_me(site, new_tab):
    tab = new_tab(reused=False, **PHONE)
    tab.page.clock.install()
    game = Game.of_friends(site, "/liars lives=1 quiet=off", "Anna", "Ben")
    page, (anna, _) = tab.open(f"/?join={game.code}"), game.friends.values()
    expect(page.locator("#accept")).to_have_text("Take a seat")
    game.begin()
    tab.until(lambda: page.clock.fast_forward(3000) or page.inner_text("#accept").startswith("Watch"))
    page.fill("#name", "Cleo")
    tab.click("#accept")
    expect(page.locator("#latecomers")).to_contain_text("Cleo")
    tab.go("new")
    game.move(game.table.turn, "bid 1 2")
    game.move(game.table.turn, "liar")

    anna.say("/mia quiet=off")
    expect(page.locator("#needs a")).to_have_text([re.compile("Mia.*Rematch?")])
    tab.click("#needs a")
    tab.click("[data-key=join]")
    expect(page.locator("#prompt")).to_have_text("Anna begins when everyone is here.")
    assert page.locator("[data-key^=begin], .remove").count() == 0

    second = Game(site, game.table.rematch)
    second.friends = game.friends
    second.seat("Dora", "Emil", "Fay")
    anna.say(f"/begin cups=1 {second.code}")
    until(lambda: second.table.game)
    second.play_until(lambda turn, _: turn.seat != 1, tab)
    tab.go("new")
    for command in ("/abandon", "/kick Dora", "/kick Emil"):
        anna.say(command, table=second.code)
    expect(page.locator("#needs .progress")).to_have_text("Your vote")
    tab.go(f"{second.code}/menu")
    subjects = [re.compile(rf"{each}.*1 of \d") for each in ("End the game", "Dora", "Emil")]
    expect(page.locator("#menu-votes p")).to_have_text(subjects)
