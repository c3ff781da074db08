"""Tables in mid-game, by the thousand: a few are really played, and the rest are copies under other names."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product
from random import Random
from typing import NamedTuple

import redis

from engine.mia import MiaView
from engine.moves import Blind, Call, Claim, Roll
from service.chat.messages import Message
from service.store import keys
from service.store.channel_state import KEPT
from service.store.codec import FORMAT, write_record
from service.store.records import Row, saving
from service.table import clocks
from service.table.model import Table
from tests.support.memory_app import MemoryApp

NAMES = ("Annabel", "Benedict", "Clara", "Dave")
_ORIGINALS = 40
_MOST_MOVES = 40
_CALLS = 0.25


class Place(NamedTuple):
    """Where a table stands."""

    code: str
    group: str
    players: tuple[str, ...]


def codes() -> Iterator[str]:
    letters = "ACDEFGHJKMNPQRTUVWXY"
    return map("".join, product(letters, "23456789", letters, letters, letters))


def made_up_places() -> Iterator[Place]:
    """With ids as long as Telegram's."""
    for n, code in enumerate(codes()):
        players = tuple(f"tg:{6_000_000_000 + n * len(NAMES) + seat}" for seat in range(len(NAMES)))
        yield Place(code, f"tg:{-1_002_000_000_000 - n}", players)


def next_command(table: Table, chance: Random, in_one_tap: bool = False) -> str:
    """A legal and modest move. A bid takes two taps, unless it may be sent `in_one_tap`."""
    view = table.game.view(None)
    moves = view.legal_moves()
    if table.turn.quantity:
        return "face 6"
    if Call() in moves and chance.random() < _CALLS:
        return "liar"
    move = chance.choice([move for move in moves[:4] if move not in (Call(), Blind())])
    if isinstance(view, MiaView):
        return f"say {move.rank}" if isinstance(move, Claim) else "roll" if move == Roll() else "liar"
    return f"bid {move.quantity} {move.face}" if in_one_tap else f"qty {move.quantity}"


class Original:
    """One group's game, played in memory. All of it happens at `now`."""

    def __init__(self, game: str, chance: Random, now: float) -> None:
        self._app = MemoryApp(chance.getrandbits(32))
        self._app.now = now
        self.messages: list[Message] = []
        group, players = "tg:-777777777", tuple(f"tg:88888888{seat}" for seat in range(len(NAMES)))
        self._names = dict(zip(players, NAMES, strict=True))
        for player in players:
            self._hear(player, "/start")
            self._hear(player, f"/{game} turn=4h" if player == players[0] else "/join", group)
        self._hear(players[0], "/begin", group)
        self.place = Place(self._app.group(group).tables[0], group, players)
        for _ in range(chance.randint(1, _MOST_MOVES)):
            if min(self.game.lives) > 2 or (game == "liars" and all(self.game.lives)):
                command = next_command(self.game, chance, in_one_tap=True)
                self._hear(players[self.game.turn.seat], f"/{command}", group)

    @property
    def game(self) -> Table:
        return self._app.table(self.place.code)

    def _hear(self, player: str, text: str, group: str | None = None) -> None:
        self.messages += self._app.say(player, text, name=self._names[player], language="en", group=group)

    def commands(self) -> list[tuple[str, ...]]:
        """All that is stored of a waiting table but its log. Its notice has gone, and its card is up."""
        code, group, players = self.place
        records = [self.game, self._app.group(group), *map(self._app.player, players)]
        commands = [
            command
            for record in records
            for state in [self._app.read_state(record.code) if isinstance(record, Table) else None]
            for command in saving(record, state, Row(FORMAT, "0a1b2c3d", write_record(record, state)))
        ]
        card = '{"message_id":123456,"digest":4000000000}'
        return [
            *commands,
            (
                "HSET",
                keys.TABLE + code,
                f"told:{self.game.turn_number}",
                f"{self.game.turn.notices} {self._app.now:.6f}",
            ),
            ("SET", f"{keys.MEMO}card:{group}:{code}", card, "EX", str(KEPT)),
        ]


def originals(now: float, are_nudged: bool = False) -> list[Original]:
    """Half Mia and half Liar's Dice, four seats each. If they `are_nudged`, only the deadline is to come."""
    chance = Random(1)
    played = [Original(("mia", "liars")[n % 2], chance, now) for n in range(_ORIGINALS)]
    for each in played if are_nudged else ():
        each.game.turn.nudges = len(clocks.nudge_marks(each.game, each.game.turn))
    return played


def seed(client: redis.Redis, played: Sequence[Original], places: Sequence[Place]) -> None:
    scripts = cycle([(each.place, "\n".join(map("\t".join, each.commands()))) for each in played])
    with client.pipeline(transaction=False) as pipe:
        for place, (original, script) in zip(places, scripts, strict=False):
            renamings = zip(
                (original.code, original.group, *original.players),
                (place.code, place.group, *place.players),
                strict=True,
            )
            for old, new in renamings:
                script = script.replace(old, new)
            for line in script.split("\n"):
                pipe.execute_command(*line.split("\t"))
            if len(pipe) > 1000:
                pipe.execute()
        pipe.execute()
