"""Typed moves with Redis across a network, against Redis on loopback.

They are polled, with limits off. A forwarder on loopback holds every packet back. Round trips are counted by
time: what a Redis 50 ms away adds to a move is divided by 50 ms. A burst is one move at each table, until
Telegram, 75 ms away, has the last card.
"""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.figures import Figure, none_of
from benchmarks.speed import tables
from benchmarks.speed.live import user_on_turn
from benchmarks.speed.polled import TELEGRAM_AWAY, Polled, Typed
from benchmarks.speed.tables import Place

REDIS_AWAY = 0.002
FAR_ENOUGH_TO_COUNT = 0.05
"""So far that a move's time shows how many round trips it waited for."""
BURST, ROUNDS, SINGLE_MOVES = 400, 3, 20
SILENCE = 15
ROUND_TRIPS, SHARE_OF_SPEED = 8, 0.75


def measure(folder: Path, scale: float) -> list[Figure]:
    count, singles = max(5, round(BURST * scale)), max(3, round(SINGLE_MOVES * scale))
    with ExitStack() as stack:
        near, far = Polled(stack, folder / "near"), Polled(stack, folder / "far", is_far=True)
        places, seconds = {each: _with_cards(each, count) for each in (near, far)}, {near: 0.0, far: 0.0}
        far.move_redis_away(REDIS_AWAY)
        for _ in range(ROUNDS):
            for service in (near, far):
                service.telegram.delay = TELEGRAM_AWAY
                seconds[service] += service.time(_moves(service, places[service]))
                service.telegram.delay = 0
        usual, most, after_silence = _round_trips(far, _with_cards(far, singles), SILENCE * scale)
        logs = (each.directory.log(place.code) for each in (near, far) for place in places[each])
        missing = sum(ROUNDS - sum(bool(entry.news) for entry in log) for log in logs)
    share = seconds[near] / seconds[far]
    return [
        Figure(
            "Round trips in a row to the card, p50 / most",
            f"{usual:.1f} / {most:.1f}",
            f"at most {ROUND_TRIPS}",
            round(most) <= ROUND_TRIPS,
        ),
        Figure(
            f"The same, after {SILENCE * scale:.0f} s of silence",
            f"{after_silence:.1f}",
            f"at most {ROUND_TRIPS}",
            round(after_silence) <= ROUND_TRIPS,
        ),
        Figure("A burst, Redis on loopback", f"{ROUNDS * count / seconds[near]:,.0f} a second"),
        Figure("A burst, Redis 2 ms away", f"{ROUNDS * count / seconds[far]:,.0f} a second"),
        Figure("Against loopback", f"{share:.0%}", f"at least {SHARE_OF_SPEED:.0%}", share >= SHARE_OF_SPEED),
        none_of("Moves that were not made", missing),
    ]


def _with_cards(service: Polled, count: int) -> list[Place]:
    places = service.new_places(count)
    tables.seed(service.redis.client, tables.originals(time.time()), places)
    service.time([Typed(group.members[0], "status", group) for group in service.groups(places)])
    return places


def _moves(service: Polled, places: Sequence[Place]) -> list[Typed]:
    chance, moves = Random(len(service.telegram.updates)), []
    for place, group in zip(places, service.groups(places), strict=True):
        table = service.directory.records().table(place.code)
        command = tables.next_command(table, chance, in_one_tap=True)
        moves.append(Typed(user_on_turn(service.telegram, table), command, group))
    return moves


def _round_trips(service: Polled, places: Sequence[Place], silence: float) -> tuple[float, float, float]:
    def seconds(round_trip: float, at: Sequence[Place]) -> list[float]:
        service.move_redis_away(round_trip)
        times = []
        for move in _moves(service, at):
            time.sleep(4 * round_trip)  # Until the last move's steps are over.
            times.append(service.time([move]))
        return times

    at_hand = median(seconds(0, places))
    busy = seconds(FAR_ENOUGH_TO_COUNT, places)
    time.sleep(silence)
    [after_silence] = seconds(FAR_ENOUGH_TO_COUNT, places[:1])
    usual, most, first = (
        (each - at_hand) / FAR_ENOUGH_TO_COUNT for each in (median(busy), max(busy), after_silence)
    )
    return usual, most, first
