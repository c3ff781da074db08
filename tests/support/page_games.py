"""Games for the page's tests: friends who play over plain HTTP, and a table followed in the store."""

import itertools
import json
import re
import secrets
from collections import defaultdict

import httpx
from playwright.sync_api import expect

from engine.mia import rank_of
from service.channels.browser.visitors import COOKIE
from service.chat.text import plain
from tests.support.browser import player_with
from tests.support.waiting import PATIENCE, until

LONG_NAMES = [
    "Maximiliane Schmidt-Leutheusser",
    "Maximiliane Schmidt-Lauterbach",
    "Maximilian von Hohenzollern",
    "Friedrich-Wilhelm Oberhuber",
    "Friedrich-Wilhelm Unterhuber",
    "Anna-Katharina Müller",
    "Anna-Katharina Möller",
    "Wolfgang Amadeus Mühlenbruch",
    "Wolfgang Amadeus Mühlenbach",
    "Christoph",
    "Christopher",
    "Brunhilde Freifrau zu Waldburg",
]

# Skips the playback of the board's last reveal, once that has begun.
_IS_READY = """board => {
  document.querySelector("#skip").click();
  const seen = JSON.parse(localStorage["seen-reveals"])[board.table] >= (board.last_reveal ?? 0);
  const hasPicks = Boolean(document.querySelector("[data-key=place]"));
  return seen && hasPicks === board.picks.length > 0 && Boolean(document.querySelector(".my-turn"));
}"""

_ids = itertools.count()
_http = httpx.Client(verify=False, trust_env=False, timeout=PATIENCE, headers={"Connection": "close"})


class Friend:
    """A browser player with no page, who costs a test next to nothing."""

    def __init__(self, site, name):
        self.site, self.name, self.token = site, name, secrets.token_urlsafe(32)
        self.player = player_with(self.token)

    def post(self, **body):
        body = {"id": str(next(_ids)), "name": self.name} | body
        cookie = {"cookie": f"{COOKIE}={self.token}"}
        assert _http.post(f"{self.site.url}/browser/say", json=body, headers=cookie).status_code == 204

    def say(self, text, **more):
        self.post(text=text, **more)


class Game:
    """Follows a table in the store, noting all the dice that each seat has held."""

    def __init__(self, site, code):
        self.site, self.code, self.held, self.friends = site, code, defaultdict(set), {}

    @classmethod
    def opened_by(cls, site, tab, command, name="Anna"):
        tab.page.fill("#name", name)
        tab.say(command)
        return cls(site, tab.page.inner_text("#felt .code"))

    @classmethod
    def of_friends(cls, site, command, *names):
        """A table that the first of these friends opens, and at which the others sit down."""
        host = Friend(site, names[0])
        host.say(command)
        tables = until(lambda: getattr(site.store.directory.records().player(host.player), "tables", None))
        game = cls(site, tables[0])
        game.friends[host.player] = host
        game.seat(*names[1:])
        return game

    @property
    def table(self):
        table = self.site.store.directory.records().table(self.code)
        for seat in range(len(table.seats) if table.game else 0):
            self.held[seat].add(table.game.view(seat).dice)
        return table

    def seat(self, *names):
        """Returns the friends, seated in that order."""
        for name in names:
            friend = Friend(self.site, name)
            self.friends[friend.player] = friend
            friend.say(f"/join {self.code}")
            until(lambda: friend.player in self.table.players())  # noqa: B023
        return list(self.friends.values())[-len(names) :]

    def begin(self):
        next(iter(self.friends.values())).say(f"/begin {self.code}")
        until(lambda: self.table.game)

    def move(self, turn, command, tab=None):
        """For a friend, or else for the tab, behind its page's back."""
        table = self.table
        button = f"{self.code}:{table.stamp}:{turn.number}:{command}"
        (self.friends.get(table.seats[turn.seat].player) or tab).post(button=button)
        until(lambda: self.table.moves > table.moves)

    def play_until(self, is_reached, tab=None):
        """Everyone makes the lowest claim. `is_reached` is given each open turn and its view."""
        while True:
            table = self.table
            turns = [(turn, table.cups.games[turn.cup].view(turn.seat)) for turn in table.turns]
            if reached := next((each for each in turns if is_reached(*each)), None):
                return reached
            turn, view = turns[0]
            self.move(turn, lowest_move(view), tab)

    def play_until_facing_a_claim(self, seat, tab=None):
        return self.play_until(lambda turn, view: turn.seat == seat and view.claims, tab)

    def turns(self, tabs):
        """Yields each seat on turn, with its view, once its page shows that; then waits for its move."""
        until(lambda: self.table.game)
        while not (table := self.table).ending:
            seat, view = table.turn.seat, table.game.view(table.turn.seat)
            if tab := tabs.get(seat):
                tab.until(lambda: self._is_shown(tab, table, view))  # noqa: B023
            yield seat, view
            until(lambda: self.table.moves > table.moves)

    def _is_shown(self, tab, table, view):
        boards = [each["board"] for event in tab.events for each in json.loads(event)["boards"]]
        is_told = boards and (boards[-1].get("turn"), boards[-1]["dice"]) == (table.turn_number, [*view.dice])
        return is_told and tab.page.evaluate(_IS_READY, boards[-1])

    def check_secrecy(self, tab, seat):
        """Outside a reveal and the recap, the only dice that a page was sent are its own."""
        mine = self.held[seat] - {()}
        others = set().union(*self.held.values()) - mine - {()}
        spelt = {str(rank_of(dice)) if len(dice) == 2 else " ".join(map(str, dice)) for dice in mine}
        told = set()
        for update in map(json.loads, tab.events):
            boards = [each["board"] | {"reveal": None} for each in update["boards"]]
            texts = [
                plain([p if isinstance(p, str) else p[0] for p in line["text"]]) for line in update["lines"]
            ]
            texts = [text for text in texts if " doubts " not in text and "🏆" not in text]
            assert {tuple(board["dice"]) for board in boards} <= mine | {()}
            told |= set(re.findall(r"Your dice: ([\d ]+)", "\n".join(texts)))
            # Two dice may also be a claim, so Mia's are told apart by where they stand, above.
            for cup in (dice for dice in others if len(dice) > 2):
                assert ", ".join(map(str, cup)) not in json.dumps(boards)
                assert " ".join(map(str, cup)) not in "\n".join(texts)
        assert told and told <= spelt
        assert set(tab.answers) == {204}

    def check_end(self, tabs, chat):
        winners = [self.table.seats[seat].name for seat in self.table.winners]
        for seat, tab in tabs.items():
            expect(tab.page.locator(".winners strong")).to_have_text(winners)
            self.check_secrecy(tab, seat)
        until(lambda: any("🏆" in message.text for message in chat.bot_messages))


def lowest_move(view):
    if view.takes_bids:
        return f"bid {view.raises()[0].quantity} {view.raises()[0].face}"
    return f"say {view.rules.claims_after(view.standing)[0]}" if view.rolled else "roll"


def table_of(site, name):
    """The table, as the admin route lists it, of a name that no other test on this site uses."""
    return until(lambda: next((each for each in site.tables() if name in json.dumps(each)), None))
