"""A whole game in Firefox and in WebKit, by real clicks and keys, across a reload and a lost connection."""

import signal

import pytest

from tests.support.other_browsers import firefox, webkit
from tests.support.page_games import Game, lowest_move
from tests.support.waiting import until

# `isTaken` says that the wanted control was pressed. A refused click never reaches the document.
WATCH = """window.faults = [];
addEventListener("error", event => faults.push(event.message));
addEventListener("unhandledrejection", event => faults.push(`${event.reason}`));
addEventListener("pointerup", () => { window.clickedAt = performance.now() }, true);
const note = event => { window.isTaken ||= Boolean(event.target.closest(window.wanted)) };
document.addEventListener("click", note, true);"""
# Where to click it, once nothing covers it and the last click is over a second ago.
AIM = """const control = document.querySelector((window.wanted = arguments[0]));
if (!document.querySelector("#playback").hidden) document.querySelector("#next").click();
if (!control || performance.now() - (window.clickedAt ?? 0) < 1200) return null;
control.scrollIntoView({block: "nearest"});
const { left, right, top, bottom } = control.getBoundingClientRect();
const middle = [(left + right) / 2, (top + bottom) / 2];
window.isTaken = false;
return control.contains(document.elementFromPoint(...middle)) ? middle : null;"""
SHOWN = """const node = document.querySelector(arguments[0]);
return node?.getClientRects().length ? node.getAttribute("aria-label") ?? node.textContent : "";"""


class Player:
    def __init__(self, window):
        self.window = window
        window.run(WATCH)

    def _explain(self):
        return self.window.run("return [...faults, document.body.innerText].join('\\n')")

    def sees(self, selector, text):
        until(lambda: text in self.window.run(SHOWN, selector), explain=self._explain)

    def clicks(self, selector, times=1):
        """Again if the page has ignored it, as it does while something else has only just been there."""

        def is_taken():
            if spot := self.window.run(AIM, selector):
                self.window.click(*spot, times)
                return self.window.run("return window.isTaken")
            return False

        until(is_taken, explain=self._explain)

    def check_for_faults(self):
        assert self.window.run("return faults") == []


def lose_the_connection(site, ben):
    site.kill(signal.SIGKILL)
    try:
        ben.sees("#connection", "Connection lost")
    finally:
        site.start("serve")
    until(lambda: not ben.window.run(SHOWN, "#connection"))


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_whole_game_a_reload_and_a_lost_connection(site, tmp_path, start):
    game = Game.of_friends(site, "/mia lives=2 quiet=off", "Anna")
    with start(tmp_path, site) as window:
        window.open(f"{site.url}/?join={game.code}")
        ben = Player(window)
        ben.clicks("#name")
        window.type("Ben")
        ben.clicks("#accept", times=2)
        ben.sees("#seats .you", "Ben")
        assert game.table.status == "lobby"
        game.begin()

        mishaps = ["reload", "lost connection"]
        while not (table := game.table).ending:
            view = table.game.view(table.turn.seat)
            calls = len(view.claims) >= 2
            if table.turn.seat == 0:
                game.move(table.turn, "liar" if calls else lowest_move(view))
                continue
            ben.sees(f"#controls[data-about='{game.code} {table.turn_number}']", "Your move")
            if view.rolled:
                # Ben rolls once in each round, and there are at least two.
                mishap = mishaps.pop(0) if mishaps else None
                if mishap == "reload":
                    ben.check_for_faults()
                    window.reload()
                    ben = Player(window)
                elif mishap:
                    lose_the_connection(site, ben)
                ben.sees("#hand .dice", " ".join(map(str, view.dice)))
                rank = str(41 + len(view.claims))
                ben.clicks(f".ranks [data-key='{rank}']")
                ben.sees("[data-key=place]", rank)
            ben.clicks(
                "[data-key=place]" if view.rolled else "[data-key=liar]" if calls else "[data-key=roll]"
            )
            until(lambda: game.table.moves > table.moves)

        assert not mishaps
        ben.sees(".winners strong", table.seats[table.winners[0]].name)
        ben.clicks("#buttons [data-key=replay]")
        ben.sees(".proof[data-outcome=good]", "the seal that this browser saw")
        ben.check_for_faults()
