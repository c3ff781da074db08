"""Exactly once and in order, with several workers, on both kinds of Redis."""

import pytest

from service.queues import queue_named
from service.store import keys
from service.store.inboxes import LEASE
from service.store.outboxes import OUTBOX_LENGTH
from tests.support.rig import MINUTE, Rig, card_in
from workers.advancer import Advancer


@pytest.fixture
def game(store_url):
    with Rig(store_url) as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        rig.deal(group, [anna, ben])
        # Only the tests themselves go through RQ, which is slow on fakeredis.
        rig.through_rq = True
        for name in ("advance", "deliver"):
            queue_named(name, rig.store.redis).empty()
        yield rig, card_in(group), anna, ben


def step_with_interruption(rig, monkeypatch, interruption):
    """One worker leases and works; `interruption` runs just before it commits."""
    commit = rig.store.inboxes.commit

    def late_commit(*arguments):
        monkeypatch.undo()
        interruption()
        return commit(*arguments)

    monkeypatch.setattr(rig.store.inboxes, "commit", late_commit)
    rig.advancer.step()


def test_a_worker_that_wakes_after_its_lease_ran_out_changes_nothing(game, monkeypatch):
    rig, card, anna, ben = game
    anna.tap(card, "43")
    rig.chance.dice = [3, 1, 6, 5]

    def another_worker_takes_over():
        rig.clock.now += LEASE + 1
        Advancer(rig.service, rig.chance).step()

    with rig.workers_down():
        tap = ben.tap(card, "Roll")
        step_with_interruption(rig, monkeypatch, another_worker_takes_over)
    assert rig.table().moves == 2 and rig.table().game.cup == (6, 5) and tap.answer.text.endswith("65")
    assert not any(message.text.endswith("31") for message in ben.chat.bot_messages)


def test_an_arrival_during_a_lease_is_neither_taken_by_another_nor_forgotten(game, monkeypatch):
    rig, card, anna, ben = game

    def ben_taps():
        ben.tap(card, "My dice")
        assert not Advancer(rig.service).step().is_busy

    with rig.workers_down():
        anna.tap(card, "43")
        step_with_interruption(rig, monkeypatch, ben_taps)
    assert all(tap.answer for tap in rig.telegram.taps.values())


def test_work_that_rests_on_a_record_changed_meanwhile_is_done_again(game, monkeypatch):
    rig, card, anna, ben = game

    def ben_moves_to_tokyo():
        ben.say("/timezone Tokyo")
        Advancer(rig.service).step()

    with rig.workers_down():
        anna.tap(card, "43")
        step_with_interruption(rig, monkeypatch, ben_moves_to_tokyo)
        assert rig.table().moves == 0
    assert rig.table().moves == 1 and rig.table().turn.quiet.zone == "Asia/Tokyo"


def test_a_record_in_a_newer_format_is_left_alone_with_its_input(game):
    rig, card, anna, _ = game
    key = keys.TABLE + rig.table().code
    rig.store.redis.hset(key, "f", 99)
    stored = rig.store.redis.hgetall(key)
    anna.tap(card, "43")
    assert rig.store.redis.hgetall(key) == stored

    rig.store.redis.hset(key, "f", 1)
    rig.clock.now += 2 * MINUTE
    rig.advancer.step()
    assert rig.table().moves == 1


def test_an_outbox_that_cannot_drain_keeps_only_its_latest_messages(game):
    rig, _, anna, _ = game
    rig.telegram.fail_next("sendMessage", anna.chat, 429, retry_after=MINUTE)
    anna.say("/games")
    with rig.workers_down():
        for n in range(OUTBOX_LENGTH + 5):
            anna.say(f"/name Anna {n}")
    assert rig.store.redis.llen(f"{keys.OUTBOX}tg:{anna.id}") == OUTBOX_LENGTH
    assert rig.store.usage.counters()["outbox_overflows"] == 6 + 5  # Hers, and edits of the card.
    assert rig.store.outboxes.latest(f"tg:{anna.id}").text[1] == f"Anna {OUTBOX_LENGTH + 4}"


def test_jobs_carry_no_payload(game):
    rig, card, anna, _ = game
    with rig.workers_down():
        anna.tap(card, "43")
        [job] = queue_named("advance", rig.store.redis).jobs
        assert (job.func_name, list(job.args), job.kwargs) == ("workers.advance.advance", [], {})
