"""How long five friends' games take, with one cup and with a cup each: `python -m benchmarks.days`.

They play through the real handlers and jobs, on an injected clock. Three are in Berlin and two in New York.
Two tap in private, one types in the group, one taps the group's card and one texts. They answer a ping in a
median of 12 minutes, miss one in ten, and sleep from 22:00 to 08:00. One goes silent for good after at most
two visits. A visit answers every waiting cup. Games start at all hours, with the default options.

A loud ping is a notifying message or a mention that is no answer to the reader's own action. Pings, segments
and posts are means for a game, including the 12 hours after it.

The lobby's estimate counts N cups as N^0.6 times as fast, which was fitted to these friends. For 13 companies
with other sizes, zones or habits it was within a factor of two in 69 of 78 cases. The nine misses were too
low: it assumes that people take an eighth of the turn, and slow answerers can need 3.5 times the estimate.
"""

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import click

from benchmarks.figures import Figure, none_of, ratio_at_least, ratio_at_most
from engine.events import AnyCall, AnyClaim, OpenRoll
from service.table.events import Forced
from tests.support.friends import Friends, start_of
from tests.support.machine import installed
from tests.support.redis_server import REDIS_PROGRAMS, running_redis
from tests.support.rig import HOUR, Rig, posts_in

ROWS = ("mia", "mia cups=each", "liars", "liars cups=each")


class Played(NamedTuple):
    hours: float
    loud_pings: float
    """For each player."""
    night_pings: int
    """Loud ones, in the reader's quiet hours."""
    pings_while_up: int
    """The same, but to someone who had just acted. They are not among `night_pings`."""
    is_shared: bool
    is_won_by_stand_in: bool
    segments: int
    posts: int


def play(options: str, seed: int) -> Played:
    """On a real Redis, as fakeredis takes three times as long."""
    with (
        tempfile.TemporaryDirectory(prefix="dicecup-days-") as folder,
        running_redis(Path(folder)) as url,
        Rig(url, seed=seed, now=start_of(seed)) as rig,
    ):
        friends = Friends(rig, seed)
        posts_before = len(posts_in(friends.group))
        table, seconds = friends.play(options)
        friends.read_on()
        if table.ending != "played" or rig.own_faults():
            raise RuntimeError(f"`{options}`, seed {seed}: {table.ending}; refused: {rig.own_faults()}")
        loud = [each for each in friends.approaches if each.is_loud]
        at_night = Counter(each.follows_action for each in loud if each.is_at_night)
        winners = [friend for friend in friends.all if table.seat_of(friend.id) in table.winners]
        turns = turns_by_seat(rig, table)
        return Played(
            hours=seconds / HOUR,
            loud_pings=len(loud) / len(friends.all),
            night_pings=at_night[False],
            pings_while_up=at_night[True],
            is_shared=len(winners) > 1,
            # A turn taken by a plan counts as the stand-in's here, so this can only be too strict.
            is_won_by_stand_in=any(2 * each.turns_taken < turns[table.seat_of(each.id)] for each in winners),
            segments=sum(text.segments for each in friends.all if each.phone for text in each.phone.inbox),
            posts=len(posts_in(friends.group)) - posts_before,
        )


def turns_by_seat(rig, table) -> Counter[int]:
    """The turns in the table's log, whoever made them, less those that left no choice."""
    log, turns = rig.store.directory.log(table.code), Counter[int]()
    if log[0].moves:
        raise RuntimeError("The table's log has lost its first moves.")
    for event in (event for entry in log for event in entry.news):
        if isinstance(event, AnyClaim | OpenRoll):
            turns[event.seat] += 1
        elif isinstance(event, AnyCall):
            turns[event.caller] += 1
        elif isinstance(event, Forced):
            turns[event.seat] -= 1
    return turns


MEASURES = {
    "Median length": lambda games: f"{_hours(games):.0f} h",
    "Ends within a day": lambda games: f"{mean(game.hours <= 24 for game in games):.0%}",
    "Loud pings a player": lambda games: f"{_mean(games, 'loud_pings'):.1f}",
    "Loud pings in quiet hours, in all games": lambda games: _total(games, "night_pings"),
    "The same, to someone who had just acted": lambda games: _total(games, "pings_while_up"),
    "Shared wins": lambda games: _total(games, "is_shared"),
    "Wins by a seat that its stand-in mostly played": lambda games: _total(games, "is_won_by_stand_in"),
    "SMS segments to the SMS seat": lambda games: f"{_mean(games, 'segments'):.1f}",
    "Posts in the group": lambda games: f"{_mean(games, 'posts'):.1f}",
}


def _hours(games: Sequence[Played]) -> float:
    return median(game.hours for game in games)


def _total(games: Sequence[Played], field: str) -> int:
    return sum(getattr(game, field) for game in games)


def _mean(games: Sequence[Played], field: str) -> float:
    return _total(games, field) / len(games)


def table_of(rows: Mapping[str, Sequence[Played]]) -> str:
    cells = [[f"{len(rows['mia'])} games each", *(f"`{row}`" for row in rows)], ["---"] * (len(rows) + 1)]
    cells += [[name, *map(measure, rows.values())] for name, measure in MEASURES.items()]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in cells)


def targets(rows: Mapping[str, Sequence[Played]]) -> list[Figure]:
    one, each = rows["mia"], rows["mia cups=each"]
    hours, shared = _hours(each), _mean(each, "is_shared")
    pings, segments = (_mean(each, field) / _mean(one, field) for field in ("loud_pings", "segments"))
    liars_speed = _hours(rows["liars"]) / _hours(rows["liars cups=each"])
    return [
        Figure("Mia: median length", f"{hours:.1f} h", "at most 30 h", hours <= 30),
        ratio_at_least("Mia: speed against one cup", _hours(one) / hours, 2.7),
        ratio_at_most("Mia: loud pings against one cup", pings, 0.6),
        none_of("Mia: loud pings in quiet hours", _total(each, "night_pings")),
        Figure("Mia: shared wins", f"{shared:.0%}", "under 5%", shared < 0.05),
        none_of("Mia: wins mostly played by a stand-in", _total(each, "is_won_by_stand_in")),
        ratio_at_most("Mia: SMS segments against one cup", segments, 1),
        ratio_at_least("Liar's Dice: speed against one cup", liars_speed, 1.8),
    ]


@click.command()
@click.option("--games", type=click.IntRange(1), default=100, show_default=True, help="For each row.")
@click.option("--processes", type=click.IntRange(1), default=1, show_default=True)
def main(games: int, processes: int) -> None:
    """Play seeded games through the real handlers and jobs. Exits with 1 if a target is missed."""
    if not installed(*REDIS_PROGRAMS):
        raise SystemExit("The benchmarks need redis-server or valkey-server on the PATH.")
    with ProcessPoolExecutor(processes) as pool:
        started = {row: pool.map(play, [row] * games, range(1, games + 1)) for row in ROWS}
        rows = {row: list(played) for row, played in started.items()}
    figures = targets(rows)
    click.echo("\n".join([table_of(rows), "", "With a cup each:", *map(str, figures)]))
    raise SystemExit(not all(figure.is_met for figure in figures))


if __name__ == "__main__":
    main()
