"""Every screen of the page, and the situations in which a table looks different."""

import re
from collections.abc import Callable
from typing import NamedTuple

from playwright.sync_api import expect

from service.channels.browser import assets
from service.channels.browser.words import IN_SCRIPTS
from service.chat.messages import TakeBack
from tests.support.browser import PHONE
from tests.support.page_games import LONG_NAMES, Friend, Game
from tests.support.waiting import until

SMALLEST_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
# Counts the requests that are open, apart from the event stream.
_COUNT_REQUESTS = """{
  const send = fetch;
  window.openRequests = 0;
  window.fetch = async (path, options) => {
    if (path.startsWith("/browser/events")) return send(path, options);
    openRequests += 1;
    try {
      const response = await send(path, options);
      await response.clone().blob();
      return response;
    } finally {
      setTimeout(() => (openRequests -= 1));
    }
  };
}"""
# Resolves to how many posts were begun, once all is answered and drawn. The felt takes frames to settle.
_AT_REST = """async frames => {
  const observer = new MutationObserver(() => (frames = Math.max(frames, 1)));
  observer.observe(document.body, {subtree: true, childList: true, attributeFilter: ["style", "hidden"]});
  do {
    const needsFrame = !openRequests && frames > 0 && frames--;
    await new Promise(needsFrame ? requestAnimationFrame : (go) => setTimeout(go, openRequests && 15));
  } while (openRequests || frames);
  observer.disconnect();
  return window.posts ?? 0;
}"""
_VISIT = f"place => {{ location.hash = place; return ({_AT_REST})(1) }}"
_LATEST_HEARD = f"async () => (await import('{assets.folder()}/core/state.js')).state.latest"


class Scene(NamedTuple):
    arrange: Callable
    """Takes the site and a stranger's tab, and returns the code of the table that it is about."""
    places: tuple[str, ...] = ("{code}",)

    def stage(self, site, tab):
        """Returns the places as addresses."""
        if not tab.is_blank:
            tab.reset()
        code = self.arrange(site, tab)
        catch_up(site, tab)
        return [place.format(code=code) for place in self.places]


def smallest_phone(new_tab, *scripts, **options):
    """A tab for staging scenes."""
    return new_tab(scripts=(_COUNT_REQUESTS, *scripts), **SMALLEST_PHONE, **options)


def come_to_rest(tab, frames=0):
    """Returns how many posts the page has begun, once each request is answered and drawn."""
    return tab.page.evaluate(_AT_REST, frames)


def catch_up(site, tab):
    """As `come_to_rest`, once the page has also heard what came of every input."""

    def has_heard_all():
        entries = site.store.feeds.read(player).entries
        if not entries or isinstance(entries[-1].message, TakeBack):
            return True
        return tab.page.evaluate(_LATEST_HEARD) >= entries[-1].number

    player = tab.player
    come_to_rest(tab)
    until(site.is_idle)
    until(has_heard_all)
    return come_to_rest(tab)


def visit(tab, place):
    """Returns once the place is drawn, with all that it loads."""
    tab.page.evaluate(_VISIT, place)
    if place.endswith("/replay"):
        tab.page.wait_for_selector(".proof:not([data-outcome]):visible", state="hidden")


def _newcomer(site, tab):
    tab.open()


def _invited(site, tab):
    game = Game.of_friends(site, "/mia", "Anna", LONG_NAMES[0])
    tab.open(f"/?join={game.code}").wait_for_selector("#accept")
    return game.code


def _lobby(site, tab, command):
    tab.open()
    game = Game.opened_by(site, tab, f"{command} quiet=off")
    game.seat("Ben", LONG_NAMES[0])
    expect(tab.page.locator("#seats .seat")).to_have_count(3)
    return game


def _alone(site, tab):
    tab.open()
    return Game.opened_by(site, tab, "/liars").code


def _host(site, tab):
    return _lobby(site, tab, "/mia lille").code


def _guest(site, tab):
    code = _invited(site, tab)
    tab.page.fill("#name", "Cleo")
    tab.click("#accept")
    tab.page.wait_for_selector("#seats .you")
    return code


def _leaving(site, tab):
    code = _host(site, tab)
    tab.click("[data-key='askfirst leave']")
    tab.page.wait_for_selector("#sheet[open]")
    return code


def _on_turn(site, tab, command):
    game = _lobby(site, tab, command)
    game.begin()
    game.play_until_facing_a_claim(0, tab)
    tab.page.wait_for_selector(".my-turn [data-key=liar]")
    return game


