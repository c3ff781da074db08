"""A short chaos run on real processes, and faults planted to show that the checker sees them."""

import copy
import math
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import msgspec
import pytest

from benchmarks.chaos.checker import check
from benchmarks.chaos.evidence import Loss, Notice, Outage, Strike
from benchmarks.chaos.players import Habits, Players, log_of
from benchmarks.chaos.run import run
from benchmarks.chaos.setups import SMS, TG, WEB, Failover, Kill, PowerCut, Restore, Setup
from benchmarks.chaos.timeouts import Timeout, time_given
from service.store import keys
from service.table import clocks
from tests.support.machine import REDIS_PROGRAMS, find_program
from tests.support.rig import Rig

LIARS = Habits(games=("liars",), lives=1, computers=0)


class Briefly:
    def __init__(self, faults, pause=0.0):
        self._faults, self._pause = faults, pause

    def pause(self, inputs):
        return self._pause

    def await_next_strike(self, faults, sleep):
        return faults < self._faults


def test_nothing_is_lost_on_any_channel_when_everything_is_killed_and_redis_fails_over(tmp_path):
    find_program(*REDIS_PROGRAMS)
    parties = (Habits(lives=1), Habits((TG, SMS, WEB), lives=1))
    faults = (Kill(("web", "worker 1", "worker 2", "redis")), Failover())
    evidence = run(Setup("short", parties, faults, long_hangs=False), tmp_path, Briefly(faults=5))
    verdict = check(evidence, resume_within=math.inf)
    assert verdict.violations == []
    assert [each.what for each in evidence.strikes] == ["killing web + worker + worker + redis", "a failover"]
    assert not evidence.counts["inputs set aside"]
    assert all(verdict.counts[f"inputs by {channel}"] for channel in (TG, SMS, WEB))
    assert verdict.counts["games"] >= len(parties) and verdict.counts["reveals and recaps"]


def test_rounds_are_dealt_again_after_a_power_cut_and_a_restore(tmp_path):
    find_program(*REDIS_PROGRAMS)
    faults = (PowerCut(others=(), seconds=0.3), Restore(seconds=0))
    setup = Setup("short", (replace(LIARS, lives=2),), faults, snapshots_only=True, long_hangs=False)
    evidence = run(setup, tmp_path, Briefly(faults=2, pause=0.3))
    assert check(evidence, resume_within=math.inf).violations == []
    assert (
        len(evidence.losses) == 2 and check(evidence).counts["games dealt again after a loss or a failover"]
    )


@pytest.fixture(scope="module")
def one_party(empty_store):
    @contextmanager
    def make(habits=LIARS):
        with Rig(empty_store()) as rig:
            post = rig.telegram.sink

            def post_and_acknowledge(update):
                post(update)
                rig.telegram.acknowledged.append(update)

            rig.telegram.sink = post_and_acknowledge
            yield rig, Players([habits], Random(4), rig.telegram, rig.twilio)

    return make


def play_out(rig, players):
    players.is_closing = True
    for _ in range(120):
        players.step()
        if players.are_done:
            break
        rig.wait(1)
    return players.evidence(rig.store.directory)


def kinds(evidence):
    return {violation.kind for violation in check(evidence).violations}


def lose_an_input(rig, inbox):
    rig.store.redis.lpop(inbox)


def forget_what_was_seen(rig, _):
    rig.store.redis.delete(*rig.store.redis.keys(f"{keys.SEEN}*"))
    rig.telegram.redeliver(rig.telegram.updates[-2])


def swap_two_inputs(rig, inbox):
    opening, first, second = (rig.store.redis.lpop(inbox) for _ in range(3))
    rig.store.redis.lpush(inbox, first, second, opening)


@pytest.mark.parametrize(
    ("plant", "expected"),
    [(lose_an_input, "lost"), (forget_what_was_seen, "doubled"), (swap_two_inputs, "reordered")],
)
def test_the_checker_sees_a_fault_planted_in_an_inbox(one_party, plant, expected):
    with one_party() as (rig, players):
        with rig.workers_down():
            players.step()
            plant(rig, f"{keys.INBOX}tg:{players.parties[0].group.id}")
        assert expected in kinds(play_out(rig, players))


def test_the_checker_sees_dice_changed_in_the_store(one_party):
    with one_party() as (rig, players):
        players.step()
        table = rig.table()
        hands = tuple(tuple(sorted(die % 6 + 1 for die in hand)) for hand in table.game.cups)
        games = (msgspec.structs.replace(table.game, cups=hands),)
        table.cups = msgspec.structs.replace(table.cups, games=games)
        rig.store.redis.hset(keys.TABLE + table.code, "d", msgspec.json.encode(table))
        assert kinds(play_out(rig, players)) == {"dice"}


