"""Seeded random play with several cups, in both games, with leaving and penalties."""

from functools import cache
from random import Random
from typing import NamedTuple

import msgspec
import pytest
from msgspec.structs import replace

from engine.cups import Cups
from engine.dice import roller_from
from engine.events import Dealt, KnockedOut, Left, Penalised, Voided
from engine.games import DEFAULT_RULES
from engine.moves import Call, Illegal
from engine.rules import Events
from engine.seats import live_seats
from tests.engine.test_random_play import lives_after, no_dice, threes, with_other_dice
from tests.support.engine import ALL_RULES

SEATS_AND_CUPS = [(2, 2), (2, 6), (3, 2), (3, 3), (4, 3), (5, 5), (6, 6), (6, 4)]
both_games = pytest.mark.parametrize(
    "name", [name for name, rules in DEFAULT_RULES.items() if not rules.one_cup_rule]
)


class Step(NamedTuple):
    before: Cups
    after: Cups
    events: Events
    cups: list[int]
    """Those that the step was about."""


def random_move(game, chance):
    moves = game.view(None).legal_moves()
    return Call() if Call() in moves and chance.random() < 0.4 else chance.choice(moves[:4] + moves[-1:])


def random_step(cups, chance):
    roll, luck, cup = roller_from(chance), chance.random(), chance.choice(cups.in_play)
    seat = cups.games[cup].turn
    if luck < 0.02:
        return Step(cups, *cups.leave(chance.choice(live_seats(cups.lives)), roll), [])
    if luck < 0.08:
        waiting = [n for n, game in enumerate(cups.games) if game.turn == seat]
        chance.shuffle(waiting)
        return Step(cups, *cups.penalise(waiting, roll), waiting)
    return Step(cups, *cups.play(cup, seat, random_move(cups.games[cup], chance), roll), [cup])


@cache
def steps(name):
    chance, found = Random(name), []
    allowed = [rules for rules in ALL_RULES if rules.name == name and not rules.one_cup_rule]
    for rules in allowed:
        for seats, count in chance.sample(SEATS_AND_CUPS, 2 if name == "mia" else 5):
            cups, _ = Cups.start(rules, seats, count, chance.randrange(seats), roller_from(chance))
            while cups.winners is None:
                assert len(found) < 20_000, "A game does not end."
                found.append(random_step(cups, chance))
                cups = found[-1].after
    return found


def someone_went(events):
    return any(isinstance(event, KnockedOut | Left) for event in events)


@both_games
def test_openers_are_spread_evenly_round_the_table(name):
    rules = DEFAULT_RULES[name]
    for seats in range(2, rules.max_seats + 1):
        for count in range(1, 7):
            cups, events = Cups.start(rules, seats, count, seats - 1, threes)
            openers = [game.turn for game in cups.games]
            assert events == tuple(Dealt(1, opener, cup=cup) for cup, opener in enumerate(openers))
            assert openers[0] == seats - 1
            held = [openers.count(seat) for seat in range(seats)]
            assert max(held) - min(held) <= 1
            spots = sorted(set(openers))
            gaps = [after - seat for seat, after in zip(spots, [*spots[1:], spots[0] + seats], strict=True)]
            assert max(gaps) - min(gaps) <= 1


def test_in_liars_dice_every_player_has_five_dice_of_their_own_in_each_cup():
    cups, _ = Cups.start(DEFAULT_RULES["liars"], 3, 3, 0, roller_from(Random(1)))
    hands = [game.view(seat).dice for game in cups.games for seat in range(3)]
    assert {len(hand) for hand in hands} == {5} and len(set(hands)) > 6


@both_games
def test_lives_are_shared_and_every_cup_waits_for_a_live_seat(name):
    for before, after, events, _ in steps(name):
        assert {game.lives for game in after.games} == {lives_after(before.lives, events[0])}
        assert {game.winners for game in after.games} == {after.winners}
        assert after.winners is not None or all(after.lives[game.turn] for game in after.games)


@both_games
def test_a_game_ends_as_it_would_with_one_cup(name):
    for _, after, events, _ in steps(name):
        first_out_ends_it = name == "mia" and not after.games[0].rules.survivor
        is_over = len(live_seats(after.lives)) < 2 or (first_out_ends_it and KnockedOut in map(type, events))
        assert (after.winners is not None) == is_over
        for cup, game in enumerate(after.games if is_over else ()):
            assert after.play(cup, game.turn, Call(), no_dice) == Illegal.GAME_OVER


