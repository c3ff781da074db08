import pytest

from engine.events import (
    Claimed,
    ClaimedTooLow,
    CupLifted,
    Dealt,
    GameOver,
    KnockedOut,
    Left,
    Penalised,
    RolledForMia,
)
from engine.mia import MIA, MiaRules, chance_of
from engine.moves import Bid, Blind, Call, Claim, Illegal, Roll
from tests.support.engine import Example


def mia(*rolls, seats=3, **house_rules):
    return Example(MiaRules(**house_rules), *rolls, seats=seats)


def test_ranks_run_from_31_through_the_doubles_to_mia():
    ranks = MiaRules().ranks
    assert ranks == (31, 32, 41, 42, 43, 51, 52, 53, 54, 61, 62, 63, 64, 65, 11, 22, 33, 44, 55, 66, 21)
    assert sum(map(chance_of, ranks)) == pytest.approx(1)


def test_the_opener_alone_sees_the_deal_and_may_claim_any_rank():
    table = mia(35)
    assert [table.game.view(seat).dice for seat in (0, 1, 2, None)] == [(5, 3), (), (), ()]
    assert table.legal_moves() == [Claim(rank) for rank in MiaRules().ranks]


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ([], Call(), Illegal.NOTHING_TO_CALL),
        ([], Blind(), Illegal.OPENER_BLIND),
        ([], Roll(), Illegal.ALREADY_ROLLED),
        ([], Claim(35), Illegal.NO_SUCH_RANK),
        ([], Bid(1, 2), Illegal.OTHER_GAME),
        ([Claim(54)], Claim(61), Illegal.ROLL_FIRST),
        ([Claim(54)], Blind(), Illegal.ROLL_FIRST),
        ([Claim(54), Roll()], Call(), Illegal.CALL_AFTER_ROLL),
        ([Claim(54), Roll()], Claim(53), Illegal.TOO_LOW),
        ([Claim(11), Roll()], Claim(65), Illegal.TOO_LOW),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(moves, move, reason):
    assert mia().play(*moves).refusal(move) == reason


def test_a_claim_may_equal_the_standing_one():
    assert mia().play(Claim(54), Roll(), Claim(54)).events == (Claimed(1, 54),)


@pytest.mark.parametrize(
    ("roll", "atleast", "lives"),
    [
        (45, False, (6, 5, 6)),
        (35, False, (5, 6, 6)),
        (66, False, (5, 6, 6)),
        (45, True, (6, 5, 6)),
        (35, True, (5, 6, 6)),
        (66, True, (6, 5, 6)),
    ],
)
def test_a_spoken_claim_must_be_exact_unless_atleast_is_on(roll, atleast, lives):
    table = mia(roll, atleast=atleast).play(Claim(54), Call())
    assert table.game.lives == lives
    assert table.events[-1] == Dealt(2, opener=lives.index(5))


@pytest.mark.parametrize(("blind_roll", "loser"), [(53, 1), (54, 2), (66, 2)])
def test_a_blind_claim_is_unseen_and_true_at_that_rank_or_above(blind_roll, loser):
    table = mia(31, 55, blind_roll).play(Claim(54), Roll(), Blind())
    assert [table.game.view(seat).dice for seat in range(3)] == [(), (), ()]
    assert table.play(Call()).events[0] == CupLifted(2, Claimed(1, 54, blind=True), blind_roll, loser, 1)


@pytest.mark.parametrize(("roll", "lives"), [(12, (6, 4, 6)), (66, (4, 6, 6))])
def test_calling_mia_costs_two_lives(roll, lives):
    assert mia(roll).play(Claim(MIA), Call()).game.lives == lives


def test_failing_to_roll_mia_costs_one_life_and_the_claimants_dice_stay_hidden():
    table = mia(41, 66).play(Claim(MIA), Roll())
    assert table.events == (RolledForMia(1, 66), Dealt(2, opener=1))
    assert table.game.lives == (6, 5, 6)