def test_the_checker_sees_a_table_whose_card_was_lost(one_party):
    with one_party() as (rig, players):
        players.step()
        rig.telegram.fail_next(chat=players.parties[0].group, status=400, times=99)
        assert "stuck" in kinds(play_out(rig, players))


def test_the_checker_follows_several_cups_and_sees_a_move_in_the_wrong_one(one_party):
    with one_party(replace(LIARS, channels=(TG, SMS, TG), cups=3)) as (rig, players):
        players.step()
        evidence = play_out(rig, players)
    assert kinds(evidence) == set() and check(evidence).counts["games with several cups"] == 1
    bid = news_named(evidence, "BidPlaced")
    bid[-2] = (bid[-2] + 1) % 3
    assert "rules" in kinds(evidence)


def test_the_checker_follows_perudo_and_sees_a_miscount(one_party):
    with one_party(replace(LIARS, channels=(TG, SMS, TG), games=("perudo",))) as (rig, players):
        players.step()
        evidence = play_out(rig, players)
    assert kinds(evidence) == set() and check(evidence).counts["palifico rounds"]
    news_named(evidence, "CupsLifted")[4] += 1
    assert "rules" in kinds(evidence)


@pytest.mark.parametrize("is_planted", [False, True])
def test_the_checker_sees_a_turn_go_to_a_device_that_was_unlinked(one_party, is_planted):
    with one_party(replace(LIARS, channels=(TG, TG), in_group=False, linked=(SMS,))) as (rig, players):
        while not rig.store.redis.exists(keys.TABLES):
            players.step()
        [anna, _] = players.parties[0].players
        anna.second.say("/notify here")
        anna.is_linked = not is_planted
        for _ in range(10):
            players.step()
        found = kinds(play_out(rig, players))
    assert "leak" in found if is_planted else not found


def test_the_checker_sees_a_round_go_on_after_a_loss(one_party):
    with one_party() as (rig, players):
        players.step()
        code, now = rig.table().code, rig.clock.now
        undone = {code: log_of(rig.store.directory, code)}
        rig.wait(1)
        evidence = play_out(rig, players)
    evidence.losses = [Loss(saving_from=now, saved_at=now, at=now, undone=undone, unsafe_from=None)]
    assert kinds(evidence) == {"replayed"}


@contextmanager
def a_turn_begins(one_party, channel, timeout, provider_fails=False):
    """Two players are dealt a game with turns of two minutes, and nobody moves."""
    habits = replace(LIARS, channels=(channel,) * 2, in_group=False, lives=2, turn=120, timeouts=(timeout,))
    with one_party(habits) as (rig, players):
        players.step()
        players.step()
        if provider_fails:
            rig.telegram.fault = rig.twilio.fault = lambda *_: 500
        players.step()
        assert rig.table().status == "playing"
        yield rig, players


def start_clocks_before_notices_arrive(monkeypatch):
    monkeypatch.setattr(clocks, "await_notice", clocks.hold)


def run_clocks_through_outages(monkeypatch):
    run_clocks = clocks.run_clocks

    def run_blindly(ruling):
        ruling.world = msgspec.structs.replace(ruling.world, outages=())
        run_clocks(ruling)

    monkeypatch.setattr(clocks, "run_clocks", run_blindly)


@pytest.mark.parametrize(("channel", "timeout"), [(TG, "standin"), (SMS, "penalty")])
def test_the_checker_accepts_a_timeout_after_a_whole_turn(one_party, channel, timeout):
    with a_turn_begins(one_party, channel, timeout) as (rig, players):
        players.parties[0].look()
        rig.wait(121)
        verdict = check(play_out(rig, players))
    assert verdict.violations == []
    assert verdict.counts[f"timeouts by {channel}"] == verdict.counts[f"timeouts with a {timeout}"] == 1


@pytest.mark.parametrize("channel", [TG, SMS])
@pytest.mark.parametrize("is_planted", [False, True])
def test_the_checker_sees_a_timeout_with_no_notice(one_party, channel, is_planted, monkeypatch):
    if is_planted:
        start_clocks_before_notices_arrive(monkeypatch)
    with a_turn_begins(one_party, channel, "penalty", provider_fails=True) as (rig, players):
        rig.wait(130)
        rig.telegram.fault = rig.twilio.fault = None
        rig.wait(61)
        found = kinds(play_out(rig, players))
    assert "unwarned" in found if is_planted else not found