def _facing_a_claim(site, tab):
    game = _on_turn(site, tab, "/mia")
    next(iter(game.friends.values())).say("You would not dare", table=game.code, is_talk=True)
    expect(tab.page.locator("#unread")).to_have_text("1")
    return game.code


def _claiming(site, tab):
    game = _on_turn(site, tab, "/mia cups=2")
    tab.click("[data-key=roll]")
    tab.page.wait_for_selector(".ranks")
    return game.code


def _voting(site, tab):
    game = _on_turn(site, tab, "/perudo")
    next(iter(game.friends.values())).say("/abandon")
    tab.page.wait_for_selector("#votes .notice")
    return game.code


def _lose_a_round(site, tab, command):
    game = _lobby(site, tab, command)
    game.begin()
    turn, _ = game.play_until(lambda turn, _: turn.seat == 0, tab)
    game.move(turn, "bid 15 2", tab)
    game.move(game.table.turn, "liar")
    tab.page.wait_for_selector("#playback")
    return game


def _playback(site, tab):
    return _lose_a_round(site, tab, "/liars").code


def _waiting(site, tab):
    game = _lose_a_round(site, tab, "/liars")
    tab.click("#next")
    tab.click("[data-key=place]")
    tab.page.wait_for_selector("[data-key=poke]")
    return game.code


def _guessing(site, tab):
    game = _lobby(site, tab, "/perudo")
    game.begin()
    game.play_until_facing_a_claim(2, tab)
    tab.page.wait_for_selector("[data-key^='guess lie']")
    return game.code


def _result(site, tab):
    game = _lobby(site, tab, "/mia lives=1")
    game.begin()
    # Each seat moves, so that the game is rated and makes a circle.
    turn, _ = game.play_until(lambda turn, view: turn.seat == 0 and len(view.claims) >= 3, tab)
    game.move(turn, "liar", tab)
    tab.click("#next")
    tab.page.wait_for_selector(".winners")
    return game.code


def _lesson(site, tab):
    tab.open()
    tab.say("/learn mia")
    tab.page.wait_for_selector(".lesson")
    return tab.page.get_attribute("#table", "data-code")


def _daily_bluff(answers):
    """Five answers judge its claims, and a sixth leaves one."""

    def arrange(site, tab):
        tab.open()
        tab.click("#to-today")
        for _ in range(answers):
            catch_up(site, tab)
            tab.click("#today .keys button >> nth=0")

    return Scene(arrange, ("today",))


def _linked(site, tab):
    tab.open()
    tab.say("/link")
    code = re.search(r"LINK (\w+)", tab.page.inner_text("#sheet code"))[1]
    tab.click("#sheet-close")
    Friend(site, "").say(f"/link {code}")
    tab.click("#sheet [data-key^='link yes']")
    until(lambda: len(site.store.directory.records().player(tab.player).devices) == 2)


def _at_the_table(*screens):
    return ("{code}", *(f"{{code}}/{screen}" for screen in screens))


SCENES = {
    "newcomer": Scene(
        _newcomer, ("new", "rules/perudo", "settings", "standings", "command", "link/K7QMK7QM")
    ),
    "invited": Scene(_invited),
    "alone": Scene(_alone),
    "host": Scene(_host, _at_the_table("menu", "options", "share", "fair", "rules")),
    "guest": Scene(_guest),
    "leaving": Scene(_leaving),
    "facing": Scene(_facing_a_claim, (*_at_the_table("menu", "talk"), "new")),
    "claiming": Scene(_claiming),
    "voting": Scene(_voting),
    "playback": Scene(_playback),
    "waiting": Scene(_waiting),
    "guessing": Scene(_guessing),
    "result": Scene(_result, (*_at_the_table("replay", "standings"), "new")),
    "lesson": Scene(_lesson),
    "judging": _daily_bluff(answers=1),
    "bluffing": _daily_bluff(answers=5),
    "bluffed": _daily_bluff(answers=6),
    "linked": Scene(_linked, ("devices",)),
}

# A screen that no scene names is still swept, as someone who has finished a game finds it.
_NAMED = {part for scene in SCENES.values() for place in scene.places for part in place.split("/")}
_SCREENS = {word.removeprefix("screen_") for word in IN_SCRIPTS if word.startswith("screen_")}
if _unnamed := sorted(_SCREENS - _NAMED - {"invitation"}):
    SCENES["others"] = Scene(_result, (*_unnamed, *_at_the_table(*_unnamed)[1:]))
