"""Games among people with the five friends' kind of habits, through the referee alone, which is quick."""

import math
from random import Random
from statistics import median
from typing import NamedTuple

from engine import bots
from service.chat.read_state import ReadState
from service.chat.text import plain
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views.game_length import length
from service.table import clocks
from service.table.commands import Back, Join
from service.table.events import pings_in
from service.table.ruling import Order
from tests.support.friends import BETWEEN_CUPS, USUAL_DELAY, after_sleep, answers_at, start_of, visit
from tests.support.memory_app import DEPLOYMENT
from tests.support.rig import DAY, HOUR, MINUTE
from tests.support.tables import Refereed


class Company(NamedTuple):
    nights: tuple
    """Each one's quiet hours."""
    usual_delay: float = USUAL_DELAY
    last_goes_silent: bool = False


def lobby_of(company, options, seed):
    quiet = {f"tg:{n}": night for n, night in enumerate(company.nights, 1)}
    game = Refereed(options, players=(), quiet=quiet)
    game.players, game.chance, game.now = tuple(quiet), Random(seed), start_of(seed)
    for n, player in enumerate(quiet):
        game.order(Order(Join(), player, f"Player {n}", arrived=game.now))
    return game


def estimate_of(game):
    """In seconds, as rounded for the lobby."""
    ctx = ViewContext(game.table, Translator(), game.now, DEPLOYMENT, ReadState(), quiet=game.quiet)
    amount, unit = plain(length(ctx, game.table.options.cups)).split()
    return int(amount) * {"minute": MINUTE, "hour": HOUR, "day": DAY}[unit.rstrip("s")]


def estimate_against_length(company, options, seeds):
    """The ratio of their medians."""
    games = [lobby_of(company, options, seed) for seed in seeds]
    estimated = median(map(estimate_of, games))
    return estimated / median(play_out(game, company) for game in games)


def play_out(game, company):
    """Returns how many seconds it took."""
    chance, began, comes_at = game.chance, game.now, {}
    visits_left = [math.inf] * len(company.nights)
    if company.last_goes_silent:
        visits_left[-1] = chance.randrange(3)
    events = game.begin()
    while not game.table.ending:
        for seat, night in enumerate(company.nights):
            moment = None
            if seat in comes_at or not visits_left[seat]:
                continue
            if game.table.seats[seat].away:
                moment = game.now + chance.uniform(1, 6) * HOUR
            elif seat in pings_in(events) and game.table.turn_of(seat):
                moment = answers_at(game.now, chance, company.usual_delay)
            if moment:
                comes_at[seat] = after_sleep(moment, night, chance)
        seat, due = min(comes_at, key=comes_at.get, default=None), clocks.next_look(game.table)
        if seat is None or due < comes_at[seat]:
            events = game.wait(max(0, due - game.now) + 0.001)
        else:
            game.now = max(game.now, comes_at.pop(seat))
            visits_left[seat] -= game.table.turn_of(seat) is not None
            events = game.send(seat, Back()) if game.table.seats[seat].away else _visit(game, seat)
    return game.now - began


def _visit(game, seat):
    events = []
    for turn in visit(lambda: game.table, seat):
        game.now += BETWEEN_CUPS
        while (current := game.table.turn_of(seat)) and current.number == turn.number:
            view, moves = game.table.cups.games[turn.cup].view(seat), game.table.moves
            move = bots.choose("easy", view, game.table.notes, game.chance)
            events += game.play(seat, move, for_turn=turn.number)
            assert game.table.moves > moves, events[-1]
    return events
