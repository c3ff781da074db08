"""What Perudo asks of a table that the other games do not: dice that come back, and another order of bids."""

from msgspec.structs import replace

from engine import fair_dice
from engine.events import BidPlaced, CalzaCalled, CupsLifted, Dealt, KnockedOut, Palifico, Penalised
from engine.moves import Bid, Call, Calza, Illegal
from service.table.commands import AddBot, Away, Back, Begin, BidFace, HoldQuantity, Leave, PlanCall
from service.table.events import Forced, Refused, StandInReport, Why
from service.table.history import proof_of
from service.table.model import Tally
from service.table.opening import new_seed
from service.table.options import HOUR, BadOption
from tests.support.tables import Refereed, begun


def perudo(*cups, options="", **more):
    """Seat 0 opens, and each seat holds the dice that are written as its digits."""
    game = begun(f"perudo {options}", **more)
    dice = tuple(tuple(map(int, str(cup))) for cup in cups)
    state = replace(game.table.game, cups=dice, lives=tuple(map(len, dice)))
    game.table.cups = replace(game.table.cups, games=(state,))
    return game


def kinds(events):
    return [type(event) for event in events]


def test_it_seats_six_and_has_one_cup():
    game = Refereed("perudo", [f"tg:{n}" for n in range(6)])
    assert game.send(0, AddBot()) == [Refused(Why.TABLE_FULL)]
    assert game.send(0, Begin("each")) == [Refused(BadOption("one_cup", "cups=each", "perudo"))]


def test_calza_is_a_call_in_the_tally_and_never_catches_a_bluff():
    game = perudo(22335, 444, 44456)
    game.play(0, Bid(6, 4))
    game.play(1, Calza())
    assert game.table.lives == (5, 4, 5)
    game.play(1, Bid(14, 2))
    game.play(2, Calza())
    assert [seat.tally for seat in game.table.seats] == [Tally(1, 1), Tally(1, 1, 0, 1, 1), Tally(calls=1)]
    assert game.table.best_catch is None


def test_a_stand_in_that_wins_a_die_back_has_lost_nothing():
    game = perudo(6, 4466, 3)
    game.send(1, Away())
    game.play(0, Bid(3, 6))
    assert CalzaCalled in kinds(game.wait(2))
    assert StandInReport(1, 1, 0) in game.send(1, Back())


def test_a_plan_follows_the_order_of_bids_in_perudo():
    def is_called(threshold, bid):
        game = begun("perudo")
        game.send(2, PlanCall(threshold))
        game.play(0, Bid(2, 2))
        game.play(1, bid)
        return CupsLifted in kinds(game.run_for(20))

    assert is_called(Bid(6, 6), Bid(3, 1)) and not is_called(Bid(7, 2), Bid(3, 1))
    assert is_called(Bid(3, 1), Bid(7, 2)) and not is_called(Bid(3, 1), Bid(6, 6))


def test_two_taps_reach_aces_below_the_standing_quantity():
    game = begun("perudo")
    game.play(0, Bid(5, 4))
    assert game.send(1, HoldQuantity(2)) == [Refused(Illegal.TOO_LOW)]
    assert game.send(1, HoldQuantity(3)) == []
    assert game.send(1, BidFace(6)) == [Refused(Illegal.TOO_LOW)]
    assert game.send(1, BidFace(1))[0] == BidPlaced(1, Bid(3, 1))


def test_the_highest_bid_forces_a_call_only_where_calza_is_closed():
    def after_the_highest_bid(*players):
        game = begun("perudo", players=players)
        game.play(0, Bid(2, 2))
        return kinds(game.play(1, Bid(5 * len(players), 1)))

    assert Forced in after_the_highest_bid("tg:1", "tg:2")
    assert Forced not in after_the_highest_bid("tg:1", "tg:2", "tg:3")


def test_a_penalty_costs_a_die_and_can_bring_on_palifico():
    game = perudo(22, 333, 444, options="timeout=penalty")
    events = game.run_for(4 * HOUR + 60)
    assert events[events.index(Penalised(0)) :][1:3] == [Palifico(0), Dealt(2, 0)]
    assert game.play(0, Bid(1, 1))[0].bid == Bid(1, 1)


def test_no_palifico_is_announced_after_the_last_round():
    game = perudo(22, 333, 444, options="ends=1h")
    game.play(0, Bid(8, 6))
    game.run_for(HOUR + 1)
    assert Palifico not in kinds(game.play(1, Call()))
    assert (game.table.ending, game.table.places) == ("played", (3, 1, 2))


def test_a_wrong_calza_and_a_departure_place_by_who_went_out_first():
    game = perudo(22, 3, 444)
    game.play(0, Bid(5, 6))
    assert KnockedOut(1) in game.play(1, Calza())
    game.send(2, Leave())
    assert game.table.places == (1, 3, 2)


def test_the_proof_covers_cups_that_shrink_and_grow():
    game = Refereed("perudo")
    game.table.seeds = [new_seed("seed")]
    history = game.begin()
    history += game.play(0, Bid(15, 2)) + game.play(1, Call()) + game.play(0, Bid(1, 2))
    history += game.play(1, Bid(1, 3))
    sixes = sum(die in (1, 6) for cup in game.table.game.cups for die in cup)
    history += game.play(2, Bid(sixes, 6)) + game.play(0, Calza())
    history += game.send(1, Leave()) + game.send(2, Leave())
    proof = proof_of(game.table, history)
    assert list(map(len, proof.rolls)) == [5, 5, 5, 4, 5, 5, 5, 5, 5, 5, 5]
    assert fair_dice.holds(proof.commitment, proof.seed, proof.words, proof.rolls)
