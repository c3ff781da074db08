"""What the page shows and hides around a move."""

import re

from playwright.sync_api import expect

from engine.mia import rank_of
from tests.support.browser import PHONE
from tests.support.page_games import Game
from tests.support.waiting import until


def game_of_two(site, tab, command):
    tab.open()
    game = Game.opened_by(site, tab, f"{command} quiet=off")
    game.seat("Ben")
    game.begin()
    return game


def test_covered_dice_stay_covered_and_a_claim_is_heard_once(site, new_tab):
    tab = new_tab(**PHONE)
    game, page = game_of_two(site, tab, "/mia norepeat"), tab.page
    turn, _ = game.play_until(lambda turn, view: turn.seat == 1 and view.rolled, tab)
    game.move(turn, "say 62")
    tab.click("[data-key=roll]")
    tab.click("#hand [data-key=cover]")
    expect(page.locator("[data-key=place]")).to_have_text(re.compile("^Claim 31"))
    assert page.evaluate("getComputedStyle(document.querySelector('.is-held'), '::after').display") == "none"
    expect(page.locator("#hand .die").first).to_have_css("background-image", "none")
    tab.say("dice")
    expect(page.locator("#note")).to_contain_text("Tap to read")
    tab.click("[data-key=uncover]")
    expect(page.locator("#note")).to_contain_text(f"{rank_of(game.table.game.view(0).dice)}")

    tab.click("[data-key=listen]")
    expect(page.locator("#note")).to_contain_text("Ben says 62")
    expect(page.locator("#note .notice")).to_be_in_viewport(ratio=1)
    page.reload()
    tab.click("[data-key=uncover]")
    expect(page.locator("#note")).to_contain_text("Ben says 62")
    tab.say("listen")
    expect(page.locator("#note")).to_contain_text("You have heard this claim")
    for screen in ("talk", "command"):
        tab.go(f"{game.code}/{screen}")
        expect(page.locator(f"[data-screen={screen}] main")).not_to_contain_text("says 62")
    expect(page.locator("#private")).not_to_contain_text("Your dice")


def test_only_a_moves_own_receipt_counts(site, new_tab):
    tab = new_tab(reused=False)
    game, page = game_of_two(site, tab, "/mia"), tab.page
    game.play_until_facing_a_claim(0, tab)
    tab.click("[data-key=roll]")
    held = []
    page.route("**/browser/say", lambda route: (held.append(route.request.post_data_json), route.abort()))
    page.clock.install()
    tab.click("[data-key=place]")
    next(iter(game.friends.values())).say("Hurry up", table=game.code, is_talk=True)
    expect(page.locator("#talk")).to_contain_text("Hurry up")
    tab.until(lambda: page.clock.run_for(2000) or "did not reach" in page.inner_text("#note"))
    page.unroute("**/browser/say")
    tab.post(button=held[0]["button"])
    expect(page.locator("#prompt")).to_contain_text("Ben is on turn")
    expect(page.locator("#note")).to_be_empty()


def test_missed_rounds_are_played_back_in_order_and_once(site, new_tab):
    tab = new_tab(**PHONE)
    tab.open().emulate_media(reduced_motion="no-preference")
    game, page = Game.opened_by(site, tab, "/liars lives=4 quiet=off"), tab.page
    game.seat("Ben", "Cleo")
    game.begin()
    game.play_until(lambda turn, _: turn.seat == 1, tab)
    tab.go("new")
    # Ben loses each round, and so opens the next.
    for face in (2, 3, 4):
        game.move(game.table.turn, f"bid 15 {face}")
        game.move(game.table.turn, "liar")
    expect(page.locator("#tables .progress")).to_have_text("Waits for Ben")
    tab.until(lambda: any('"round":4' in event for event in tab.events))
    tab.click(f"#tables [data-key='{game.code}']")
    expect(page.locator("#playback")).to_contain_text(re.compile("1/3.*Ben's 15 twos", re.S))
    expect(page.locator("#played .cup").first).to_have_css("animation-name", "lift")
    tab.click("#next")
    expect(page.locator("#playback")).to_contain_text(re.compile("2/3.*Ben's 15 threes", re.S))
    page.emulate_media(reduced_motion="reduce")
    page.reload()
    expect(page.locator("#playback")).to_contain_text(re.compile("1/2.*Ben's 15 threes", re.S))
    expect(page.locator("#played .cup").first).to_have_css("animation-name", "none")
    tab.click("#skip")
    expect(page.locator("#playback")).to_be_hidden()
    page.reload()
    expect(page.locator("#reveal")).to_contain_text("15 fours")
    expect(page.locator("#playback")).to_be_hidden()


