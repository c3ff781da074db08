"""What a result's picture takes to draw, and a worker's memory when many games end at once."""

import time
from pathlib import Path

from benchmarks.figures import Figure, latencies, none_of, percentile
from benchmarks.speed.live import live_service
from service import pictures
from service.chat.pictures import Picture
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views.result_picture import result_picture
from tests.support.fakes.telegram_chats import Group
from tests.support.memory_app import DEPLOYMENT
from tests.support.played_games import play, seeded_lobby
from tests.support.waiting import until

GAMES = {"mia": 5, "liars": 8, "perudo": 4}
"""Each with its number of players."""
DRAWINGS = 150
MOST_SECONDS, MOST_MEGABYTES = 0.1, 150


def measure(folder: Path, scale: float) -> list[Figure]:
    samples, waited, worked = [_played(*each) for each in GAMES.items()], [], []
    for n in range(round(DRAWINGS * scale)):
        began, cpu = time.perf_counter(), time.process_time()
        pictures.draw(samples[n % len(samples)]).result()
        waited.append(time.perf_counter() - began)
        worked.append(time.process_time() - cpu)
    megabytes, missing = _end_all_games(folder, scale)
    is_quick, is_small = percentile(waited, 0.5) < MOST_SECONDS, megabytes < MOST_MEGABYTES
    return [
        latencies("Drawing a result", waited)._replace(target="p50 under 100 ms", is_met=is_quick),
        latencies("Its CPU time", worked),
        Figure("Peak memory of the worker", f"{megabytes:.0f} MB", "under 150 MB", is_small),
        none_of("Results that went without their picture", missing),
    ]


def _played(name: str, players: int) -> Picture:
    game = play(seeded_lobby(name, [f"tg:{n + 1}" for n in range(players)]).begin(()))
    app, code = game.app, game.code
    ctx = ViewContext(game.table, Translator(), app.now, DEPLOYMENT, app.read_state(code))
    return result_picture(ctx, app.history(code))


def _end_all_games(folder: Path, scale: float) -> tuple[float, int]:
    """Returns the peak of the worker once all but one have left each table, and the photos not sent."""
    with live_service(folder, scale) as live:
        live.start()
        groups = [chat for chat in live.telegram.chats.values() if isinstance(chat, Group)]
        for group in groups:
            for user in group.members[1:]:
                user.say("/leave", group)
                user.say("/leave yes", group)
        until(lambda: all(any("🏆" in each.text for each in group.bot_messages) for group in groups), 120)
        missing = sum(not any(each.photo for each in group.bot_messages) for group in groups)
        return live.peak_megabytes()[1], missing
