import pytest

from engine.events import BidPlaced, CalzaCalled, Dealt, KnockedOut, Left, Palifico, Penalised
from engine.liars import LiarsRules
from engine.mia import MiaRules
from engine.moves import Bid, Call, Calza, Illegal
from engine.perudo import PerudoRules
from tests.support.engine import Example

CUPS = (11245, 23446, 35566)
"""Two aces and three fours, so five dice count as fours."""


def perudo(*rolls, dice=(5, 5, 5), had_palifico=()):
    return Example(PerudoRules(), seats=len(dice)).dealt_with(*rolls, lives=dice, had_palifico=had_palifico)


def palifico(*rolls):
    """Seat 0 has just lost its second last die, and opens."""
    table = perudo(dice=(2, 2, 2))
    table.rolls = list(rolls)
    return table.play(Bid(6, 6), Call())


def test_everyone_starts_with_five_dice_which_are_their_lives():
    game = Example(PerudoRules(), seats=6).game
    assert game.lives == tuple(map(len, game.cups)) == (5,) * 6


def test_aces_count_as_any_face_but_only_once_as_themselves():
    assert perudo(*CUPS).play(Bid(2, 4), Call()).events[0].count == 5
    assert perudo(*CUPS).play(Bid(2, 4), Bid(1, 1), Call()).events[0].count == 2


def test_a_round_may_not_open_on_aces():
    assert perudo().refusal(Bid(2, 1)) == Illegal.OPENED_ON_ACES


@pytest.mark.parametrize(
    ("bids", "lowest"),
    [
        ([(5, 4)], [(5, 5), (5, 6), (6, 2), (6, 3), (6, 4), (3, 1)]),
        ([(4, 6)], [(2, 1), (5, 2), (5, 3), (5, 4), (5, 5), (5, 6)]),
        ([(5, 4), (3, 1)], [(7, 2), (7, 3), (7, 4), (7, 5), (7, 6), (4, 1)]),
        ([(15, 6)], [(8, 1)]),
        ([(2, 2), (8, 1)], [(9, 1)]),
    ],
)
def test_a_change_to_aces_halves_the_quantity_and_a_change_back_more_than_doubles_it(bids, lowest):
    table = perudo().play(*(Bid(*bid) for bid in bids))
    assert table.game.view(None).lowest_raises() == [Bid(*bid) for bid in lowest]
    assert {table.refusal(Bid(quantity - 1, face)) for quantity, face in lowest} == {Illegal.TOO_LOW}


@pytest.mark.parametrize(("quantity", "lives", "opener"), [(5, (5, 4, 5), 1), (6, (4, 5, 5), 0)])
def test_whoever_was_wrong_loses_a_die_and_opens(quantity, lives, opener):
    game = perudo(*CUPS).play(Bid(quantity, 4), Call()).game
    assert (game.lives, tuple(map(len, game.cups)), game.turn) == (lives, lives, opener)


class TestCalza:
    def test_a_right_one_wins_a_die_back_and_its_caller_opens(self):
        table = perudo(11245, 446, 35566, dice=(5, 3, 5))
        cups = table.game.cups
        assert table.play(Bid(5, 4), Calza()).events == (
            CalzaCalled(1, BidPlaced(0, Bid(5, 4)), cups, 5, loser=None, regained=True),
            Dealt(2, 1),
        )
        assert table.game.lives == tuple(map(len, table.game.cups)) == (5, 4, 5)

    def test_a_full_cup_gains_nothing(self):
        table = perudo(*CUPS).play(Bid(5, 4), Calza())
        assert (table.game.lives, table.game.turn, table.events[0].regained) == ((5, 5, 5), 1, False)

    @pytest.mark.parametrize("quantity", [4, 6])
    def test_a_wrong_one_costs_its_caller_a_die_whether_the_bid_was_true_or_not(self, quantity):
        game = perudo(*CUPS).play(Bid(quantity, 4), Calza()).game
        assert (game.lives, game.turn) == ((5, 4, 5), 1)

    def test_it_can_cost_the_last_die(self):
        table = perudo(dice=(5, 1, 5), had_palifico=(1,)).play(Bid(2, 4), Calza())
        assert table.events[1:] == (KnockedOut(1), Dealt(2, 2))

    def test_it_needs_a_bid_the_turn_three_players_and_an_ordinary_round(self):
        assert perudo().refusal(Calza()) == Illegal.NOTHING_TO_CALL
        assert perudo().play(Bid(2, 4)).game.play(2, Calza(), None) == Illegal.NOT_YOUR_TURN
        assert perudo(dice=(5, 0, 5)).play(Bid(2, 4)).refusal(Calza()) == Illegal.CALZA_WITH_TWO
        assert palifico().play(Bid(1, 4)).refusal(Calza()) == Illegal.CALZA_IN_PALIFICO

    def test_it_stays_open_when_no_raise_is(self):
        assert perudo().play(Bid(2, 2), Bid(15, 1)).legal_moves() == [Call(), Calza()]

    @pytest.mark.parametrize("rules", [MiaRules(), LiarsRules(classic=True)])
    def test_no_other_game_has_it(self, rules):
        assert Example(rules).refusal(Calza()) == Illegal.OTHER_GAME


class TestPalifico:
    def test_it_is_announced_before_the_deal(self):
        assert palifico().events[1:] == (Palifico(0), Dealt(2, 0))

    def test_aces_are_not_wild_even_when_the_bid_is_looked_at_later(self):
        table = palifico(4, 11, 14).play(Bid(3, 4), Call())
        lifted = table.events[0]
        assert lifted.count == table.game.view(None).rules.count_for(lifted.claim, lifted.cups) == 2

    def test_it_may_open_on_aces_and_the_face_cannot_change(self):
        assert palifico().play(Bid(3, 1)).legal_moves() == [Bid(4, 1), Bid(5, 1), Call()]
        assert palifico().play(Bid(1, 3)).refusal(Bid(2, 4)) == Illegal.FACE_IS_FIXED

    def test_it_lasts_one_round_unless_that_leaves_another_player_with_one_die(self):
        assert palifico().play(Bid(1, 3), Call()).events[1] == Palifico(1)
        table = perudo(dice=(2, 5, 5)).play(Bid(6, 6), Call(), Bid(1, 3), Call())
        assert not table.game.view(None).palifico

    def test_a_player_gets_it_only_once(self):
        table = perudo(dice=(2, 5, 5)).play(Bid(6, 6), Call(), Bid(1, 3), Call())
        table.play(Bid(2, 3), Bid(10, 3), Calza())
        assert table.game.lives == (2, 4, 5)
        assert table.play(Bid(6, 6), Call()).events[1:] == (Dealt(5, 0),)

    def test_two_players_have_none(self):
        assert perudo(dice=(2, 0, 5)).play(Bid(6, 6), Call()).events[1:] == (Dealt(2, 0),)

    def test_a_penalty_brings_it_on(self):
        assert perudo(dice=(2, 5, 5)).penalise().events == (Penalised(0), Palifico(0), Dealt(2, 0))

    def test_if_someone_leaves_it_is_dealt_again_while_it_is_still_due(self):
        def after_leaving(seat, dice):
            return perudo(dice=dice).penalise().leave(seat).events

        assert after_leaving(3, (2, 5, 5, 5)) == (Left(3), Palifico(0), Dealt(3, 0))
        assert after_leaving(0, (2, 5, 5, 5)) == (Left(0), Dealt(3, 1))
        assert after_leaving(2, (2, 5, 5)) == (Left(2), Dealt(3, 0))
