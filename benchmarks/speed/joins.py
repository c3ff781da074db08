"""A polled `/join`, alone and in a burst, against a bot that saves nothing and sends one line."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from benchmarks.figures import Figure, latencies, none_of, percentile, ratio_at_least
from benchmarks.speed import tables
from benchmarks.speed.live import group_at, known_places
from benchmarks.speed.polled import TELEGRAM_AWAY, Polled, Typed, module_running, seconds_to_answer
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.telegram_chats import Group

GROUPS, SINGLES = 500, 100


def measure(folder: Path, scale: float) -> list[Figure]:
    count, singles = max(5, round(GROUPS * scale)), max(5, round(SINGLES * scale))
    with ExitStack() as stack:
        service, telegram = Polled(stack, folder), stack.enter_context(FakeTelegram())
        stack.enter_context(module_running("bare_bot", telegram.url, telegram.token))
        groups = service.groups(service.new_places(count))
        bare_groups = [
            group_at(telegram, place) for place in islice(known_places(telegram, tables.codes()), count)
        ]

        def time_bare(typed: Sequence[Typed]) -> float:
            return seconds_to_answer(telegram, typed, lambda: not telegram.pending)

        service.time([Typed(group.members[0], "mia", group) for group in groups])
        time_bare(_joins(bare_groups, 0))
        pairs = zip(_joins(groups[:singles], 1), _joins(bare_groups[:singles], 1), strict=True)
        ours, bare = zip(*((service.time([one]), time_bare([other])) for one, other in pairs), strict=True)
        service.telegram.delay = telegram.delay = TELEGRAM_AWAY
        our_rate, bare_rate = _rate(service.time, groups), _rate(time_bare, bare_groups)
        missing = 3 * count + singles - sum(len(table.seats) for table in service.directory.tables())
    return [
        latencies("One /join, dicecup", ours),
        latencies("One /join, bare handler", bare),
        Figure("p50, against the bare handler", f"{percentile(ours, 0.5) / percentile(bare, 0.5):.1f}x"),
        Figure("A burst, Telegram 75 ms away: dicecup", f"{our_rate:,.0f} a second"),
        Figure("The same, bare handler", f"{bare_rate:,.0f} a second"),
        ratio_at_least("Against the bare handler", our_rate / bare_rate, 1),
        none_of("Players who were not seated", missing),
    ]


def _joins(groups: Sequence[Group], member: int) -> list[Typed]:
    return [Typed(group.members[member], "join", group) for group in groups]


def _rate(time_it: Callable[[Sequence[Typed]], float], groups: Sequence[Group]) -> float:
    """A burst has one join in each group, so that no two cards can be merged."""
    return 2 * len(groups) / sum(time_it(_joins(groups, member)) for member in (2, 3))
