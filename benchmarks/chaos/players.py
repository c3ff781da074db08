"""Friends who play game after game, knowing only what their own devices show them."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import msgspec

from benchmarks.chaos import linking, wording
from benchmarks.chaos.devices import (
    Device,
    Ledger,
    Page,
    Phone,
    Prompt,
    TelegramApp,
    button_data,
    input_id,
    prompt_on,
)
from benchmarks.chaos.evidence import Channel, Entry, Evidence, PartyView, StoredTable
from service.store.directory import Directory
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.twilio import FakeTwilio

_NAMES = ("Ann", "Bo", "Cy", "Di")
_TRY_AGAIN_AFTER = 8.0
UNHURRIED = 4 * 3600


@dataclass(frozen=True)
class Habits:
    """Who is in a party, and how it plays."""

    channels: tuple[Channel, ...] = ("Telegram",) * 3
    in_group: bool = True
    """Those on Telegram share a group, and the first of them opens its tables."""
    card_only: bool = False
    """Nobody in the group has a private chat with the bot."""
    games: tuple[str, ...] = ("mia", "liars")
    lives: int = 3
    turn: int = UNHURRIED
    timeouts: tuple[str, ...] = ("standin", "penalty")
    dawdling: float = 0.0
    """The share of prompts that they answer at the last moment, or too late."""
    cups: int = 1
    computers: float = 0.2
    """The share of games that a computer player joins."""
    linked: tuple[Channel, ...] = ()
    """The second devices of the first players, who are on Telegram and in no group."""

    @property
    def is_steady(self) -> bool:
        """Nobody dawdles, or waits because a move was taken for a repeat or came before its notice."""
        return not self.dawdling and self.cups == 1 and not self.linked


class Players:
    def __init__(
        self,
        parties: Sequence[Habits],
        chance: Random,
        telegram: FakeTelegram,
        twilio: FakeTwilio | None = None,
        url: str = "",
    ) -> None:
        self.telegram, self.twilio, self.url = telegram, twilio, url
        self.ledger, self._acknowledgements_read = Ledger(telegram.clock, telegram.closed), 0
        self.pause = 0.0
        """How long a player thinks, on average."""
        self.is_closing = False
        """No more games are opened, nobody dawdles, and whoever can call does."""
        self.is_holding = False
        """Games go on, but no party leaves its table or opens another."""
        self._lock = threading.Lock()
        self.parties = [Party(self, n, habits, Random(chance.random())) for n, habits in enumerate(parties)]

    def step(self) -> None:
        with self._lock:
            for party in self.parties:
                self._note_acknowledgements()
                party.step()

    def go_on_after_loss(self, is_in_play: Callable[[str], bool]) -> None:
        """The host tells them which of the games that they saw end are on again."""
        with self._lock:
            for party in self.parties:
                party.look()
                if party.table and is_in_play(party.table):
                    party.forget_the_end()
            self.is_holding = False

    @property
    def phones(self) -> list[Phone]:
        return [device for party in self.parties for device in party.devices if isinstance(device, Phone)]

    @property
    def are_done(self) -> bool:
        return not any(party.is_busy for party in self.parties)

    def have_played_since(self, moment: float) -> bool:
        return all(party.answered_at > moment for party in self.parties if party.habits.is_steady)

    def evidence(self, directory: Directory) -> Evidence:
        self._note_acknowledgements()
        players = [player for party in self.parties for player in party.players]
        for party in self.parties:
            party.look()
        apps = [player for player in players if isinstance(player.device, TelegramApp)]
        for player in apps:
            player.device.read_pop_ups()
        tables = {
            table.code: StoredTable(list(table.lives), log_of(directory, table.code), table.turn_count)
            for table in directory.tables()
        }
        return Evidence(
            sent=list(self.ledger.sent),
            acknowledged=list(self.ledger.acknowledged),
            tables=tables,
            parties={party.number: party.view() for party in self.parties},
            sightings=list(self.ledger.sightings),
            notices=list(self.ledger.notices),
            reachable=[
                each.device.name for each in apps if each.device.user.chat.started and not each.second
            ],
            leaks=list(self.ledger.leaks),
            counts=dict(self.ledger.counts),
        )

    def _note_acknowledgements(self) -> None:
        unread = self.telegram.acknowledged[self._acknowledgements_read :]
        self._acknowledgements_read += len(unread)
        self.ledger.acknowledged.extend(list(map(input_id, unread)))


def log_of(directory: Directory, code: str) -> list[Entry]:
    return msgspec.json.decode(msgspec.json.encode(directory.log(code)), type=list[Entry])


@dataclass
class Player:
    device: Device
    second: Device | None = None
    is_linked: bool = False
    prompted_on: Device | None = None
    uses_card: bool = False
    """They answer the group's card, a whole turn at once, and not their private prompt."""
    prompt: Prompt | None = None
    moves_at: float = math.inf
    is_dawdling: bool = False
    has_called: bool = False


