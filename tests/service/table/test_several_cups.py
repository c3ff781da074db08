"""Several cups at the referee: whose turn it is, the seats' clocks, plans, and moves that miss their cup."""

import pytest

from engine.events import Claimed, CupLifted, Dealt, Penalised, Voided
from engine.moves import Bid, Call, Claim, Illegal, Roll
from service.table import clocks
from service.table.commands import Away, Leave, Pause, PlanAuto, PlanCall, Resume
from service.table.events import LastRound, OutOfTime, Refused, TimedOut, TurnNotice, Why, news_in
from service.table.options import HOUR, MINUTE
from service.table.quiet import DEFAULT_HOURS, Quiet
from tests.support.rig import at
from tests.support.tables import Refereed, begun

ANNA, BEN, CLEO = range(3)
RED, BLUE, GREEN = range(3)


def all_with_cleo(options="", first=43, second=43):
    """Green, blue and red wait for Cleo, in that order. All hold 31, so every claim is a lie."""
    game = begun(f"mia cups=each {options}", *[3, 1] * 4)
    for seat, move in ((BEN, Claim(first)), (ANNA, Claim(32)), (BEN, Roll()), (BEN, Claim(second))):
        game.play(seat, move)
    return game


def two_claims_for_cleo(options="", first=43, second=43):
    """Blue and then red wait for Cleo. Green, which she opened, waits for Anna."""
    game = all_with_cleo(options, first, second)
    game.play(CLEO, Claim(31))
    game.now += 10
    return game


def deadline_of(game, seat):
    return clocks.deadline(game.table, game.table.turn_of(seat)) - game.now


@pytest.mark.parametrize(
    ("option", "seats", "count"), [("each", 2, 2), ("each", 5, 5), ("4", 2, 4), ("1", 3, 1)]
)
def test_the_number_of_cups(option, seats, count):
    game = begun(f"liars cups={option}", players=[f"tg:{n}" for n in range(seats)])
    assert len(game.table.cups.games) == count


def test_a_cup_each_means_six_at_most():
    assert Refereed("mia cups=each").table.options.cups_for(12) == 6


def test_cups_are_answered_one_at_a_time_and_the_longest_waiting_first():
    game, answered = all_with_cleo(), []
    for move in (Claim(31), Roll(), Claim(54), Call()):
        answered.append(game.play(CLEO, move)[0].cup)
    assert answered == [GREEN, BLUE, BLUE, RED]


def test_a_cup_that_arrives_behind_another_brings_no_notice_and_no_more_time():
    game = begun("mia cups=each")
    game.wait(HOUR)
    assert TurnNotice not in map(type, game.play(BEN, Claim(43)))
    assert deadline_of(game, CLEO) == 3 * HOUR


def test_a_clock_starts_when_a_cup_comes_to_an_idle_seat_and_again_after_each_cup():
    game = all_with_cleo()
    game.wait(HOUR)
    game.play(CLEO, Claim(31))
    assert (deadline_of(game, CLEO), deadline_of(game, ANNA)) == (4 * HOUR, 4 * HOUR)
    game.wait(HOUR)
    game.play(CLEO, Roll())
    assert deadline_of(game, CLEO) == 3 * HOUR
    game.play(CLEO, Claim(54))
    assert (deadline_of(game, CLEO), deadline_of(game, ANNA)) == (4 * HOUR, 3 * HOUR)


def test_a_pause_stops_every_seats_clock():
    game = two_claims_for_cleo()
    game.send(BEN, Pause())
    game.run_for(5 * MINUTE)
    assert game.play(CLEO, Call()) == [Refused(Why.PAUSED)]
    game.send(BEN, Resume())
    assert deadline_of(game, ANNA) == deadline_of(game, CLEO) == 4 * HOUR - 10


def test_a_penalty_covers_all_waiting_cups_for_one_life():
    game = all_with_cleo("timeout=penalty")
    news = news_in(game.run_for(4 * HOUR + 1))
    assert [event.seat for event in news if isinstance(event, Penalised)] == [CLEO]
    assert game.table.lives == (6, 6, 5)
    assert [cup.round for cup in game.table.cups.games] == [2, 2, 2]
    assert deadline_of(game, CLEO) == pytest.approx(4 * HOUR, abs=2)


def test_one_timeout_hands_all_waiting_cups_to_the_stand_in():
    game = all_with_cleo()
    news = news_in(game.wait(4 * HOUR))
    assert news.count(TimedOut(CLEO)) == 1
    assert {event.cup for event in news if event.by_stand_in} == {RED, BLUE, GREEN}


def test_when_someone_leaves_every_round_is_dealt_again_and_nobody_pays():
    game = two_claims_for_cleo()
    events = game.send(BEN, Leave())
    assert Voided in map(type, events) and game.table.lives == (6, 0, 6)
    assert not any(cup.claims for cup in game.table.cups.games)


def test_in_mia_the_first_player_out_ends_the_game_in_every_cup():
    game = two_claims_for_cleo("lives=1")
    game.play(CLEO, Call())
    assert game.table.ending == "played" and game.table.lives == (1, 0, 1)


def test_when_time_is_up_each_cup_finishes_its_round_and_none_is_dealt():
    game = two_claims_for_cleo("ends=1h")
    assert LastRound() in game.run_for(HOUR)
    for seat in (CLEO, CLEO, ANNA):
        assert not game.table.ending
        game.now += 10
        assert Dealt not in map(type, game.play(seat, Call()))
    assert game.table.ending == "played" and game.table.lives == (5, 4, 6)


def test_last_rounds_that_take_too_long_are_all_void():
    game = two_claims_for_cleo("ends=1h timeout=wait")
    assert OutOfTime() in game.run_for(5 * HOUR)
    assert game.table.ending == "played" and game.table.lives == (6, 6, 6)


