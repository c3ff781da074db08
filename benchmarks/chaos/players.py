"""Groups that play game after game, knowing only what the fake Telegram shows them."""

import re
from collections.abc import Iterator
from random import Random

import msgspec

from benchmarks.chaos.evidence import Entry, Evidence, GroupView, Sent, Sighting, StoredTable
from service.store.directory import Directory
from tests.support.fakes.telegram import FakeTelegram

_ON_TURN = re.compile(r"(\w+) is on turn")
_DICE = re.compile(r"(?s).*[Tt]able (\w+)(?:,| ·) round (\d+).*?Your dice: (?:[⚀-⚅]+ )?([\d ]+)")


def input_id(update: dict) -> str:
    tap = update.get("callback_query")
    return f"tg:tap:{tap['id']}" if tap else f"tg:{update['update_id']}"


class Players:
    games = ("mia", "liars")
    share_with_a_computer = 0.2

    def __init__(self, telegram: FakeTelegram, chance: Random, groups: int, lives: int, pause: float) -> None:
        self.telegram, self.chance, self.lives, self.pause = telegram, chance, lives, pause
        self.sent: list[Sent] = []
        self.parties = [Party(self, number) for number in range(groups)]

    def step(self, new_games: bool = True) -> None:
        for party in self.parties:
            party.step(new_games)

    @property
    def are_done(self) -> bool:
        return not any(party.is_playing for party in self.parties)

    def have_played_since(self, moment: float) -> bool:
        return all(party.answered_at > moment for party in self.parties)

    def evidence(self, directory: Directory) -> Evidence:
        tables = {
            table.code: StoredTable(
                int(table.group.partition(":")[2]),
                list(table.lives),
                msgspec.json.decode(msgspec.json.encode(directory.log(table.code)), type=list[Entry]),
            )
            for table in directory.tables()
        }
        with self.telegram.lock:
            return Evidence(
                sent=list(self.sent),
                acknowledged=list(map(input_id, self.telegram.acknowledged)),
                tables=tables,
                groups={party.group.id: party.view() for party in self.parties},
                sightings=list(self._sightings()),
                reachable=[user.name for user in self.telegram.users.values() if user.chat.started],
                strikes=[],
            )

    def _sightings(self) -> Iterator[Sighting]:
        shown = [(tap.user, tap.answer.text, False) for tap in self.telegram.taps.values() if tap.answer]
        shown += [
            (user, each.text, True) for user in self.telegram.users.values() for each in user.chat.history
        ]
        for user, text, by_message in shown:
            if found := _DICE.match(text):
                dice = tuple(sorted(map(int, found[3].replace(" ", ""))))
                yield Sighting(found[1], int(found[2]), user.name, dice, by_message)


