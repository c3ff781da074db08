"""The referee alone: a table and a command go in, and a table and events come out."""

import copy

import pytest
from msgspec import Struct
from msgspec.structs import astuple

from engine.events import Claimed, CupLifted, Dealt, GameOver, KnockedOut, Left, Penalised, Rolled
from engine.fair_dice import MOST_WORDS
from engine.moves import Bid, Call, Claim, Illegal, Roll
from service.table import clocks
from service.table.commands import (
    Abandon,
    Again,
    Away,
    BidFace,
    HoldQuantity,
    Join,
    Kick,
    Leave,
    Pause,
    PlanCall,
    Resume,
    SayMyDice,
    Shake,
    Signal,
    UseOptions,
)
from service.table.events import (
    AskedAgain,
    Booked,
    Finished,
    Nudge,
    Refused,
    Repeated,
    TimedOut,
    TurnNotice,
    Voted,
    Why,
)
from service.table.opening import with_seed
from service.table.options import HOUR, BadOption
from service.table.quiet import DEFAULT_HOURS, Quiet
from service.table.ruling import Order
from tests.support.rig import at
from tests.support.tables import Refereed, begun


def test_the_table_that_is_passed_in_is_never_changed():
    game = begun()
    before, kept = game.table, copy.deepcopy(game.table)
    game.play(0, Claim(54))
    assert before == kept != game.table


def test_a_round_from_the_deal_to_the_end():
    game = Refereed("mia lives=1")
    assert game.begin(5, 4) == [Dealt(1, 0), TurnNotice(0)]
    assert game.send(0, SayMyDice()) == [Claimed(0, 54), TurnNotice(1)]
    game.dice = [3, 1]
    assert game.play(1, Roll()) == [Rolled(1)]
    game.play(1, Claim(66))
    lifted = CupLifted(2, Claimed(1, 66), 31, 1, 1)
    assert game.play(2, Call()) == [lifted, KnockedOut(1), GameOver((0, 2)), Finished()]
    assert game.table.status == "finished"


def test_a_stand_in_repeats_its_claim_when_asked():
    game = begun("mia norepeat")
    game.play(0, Claim(54))
    game.send(0, Away())
    assert game.send(1, Again()) == [AskedAgain(1, 0), Repeated(0)]


def test_a_bid_takes_two_taps():
    game = begun("liars")
    assert game.send(0, BidFace(5)) == [Refused(Why.QUANTITY_FIRST)]
    assert game.send(0, HoldQuantity(16)) == [Refused(Illegal.NO_SUCH_QUANTITY)]
    assert game.send(0, HoldQuantity(3)) == []
    assert game.send(0, BidFace(6))[0].bid == Bid(3, 6)
    assert game.send(1, HoldQuantity(3)) == [Refused(Illegal.TOO_LOW)]


@pytest.mark.parametrize(
    ("options", "seat", "command", "details", "why"),
    [
        ("mia", 1, SayMyDice(), {}, Illegal.NOT_YOUR_TURN),
        ("mia", 0, SayMyDice(), {"for_turn": 7}, Why.OLD_BUTTON),
        ("mia", 0, SayMyDice(), {"sent": 1.0}, Why.SENT_TOO_EARLY),
        ("mia", 0, SayMyDice(), {"by_sms": True, "sent": 1.0}, Why.NOT_TOLD),
        ("mia", 0, HoldQuantity(2), {}, Illegal.OTHER_GAME),
        ("mia", 0, BidFace(2), {}, Illegal.OTHER_GAME),
        ("liars", 0, SayMyDice(), {}, Illegal.OTHER_GAME),
        ("mia", 1, PlanCall(Claim(77)), {}, Why.BAD_PLAN),
        ("liars", 1, PlanCall(Claim(65)), {}, Why.BAD_PLAN),
        ("mia", 0, UseOptions(BadOption("unknown", "x")), {}, Why.ALREADY_BEGUN),
        ("mia", 0, Resume(), {}, Why.NOT_PAUSED),
    ],
)
def test_a_refusal_changes_nothing(options, seat, command, details, why):
    game = begun(options)
    game.send(seat, Signal.LOOK)
    before = game.table
    assert game.send(seat, command, **details) == [Refused(why)]
    assert game.table == before


