"""One suite for all the games: seeded random play, with leaving and penalties, under all house rules."""

from functools import cache
from random import Random
from typing import NamedTuple

import msgspec
import pytest
from msgspec.structs import replace

from engine.dice import FACES, roller_from
from engine.events import (
    CalzaCalled,
    ClaimedTooLow,
    CupLifted,
    CupsLifted,
    Dealt,
    GameOver,
    KnockedOut,
    Left,
    Penalised,
    RolledForMia,
    life_change,
)
from engine.games import Game
from engine.liars import Liars
from engine.mia import MIA, RANKS
from engine.moves import Bid, Blind, Call, Calza, Claim, Illegal, Roll
from engine.rules import Events
from engine.seats import live_seats
from tests.support.engine import ALL_RULES, rules_id

pytestmark = pytest.mark.parametrize("rules", ALL_RULES, ids=rules_id)

MIA_MOVES = [Roll(), Blind(), Call(), Calza(), Bid(1, 1), *map(Claim, (*RANKS, 0, 12, 13, 77))]


def candidates(game):
    """Every legal move, and illegal ones on each side of them."""
    if not isinstance(game, Liars):
        return MIA_MOVES
    quantities = (*range(sum(map(len, game.cups)) + 2), 99)
    return [
        Roll(),
        Blind(),
        Call(),
        Calza(),
        Claim(31),
        *(Bid(n, face) for n in quantities for face in range(8)),
    ]


class Step(NamedTuple):
    before: Game
    after: Game
    events: Events


def random_step(game, chance):
    roll, luck = roller_from(chance), chance.random()
    if luck < 0.02:
        return game.leave(chance.choice(live_seats(game.lives)), roll)
    if luck < 0.04:
        return game.penalise(roll)
    if luck < 0.08 and getattr(game.rules, "norepeat", False) and game.rolled:
        return game.play(game.turn, Claim(chance.choice(RANKS)), roll)
    moves = game.view(game.turn).legal_moves()
    move = (
        Call()
        if Call() in moves and luck < 0.3
        else chance.choice(chance.choice([moves, moves[:4], moves[-2:]]))
    )
    # Honest dice would seldom reach a Mia rolled in the open.
    return game.play(game.turn, move, (lambda _: (2, 1)) if move == Roll() and luck > 0.75 else roll)


@cache
def steps(rules):
    chance, found = Random(rules_id(rules)), []
    for seats in (2, 3, 4, rules.max_seats):
        game, _ = rules.start(seats, chance.randrange(seats), roller_from(chance))
        while game.winners is None:
            assert len(found) < 5000, "The game does not end."
            found.append(Step(game, *random_step(game, chance)))
            game = found[-1].after
    return found


def no_dice(count):
    raise AssertionError("A refused move rolled dice.")


def threes(count):
    return (3,) * count


def lives_after(lives, event):
    match event:
        case CupLifted(loser=seat, cost=cost):
            pass
        case CupsLifted(loser=seat) | Penalised(seat) | ClaimedTooLow(seat):
            cost = 1
        case RolledForMia(seat, shown):
            cost = shown != MIA
        case CalzaCalled(seat, claim, count=count):
            cost = 1 if count != claim.bid.quantity else -(lives[seat] < 5)
        case Left(seat):
            cost = lives[seat]
        case _:
            return lives
    return tuple(max(0, left - cost) if index == seat else left for index, left in enumerate(lives))


def test_events_account_for_every_life_and_round(rules):
    for before, after, events in steps(rules):
        assert after.lives == lives_after(before.lives, events[0])
        changes = dict(filter(None, map(life_change, events)))
        if not isinstance(events[0], Left):
            assert after.lives == tuple(
                max(0, left + changes.get(n, 0)) for n, left in enumerate(before.lives)
            )
        gone = set(live_seats(before.lives)) - set(live_seats(after.lives))
        assert gone == {event.seat for event in events if isinstance(event, KnockedOut | Left)}
        if after.winners is None:
            dealt = after.lives != before.lives or isinstance(events[0], CalzaCalled)
            assert after.round == before.round + dealt
            assert (events[-1] == Dealt(after.round, after.turn)) == dealt
            assert after.lives[after.turn] > 0


