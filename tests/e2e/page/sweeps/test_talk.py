"""Talk, reactions and the replay's check of the dice, in Chromium."""

import re

import httpx
from playwright.sync_api import expect

from engine import fair_dice
from tests.support.browser import PHONE
from tests.support.page_games import Game

TEASE = "/leave <img src=x> https://example.org @Ben"


def test_two_browsers_talk_react_and_check_the_dice(site, new_tab):
    anna, ben = new_tab(), new_tab(**PHONE)
    anna.open().fill("#name", "Anna")
    anna.say("/liars lives=1 quiet=off")
    game = Game(site, anna.page.inner_text(".code"))
    ben.open(f"/?join={game.code}").fill("#name", "Ben")
    ben.page.press("#name", "Enter")
    expect(ben.page.locator(".seat.you")).to_be_visible()
    ben.go(f"{game.code}/fair")
    ben.page.fill("#word", "bänana")
    ben.page.press("#word", "Enter")
    expect(ben.page.locator("#seal code")).to_have_text([game.table.seeds[0].commitment, "bänana"])
    ben.go(game.code)
    expect(ben.page).to_have_title(re.compile(game.code))

    title = ben.page.title()
    anna.page.fill("#say", TEASE)
    anna.page.press("#say", "Enter")
    expect(ben.page.locator("#unread")).to_have_text("1")
    assert ben.page.title() == title
    ben.page.tap("#to-talk")
    expect(ben.page.locator("#talk .bubble")).to_have_text([f"Anna {TEASE}"])
    expect(ben.page.locator("#unread")).to_be_empty()
    assert ben.page.locator("#talk :is(a, img)").count() == 0
    assert len(game.table.seats) == 2
    ben.page.tap("#back")
    ben.say("nice try Anna")
    ben.click("button:text('Send to the table')")
    expect(anna.page.locator("#talk .bubble")).to_have_text([f"Anna {TEASE}", "Ben nice try Anna"])

    anna.say("/begin")
    for seat, view in game.turns({0: anna, 1: ben}):
        (anna, ben)[seat].say("liar" if view.claims else "bid 1 2")
    ben.page.locator("#playback").get_by_role("button", name="👏").click()
    expect(anna.page.locator("#reveal .reactions .has-count")).to_have_text("👏 1")
    ben.go("new")
    ben.click("#circles a:has-text('Anna')")
    expect(ben.page.locator(".ranking .you bdi")).to_have_text(["Ben"])

    def check(outcome, why):
        anna.click("#buttons [data-key=replay]")
        expect(anna.page.locator(f"#replay .proof[data-outcome={outcome}]")).to_contain_text(why)
        anna.page.go_back()

    def check_altered(why, **changes):
        anna.page.route("**/proof/*", lambda route: route.fulfill(json=proof | changes), times=1)
        check("bad", why)

    proof = httpx.get(f"{site.url}/proof/{game.code}").json()
    first, second = proof["rolls"]
    check("good", "the seal that this browser saw")
    lives = [f"Lives: 1{'' if left else ', 0'}" for left in game.table.lives]
    assert [bars.get_attribute("aria-label") for bars in anna.page.locator(".chart .bars").all()] == lives
    check_altered("Roll 2 is not", rolls=[first, [second[0] % 6 + 1, *second[1:]]])
    check_altered("seed does not fit", seed="other")
    check_altered("first saw", seed="other", commitment=fair_dice.commitment("other"), rolls=[], dice=0)
    check_altered("damaged", rolls=[first])
    # A restore has taken back the dice that the browser saw under the first seal.
    first_seed = {"seed": "first", "commitment": fair_dice.commitment("first"), "rolls": [], "dice": 0}
    anna.page.evaluate(
        """async ([code, seals]) => {
          const main = document.querySelector("script[type=module]").src;
          const { witness } = await import(new URL("screens/witness.js", main));
          witness(new Map());
          for (const [commitment, dice] of seals) witness(new Map([[code, { commitment, dice }]]));
        }""",
        [game.code, [[first_seed["commitment"], [1, 2, 3, 4, 5, 6]], [proof["commitment"], first]]],
    )
    restored = proof | {"earlier": [proof | first_seed], "shaken": [], "salts": []}
    anna.page.route("**/proof/*", lambda route: route.fulfill(json=restored), times=1)
    check("good", "the seal that this browser saw")
    # A browser that saw nothing of the game still has the replay's dice to compare.
    anna.page.evaluate("localStorage.clear()")
    anna.page.reload()
    check("good", "did not see it")
    check_altered("not among the proof's rolls", rolls=[], dice=0)
    anna.page.evaluate("() => { delete Crypto.prototype.subtle }")
    check("unchecked", "only on HTTPS or localhost")
