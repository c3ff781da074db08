"""Games played to their end in the in-memory app, with the dice that their seeds give."""

from random import Random

from engine import bots
from service.app.dispatch import handle_input
from service.app.inputs import Envelope, TableSignal
from service.games import GAMES
from service.table.commands import Signal
from service.table.opening import with_seed
from tests.support.memory_app import typed
from tests.support.memory_table import ANNA, BEN, CLEO, MemoryTable


def seeded_lobby(options, players=(ANNA, BEN, CLEO), **details):
    game = MemoryTable(options, players, **details)
    game.app.dice.chance = None
    game.app.chance = Random(1)  # Unlike loaded dice, it can be copied.
    return game


def salted_lobby(options, players=(ANNA, BEN, CLEO)):
    """Its seed fixes salts for shaken words, as a real table's does."""
    game = seeded_lobby(options, players)
    game.app.dice.is_salted = True
    game.app.put(with_seed(game.table, *game.app.dice.first_seed()))
    return game


def next_move(table, chance):
    """Who is waited for, and what an easy computer player would type in their place."""
    view = table.cups.games[table.turn.cup].view(table.turn.seat)
    return table.seats[table.turn.seat].player, typed(bots.choose("easy", view, table.notes, chance))


def play(game, moves=2000, seed=1):
    chance = Random(seed)
    for _ in range(moves):
        if game.table.ending:
            break
        player, text = next_move(game.table, chance)
        game.say(player, f"{game.code} {text}") if player else game.wait(2)
    return game


def announce_restore(game):
    signal = Envelope("restore", game.app.now, TableSignal(signal=Signal.RESTORED, at=game.app.now))
    return game.app._work(lambda context: handle_input(context, game.code, signal))


def practise(player, text, **details):
    """The practice game that `text` asks for, of a player who has had every lesson."""
    game = seeded_lobby("mia", (CLEO,), group=None)
    game.say(player, "/start")
    game.app.player(player).taught = list(GAMES)
    game.say(player, text, **details)
    [game.code] = game.app.player(player).tables
    return game
