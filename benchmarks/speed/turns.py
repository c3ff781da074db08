"""How many calls that count against Telegram's flood limit a turn takes.

Every post and edit from lobby to recap counts. Limits are off, so no edit is merged.
"""

from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.days import turns_by_seat
from benchmarks.figures import Figure
from engine import bots
from tests.support.fakes.base import Call
from tests.support.friends import BETWEEN_CUPS, tap_move, visit
from tests.support.redis_server import RedisServer
from tests.support.rig import MINUTE, Rig

GAMES = 2
MOST = {"mia": 4, "mia cups=each": 3, "liars": 4, "liars cups=each": 3}
_LIMITED = ("sendMessage", "editMessageText", "editMessageReplyMarkup", "sendDocument", "sendPhoto")


def measure(folder: Path, scale: float) -> list[Figure]:
    figures = []
    with RedisServer(folder) as redis:
        for options, most in MOST.items():
            calls, turns = Counter[str](), 0
            for seed in range(max(1, round(GAMES * scale))):
                redis.client.flushall()
                with Rig(redis.url, seed) as rig:
                    calls.update(_kind(call) for call in _play(rig, options, seed) if call.method in _LIMITED)
                    turns += turns_by_seat(rig, rig.table()).total()
            each = calls.total() / turns
            figures.append(
                Figure(f"`{options}`, {turns} turns", f"{each:.2f}", f"at most {most}", each <= most)
            )
            figures += [Figure(f"  {kind}", f"{count / turns:.2f}") for kind, count in calls.most_common()]
    return figures


def _play(rig: Rig, options: str, seed: int) -> list[Call]:
    """Five friends in a group, who tap in their private chats. Returns the calls from lobby to recap."""
    group, *users = rig.friends("Anna", "Ben", "Cleo", "Dave", "Emil")
    before, chance = len(rig.telegram.calls), Random(seed)
    rig.deal(group, users, f"/{options}")
    while not rig.table().ending:
        seat = rig.table().turn.seat
        rig.wait(MINUTE)
        for turn in visit(rig.table, seat):
            rig.wait(BETWEEN_CUPS)
            while (now := (table := rig.table()).turn_of(seat)) and now.number == turn.number:
                prompt = next(each for each in reversed(users[seat].chat.bot_messages) if each.labels)
                view = table.cups.games[turn.cup].view(seat)
                tap_move(users[seat], prompt, bots.choose("easy", view, table.notes, chance))
                if rig.table().moves == table.moves:
                    raise RuntimeError(f"`{options}`, seed {seed}: a move was refused.")
    return rig.telegram.calls[before:]


def _kind(call: Call) -> str:
    return f"{call.method} in {'the group' if call.params['chat_id'] < 0 else 'private'}"
