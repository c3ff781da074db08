"""A short chaos run on real processes, and faults planted to show that the checker sees them."""

import copy
import math
from contextlib import contextmanager
from random import Random

import msgspec
import pytest

from benchmarks.chaos.checker import check
from benchmarks.chaos.evidence import Strike
from benchmarks.chaos.players import Players
from benchmarks.chaos.run import Plan, run
from service.store import keys
from tests.support.rig import Rig


def test_nothing_is_lost_when_everything_is_killed_and_redis_fills_up(tmp_path):
    plan = Plan(inputs=0, kills=4, strikes=2, groups=3, lives=1, pause=0.02, long_hangs=False)
    evidence, faults = run(plan, tmp_path)
    verdict = check(evidence, resume_within=math.inf)
    assert verdict.violations == []
    assert [strike.what for strike in evidence.strikes] == ["web + worker + worker + redis", "a full Redis"]
    assert faults["repeated webhooks"] and not faults["inputs set aside"]
    assert verdict.counts["games"] >= plan.groups and verdict.counts["reveals and recaps"]


@contextmanager
def one_group():
    with Rig() as rig:
        post = rig.telegram.sink

        def post_and_acknowledge(update):
            post(update)
            rig.telegram.acknowledged.append(update)

        rig.telegram.sink = post_and_acknowledge
        players = Players(rig.telegram, Random(4), groups=1, lives=1, pause=0)
        players.games, players.share_with_a_computer = ["liars"], 0
        yield rig, players


def play_out(rig, players):
    for _ in range(30):
        players.step(new_games=False)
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
def test_the_checker_sees_a_fault_planted_in_an_inbox(plant, expected):
    with one_group() as (rig, players):
        with rig.workers_down():
            players.step()
            plant(rig, f"{keys.INBOX}tg:{players.parties[0].group.id}")
        assert expected in kinds(play_out(rig, players))


def test_the_checker_sees_dice_changed_in_the_store():
    with one_group() as (rig, players):
        players.step()
        table = rig.table()
        cups = tuple(tuple(sorted(die % 6 + 1 for die in cup)) for cup in table.game.cups)
        table.game = msgspec.structs.replace(table.game, cups=cups)
        rig.store.redis.hset(keys.TABLE + table.code, "d", msgspec.json.encode(table))
        assert kinds(play_out(rig, players)) == {"dice"}


def test_the_checker_sees_a_table_whose_card_was_lost():
    with one_group() as (rig, players):
        players.step()
        rig.telegram.fail_next(chat=players.parties[0].group, status=400, times=99)
        assert kinds(play_out(rig, players)) == {"stuck"}


@pytest.fixture(scope="module")
def clean_game():
    with one_group() as (rig, players):
        players.step()
        return play_out(rig, players)


def news_named(evidence, name):
    [table] = evidence.tables.values()
    return next(news for entry in table.log for news in entry.news if news[0] == name)


def punish_the_wrong_seat(evidence):
    reveal = news_named(evidence, "CupsLifted")
    caller, bidder = reveal[1], reveal[2][1]
    reveal[-1] = caller + bidder - reveal[-1]


def change_a_bid(evidence):
    bid = news_named(evidence, "BidPlaced")[2]
    bid[1] = bid[1] % 6 + 1


def give_a_life(evidence):
    next(iter(evidence.tables.values())).lives[0] += 1


def reverse_the_posts(evidence):
    next(iter(evidence.groups.values())).posts.reverse()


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