def test_a_mia_rolled_in_the_open_passes_on_and_cannot_be_called():
    table = mia(41, 12, 65).play(Claim(MIA), Roll())
    assert (table.game.lives, table.game.turn, table.legal_moves()) == ((6, 6, 6), 2, [Roll()])
    assert table.refusal(Call()) == Illegal.MIA_WAS_SHOWN
    assert table.play(Roll()).game.lives == (6, 6, 5)


def test_the_first_player_out_ends_the_game_and_lives_stop_at_zero():
    table = mia(41, lives=1).play(Claim(MIA), Call())
    assert table.game.lives == (0, 1, 1)
    assert table.events[1:] == (KnockedOut(0), GameOver((1, 2)))


def test_only_those_with_most_lives_win():
    assert mia(41, 41, lives=2).play(
        Claim(41), Call(), Claim(42), Roll()
    ).penalise().penalise().game.winners == (0,)


def test_survivor_plays_on_from_the_next_live_seat_until_one_is_left():
    table = mia(41, 41, lives=1, survivor=True).play(Claim(42), Call())
    assert table.events[1:] == (KnockedOut(0), Dealt(2, opener=1))
    assert table.play(Claim(41), Call()).game.winners == (1,)


def test_higher_refuses_an_equal_claim_and_a_blind_one_stands_for_the_next_rank():
    table = mia(higher=True).play(Claim(65), Roll())
    assert table.refusal(Claim(65)) == Illegal.TOO_LOW
    assert table.play(Blind()).events == (Claimed(1, 11, blind=True),)


def test_with_higher_going_blind_on_66_has_the_stakes_of_mia():
    assert mia(higher=True).play(Claim(66), Roll(), Blind(), Call()).game.lives == (6, 4, 6)
    assert mia(higher=True).play(Claim(66), Roll(), Blind(), Roll()).events[0] == RolledForMia(2, 33)


def test_noblind_refuses_the_blind_roll():
    assert mia(noblind=True).play(Claim(54), Roll()).refusal(Blind()) == Illegal.BLIND_IS_OFF


def test_lille_puts_31_just_under_mia_at_ordinary_stakes():
    assert mia(lille=True).play(Claim(66), Roll()).legal_moves() == [
        Claim(66),
        Claim(31),
        Claim(MIA),
        Blind(),
    ]
    assert mia(13, lille=True, atleast=True).play(Claim(66), Call()).game.lives == (6, 5, 6)
    assert mia(66, lille=True).play(Claim(31), Call()).game.lives == (5, 6, 6)


def test_norepeat_takes_a_life_for_a_claim_that_is_too_low():
    table = mia(norepeat=True).play(Claim(54), Roll(), Claim(53))
    assert table.events == (ClaimedTooLow(1, 53, standing=54), Dealt(2, opener=1))
    assert table.game.lives == (6, 5, 6)


def test_leaving_voids_the_round_without_ending_the_game():
    table = mia().play(Claim(MIA)).leave(1)
    assert table.events == (Left(1), Dealt(2, opener=2))
    assert (table.game.lives, table.game.claims) == ((6, 0, 6), ())
    assert table.leave(0).events == (Left(0), GameOver((2,)))


def test_a_penalty_costs_the_seat_on_turn_a_life_and_the_round():
    table = mia().play(Claim(54)).penalise()
    assert (table.events, table.game.lives) == ((Penalised(1), Dealt(2, opener=1)), (6, 5, 6))


def test_a_game_cut_short_goes_to_most_lives():
    assert mia().penalise().game.finish()[1] == (GameOver((1, 2)),)


def test_a_bluff_is_as_big_as_its_distance_from_the_dice():
    view = mia(31).game.view(0)
    assert [view.bluff_size(move) for move in (Claim(31), Claim(62), Claim(MIA), Roll())] == [0, 0.5, 1, None]
    assert mia(66, atleast=True).game.view(0).bluff_size(Claim(31)) == 0
