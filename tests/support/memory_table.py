"""One table in the in-memory app, with what each of its players has been sent."""

from service.app.inputs import ReachChange
from service.chat.buttons import read_button
from service.chat.messages import Card, Popup, TakeBack
from service.chat.text import plain
from tests.support.memory_app import GROUP, MemoryApp
from tests.support.rig import LoadedDice, at

ANNA, BEN, CLEO, DORA = "tg:1", "tg:2", "tg:3", "tg:4"
DAVE, EMIL, WEBB = "sms:+12025550123", "sms:+12025550124", "web:cookie"
NAMES = {ANNA: "Anna", BEN: "Ben", CLEO: "Cleo", DORA: "Dora", DAVE: "Dave", EMIL: "Emil", WEBB: "Webb"}
THIRTY_ONES = [3, 1] * 40


def labels(message):
    return [button.label for row in message.buttons for button in row]


def help_on(topic):
    return plain(MemoryApp(1).say(ANNA, f"/help {topic}")[0].text)


class MemoryTable:
    """A lobby, unless `options` is None. Those `on_card` have no private chat.

    Whatever a player does takes them ten seconds.
    """

    def __init__(self, options="mia", players=(ANNA, BEN, CLEO), group=GROUP, on_card=(), now=None):
        self.app, self.group, self.players, self.sent = MemoryApp(1), group, players, []
        self.app.chance = self.app.dice.chance = LoadedDice(1)
        self.app.now = at(now) if now else self.app.now
        for player in players:
            if player in on_card:
                self.say(player, "/help", group=group)
                self.app.take(ReachChange(address=player, state="closed"))
            elif player.startswith("tg"):
                self.say(player, "/start")
        if options:
            self.open(options)

    def open(self, options):
        before = {table.code for table in self.app.tables()}
        self.say(self.players[0], f"/new {options}", group=self.group)
        [self.code] = {table.code for table in self.app.tables()} - before
        for player in self.players[1:]:
            self.say(player, f"/join {self.code}", group=self.group if player.startswith("tg") else None)
        return self

    def begin(self, dice=THIRTY_ONES):
        """The first player opens the first cup. Unless other dice are given, all that is rolled is 31."""
        self.app.chance.dice, self.app.chance.opener = list(dice), 0
        self.say(self.players[0], "/begin", group=self.group)
        return self

    @property
    def table(self):
        return self.app.table(self.code)

    def say(self, player, *texts, after=10, **details):
        """Returns the messages that come of it."""
        found = []
        for text in texts:
            self.wait(after)
            found += self._keep(self.app.say(player, text, name=NAMES.get(player, "Zed"), **details))
        return found

    def tap(self, player, message, label, after=10):
        """Returns the text of the pop-up."""
        [data] = (
            button.data for row in message.buttons for button in row if button.label.lstrip("✓") == label
        )
        target, text = read_button(data)
        group = self.group if message.to == self.group else None
        sent = self.say(player, text, after=after, target=target, tap="tap", group=group)
        [pop_up] = (each for each in sent if isinstance(each, Popup))
        return plain(pop_up.text)

    def wait(self, seconds):
        made = self.app.wait(seconds)
        self.sent += made
        return [message for _, message in made]

    def _keep(self, messages):
        self.sent += [(self.app.now, message) for message in messages]
        return messages

    def forget_messages(self):
        self.sent = []

    def to(self, address):
        return [each for _, each in self.sent if each.to == address and not isinstance(each, Popup)]

    def texts(self, address):
        return [plain(message.text) for message in self.to(address) if not isinstance(message, TakeBack)]

    def last(self, address):
        return self.texts(address)[-1]

    def prompt(self, player):
        return next(message for message in reversed(self.to(player)) if message.buttons)

    @property
    def card(self):
        return next(message for message in reversed(self.to(self.group)) if isinstance(message, Card))

    @property
    def card_text(self):
        return plain(self.card.text)

    def posts(self):
        """What stays in the group, besides the card."""
        return [plain(each.text) for each in self.to(self.group) if not isinstance(each, Card)]


def palifico(second):
    """A game of Perudo in which Anna is down to one die, and opens."""
    game = MemoryTable("perudo", (ANNA, second, CLEO)).begin([3] * 54 + [1, 4] * 30)
    for _ in range(4):
        game.say(ANNA, "1 2")
        game.say(second, "liar")
    return game
