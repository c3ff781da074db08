"""How many calls that count against Telegram's flood limit a turn takes."""

from collections import Counter
from pathlib import Path

from benchmarks.days import turns_by_seat
from benchmarks.figures import Figure, none_of
from tests.support.fakes.base import Call
from tests.support.friends import Friends, start_of
from tests.support.redis_server import running_redis
from tests.support.rig import Rig

GAMES = 2
MOST = {"mia": 4, "mia cups=each": 3, "liars": 4, "liars cups=each": 3}
_LIMITED = ("sendMessage", "editMessageText", "editMessageReplyMarkup", "sendDocument", "sendPhoto")


def measure(folder: Path, scale: float) -> list[Figure]:
    figures, refused = [], 0
    for options, most in MOST.items():
        calls, turns = Counter[str](), 0
        for seed in range(max(1, round(GAMES * scale))):
            (place := folder / f"{options}{seed}".replace(" ", "")).mkdir()
            with running_redis(place) as url, Rig(url, seed, start_of(seed), flood_limits=True) as rig:
                friends = Friends(rig, seed)
                before = len(rig.telegram.calls)
                table, _ = friends.play(options)
                calls.update(_kind(call) for call in rig.telegram.calls[before:] if call.method in _LIMITED)
                turns += turns_by_seat(rig, table).total()
                refused += sum(call.status == 429 for call in rig.telegram.calls)
        each = calls.total() / turns
        figures.append(Figure(f"`{options}`, {turns} turns", f"{each:.2f}", f"at most {most}", each <= most))
        figures += [Figure(f"  {kind}", f"{count / turns:.2f}") for kind, count in calls.most_common()]
    return [*figures, none_of("429s", refused)]


def _kind(call: Call) -> str:
    return f"{call.method} in {'the group' if call.params['chat_id'] < 0 else 'private'}"