class Party:
    def __init__(self, everyone: Players, number: int, habits: Habits, chance: Random) -> None:
        self.number, self.habits, self._everyone, self._chance = number, habits, everyone, chance
        self._clock = everyone.ledger.clock
        self.players = [
            Player(self._device(f"{name}{number}", channel))
            for name, channel in zip(_NAMES, habits.channels, strict=False)
        ]
        for player in self.players:
            if isinstance(player.device, Phone):
                player.device.say(f"name {player.device.name}")
        for player, channel in zip(self.players, habits.linked, strict=False):
            player.second = self._device(player.device.name, channel)
            player.second.ended = player.device.ended
        self.devices = [each for player in self.players for each in (player.device, player.second) if each]
        self._linking: Iterator[bool] | None = None
        on_telegram = [player for player in self.players if isinstance(player.device, TelegramApp)]
        self._members = on_telegram if habits.in_group else []
        self._outsiders = [player for player in self.players if player not in self._members]
        users = [player.device.user for player in self._members]
        self.group = everyone.telegram.group(f"Group {number}", *users) if users else None
        for n, player in enumerate(on_telegram):
            player.device.group = self.group
            # In every other group, at least one has no private chat with the bot.
            has_chat = not (habits.card_only or (n == 0 and number % 2))
            player.uses_card = (
                habits.in_group and habits.cups == 1 and (not has_chat or chance.random() < 0.7)
            )
            if has_chat or not player.uses_card:
                player.device.user.start()
        self._in_group = Device(everyone.ledger, number, "the group")
        self._lines_read, self._finished = 0, set()
        self._opener: Player | None = None
        self.table: str | None = None
        self._game = ""
        self._has_begun = self._invited = False
        self.answered_at = self._acted_at = 0.0
        """When they made the latest move whose outcome they have seen."""
        self._patience = _TRY_AGAIN_AFTER

    @property
    def is_busy(self) -> bool:
        return bool(self._opener or self._linking) or any(device.unsent for device in self.devices)

    @property
    def is_settled(self) -> bool:
        """Whether a loss of data would take nothing from it but moves."""
        return any(player.prompt for player in self.players) if self._opener else self._linking is None

    @property
    def addresses(self) -> list:
        return [device.address for device in self.devices] + ([self.group.id] if self.group else [])

    def view(self) -> PartyView:
        devices = [self._in_group, *self.devices]
        history = self.group.history if self.group else ()
        posts = [each.text for each in history if each.message.from_bot and each.kind == "send"]
        return PartyView(
            posts=posts if self.group else None,
            changed_at=sorted(at for device in devices for at in device.changed_at),
            is_steady=self.habits.is_steady,
            is_waiting=self._opener is not None,
        )

    def step(self) -> None:
        self.look()
        now, is_closing = self._clock(), self._everyone.is_closing
        if self._linking:
            if not next(self._linking, False):
                self._linking = None
                self._open()
        elif self._opener is None:
            if not (is_closing or self._everyone.is_holding):
                self._next_game()
        elif self.table and all(self.table in device.ended for device in self._audience()):
            if not self._everyone.is_holding:
                self._close()
        elif not self._has_begun:
            self._gather()
        else:
            for player in self.players:
                if player.moves_at <= now or (player.is_dawdling and is_closing):
                    self._move(player)
            if now > self._acted_at + self._patience:
                self._try_again()

    def look(self) -> None:
        with self._everyone.telegram.lock:
            cards = self._cards()
            for player in self._members:  # They read of their table in the group.
                player.device.table = self._in_group.table
            for player in self.players:
                if player.second:
                    player.second.table = player.device.table
            prompts = [
                (player, device, prompt)
                for player in self.players
                for device in filter(None, (player.device, player.second))
                for prompt in device.look()
                if not player.uses_card
            ]
        if self.table is None:
            heard_of = self._audience()[0].tables if self._opener else set()
            self.table = next(iter(heard_of - self._finished), None)
        for player, device, prompt in (*prompts, *((player, player.device, card) for player, card in cards)):
            if device is player.device or player.is_linked:
                self._take(player, device, prompt)
            elif self._has_begun and self._opener:
                self._everyone.ledger.leaks.append(f"{device.name}'s unlinked device was asked to move")

    def forget_the_end(self) -> None:
        for device in (self._in_group, *self.devices):
            device.ended.discard(self.table)

    def _device(self, name: str, channel: Channel) -> Device:
        everyone = self._everyone
        if channel == "Telegram":
            return TelegramApp(everyone.ledger, self.number, everyone.telegram.user(name))
        if channel == "SMS":
            phone = everyone.twilio.phone(f"+1202555{101 + len(everyone.twilio.phones):04}", name)
            return Phone(everyone.ledger, self.number, name, phone)
        return Page(everyone.ledger, self.number, name, everyone.url)

    def _audience(self) -> list[Device]:
        """Where a table's opening and its end must show, the opener's first."""
        return [self._in_group] * bool(self.group) + [player.device for player in self._outsiders]

    def _cards(self) -> list[tuple[Player, Prompt]]:
        unread, cards = self.group.history[self._lines_read :] if self.group else [], []
        self._lines_read += len(unread)
        for change in unread:
            if not change.message.from_bot or change.kind == "delete":
                continue
            self._in_group.read(change.text, change.time, button_data(change.message))
            if (on_turn := wording.ON_TURN.search(change.text)) and (prompt := prompt_on(change)):
                for player in self._members:
                    if player.uses_card and player.device.name == on_turn[1]:
                        player.device.see_card(prompt, change.time)
                        cards.append((player, prompt))
        return cards

    def _take(self, player: Player, device: Device, prompt: Prompt) -> None:
        old = player.prompt
        is_stale = old and prompt.turn is not None and prompt.step <= old.step
        if prompt.table in self._finished or is_stale:
            return
        player.prompt, self.answered_at, self._patience = prompt, self._acted_at, _TRY_AGAIN_AFTER
        player.prompted_on = device
        if not player.is_dawdling:
            player.is_dawdling = self._chance.random() < self.habits.dawdling
            turns = self._chance.uniform(*self._chance.choice(((0.9, 1), (1, 2), (2, 3))))
            late, soon = self.habits.turn * turns, self._everyone.pause
            player.moves_at = self._clock() + (
                late if player.is_dawdling else self._chance.uniform(0, 2 * soon)
            )

    def _next_game(self) -> None:
        if self.habits.linked:
            self._linking = self._change_links()
        else:
            self._open()

    def _change_links(self) -> Iterator[bool]:
        """Yields while it waits. A device that was unlinked for the last game is linked again."""
        for player in (player for player in self.players if player.second):
            if not player.is_linked or self._chance.random() < 0.3:
                change = linking.unlink if player.is_linked else linking.link
                yield from change(player.device, player.second)
                player.is_linked = not player.is_linked
                self._everyone.ledger.counts[f"devices {change.__name__}ed"] += 1

    def _open(self) -> None:
        """In a group nobody waits for an answer, so the game begins properly only if the order is kept."""
        habits, chance = self.habits, self._chance
        self._opener, *others = chance.sample(self._members, len(self._members)) or self._outsiders[:1]
        self._acted_at, self._has_begun, self._invited = self._clock(), False, False
        self._game, timeout = chance.choice(habits.games), chance.choice(habits.timeouts)
        lives = "" if self._game == "perudo" else f" lives={habits.lives}"
        options = f"turn={habits.turn}s timeout={timeout} quiet=off cups={habits.cups}"
        self._type(self._opener, f"{self._game}{lives} {options}")
        for player in others:
            self._type(player, "join")
        if not self._outsiders:
            self._begin()

    def _gather(self) -> None:
        """Those outside the group join by the table's code, and the game begins once they are all seated."""
        guests = [player for player in self._outsiders if player is not self._opener]
        if self.table and not self._invited:
            self._invited, self.answered_at, self._acted_at = True, self._acted_at, self._clock()
            for player in guests:
                self._type(player, "join")
        elif self.table and all(self.table in player.device.tables for player in guests):
            self.answered_at, self._acted_at = self._acted_at, self._clock()
            self._begin()

    def _begin(self) -> None:
        self._has_begun = True
        if self._chance.random() < self.habits.computers:
            self._type(self._opener, "addbot")
        self._type(self._opener, "begin")

    def _close(self) -> None:
        self._finished.add(self.table)
        self._opener, self.table, self.answered_at = None, None, self._acted_at
        for player in self.players:
            player.prompt, player.moves_at, player.is_dawdling = None, math.inf, False

    def _try_again(self) -> None:
        """Nothing has come of the last move. It may have been too early, or all may be away."""
        if any(each.moves_at < math.inf for each in self.players) or any(
            each.unsent for each in self.devices
        ):
            return
        self._patience *= 2
        for player in self.players:
            # At a steady table only a text, which has no turn's number, can have been too early.
            if player.prompt and not (self.habits.is_steady and player.prompt.turn):
                self._move(player)

    def _move(self, player: Player) -> None:
        prompt, device, chance = player.prompt, player.prompted_on, self._chance
        player.moves_at, player.is_dawdling, self._acted_at = math.inf, False, self._clock()
        is_eager = self._everyone.is_closing and "liar" in prompt.offered
        commands = ["liar"] if is_eager else choose(prompt.offered, chance, self._game)
        if commands == ["liar"] and player.has_called and self.habits.cups > 1 and chance.random() < 0.8:
            # So soon after the last call, it would be refused as a repeat.
            commands = choose(
                [each for each in prompt.offered if each != "liar"] or commands, chance, self._game
            )
        player.has_called = commands == ["liar"]
        if player.uses_card and chance.random() < 0.15:
            device.tap_unlogged(prompt, "dice")
        if player.uses_card and len(self._members) > 1 and chance.random() < 0.05:
            chance.choice([each for each in self._members if each is not player]).device.tap(prompt, "liar")
        if player.is_linked and "truth" not in commands and chance.random() < 0.3:
            device = player.second if device is player.device else player.device
        if player.is_linked:
            self._everyone.ledger.counts["turns on a second device"] += device is player.second
        is_elsewhere = device is not player.prompted_on
        if prompt.turn is None or is_elsewhere or (chance.random() < 0.3 and "truth" not in commands):
            if commands[0].startswith("qty"):
                words = [command.split() for command in commands]
                commands = [f"bid {qty[1]} {face[1]}" for qty, face in pairwise(words) if face[0] == "face"]
            for command in commands:
                device.type_in_group(command) if player.uses_card else device.type(command, prompt.table)
            return
        for command in commands:
            for _ in range(1 + (chance.random() < 0.05)):
                device.tap(prompt, command)

    def _type(self, player: Player, command: str) -> None:
        if player in self._members:
            player.device.type_in_group(command)
        else:
            player.device.type(command, self.table)


