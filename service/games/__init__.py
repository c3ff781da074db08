"""Every game there is. Shared code asks a game's object, and never which game it is."""

from typing import Any

from service.games.game import Game
from service.games.liars import LiarsDice
from service.games.mia import Mia
from service.games.perudo import Perudo
from service.table.model import Table

AnyGame = Game[Any, Any, Any]
GAMES: dict[str, AnyGame] = {game.name: game for game in (Mia(), LiarsDice(), Perudo())}
DEFAULT_GAME = Mia.name
"""For a command that names none."""

GAMES_BEFORE_LESSONS = (Mia.name, LiarsDice.name)
"""Whoever had finished a game before there were lessons is taken to know these."""


def game_of(table: Table) -> AnyGame:
    return GAMES[table.options.rules.name]