@pytest.mark.parametrize("is_planted", [False, True])
def test_the_checker_sees_a_timeout_that_counted_an_outage(one_party, is_planted, monkeypatch):
    if is_planted:
        run_clocks_through_outages(monkeypatch)
    with a_turn_begins(one_party, TG, "penalty") as (rig, players):
        players.parties[0].look()
        outage = Outage("service", rig.clock.now, rig.clock.now + 30)
        rig.store.heartbeat.beat("worker")
        rig.clock.now = outage.end
        while rig.table().lives == (2, 2):
            rig.store.heartbeat.beat("worker")
            rig.wait(4)
        evidence = play_out(rig, players)
    evidence.outages = [outage]
    assert kinds(evidence) == ({"hurried"} if is_planted else set())


@pytest.mark.parametrize("is_planted", [False, True])
def test_the_checker_sees_a_timeout_overrule_a_text_that_missed_the_webhook(one_party, is_planted):
    with a_turn_begins(one_party, SMS, "penalty") as (rig, players):
        players.parties[0].look()
        rig.check("sms")
        rig.wait(110)
        sink, rig.twilio.sink = rig.twilio.sink, lambda *_: 502
        players.step()
        if is_planted:  # Twilio's list hides it for a while, and so gives a false proof.
            missed, rig.twilio.received = rig.twilio.received, []
        rig.twilio.sink = sink
        rig.wait(30)
        if is_planted:
            rig.twilio.received = missed
            rig.check("sms")
        found = kinds(play_out(rig, players))
    assert found == ({"overruled"} if is_planted else set())


@pytest.mark.parametrize(
    ("channel", "outages", "given"),
    [
        (SMS, [("service", 10, 15)], 100),
        (SMS, [("service", 10, 40)], 75),
        (SMS, [("service", -30, 10), ("service", 90, 200)], 85),
        (SMS, [("polling", 10, 40), ("Twilio", 10, 90)], 100),
        (TG, [("polling", 10, 40), ("service", 20, 50)], 60),
        (WEB, [("webhook", 10, 90)], 102),
    ],
)
def test_an_outage_counts_only_for_its_channel_and_a_providers_is_given_back_whole(channel, outages, given):
    timeout, notice = (
        Timeout("Ann", turn=1, began=0, at=100),
        Notice("K7QM", "Ann", turn=1, at=0, channel=channel),
    )
    assert round(time_given(timeout, notice, [Outage(*each) for each in outages])) == given


@pytest.fixture(scope="module")
def clean_game(one_party):
    with one_party() as (rig, players):
        players.step()
        return play_out(rig, players)


def news_named(evidence, name):
    [table] = evidence.tables.values()
    return next(news for entry in table.log for news in entry.news if news[0] == name)


def punish_the_wrong_seat(evidence):
    reveal = news_named(evidence, "CupsLifted")
    caller, bidder = reveal[1], reveal[2][1]
    reveal[5] = caller + bidder - reveal[5]


def change_a_bid(evidence):
    bid = news_named(evidence, "BidPlaced")[2]
    bid[1] = bid[1] % 6 + 1


def give_a_life(evidence):
    next(iter(evidence.tables.values())).lives[0] += 1


def reverse_the_posts(evidence):
    evidence.parties[0].posts.reverse()


def post_dice_in_the_group(evidence):
    evidence.parties[0].posts.append("Your dice: 1 2 3 4 5")


def drop_the_private_messages(evidence):
    evidence.sightings = [each for each in evidence.sightings if not each.by_message]


def forget_that_it_was_sent(evidence):
    evidence.sent.pop()


def strike_long_before_play(evidence):
    evidence.strikes = [Strike("web", evidence.sent[0].at - 10.5)]


@pytest.mark.parametrize(
    ("tamper", "expected"),
    [
        (punish_the_wrong_seat, "rules"),
        (change_a_bid, "rules"),
        (give_a_life, "rules"),
        (reverse_the_posts, "untold"),
        (post_dice_in_the_group, "leak"),
        (drop_the_private_messages, "untold"),
        (forget_that_it_was_sent, "invented"),
        (strike_long_before_play, "slow"),
    ],
)
def test_the_checker_sees_a_fault_planted_in_the_evidence(clean_game, tamper, expected):
    evidence = copy.deepcopy(clean_game)
    evidence.strikes = [Strike("web", evidence.sent[0].at - 9.5)]
    assert kinds(evidence) == set()
    tamper(evidence)
    assert expected in kinds(evidence)