def choose(offered: list[str], chance: Random, game: str) -> list[str]:
    """As much of a turn as is on offer, to be sent in one go."""
    claims, quantities, faces, bids = (
        [each for each in offered if each.startswith(verb)] for verb in ("say", "qty", "face", "bid")
    )
    if "calza" in offered and (chance.random() < 0.15 or not (quantities or bids)):
        return ["calza"]
    if "liar" in offered and (chance.random() < 0.4 or len(quantities) == 1 or len(offered) == 1):
        return ["liar"]
    if bids:
        return [chance.choice(bids)]
    if quantities and game == "perudo":
        # The buttons do not say how many of a face it takes, so a bid that is high enough follows a guess.
        face = chance.choice(faces)
        return [chance.choice(quantities[:4]), face, quantities[-1], face]
    if quantities:
        if chance.random() < 0.02:
            return [quantities[-1], "face 6"]
        # Half of them change their mind, so the bid is right only if the taps keep their order.
        second_thoughts = chance.sample(quantities, min(len(quantities), chance.choice((0, 0, 1, 2))))
        return [*second_thoughts, quantities[:2][-1], f"face {chance.randint(1, 6)}"]
    if "blind" in offered:
        return ["roll"] * ("roll" in offered) + [chance.choice([*claims[:5], "blind"])]
    if "roll" in offered:
        return ["roll"]
    return [chance.choice([*claims, *["truth"] * 10 * ("truth" in offered)])]
