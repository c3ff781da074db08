from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.page_games import Game


def test_share_on_the_result_saves_its_picture_where_files_cannot_be_shared(site, new_tab):
    tab = new_tab(**PHONE)
    tab.open()
    game = Game.opened_by(site, tab, "/mia lives=1")
    game.seat("Ben")
    tab.say("/begin")
    tab.until(lambda: game.table.game)
    game.move(game.table.turn, "say 66", tab)
    game.move(game.table.turn, "liar", tab)
    tab.page.get_by_role("button", name="Continue").dispatch_event("click")
    with tab.page.expect_download() as saving:
        tab.click("[data-key=share-result]")
    assert saving.value.suggested_filename == f"dicecup-{game.code}.jpg"
    assert Image.open(saving.value.path()).width == 1080
    expect(tab.page.locator("#note")).to_contain_text("in your downloads")
    expect(tab.page.locator("#spoken")).to_have_text("")
    tab.click("[data-key=review]")
    expect(tab.page.locator("#replay:visible > :first-child")).to_contain_text("I judge by")