@both_games
def test_a_move_leaves_the_other_cups_alone_and_its_loser_opens_again(name):
    for before, after, events, about in steps(name):
        if someone_went(events):
            continue
        for cup, (old, new) in enumerate(zip(before.games, after.games, strict=True)):
            assert cup in about or new == replace(old, lives=after.lives)
        if after.lives != before.lives:
            game = after.games[about[0]]
            assert after.lives[game.turn] < before.lives[game.turn] and not game.claims
        assert isinstance(events[0], Penalised) or {event.cup for event in events} == set(about)


@both_games
def test_when_a_seat_goes_every_round_is_void_and_dealt_again(name):
    found = [step for step in steps(name) if someone_went(step.events) and step.after.winners is None]
    assert {KnockedOut, Left} <= {type(event) for step in found for event in step.events}
    for before, after, events, _ in found:
        assert [game.round for game in after.games] == [game.round + 1 for game in before.games]
        assert not any(game.claims for game in after.games)
        assert sorted(event.cup for event in events if isinstance(event, Dealt)) == after.in_play
        [voided] = (event for event in events if isinstance(event, Voided))
        assert sorted([events[0].cup, *voided.cups]) == after.in_play
        for game in after.games:
            assert not any(game.view(seat).dice for seat, lives in enumerate(after.lives) if not lives)


@both_games
def test_a_penalty_covers_every_waiting_cup_for_one_life(name):
    found = [step for step in steps(name) if isinstance(step.events[0], Penalised)]
    assert any(len(step.cups) > 1 for step in found)
    for before, after, _, waiting in found:
        assert sum(after.lives) == sum(before.lives) - 1
        for cup in waiting if after.winners is None else ():
            assert after.games[cup].round == before.games[cup].round + 1


@both_games
def test_a_move_out_of_turn_is_refused_and_rolls_nothing(name):
    for cups, *_ in steps(name)[::10]:
        for cup, game in enumerate(cups.games):
            move = game.view(None).legal_moves()[0]
            for seat in set(range(len(cups.lives))) - {game.turn}:
                assert cups.play(cup, seat, move, no_dice) == Illegal.NOT_YOUR_TURN


@both_games
def test_cups_and_their_events_survive_json(name):
    decoder = msgspec.json.Decoder(tuple[Cups, Events])
    for _, after, events, _ in steps(name):
        assert decoder.decode(msgspec.json.encode((after, events))) == (after, events)


@both_games
def test_a_move_in_one_cup_shows_nothing_of_the_dice_in_another(name):
    def seen(cups, viewer):
        game = cups.games[0]
        moves = game.view(None).legal_moves()
        outcomes = [cups.play(0, game.turn, move, threes) for move in (moves[0], moves[-1])]
        outcomes += [cups.penalise([0], threes), cups.leave(game.turn, threes)]
        return [([each.view(viewer) for each in after.games], events) for after, events in outcomes]

    chance = Random(name)
    for cups, *_ in steps(name)[::8]:
        viewer = chance.choice([None, *range(len(cups.lives))])
        others = (with_other_dice(game, viewer) for game in cups.games[1:])
        assert seen(cups, viewer) == seen(replace(cups, games=(cups.games[0], *others)), viewer)


@both_games
def test_one_cup_is_the_plain_game(name):
    for seed, rules in enumerate(rules for rules in ALL_RULES if rules.name == name):
        chance, ours, theirs = Random(seed), roller_from(Random(seed)), roller_from(Random(seed))
        (cups, events), plain = Cups.start(rules, 3, 1, 2, ours), rules.start(3, 2, theirs)
        while True:
            assert (*cups.games, events) == plain
            game, luck = plain[0], chance.random()
            if game.winners is not None:
                break
            if luck < 0.03:
                (cups, events), plain = cups.leave(game.turn, ours), game.leave(game.turn, theirs)
            elif luck < 0.08:
                (cups, events), plain = cups.penalise([0], ours), game.penalise(theirs)
            else:
                move = random_move(game, chance)
                (cups, events), plain = (
                    cups.play(0, game.turn, move, ours),
                    game.play(game.turn, move, theirs),
                )
