"""What a player holds: Telegram, a phone or a page. Each notes what it shows, and sends commands."""

import http.client
import itertools
import json
import re
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from queue import SimpleQueue
from random import Random
from typing import Any, NamedTuple

from benchmarks.chaos import wording
from benchmarks.chaos.evidence import Channel, Notice, Sent, Sighting
from benchmarks.chaos.model import LADDER, MIA
from service.channels.browser.inbound import input_id as posted_id
from service.channels.browser.visitors import COOKIE
from tests.support.browser import player_with
from tests.support.fakes.wire import post

_RETRY_AFTER = 0.2
_REPEATED = 0.1
_MOVES = ("roll", "liar", "calza", "say", "truth", "blind", "qty", "face", "bid")


class Prompt(NamedTuple):
    table: str
    offered: list[str]
    turn: int | None = None
    stamp: str = ""
    message: Any = None
    """The Telegram message that bears its buttons."""

    @property
    def step(self) -> tuple[int, bool]:
        """Rises as a game goes on: a turn of Mia has a second prompt, after the roll."""
        return self.turn or 0, "roll" not in self.offered

    def button(self, command: str) -> str:
        return f"{self.table}:{self.stamp}:{self.turn}:{command}"


def prompt_from(buttons: list[str], message: Any = None) -> Prompt | None:
    moves = [parts for data in buttons if (parts := data.split(":", 3))[-1].partition(" ")[0] in _MOVES]
    if not moves:
        return None
    table, stamp, turn, _ = moves[0]
    return Prompt(table, [command for *_, command in moves], int(turn), stamp, message)


def input_id(update: dict) -> str:
    tap = update.get("callback_query")
    return f"tg:tap:{tap['id']}" if tap else f"tg:{update['update_id']}"


@dataclass
class Ledger:
    """What all the devices of a run have sent and seen."""

    clock: Callable[[], float]
    closed: threading.Event
    sent: list[Sent] = field(default_factory=list)
    acknowledged: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    sightings: set[Sighting] = field(default_factory=set)
    leaks: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class Device:
    channel: Channel

    def __init__(self, ledger: Ledger, party: int, name: str) -> None:
        self.ledger, self.party, self.name = ledger, party, name
        self.tables: set[str] = set()
        self.ended: set[str] = set()
        """The tables that it has heard of, and those whose end it has heard of."""
        self.table = ""
        """The latest. A party plays at one at a time, so the messages of a game in play do not name it."""
        self.changed_at: list[float] = []
        self.unsent = 0

    def look(self) -> Iterator[Prompt]:
        """Read what has come since the last look."""
        raise NotImplementedError

    def type(self, command: str, table: str | None = None) -> None:
        raise NotImplementedError

    def tap(self, prompt: Prompt, command: str) -> None:
        raise NotImplementedError

    def say(self, text: str) -> None:
        """Send something that is for no table."""
        raise NotImplementedError

    def read(self, text: str, at: float, buttons: Iterable[str] = ()) -> None:
        self.changed_at.append(at)
        if wording.ENDED.search(text):
            self.ended.add(self.table)
        # Only a lobby names its table, and one that begins at once is never posted.
        codes = {data.partition(":")[0] for data in buttons if data.count(":") >= 3}
        for code in {*wording.TABLE.findall(text), *filter(None, codes)} - self.tables:
            self.tables.add(code)
            self.table = code

    def _told(self, prompt: Prompt, at: float, offline_for: float = 0.0) -> Prompt:
        self.ledger.notices.append(
            Notice(prompt.table, self.name, prompt.turn, at, self.channel, offline_for)
        )
        return prompt

    def _note(self, command: str, chat: str, lane: str = "", **names: Any) -> Sent:
        """Taken before the command goes out, which is when it gets its id."""
        note = Sent(
            party=self.party,
            player=self.name,
            channel=self.channel,
            command=command,
            at=self.ledger.clock(),
            chat=chat,
            lane=f"{chat} {lane}",
            acknowledged_before=len(self.ledger.acknowledged),
            **names,
        )
        self.ledger.sent.append(note)
        return note


