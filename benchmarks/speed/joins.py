"""A polled `/join`, alone and in a burst, beside the release.

Limits are off. A join is timed from being typed until Telegram has the lobby's edit; its processor time runs
until the message to the new player has been settled too. Single joins alternate between the two services. A
burst is one join in each group, so that no two cards can be merged, with Telegram 75 ms away.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks.figures import Figure, latencies, none_of
from benchmarks.speed.polled import TELEGRAM_AWAY, Polled, Typed
from benchmarks.speed.release import both_trees
from benchmarks.speed.usage import against_the_release
from tests.support.fakes.telegram_chats import Group

GROUPS, SINGLES = 500, 200
SHARE_OF_TIME = 0.5


def measure(folder: Path, scale: float) -> list[Figure]:
    count, singles = max(5, round(GROUPS * scale)), max(5, round(SINGLES * scale))
    with ExitStack() as stack:
        services = [Polled(stack, folder / str(n), tree) for n, tree in enumerate(both_trees())]
        groups = {service: service.groups(service.new_places(count)) for service in services}
        seconds: dict[Polled, list[float]] = {service: [] for service in services}
        for service in services:
            service.time([Typed(group.members[0], "mia", group) for group in groups[service]])
        for n in range(singles):
            for service in services:
                with service.usage.counting():
                    seconds[service].append(service.time(joins(groups[service][n : n + 1], 1)))
        cost = against_the_release(*(service.usage for service in services), singles, SHARE_OF_TIME)
        for service in services:
            service.telegram.delay = TELEGRAM_AWAY
        our_rate, old_rate = (rate(service.time, groups[service]) for service in services)
        seated = sum(len(table.seats) for service in services for table in service.directory.tables())
    ours, release = seconds.values()
    return [
        *cost,
        latencies("One /join", ours),
        latencies("The same, release", release),
        Figure("A burst, Telegram 75 ms away", f"{our_rate:,.0f} a second"),
        Figure("The same, release", f"{old_rate:,.0f} a second"),
        none_of("Players who were not seated", 2 * (3 * count + singles) - seated),
    ]


def joins(groups: Sequence[Group], member: int) -> list[Typed]:
    return [Typed(group.members[member], "join", group) for group in groups]


def rate(time_it: Callable[[Sequence[Typed]], float], groups: Sequence[Group]) -> float:
    return 2 * len(groups) / sum(time_it(joins(groups, member)) for member in (2, 3))
