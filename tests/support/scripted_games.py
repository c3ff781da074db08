"""Players who follow a script to the end of a game, on a rig or on real processes."""

import re

from tests.support.waiting import PATIENCE, until


class Host:
    """Gathers players and plays games, one at a time. `site` is a `Rig` or a `Cluster`."""

    def __init__(self, site, telegram, twilio, patience=PATIENCE):
        self.site, self.telegram, self.twilio = site, telegram, twilio
        self.patience, self.earlier = patience, set()

    def until(self, condition):
        return until(condition, self.patience, explain=self.telegram.lately)

    def table(self, condition=lambda table: True):
        """Waits for the only table that matters to meet the condition."""

        def found():
            tables = [table for table in self.site.tables() if table["code"] not in self.earlier]
            return tables and condition(tables[0]) and tables[0]

        return self.until(found)

    def gather(self, players, options):
        self.earlier = {table["code"] for table in self.site.tables()}
        players[0].send(f"new {options} quiet=off")
        code = self.table()["code"]
        for count, player in enumerate(players[1:], 2):
            player.join(code)
            self.table(lambda table, count=count: len(table["seats"]) == count)
        players[0].send("begin")
        return self.table(lambda table: table["status"] == "playing")

    def play(self, players, options):
        """A whole game, until all have heard who won."""
        self.gather(players, options)
        by_name = {player.name: player for player in players}
        while (table := self.table(lambda t: t["status"] == "finished" or t["turn"] in by_name))["turn"]:
            by_name[table["turn"]].take_turn(table)
        assert table["winners"]
        for player in players:
            self.until(lambda player=player: re.search("wins!|the win!", player.last_heard()))


class Player:
    """Raises by the least that is allowed, and calls once the claims get high."""

    def __init__(self, host, name):
        self.host, self.name, self.read = host, name, 0

    def take_turn(self, table):
        self.host.until(self.has_prompt)
        claim = table["claim"]
        if claim and (claim not in ("43", "54") if table["game"] == "mia" else claim[0] > "2"):
            moves = ["liar"]
        elif table["game"] == "mia":
            moves = ["roll", {"43": "say 54", "54": "say 62"}[claim]] if claim else ["say 43"]
        else:
            moves = [f"bid {int(claim[0]) + 1 if claim else 1} 4"]
        for made, move in enumerate(moves, table["moves"] + 1):
            self.move(move)
            self.host.table(lambda now, made=made: now["moves"] >= made)

    def has_prompt(self):
        """Whether a notice has come that was not yet acted on."""
        notices = self.notices()
        is_new, self.read = len(notices) > self.read, len(notices)
        return is_new

    def move(self, move):
        self.send(move)


class Typist(Player):
    def __init__(self, host, name, group, starts_bot=True):
        super().__init__(host, name)
        self.user, self.group = host.telegram.user(name), group
        group.members.append(self.user)
        if starts_bot:
            self.user.start()
            host.until(lambda: self.user.chat.last)

    def send(self, text):
        command, _, rest = text.partition(" ")
        self.user.say(f"/{command}@dicecup_bot {rest}", self.group)

    def join(self, code):
        self.send("join")

    def notices(self):
        sent = (change for change in list(self.user.chat.history) if change.kind == "send")
        return [change for change in sent if "Odds" in change.labels and not change.message.silent]

    def last_heard(self):
        return self.group.last.text


class Tapper(Typist):
    """Never opens the private chat, and types nothing once the table is open."""

    def __init__(self, host, name, group):
        super().__init__(host, name, group, starts_bot=False)
        self.mentions = set()

    def send(self, text):
        self.tap("Begin") if text == "begin" else super().send(text)

    def join(self, code):
        self.tap("Join")

    def notices(self):
        sent = (change.message for change in list(self.group.history) if change.kind == "send")
        self.mentions |= {message.id for message in sent if self.user.id in message.mentions}
        return self.mentions

    def tap(self, label):
        card = self.host.until(
            lambda: next((m for m in self.group.bot_messages[::-1] if label in m.labels), None)
        )
        tap = self.user.tap(card, label)
        return self.host.until(lambda: tap.answer).text

    def move(self, move):
        match move.split():
            case ["say", rank]:
                self.tap("My dice")
                self.tap(rank)
            case ["bid", quantity, _]:
                self.tap("My dice")
                self.tap(f"{quantity}×")
                self.tap("⚃ 4")
            case [word]:
                self.tap({"roll": "Roll", "liar": "Liar!"}[word])


class Texter(Player):
    def __init__(self, host, name, number):
        super().__init__(host, name)
        self.phone = host.twilio.phone(number, name)
        self.phone.text(f"Name {name}")

    def send(self, text):
        assert self.phone.text(text.removeprefix("say ").removeprefix("bid ").capitalize()).status == 200

    def join(self, code):
        self.send(f"join {code}")

    def notices(self):
        return [text for text in self.phone.inbox if re.search("You open|or LIAR", text.body)]

    def last_heard(self):
        return self.phone.last.body