class TelegramApp(Device):
    channel = "Telegram"

    def __init__(self, ledger: Ledger, party: int, user) -> None:
        super().__init__(ledger, party, user.name)
        self.user, self.group, self.address = user, None, user.id
        self._lines_read, self._taps = 0, []
        self.messages: list[str] = []
        """Those that ask for no move, each with its buttons' data."""

    def look(self) -> Iterator[Prompt]:
        for change in self._unread():
            self.read(change.text, change.time, button_data(change.message))
            prompt = prompt_on(change)
            # A prompt that has been edited over asks for no move, but it did show its dice.
            as_sent = prompt_from(button_data(change), change.message)
            self.table = as_sent.table if as_sent else self.table
            self._see_dice(change.text, self.table, as_sent, by_message=True)
            if prompt:
                yield self._told(prompt, change.time)
            else:
                self.messages.append("\n".join((change.text, *button_data(change.message))))

    def see_card(self, prompt: Prompt, at: float) -> None:
        """The group's card is the notice of someone who has no private chat, and only theirs."""
        if not self.user.chat.started:
            self._told(prompt, at)

    def read_pop_ups(self) -> None:
        for tap in self._taps:
            if tap.answer:
                self._see_dice(tap.answer.text, tap.data.partition(":")[0], None, by_message=False)

    def type(self, command: str, table: str | None = None) -> None:
        note = self._note(command, str(self.user.id), table=table)
        note.id = input_id(self.user.say(f"{table or 'new'} {command}").update)

    def say(self, text: str) -> None:
        self.user.say(text)

    def type_in_group(self, command: str) -> None:
        note, (verb, _, rest) = self._note(command, str(self.group.id)), command.partition(" ")
        note.id = input_id(self.user.say(f"/{verb}@{self.user.fake.username} {rest}", self.group).update)

    def tap(self, prompt: Prompt, command: str) -> None:
        chat = str(prompt.message.chat.id)
        note = self._note(command, chat, f"taps of {self.name}", table=prompt.table, turn=prompt.turn)
        note.id = input_id(self.tap_unlogged(prompt, command).update)

    def tap_unlogged(self, prompt: Prompt, command: str):
        self._taps.append(self.user.tap_data(prompt.message, prompt.button(command)))
        return self._taps[-1]

    def _unread(self) -> list:
        unread = self.user.chat.history[self._lines_read :]
        self._lines_read += len(unread)
        return [change for change in unread if change.message.from_bot and change.kind != "delete"]

    def _see_dice(self, text: str, table: str, prompt: Prompt | None, by_message: bool) -> None:
        """Dice are placed by the round that their message names, or else by the turn of its buttons."""
        if (found := wording.DICE.search(text)) and (found[2] or prompt):
            dice = tuple(sorted(map(int, re.findall(r"\d", found[3]))))
            cup, turn = wording.COLOURS.index(found[1] or "Red"), None if found[2] else prompt.turn
            self.ledger.sightings.add(
                Sighting(table, int(found[2] or 0), self.name, dice, by_message, cup, turn)
            )


def prompt_on(change) -> Prompt | None:
    """None for a change that has been edited over since."""
    message = change.message
    if change.text != message.text:
        return None
    return prompt_from(button_data(message), message)


def button_data(message) -> list[str]:
    return [button.data for row in message.buttons for button in row if button.data]


class _Poster(Device):
    """Sends one input at a time, and now and then repeats one under the same id."""

    def __init__(self, ledger: Ledger, party: int, name: str, in_background: bool) -> None:
        super().__init__(ledger, party, name)
        self._chance, self._lock = Random(name), threading.Lock()
        self._queue: SimpleQueue | None = SimpleQueue() if in_background else None
        if in_background:
            threading.Thread(target=self._work, daemon=True).start()

    def _post(self, note: Sent | None, content: Any) -> None:
        with self._lock:
            self.unsent += 1
        self._queue.put((note, content)) if self._queue else self._deliver(note, content)

    def _work(self) -> None:
        while not self.ledger.closed.is_set():
            self._deliver(*self._queue.get())

    def _deliver(self, note: Sent | None, content: Any) -> None:
        its_id, again = self._send(note, content)
        if note:
            note.id = its_id
        self.ledger.acknowledged.append(its_id)
        if self._chance.random() < _REPEATED and again():
            self.ledger.acknowledged.append(its_id)
        with self._lock:
            self.unsent -= 1

    def _send(self, note: Sent | None, content: Any) -> tuple[str, Callable[[], bool]]:
        """Returns once it is off the player's hands, with the input's id and how to repeat it."""
        raise NotImplementedError