def test_several_cups_are_named_and_a_vote_keeps_clear_of_the_moves(site, new_tab):
    tab = new_tab(**PHONE)
    game, page = game_of_two(site, tab, "/liars cups=2 lives=1"), tab.page
    # Each opens one cup, so after Ben's bid both wait for the page.
    game.move(game.table.turn_of(1), "bid 1 2")
    expect(page.locator("#cups-waiting")).to_have_accessible_name("1 more cup waits for you")
    expect(page.locator("#cups .mine .colour")).to_have_text(["Red cup", "Blue cup"])
    for waiting in (2, 1):
        cup = until(lambda: len(cups := game.table.cups_waiting_for(0)) == waiting and cups)[0]  # noqa: B023
        expect(page.locator("#prompt .cup-label")).to_have_text(("Red cup", "Blue cup")[cup])
        dice = game.table.cups.games[cup].view(0).dice
        expect(page.locator("#hand .dice")).to_have_accessible_name(" ".join(map(str, dice)))
        if waiting == 2:
            tab.click("[data-key=place]")
    next(iter(game.friends.values())).say("/abandon")
    expect(page.locator("#notices .row button")).to_have_text(["Yes, end the game", "No, play on"])
    tab.click("#votes [data-key*='vote yes']")
    tab.click("#sheet .danger")
    expect(page.locator("#summary")).to_contain_text("abandoned")
    expect(page.locator("#cups li")).to_have_count(0)


def test_a_player_who_looks_away_is_told_of_their_turn(site, new_tab):
    tab = new_tab(reused=False)
    # A headless Chromium always has the focus, and shows no notifications.
    tab.page.add_init_script(
        """document.hasFocus = () => false;
        delete window.PushManager;
        window.notices = [];
        window.Notification = class {
          static permission = "granted";
          constructor(_, {body}) { notices.push(body); }
          close() {}
        };"""
    )
    game, page = game_of_two(site, tab, "/liars"), tab.page
    page.click("#back")
    game.play_until(lambda turn, _: turn.seat == 0)
    expect(page).to_have_title("● Your turn! · dicecup")
    assert tab.until(lambda: page.evaluate("notices")) == [f"It is your turn at table {game.code}."]
    page.click("#needs .waits")
    expect(page.locator("#clock")).to_have_text(re.compile(r"(4:00|3:5\d):\d\d left"))
    # This browser has no push, and the bell must not pretend that it has.
    page.click("#notify")
    expect(page.locator("#sheet")).to_contain_text("cannot notify you")
    expect(page.get_by_role("link", name="Open Telegram")).to_have_attribute("href", re.compile("t.me/"))


def test_perudo_offers_a_plain_raise_first_and_explains_aces(site, new_tab):
    tab = new_tab(**PHONE)
    game, page = game_of_two(site, tab, "/perudo"), tab.page
    turn, _ = game.play_until(lambda turn, _: turn.seat == 1, tab)
    game.move(turn, "bid 6 6")
    expect(page.locator("[data-key=place]")).to_contain_text("Bid 7 twos")
    tab.click(".faces [data-key='1']")
    expect(page.locator("[data-key=place]")).to_contain_text("Bid 3 aces")
    expect(page.locator("#note")).to_contain_text("half as many")
    tab.click(".faces [data-key='4']")
    expect(page.locator("[data-key=place]")).to_contain_text("Bid 7 fours")


def test_a_learner_gets_one_tip_at_a_time_and_keeps_the_reveal(new_tab):
    tab = new_tab(reused=False, **PHONE | {"viewport": {"width": 320, "height": 568}})
    tab.stop_clock()
    page = tab.open()
    tab.say("/learn mia")
    expect(page.locator(".lesson p")).to_have_text(re.compile("^💡 Make your 3 lives[^💡]*claim 43"))
    tab.click("[data-key=next-tip]")
    expect(page.locator(".lesson p")).to_have_text(re.compile("^💡 63 is[^💡]*claim 43"))
    tab.click("[data-key=place]")
    expect(page.locator("#playback")).to_be_visible()
    expect(page.locator(".lesson")).to_contain_text("try Roll")
    page.clock.run_for(10_000)
    expect(page.locator("#playback")).to_be_visible()
    tab.click("#next")
    page.clock.run_for(500)
    page.click("[data-key=previous-round]", trial=True)