class Party:
    """Three friends. In every other group one of them has no private chat with the bot."""

    def __init__(self, players: Players, number: int) -> None:
        self._players, self._telegram = players, players.telegram
        self._chance = Random(players.chance.random())
        self._users = {
            name: self._telegram.user(name) for name in (f"{n}{number}" for n in ("Ann", "Bo", "Cy"))
        }
        self.group = self._telegram.group(f"Group {number}", *self._users.values())
        for user in list(self._users.values())[number % 2 :]:
            user.start()
        self.is_playing = False
        self.answered_at = self._acted_at = self._rests_until = 0.0
        """When they made the latest move whose outcome they have seen."""
        self._read, self._card, self._table, self._turn, self._finished = 0, None, None, 0, set()

    def view(self) -> GroupView:
        changes = [each for each in self.group.history if each.message.from_bot and each.kind != "delete"]
        return GroupView(
            [each.text for each in changes if each.kind == "send"], [each.time for each in changes]
        )

    def step(self, new_games: bool) -> None:
        with self._telegram.lock:
            self._look()
        if self._telegram.clock() < self._rests_until:
            return
        if self._card:
            self._move(*self._card)
        elif new_games and not self.is_playing:
            self._open()

    def _look(self) -> None:
        unread, self._read = self.group.history[self._read :], len(self.group.history)
        for change in unread:
            message = change.message
            data = [button.data.split(":", 3) for row in message.buttons for button in row if button.data]
            if (ended := re.search(r"🏆.* at table (\w+)!", change.text)) and ended[1] not in self._finished:
                self._finished.add(ended[1])
                self.is_playing, self._card = False, None
            elif data and (on_turn := _ON_TURN.search(message.text)):
                code, stamp, turn, _ = data[0]
                if code in self._finished or (code == self._table and int(turn) <= self._turn):
                    continue
                self._table, self._turn = code, int(turn)
                self._card = message, self._users[on_turn[1]], stamp, [command for *_, command in data]
            else:
                continue
            self.answered_at = self._acted_at
            self._rests_until = self._telegram.clock() + self._chance.uniform(0, 2 * self._players.pause)

    def _open(self) -> None:
        """Nobody waits for an answer, so the game begins properly only if the order is kept."""
        self.is_playing, self._acted_at = True, self._telegram.clock()
        first, *others = self._chance.sample(list(self._users.values()), 3)
        self._type(first, f"{self._chance.choice(self._players.games)} lives={self._players.lives}")
        for user in others:
            self._type(user, "join")
        if self._chance.random() < self._players.share_with_a_computer:
            self._type(first, "addbot")
        self._type(first, "begin")

    def _move(self, card, user, stamp: str, offered: list[str]) -> None:
        self._card, self._acted_at, chance = None, self._telegram.clock(), self._chance
        commands, prefix = self._choose(offered), f"{self._table}:{stamp}:{self._turn}:"
        if chance.random() < 0.5:
            user.tap_data(card, prefix + "dice")
        if chance.random() < 0.05:
            self._tap(
                chance.choice([each for each in self._users.values() if each != user]), card, prefix, "liar"
            )
        if chance.random() < 0.3 and "truth" not in commands:
            if commands[0].startswith("qty"):
                commands = ["bid " + " ".join(command.split()[1] for command in commands)]
            for command in commands:
                self._type(user, command)
            return
        for command in commands:
            for _ in range(1 + (chance.random() < 0.05)):
                self._tap(user, card, prefix, command)

    def _choose(self, offered: list[str]) -> list[str]:
        """A whole turn, to be sent in one go."""
        chance = self._chance
        claims = [command for command in offered if command.startswith("say")]
        quantities = [command for command in offered if command.startswith("qty")]
        if "liar" in offered and (chance.random() < 0.4 or len(quantities) == 1):
            return ["liar"]
        if quantities:
            if chance.random() < 0.02:
                return [quantities[-1], "face 6"]
            return [quantities[1], f"face {chance.randint(1, 6)}"]
        if "roll" not in offered:
            return [chance.choice([*claims, *["truth"] * 10])]
        return ["roll", chance.choice([*claims[:5], "blind"])] if claims else ["roll"]

    def _type(self, user, command: str) -> None:
        verb, _, rest = command.partition(" ")
        note = self._note(user, command, f"chat {self.group.id}")
        note.id = input_id(user.say(f"/{verb}@{self._telegram.username} {rest}", self.group).update)

    def _tap(self, user, card, prefix: str, command: str) -> None:
        note = self._note(user, command, f"user {user.id}", table=self._table, turn=self._turn)
        note.id = input_id(user.tap_data(card, prefix + command).update)

    def _note(self, user, command: str, lane: str, **button) -> Sent:
        """Taken before the command goes out, which is when it gets its id."""
        note = Sent(
            id="",
            group=self.group.id,
            player=user.name,
            command=command,
            at=self._telegram.clock(),
            lane=lane,
            acknowledged_before=len(self._telegram.acknowledged),
            **button,
        )
        self._players.sent.append(note)
        return note