class Phone(_Poster):
    channel = "SMS"

    def __init__(self, ledger: Ledger, party: int, name: str, phone) -> None:
        super().__init__(ledger, party, name, in_background=not phone.fake.sink)
        self._phone, self._texts_read, self.address = phone, 0, phone.number
        self.missed_at: list[float] = []
        """When each call of Twilio's failed. Like the real one, it does not try again."""

    def look(self) -> Iterator[Prompt]:
        for text in self._phone.inbox[self._texts_read :]:
            self._texts_read += 1
            self.read(text.body, text.sent_at)
            if found := wording.TEXTED_PROMPT.search(text.body):
                yield self._told(Prompt(self.table, _replies(found[1])), text.sent_at)

    def type(self, command: str, table: str | None = None) -> None:
        self._post(self._note(command, self.address, table=table), f"{table or 'new'} {command}")

    def say(self, text: str) -> None:
        self._post(None, text)

    def _send(self, note: Sent | None, content: str) -> tuple[str, Callable[[], bool]]:
        inbound = self._phone.text(content)
        is_missed = inbound.status != 200
        self.missed_at += [self.ledger.clock()] * is_missed
        if note:
            note.was_missed = is_missed
        its_id = f"sms:{inbound.form['MessageSid']}"
        return its_id, lambda: not is_missed and self._phone.fake.redeliver(inbound) == 200


def _replies(advice: str) -> list[str]:
    """The commands that a texted prompt invites, from its words after "Reply"."""
    moves = advice.partition(".")[0]
    if bids := re.findall(r"\b\d+ \d\b", moves):
        return [f"bid {bid}" for bid in bids] + [call for call in ("liar", "calza") if call.upper() in moves]
    if "ROLL" in advice:
        return ["roll", "liar"]
    lowest = re.match(r"(\d\d|Mia) or higher", advice)
    start = LADDER.index(MIA if lowest[1] == "Mia" else int(lowest[1])) if lowest else 0
    return [f"say {rank}" for rank in LADDER[start:]] + ["blind"] * ("BLIND" in advice)


class Page(_Poster):
    channel = "browser"

    def __init__(self, ledger: Ledger, party: int, name: str, url: str) -> None:
        super().__init__(ledger, party, name, in_background=True)
        token = name.rjust(43, "0")
        self._url, self._cookie, self.address = url, {"Cookie": f"{COOKIE}={token}"}, player_with(token)
        self._ids, self._updates, self._last_seen = itertools.count(), deque(), 0
        threading.Thread(target=self._listen, daemon=True).start()

    def look(self) -> Iterator[Prompt]:
        while self._updates:
            at, offline_for, update = self._updates.popleft()
            drawings = [each for each in update["boards"] if each["number"] > self._last_seen]
            for drawing in drawings:
                self._last_seen = drawing["number"]
                if prompt := self._see(drawing["board"], at):
                    yield self._told(prompt, at, offline_for)

    def type(self, command: str, table: str | None = None) -> None:
        self._post(self._note(command, self.address, table=table), {"text": f"{table or 'new'} {command}"})

    def tap(self, prompt: Prompt, command: str) -> None:
        note = self._note(command, self.address, table=prompt.table, turn=prompt.turn)
        self._post(note, {"button": prompt.button(command)})

    def say(self, text: str) -> None:
        self._post(None, {"text": text})

    def _see(self, board: dict, at: float) -> Prompt | None:
        table = board["table"]
        self.changed_at.append(at)
        self.tables.add(table)
        if board["status"] == "finished":
            self.ended.add(table)
        for cup, shown in enumerate(board.get("cups") or [board]):
            if dice := tuple(sorted(shown["dice"])):
                self.ledger.sightings.add(Sighting(table, shown["round"], self.name, dice, True, cup))
        if not board["is_my_turn"]:
            return None
        buttons = [button for row in board.get("buttons", ()) for button in row]
        buttons += [pick["button"] for row in board["picks"][:2] for pick in row["picks"]]
        return prompt_from([button[1] for button in buttons])

    def _send(self, note: Sent | None, content: dict) -> tuple[str, Callable[[], bool]]:
        number = next(self._ids)
        body = json.dumps({"id": str(number), "name": self.name, **content})
        headers = {"Content-Type": "application/json", **self._cookie}

        def attempt() -> bool:
            return post(f"{self._url}/browser/say", body, headers) == 204

        while not attempt() and not self.ledger.closed.wait(_RETRY_AFTER):
            pass
        return posted_id(self.address, str(number)), attempt

    def _listen(self) -> None:
        lost_at = None
        while not self.ledger.closed.is_set():
            connection = http.client.HTTPConnection(self._url.removeprefix("http://"), timeout=40)
            with suppress(OSError, http.client.HTTPException, ValueError), closing(connection):
                connection.request("GET", "/browser/events", headers=self._cookie)
                for line in connection.getresponse():
                    if line.startswith(b"data: "):
                        now = time.time()
                        self._updates.append((now, now - (lost_at or now), json.loads(line[6:])))
                        lost_at = None
            lost_at = lost_at or time.time()
            self.ledger.closed.wait(_RETRY_AFTER)
