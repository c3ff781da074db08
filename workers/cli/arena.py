"""`dicecup arena` plays computer players against each other."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import sqrt
from random import Random
from time import thread_time
from typing import get_args

import click
from rich.console import Console
from rich.progress import track

from engine.bots import Level, Notes, baselines, choose, held_out, observe, sparring
from engine.bots.best import best
from engine.dice import roller_from
from engine.games import BASE_GAMES, DEFAULT_RULES, Game, Rules, View
from engine.moves import Illegal, Move
from service.chat.parser.options import apply_options, option_words
from service.table.options import BadOption, Options

Player = Callable[[View, Notes, Random], Move]


def _at_level(level: Level) -> Player:
    return lambda view, notes, chance: choose(level, view, notes, chance)


def _without_notes(play: Callable[[View, Random], Move]) -> Player:
    return lambda view, notes, chance: play(view, chance)


_BASELINES = (baselines.honest, baselines.bluffer, baselines.random)
_SPARRING = (
    sparring.trusting,
    sparring.suspicious,
    sparring.liar,
    sparring.modest,
    sparring.bold,
    sparring.reader,
    sparring.echo,
    sparring.fickle,
)
_HELD_OUT = (held_out.gambler, held_out.stubborn, held_out.moody)
PLAYERS: dict[str, Player] = {
    **{level: _at_level(level) for level in get_args(Level)},
    **{play.__name__: _without_notes(play) for play in (*_BASELINES, *_SPARRING, *_HELD_OUT, best)},
}
_PROBLEMS = {
    "unknown": "{word!r} is not a house rule.",
    "other_game": "{word!r} belongs to {hint}; add --game {hint}.",
    "bad_value": "{word!r} is out of range; use {hint}.",
    "conflict": "{word!r} conflicts with {hint!r}.",
    "one_cup": "The arena plays with one cup; leave out {word!r}.",
}


@dataclass
class Matchup:
    """One player against a table of one kind of rival."""

    rules: Rules
    seats: int
    player: str
    rival: str
    games: int = 0
    wins: float = 0
    """A win shared by n seats counts 1/n, so that equal players score 1/seats."""
    move_seconds: list[float] = field(default_factory=list)
    """Processor time, so that other work on the machine does not count."""

    def play_game(self, seed: int) -> None:
        """Game by game, the player takes each seat in turn, and then the opener moves on."""
        own_seat, opener = self.games % self.seats, self.games // self.seats % self.seats
        roll = roller_from(Random(f"dice {seed} {self.games}"))
        chance = Random(f"moves {seed} {self.games}")
        game: Game = self.rules.start(self.seats, opener, roll)[0]
        notes, learning = Notes(), "hard" in (self.player, self.rival)
        while game.winners is None:
            view, started = game.view(game.turn), thread_time()
            move = PLAYERS[self.player if game.turn == own_seat else self.rival](view, notes, chance)
            if game.turn == own_seat:
                self.move_seconds.append(thread_time() - started)
            step = game.play(game.turn, move, roll)
            if isinstance(step, Illegal):
                raise RuntimeError(f"A computer player chose {move}: {step.name}")
            if learning:
                notes = observe(notes, game.view(None), step[1])
            game = step[0]
        self.games += 1
        self.wins += (own_seat in game.winners) / len(game.winners)

    def move_milliseconds(self, quantile: float) -> float:
        times = sorted(self.move_seconds) or [0]
        return 1000 * times[int(quantile * len(times))]


def wilson_interval(wins: float, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Shared wins vary less, so with them it errs on the wide side."""
    z = 1.96
    centre = wins + z**2 / 2
    margin = z * sqrt(wins * (games - wins) / games + z**2 / 4)
    return max(0, (centre - margin) / (games + z**2)), min(1, (centre + margin) / (games + z**2))


_ROW = "{:<6}{:>5}  {:<11}{:<11}{:>7}{:>8}{:>14}{:>8}{:>8}  {}"
_HEADINGS = "game,seats,player,against,games,wins,95% interval,p50 ms,p99 ms,rules"


def _row(matchup: Matchup) -> str:
    low, high = wilson_interval(matchup.wins, matchup.games)
    return _ROW.format(
        *(matchup.rules.name, matchup.seats, matchup.player, matchup.rival, matchup.games),
        f"{matchup.wins / matchup.games:.1%}",
        f"{100 * low:.1f}-{high:.1%}",
        f"{matchup.move_milliseconds(0.5):.2f}",
        f"{matchup.move_milliseconds(0.99):.2f}",
        " ".join(option_words(Options(matchup.rules))) or "default",
    )


def _rules(game: str, words: Sequence[str], seats: Iterable[int]) -> Rules:
    options = apply_options(Options(DEFAULT_RULES[game]), words)
    if isinstance(options, BadOption):
        problem = _PROBLEMS[options.why].format(word=options.word, hint=options.hint)
        if options.why == "unknown" and options.hint:
            problem += f" Did you mean {options.hint!r}?"
        raise click.BadParameter(problem, param_hint="--rules")
    if options != Options(options.rules):
        problem = "The arena plays with one cup and no clock; give house rules only."
        raise click.BadParameter(problem, param_hint="--rules")
    if not all(2 <= count <= options.rules.max_seats for count in seats):
        raise click.BadParameter(f"{game} takes 2 to {options.rules.max_seats} seats.", param_hint="--seats")
    return options.rules


def _with_progress(count: int, description: str) -> Iterable[int]:
    console = Console(stderr=True)
    return track(range(count), description, console=console, transient=True, disable=not console.is_terminal)


_GAME = click.Choice(list(DEFAULT_RULES), case_sensitive=False)
_PLAYER = click.Choice(list(PLAYERS), case_sensitive=False)


@click.command(context_settings={"show_default": True})
@click.option("--game", "names", type=_GAME, multiple=True, default=BASE_GAMES)
@click.option("--seats", type=int, multiple=True, default=[2], help="Seats at the table.")
@click.option("--rules", "words", multiple=True, metavar="WORDS", help='House rules, as in "danish lives=3".')
@click.option("--player", "players", type=_PLAYER, multiple=True, default=["hard"], help="Takes one seat.")
@click.option(
    "--against",
    "rivals",
    type=_PLAYER,
    multiple=True,
    default=[play.__name__ for play in _BASELINES],
    help="Takes all the other seats.",
)
@click.option("--games", type=click.IntRange(1, 1_000_000), default=2000, help="Games in each row.")
@click.option("--seed", type=int, default=1, help="The same seed plays the same games.")
def arena(
    names: Sequence[str],
    seats: Sequence[int],
    words: Sequence[str],
    players: Sequence[str],
    rivals: Sequence[str],
    games: int,
    seed: int,
) -> None:
    """Measure computer players against each other.

    Repeat --game, --seats, --player or --against to get a row for each combination.
    """
    all_rules = [_rules(name, words, seats) for name in names]
    click.echo(_ROW.format(*_HEADINGS.split(",")))
    for rules, count, player, rival in product(all_rules, seats, players, rivals):
        matchup = Matchup(rules, count, player, rival)
        for _ in _with_progress(games, f"{rules.name}, {count} seats, {player} against {rival}"):
            matchup.play_game(seed)
        click.echo(_row(matchup))