def test_a_game_ends_exactly_when_it_should_and_most_lives_wins(rules):
    first_out_ends_it = rules.name == "mia" and not rules.survivor
    for _, after, events in steps(rules):
        knocked_out = any(isinstance(event, KnockedOut) for event in events)
        if len(live_seats(after.lives)) < 2 or (knocked_out and first_out_ends_it):
            assert after.winners == tuple(s for s, left in enumerate(after.lives) if left == max(after.lives))
            assert events[-1] == GameOver(after.winners)
            assert after.view(None).legal_moves() == []
            assert after.play(after.turn, Call(), no_dice) == Illegal.GAME_OVER
        else:
            assert after.winners is None


def test_legal_moves_are_the_moves_that_play_accepts(rules):
    for game, _, _ in steps(rules)[:: 2 if rules.name == "mia" else 8]:
        legal = game.view(game.turn).legal_moves()
        assert legal == game.view(None).legal_moves() != []
        outcomes = {move: game.play(game.turn, move, threes) for move in candidates(game)}
        # With `norepeat` a claim that is too low is taken and punished, but it is not legal.
        accepted = [
            move
            for move, outcome in outcomes.items()
            if not isinstance(outcome, Illegal) and not isinstance(outcome[1][0], ClaimedTooLow)
        ]
        assert set(accepted) == set(legal) and len(accepted) == len(legal)


def test_a_refusal_rolls_no_dice_and_changes_nothing(rules):
    for game, _, _ in steps(rules)[::4]:
        saved, legal = msgspec.json.encode(game), game.view(None).legal_moves()
        for seat in set(range(len(game.lives))) - {game.turn}:
            assert game.play(seat, legal[0], no_dice) == Illegal.NOT_YOUR_TURN
        for move in {Roll(), Blind(), Call(), Calza(), Claim(13), Bid(1, 1), Bid(0, 3), Bid(1, 7)} - set(
            legal
        ):
            assert isinstance(game.play(game.turn, move, no_dice), Illegal)
        assert msgspec.json.encode(game) == saved


def test_games_and_events_survive_json(rules):
    decoder = msgspec.json.Decoder(tuple[Game, Events])
    for _, after, events in steps(rules):
        assert decoder.decode(msgspec.json.encode((after, events))) == (after, events)


def with_other_dice(game, viewer):
    """The same game, but for every die that the viewer has not seen."""

    def turned(dice):
        return tuple(sorted(die % len(FACES) + 1 for die in dice))

    if isinstance(game, Liars):
        return replace(
            game, cups=tuple(cup if seat == viewer else turned(cup) for seat, cup in enumerate(game.cups))
        )
    looked_last = game.turn if game.rolled else None if game.claims[-1].blind else game.claims[-1].seat
    return game if viewer is not None and viewer == looked_last else replace(game, cup=turned(game.cup))


def test_no_view_depends_on_dice_hidden_from_it(rules):
    for game, _, _ in steps(rules)[::2]:
        for viewer in (None, *range(len(game.lives))):
            assert with_other_dice(game, viewer).view(viewer) == game.view(viewer)


def test_only_a_call_lets_hidden_dice_change_what_the_table_sees(rules):
    def seen(game, move, secret_roll):
        if move == Roll() and game.claims[-1].rank == MIA:
            secret_roll = threes  # This roll is in the open.
        outcomes = [
            game.play(game.turn, move, secret_roll),
            game.penalise(secret_roll),
            game.leave(game.turn, secret_roll),
        ]
        return [(after.view(None), events) for after, events in outcomes]

    for game, _, _ in steps(rules)[::3]:
        legal = game.view(None).legal_moves()
        for move in {legal[0], legal[-1]} - {Call(), Calza()}:
            assert seen(game, move, threes) == seen(
                with_other_dice(game, None), move, lambda count: (5,) * count
            )
