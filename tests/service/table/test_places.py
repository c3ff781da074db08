"""Who places where, and how the ratings follow."""

from engine.moves import Bid, Call, Claim, Roll
from service.table.commands import Away, Back, Leave, PlanAuto, PlanCall
from service.table.events import refusal_in
from service.table.options import HOUR, MINUTE
from service.table.score import Outcome, Score, add_result
from tests.support.tables import begun

ANNA, BEN, CLEO, DAVE = range(4)
FOUR = ("tg:1", "tg:2", "tg:3", "tg:4")


def play(game, *moves):
    for move in moves:
        assert not refusal_in(game.play(game.table.turn.seat, move))
    return game.table


def ratings(table):
    scores = {seat: Score() for seat in range(len(table.seats))}
    add_result(table, Outcome(dict(enumerate(table.places)), table.winners), scores)
    return [score.rating for score in scores.values()]


def overbid(game):
    """The opener bids every die as a five, and is called. The dice are loaded to show none."""
    game.dice = [1] * 3
    return play(game, Bid(len([lives for lives in game.table.lives if lives]), 5), Call())


def test_lives_come_before_right_calls():
    game = begun("mia lives=2", 3, 1, 5, 4, 3, 1, 3, 1, 3, 1)
    table = play(game, Claim(66), Call(), Claim(54), Call())
    assert (table.lives, table.seats[BEN].tally.catches) == ((1, 1, 2), 1)
    table = play(game, Claim(31), Roll(), Claim(31), Call())
    assert (table.lives, table.places) == ((0, 1, 2), (3, 2, 1))


def test_right_calls_break_a_tie_though_the_engine_shares_the_win():
    table = play(begun("mia lives=1", 3, 1), Claim(66), Call())
    assert (table.places, table.winners, table.game.winners) == ((3, 1, 2), (BEN,), (BEN, CLEO))


def test_right_calls_come_before_bluffs_that_got_through():
    table = play(begun("mia lives=1", 3, 1, 3, 1, players=FOUR), Claim(43), Roll(), Claim(66), Call())
    assert table.places == (2, 4, 1, 3)


def test_seats_that_are_level_share_the_place_and_the_rating():
    table = play(begun("mia lives=1", 5, 4, players=FOUR), Claim(54), Call())
    assert (table.places, table.winners) == ((1, 4, 1, 1), (ANNA, CLEO, DAVE))
    anna, ben, cleo, dave = ratings(table)
    assert anna == cleo == dave > ben


def test_whoever_went_out_later_places_and_rates_higher():
    game = begun("liars lives=1 dice=1", 1, 1, 1)
    overbid(game)
    table = overbid(game)
    assert (table.lives, table.places) == ((0, 0, 1), (3, 2, 1))
    anna, ben, cleo = ratings(table)
    assert anna < ben < cleo


def test_a_seat_that_its_stand_in_mostly_played_places_below_even_the_loser():
    game = begun("mia lives=1", 3, 1, 3, 1, 3, 1)
    game.send(BEN, Away())
    play(game, Claim(21))
    game.run_for(MINUTE)
    table = game.table
    assert table.lives == (0, 1, 1) and table.places == (2, 3, 1)
    assert table.seats[BEN].tally.catches == 0
    anna, ben, cleo = ratings(table)
    assert ben < anna < cleo


def test_half_of_the_turns_is_not_most_of_them():
    game = begun("liars lives=2 dice=1", 1, 1, players=FOUR[:2])
    overbid(game)
    game.send(BEN, Away())
    play(game, Bid(2, 5))
    game.run_for(MINUTE)
    ben = game.table.seats[BEN]
    assert (ben.own_turns, ben.stand_in_turns, game.table.winners) == (1, 1, (BEN,))


def test_coming_back_at_the_end_does_not_make_the_seat_ones_own():
    game = begun("liars lives=3 dice=1", 1, 1, players=FOUR[:2])
    game.send(BEN, Away())
    for _ in range(2):
        game.dice = [1, 1]
        play(game, Bid(2, 5))
        game.run_for(MINUTE)
    game.send(BEN, Back())
    assert overbid(game).lives == (0, 3) and game.table.winners == (ANNA,)


def test_a_plan_is_its_owners_move():
    for plan in (PlanCall(Bid(2, 5)), PlanAuto()):
        game = begun("liars lives=1 dice=1", 1, 1, players=FOUR[:2])
        game.send(BEN, plan)
        play(game, Bid(2, 5))
        game.run_for(MINUTE)
        assert game.table.winners == (BEN,) and game.table.seats[BEN].tally.catches == 1


def test_someone_who_leaves_does_not_win_because_a_stand_in_had_the_other_seat():
    game = begun("liars lives=2 dice=1", 1, 1, players=FOUR[:2])
    play(game, Bid(2, 5))
    game.run_for(4 * HOUR + MINUTE)
    game.send(ANNA, Leave())
    assert game.table.winners == (BEN,)


def test_someone_who_leaves_does_not_win_by_having_outlasted_the_only_other_player():
    game = begun("liars lives=1 dice=1", 1, 1, 1)
    game.send(CLEO, Away())
    overbid(game)
    game.send(BEN, Leave())
    assert game.table.ending == "played" and BEN not in game.table.winners