def test_a_slow_player_is_nudged_twice_and_then_stood_in_for():
    game = begun()
    assert game.wait(2 * HOUR - 1) == []
    assert game.wait(1) == [Nudge(0, last_call=False)]
    assert game.wait(1.6 * HOUR) == [Nudge(0, last_call=True)]
    timed_out, claim, notice = game.wait(0.4 * HOUR)
    assert (timed_out, claim.seat, notice) == (TimedOut(0), 0, TurnNotice(1))
    assert game.table.seats[0].away


def test_a_penalty_costs_a_life_and_not_the_seat():
    game = begun("mia timeout=penalty")
    assert Penalised(0) in game.wait(4 * HOUR)
    assert game.table.lives == (5, 6, 6) and not game.table.seats[0].away


def test_the_clock_stands_still_at_night_in_a_pause_and_in_an_outage():
    game = begun(quiet={"tg:2": Quiet("Europe/Berlin", *DEFAULT_HOURS)})
    game.now = at("2027-01-12 21:00")
    game.play(0, Claim(31))
    assert clocks.deadline(game.table) == at("2027-01-13 11:00")
    game.now = at("2027-01-13 08:30")
    game.send(2, Pause())
    game.wait(HOUR)
    game.send(2, Resume())
    game.outages = [(game.now, game.now + HOUR)]
    game.wait(HOUR)
    assert clocks.deadline(game.table) == at("2027-01-13 13:00")


def test_a_plan_tells_nobody_and_calls_only_a_claim_that_is_high_enough():
    for claim, is_called in ((64, False), (11, True)):
        game = begun()
        assert game.send(1, PlanCall(Claim(65))) == []
        assert (TurnNotice(1) in game.play(0, Claim(claim))) != is_called
        assert any(isinstance(event, CupLifted) for event in game.wait(15)) == is_called


def test_a_latecomer_is_booked_and_a_leaver_voids_the_round():
    game = begun()
    assert game.order(Order(Join(), "tg:9", "Zoe")) == [Booked()]
    game.play(0, Claim(54))
    assert game.send(0, Leave()) == [Left(0), Dealt(2, 1), TurnNotice(1)]


def test_a_vote_needs_most_of_those_who_are_there():
    game = begun()
    assert game.send(0, Kick("cleo")) == [Voted(0, 2)]
    assert Left(2) in game.send(1, Kick("#3"))
    game.send(0, Abandon())
    assert Finished() in game.send(1, Away())
    assert game.table.ending == "abandoned"


def changeable_parts(value):
    """Every list, dict and struct in it that can be changed in place."""
    is_struct = isinstance(value, Struct)
    if isinstance(value, list | dict) or (is_struct and not value.__struct_config__.frozen):
        yield value
    parts = astuple(value) if is_struct else list(value.values()) if isinstance(value, dict) else value
    for part in parts if isinstance(parts, list | tuple) else ():
        yield from changeable_parts(part)


def test_the_referees_copy_of_a_table_shares_nothing_that_can_be_changed():
    game = Refereed(players=("tg:1", "tg:2", "tg:3", "tg:4"))
    game.table = with_seed(game.table, "seed", "spare")
    game.send(0, Shake("banana"))
    game.begin()
    game.play(0, Claim(21))
    game.send(3, Away())
    game.send(0, Abandon())
    game.order(Order(Join(), "tg:5", "Emil"))
    table, copy = game.table, game.table.copy()
    assert table.votes and table.booked and table.seats[3].absence and table.open_bluffs
    assert copy == table
    assert {*map(id, changeable_parts(copy))}.isdisjoint(map(id, changeable_parts(table)))


def test_a_nudge_that_we_are_late_for_waits_for_the_morning():
    game = begun(quiet={"tg:2": Quiet("Europe/Berlin", *DEFAULT_HOURS)})
    game.now = at("2027-01-12 19:00")
    game.play(0, Claim(31))
    assert game.wait(4 * HOUR) == []
    assert clocks.next_look(game.table) == at("2027-01-13 08:00")
    assert game.wait(9 * HOUR) == [Nudge(1, last_call=False)]


def test_no_more_words_are_shaken_in_than_the_seed_has_salts_for():
    game = Refereed()
    for number in range(MOST_WORDS):
        game.send(0, Shake(str(number)))
    assert game.send(0, Shake("more")) == [Refused(Why.ENOUGH_WORDS)]
