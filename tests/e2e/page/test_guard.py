"""No button takes an input that was meant for another. sweeps/ tries this on every screen."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.page_games import Game


def test_repeated_and_late_inputs_make_no_move(site, new_tab):
    tab = new_tab(reused=False, is_unhurried=False, **PHONE | {"viewport": {"width": 320, "height": 568}})
    page, game = tab.page, Game.of_friends(site, "/liars quiet=off", "Anna")
    tab.stop_clock()
    tab.open(f"/?join={game.code}")

    def middle(selector):
        box = page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    # The first tap counts at once. The second half of a double tap follows no link that has come under it.
    page.touchscreen.tap(*(spot := middle("#accept")))
    expect(page.locator(".seat.you")).to_be_visible()
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).matches('a')", spot)
    page.mouse.click(*spot)
    assert page.evaluate("location.hash") == f"#{game.code}"
    game.begin()
    turn, _ = game.play_until(lambda turn, _: turn.seat == 1)

    # At a table, a tap in the page's first second is the rest of a double tap on a link or a notification.
    page.reload()
    page.evaluate("Reflect.defineProperty(MouseEvent.prototype, 'timeStamp', {value: 9, configurable: true})")
    page.click("[data-key=place]")
    assert tab.posts == 0
    page.evaluate("delete MouseEvent.prototype.timeStamp")

    # A round ends, and its playback closes by itself just before a tap and a key that were to continue.
    game.move(turn, "bid 10 5", tab)
    game.move(game.table.turn, "liar")
    expect(page.locator("#playback")).to_be_visible()
    expect(page.locator("[data-key=place]")).to_be_attached()
    spot, posts = middle("#next"), tab.posts
    tab.until(lambda: page.clock.run_for(400) or page.is_hidden("#playback"))
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).dataset.key", spot) == "place"
    for _ in range(3):
        page.touchscreen.tap(*spot)
        tab.keys("e")
        page.clock.run_for(1000)
    assert tab.posts == posts
    expect(page.locator("#note")).to_contain_text("Pause, then tap once")

    # Choosing and placing are different inputs, however quick.
    page.clock.run_for(100)
    for _ in range(2):
        page.touchscreen.tap(*middle("[data-key=more]"))
    page.touchscreen.tap(*middle("[data-key=place]"))
    assert tab.until(lambda: game.table.game.claims)[0].bid.quantity == 3


def test_the_first_tap_on_a_fresh_page_counts_wherever_it_was_scrolled_to(new_tab):
    tab = new_tab(reused=False, is_unhurried=False, **PHONE | {"viewport": {"width": 320, "height": 568}})
    tab.stop_clock()
    tab.open().tap("[data-key='/learn mia']")
    expect(tab.page.locator(".lesson")).to_contain_text("3 lives")
