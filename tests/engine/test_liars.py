from random import Random

import pytest

from engine.dice import roller_from
from engine.events import BidPlaced, CupsLifted, Dealt, GameOver, KnockedOut, Left
from engine.liars import LiarsRules
from engine.moves import Bid, Call, Illegal, Roll
from tests.support.engine import Example

CUPS = (11234, 14456, 22466)


def liars(*rolls, seats=3, **house_rules):
    return Example(LiarsRules(**house_rules), *rolls, seats=seats)


def test_each_seat_sees_its_own_five_dice_at_any_time():
    game = liars(*CUPS).play(Bid(1, 2)).game
    assert game.lives == (2, 2, 2)
    assert [game.view(seat).dice for seat in (0, 2, None)] == [(1, 1, 2, 3, 4), (2, 2, 4, 6, 6), ()]


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ([], Call(), Illegal.NOTHING_TO_CALL),
        ([], Roll(), Illegal.OTHER_GAME),
        ([], Bid(0, 3), Illegal.NO_SUCH_QUANTITY),
        ([], Bid(16, 3), Illegal.NO_SUCH_QUANTITY),
        ([], Bid(2, 7), Illegal.NO_SUCH_FACE),
        ([Bid(3, 4)], Bid(3, 4), Illegal.TOO_LOW),
        ([Bid(3, 4)], Bid(3, 3), Illegal.TOO_LOW),
        ([Bid(3, 4)], Bid(2, 6), Illegal.TOO_LOW),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(moves, move, reason):
    assert liars().play(*moves).refusal(move) == reason


def test_a_raise_is_a_higher_face_or_a_higher_quantity():
    assert liars().play(Bid(3, 4)).legal_moves()[:4] == [Bid(3, 5), Bid(3, 6), Bid(4, 1), Bid(4, 2)]


def test_the_highest_bid_must_be_called():
    assert liars().play(Bid(15, 6)).legal_moves() == [Call()]


@pytest.mark.parametrize(
    ("wild", "bid", "count", "loser"),
    [
        (False, Bid(3, 4), 4, 1),
        (False, Bid(4, 4), 4, 1),
        (False, Bid(5, 4), 4, 0),
        (True, Bid(7, 4), 7, 1),
        (True, Bid(8, 4), 7, 0),
        (True, Bid(4, 1), 3, 0),
    ],
)
def test_a_call_shows_all_cups_and_whoever_was_wrong_drinks_and_opens(wild, bid, count, loser):
    table = liars(*CUPS, wild=wild)
    cups = table.game.cups
    assert table.play(bid, Call()).events == (
        CupsLifted(1, BidPlaced(0, bid), cups, count, loser),
        Dealt(2, loser),
    )
    assert table.game.lives[loser] == 1
    assert table.game.view(None).dice_in_play == 15


def test_a_second_poison_takes_a_player_and_their_dice_out_and_the_last_one_wins():
    table = liars().play(Bid(1, 6), Call(), Bid(1, 6), Call())
    assert table.events[1:] == (KnockedOut(0), Dealt(3, opener=1))
    assert table.refusal(Bid(11, 1)) == Illegal.NO_SUCH_QUANTITY
    assert table.play(Bid(1, 6), Call(), Bid(1, 6), Call()).events[1:] == (KnockedOut(1), GameOver((2,)))


def test_lives_and_dice_can_be_set():
    game = liars(lives=4, dice=2).game
    assert (game.lives, game.cups) == ((4, 4, 4), ((3, 3),) * 3)


def test_classic_has_wild_ones_and_takes_a_die_from_the_loser():
    table = liars(11, 25, seats=2, dice=2, classic=True).play(Bid(3, 5), Call())
    assert [len(cup) for cup in table.game.cups] == [2, 1]
    assert table.play(Bid(1, 6), Call()).game.winners == (0,)


def test_leaving_voids_the_round_and_removes_the_dice():
    table = liars().play(Bid(15, 6)).leave(0)
    assert table.events == (Left(0), Dealt(2, opener=1))
    assert (table.game.lives, table.game.claims, table.game.view(1).dice_in_play) == ((0, 2, 2), (), 10)


@pytest.mark.parametrize(("wild", "odds"), [(False, 11 / 36), (True, 1)])
def test_odds_count_the_viewers_own_cup(wild, odds):
    assert liars(14, 22, seats=2, dice=2, wild=wild).game.view(0).chance_true(Bid(2, 4)) == pytest.approx(
        odds
    )


def open_spiel_round(pyspiel, dice):
    """Its top face is wild, so it gets eight sides. The table is pooled in two cups, evened up with a 7."""
    padded = [*dice, *[7] * (len(dice) % 2)]
    state = pyspiel.load_game(
        "liars_dice", {"dice_sides": 8, "numdice": len(padded) // 2}
    ).new_initial_state()
    for die in padded:
        state.apply_action(die - 1)
    return state


def open_spiel_moves(state, dice_in_play):
    moves = {}
    for action in state.legal_actions():
        name = state.action_to_string(action)
        move = Call() if name == "Liar" else Bid(*map(int, name.split("-")))
        if move == Call() or (move.face <= 6 and move.quantity <= dice_in_play):
            moves[move] = action
    return moves


def test_raises_and_calls_agree_with_open_spiel():
    pyspiel = pytest.importorskip("pyspiel")
    chance, callers_won = Random(1), set()
    roll = roller_from(chance)
    for _ in range(150):
        game, _ = LiarsRules(dice=chance.randint(1, 6)).start(chance.randint(2, 5), 0, roll)
        dice = [die for cup in game.cups for die in cup]
        state = open_spiel_round(pyspiel, dice)
        while not state.is_terminal():
            theirs, ours = open_spiel_moves(state, len(dice)), game.view(game.turn).legal_moves()
            assert list(theirs) == ours
            move = Call() if game.claims and chance.random() < 0.25 else chance.choice(ours[:10])
            their_mover, our_mover = state.current_player(), game.turn
            state.apply_action(theirs[move])
            game, events = game.play(game.turn, move, roll)
        caller_won = state.returns()[their_mover] > 0
        assert caller_won == (events[0].loser != our_mover)
        callers_won.add(caller_won)
    assert callers_won == {False, True}