def test_a_plan_waits_for_the_first_cup_that_it_fits():
    game = two_claims_for_cleo(first=43, second=65)
    game.send(CLEO, PlanCall(Claim(65)))
    assert not news_in(game.run_for(MINUTE))
    game.play(CLEO, Call())
    [call] = (event for event in game.run_for(MINUTE) if isinstance(event, CupLifted))
    assert (call.cup, call.caller, call.by_stand_in) == (RED, CLEO, False)


def test_a_plan_takes_one_cup_and_its_owner_is_called_for_the_next():
    game = begun("mia cups=each", *[3, 1] * 4)
    game.play(CLEO, Claim(31))
    game.send(CLEO, PlanCall(Claim(65)))
    for seat, move in ((BEN, Claim(66)), (ANNA, Claim(32)), (BEN, Roll()), (BEN, Claim(66))):
        game.play(seat, move)
    events = game.run_for(MINUTE)
    assert [event.cup for event in events if isinstance(event, CupLifted)] == [BLUE]
    assert TurnNotice(CLEO, follows=False) in events and game.table.turn_of(CLEO).cup == RED


@pytest.mark.parametrize("cups", ["1", "each"])
def test_play_my_next_turn_lasts_until_that_turn_though_the_round_ends_first(cups):
    game = begun(f"mia cups={cups}", 3, 1, 3, 1, 3, 1)
    if cups == "each":
        game.play(CLEO, Claim(31))
    game.send(CLEO, PlanAuto())
    game.play(ANNA, Claim(66))
    if cups == "each":
        game.send(ANNA, Leave())
    else:
        game.play(BEN, Call())
        game.play(ANNA, Claim(31))
        game.play(BEN, Roll())
    game.play(BEN, Claim(43))
    game.run_for(MINUTE)
    assert game.table.seats[CLEO].own_turns == 1 + (cups == "each") and game.table.seats[CLEO].plan is None


def test_a_button_for_a_cup_that_has_moved_on_is_refused():
    game = two_claims_for_cleo()
    button = game.table.turn_of(CLEO).number
    game.play(CLEO, Call(), for_turn=button)
    game.now += MINUTE
    cups = game.table.cups
    assert game.play(CLEO, Call(), for_turn=button) == [Refused(Why.OLD_BUTTON)]
    assert game.table.cups == cups


def test_a_button_outlasts_moves_in_other_cups():
    game = two_claims_for_cleo()
    button = game.table.turn_of(CLEO).number
    game.play(ANNA, Call())
    assert game.play(CLEO, Call(), for_turn=button)[0].cup == BLUE


def test_a_move_for_a_round_that_was_voided_on_its_way_is_refused():
    game = begun("liars cups=each")
    button, typed_at = game.table.turn_of(CLEO).number, game.now
    game.now += 30
    game.send(BEN, Leave())
    assert game.play(CLEO, Bid(1, 2), for_turn=button) == [Refused(Why.OLD_BUTTON)]
    assert game.play(CLEO, Bid(1, 2), sent=typed_at) == [Refused(Why.NOT_TOLD)]


def test_a_typed_move_waits_until_the_next_cup_has_been_shown():
    game = two_claims_for_cleo()
    game.is_delivering = False
    game.play(CLEO, Call())
    game.now += 10 * MINUTE
    assert game.play(CLEO, Roll()) == [Refused(Why.NOT_TOLD)]


def test_with_no_cup_waiting_a_move_is_refused():
    assert all_with_cleo().play(ANNA, Call()) == [Refused(Illegal.NOT_YOUR_TURN)]


@pytest.mark.parametrize(("by_sms", "delay"), [(False, 0), (False, 1), (True, 0), (True, 4)])
def test_a_repeated_call_does_not_hit_the_next_cup(by_sms, delay):
    game = two_claims_for_cleo()
    game.play(CLEO, Call(), by_sms=by_sms)
    game.now += delay
    assert game.play(CLEO, Call(), by_sms=by_sms) == [Refused(Why.REPEATED_CALL)]
    game.now += 10
    assert game.play(CLEO, Call(), by_sms=by_sms)[0].cup == RED


def test_a_repeated_call_does_not_hit_a_cup_that_arrives_just_after_the_first():
    game = begun("mia cups=each", *[3, 1] * 4)
    for seat, move in ((CLEO, Claim(31)), (BEN, Claim(43)), (ANNA, Claim(32)), (BEN, Roll())):
        game.play(seat, move)
    game.now += MINUTE
    game.play(CLEO, Call(), by_sms=True)
    game.now += 1
    assert Claimed(BEN, 66) in game.play(BEN, Claim(66))
    game.now += 1
    assert game.play(CLEO, Call(), by_sms=True) == [Refused(Why.REPEATED_CALL)]


def test_someone_who_has_just_acted_is_prompted_at_night_with_the_clock_stopped():
    game = Refereed("mia cups=each", quiet={"tg:2": Quiet("Europe/Berlin", *DEFAULT_HOURS)})
    game.now = at("2027-01-12 23:00")
    assert TurnNotice(BEN) not in game.begin()
    game.play(ANNA, Claim(43))
    game.play(BEN, Claim(43))
    assert game.table.turn_of(BEN).noticed
    assert game.now + deadline_of(game, BEN) == at("2027-01-13 12:00")


def test_going_away_hands_over_every_waiting_cup():
    game = all_with_cleo()
    game.send(CLEO, Away())
    game.run_for(MINUTE)
    assert game.table.turn_of(CLEO) is None and game.table.seats[CLEO].stand_in_turns >= 3
