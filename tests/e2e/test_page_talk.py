"""Talk, reactions and the replay's check of the dice, in Chromium."""

import httpx
from playwright.sync_api import expect

from engine import fair_dice
from tests.e2e.test_page import PHONE, Game, browser, new_tab, site  # noqa: F401

TEASE = "/leave <img src=x> https://example.org @Ben"


def test_two_browsers_talk_react_and_check_the_dice(site, new_tab):  # noqa: F811
    anna, ben = new_tab(), new_tab(**PHONE)
    anna.open().fill("#name", "Anna")
    anna.say("/liars lives=1 quiet=off")
    game = Game(site, anna.page.inner_text(".code"))
    ben.open(f"/?join={game.code}").fill("#name", "Ben")
    ben.page.press("#name", "Enter")
    ben.page.fill("#word", "bänana")
    ben.page.press("#word", "Enter")
    expect(anna.page.locator("#prompt code")).to_have_text([game.table.seeds[0].commitment, "bänana"])

    title = ben.page.title()
    anna.page.fill("#say", TEASE)
    anna.page.press("#say", "Enter")
    expect(ben.page.locator("#talk .bubble")).to_have_text([f"Anna {TEASE}"])
    assert ben.page.locator("#talk :is(a, img)").count() == 0
    assert (ben.page.title(), len(game.table.seats)) == (title, 2)
    ben.say("nice try Anna")
    ben.page.get_by_role("button", name="Send to the table").click()
    expect(anna.page.locator("#talk .bubble")).to_have_text([f"Anna {TEASE}", "Ben nice try Anna"])

    anna.say("/begin")
    for seat, view in game.turns({0: anna, 1: ben}):
        (anna, ben)[seat].say("liar" if view.claims else "bid 1 2")
    ben.page.get_by_role("button", name="👏").click()
    expect(anna.page.locator(".reactions .counted")).to_have_text("👏 1")

    def check(outcome, why):
        # Without the pointer, which buttons ignore for a moment after a tap.
        anna.page.press("[data-key=replay]", "Enter")
        expect(anna.page.locator(f"#sheet[open] .proof[data-outcome={outcome}]")).to_contain_text(why)
        anna.keys("Escape")

    def check_altered(why, **changes):
        anna.page.route("**/proof/*", lambda route: route.fulfill(json=proof | changes), times=1)
        check("bad", why)

    proof = httpx.get(f"{site.url}/proof/{game.code}").json()
    first, second = proof["rolls"]
    anna.page.reload()
    check("good", "the seal that this browser saw")
    check_altered("Roll 2 is not", rolls=[first, [second[0] % 6 + 1, *second[1:]]])
    check_altered("seed does not fit", seed="other")
    check_altered("first saw", seed="other", commitment=fair_dice.commitment("other"), rolls=[], dice=0)
    check_altered("damaged", rolls=[first])
    # A browser that saw nothing of the game still has the replay's dice to compare.
    anna.page.evaluate("localStorage.clear()")
    anna.page.reload()
    check("good", "did not see it")
    check_altered("not among the proof's rolls", rolls=[], dice=0)
    anna.page.evaluate("() => { delete Crypto.prototype.subtle }")
    check("unchecked", "only on HTTPS or localhost")
