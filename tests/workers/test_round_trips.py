"""What the jobs do in one step to spare round trips to Redis, and that each input still counts once."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from service.app.inputs import PlayerInput
from service.channels.sending import SENT, Sender
from service.chat.buttons import Target
from service.chat.text import plain
from service.features.tells.records import Habits
from service.queues import queue_named
from service.store import keys, outboxes
from service.store.inboxes import INBOXES_AT_ONCE, LEASE, TIMERS_AT_ONCE
from service.store.scripts import Scripts
from tests.support.rig import POLLING, card_in
from tests.support.waiting import until
from workers import runner
from workers.advancer import Advancer
from workers.rq_worker import ThreadWorker
from workers.runner import Progress, Runner
from workers.send_loop import SendLoop


@pytest.fixture
def scripts_run(monkeypatch):
    names, run_each = [], Scripts.run_each

    def noted(scripts, name, arguments, then=None):
        names.append(f"{name}+{then.name}" if then else name)
        return run_each(scripts, name, arguments, then)

    monkeypatch.setattr(Scripts, "run_each", noted)
    return names


def say(service, player, text, group="tg:-1", **details):
    said = PlayerInput(sender=f"tg:{player}", name=player, text=text, group=group, **details)
    service.intake.hear(f"{player} {text} {group}", said)


def work_off(service):
    while Advancer(service).step().is_busy:
        pass


def the_table(service):
    [table] = service.store.directory.tables()
    return table


@pytest.mark.parametrize("in_group", [True, False])
def test_a_typed_move_is_made_with_one_lease_and_one_commit(rig, scripts_run, in_group):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    with rig.workers_down():
        anna.say("/say 43", group if in_group else anna.chat)
        scripts_run.clear()
        rig.advancer.step()
        assert scripts_run == ["lease", "commit", "count"] and rig.table().moves == 1


def test_a_card_is_edited_without_a_call_to_the_store_from_the_sending_loop(rig, monkeypatch):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    threads, connect, card = set(), rig.store.redis.connection_pool.get_connection, card_in(group)

    def noted():
        threads.add(threading.current_thread().name)
        return connect()

    monkeypatch.setattr(rig.store.redis.connection_pool, "get_connection", noted)
    anna.tap(card, "43")
    assert "Anna says 43" in card.text and "settling" in threads and "sending" not in threads


def test_a_poll_is_stored_in_one_step_and_in_order(new_rig, scripts_run):
    with new_rig(**POLLING) as rig:
        group, *users = rig.friends("Anna", "Ben", "Cleo", "Dave")
        users[0].say("/mia", group)
        rig.telegram.sink = None
        for user in users[1:]:
            user.say("/join", group)
        scripts_run.clear()
        rig.check_telegram()
        assert scripts_run.count("accept") == 1
        assert [seat.name for seat in rig.table().seats] == ["Anna", "Ben", "Cleo", "Dave"]


def test_an_update_that_cannot_be_stored_costs_its_poll_nothing_else(new_rig):
    with new_rig(**POLLING) as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        anna.say("/mia", group)
        rig.telegram.sink = None
        anna.tap(card_in(group), "Join").update["callback_query"]["id"] = "\ud800"
        ben.say("/join", group)
        rig.check_telegram()
        assert [seat.name for seat in rig.table().seats] == ["Anna", "Ben"]


def before_the_next_commit(service, monkeypatch, interruption):
    def late_commit(*arguments):
        monkeypatch.undo()
        interruption()
        return service.store.inboxes.commit(*arguments)

    monkeypatch.setattr(service.store.inboxes, "commit", late_commit)


def test_a_forwarded_command_does_not_overtake_input_that_reached_its_table_first(service, monkeypatch):
    say(service, "Anna", "/mia")
    work_off(service)
    table = the_table(service)
    target = Target(table.code, table.stamp, table.turn_number)
    say(service, "Ben", "/join")
    before_the_next_commit(service, monkeypatch, lambda: say(service, "Cleo", "join", None, target=target))
    work_off(service)
    assert the_table(service).players() == ["tg:Anna", "tg:Cleo", "tg:Ben"]


def test_commands_that_another_worker_has_forwarded_only_in_part_count_once(service, monkeypatch):
    say(service, "Anna", "/mia")
    work_off(service)
    code = the_table(service).code
    say(service, "Anna", "/status", table=code)
    say(service, "Anna", "/dice", table=code)

    def another_worker_forwards_the_first():
        service.store.clock.now += LEASE + 1
        other = Advancer(service)
        batch = service.store.inboxes.lease()
        [(inbox, entries)] = batch.leased
        service.store.inboxes.commit([other._consume(inbox, entries[:1], batch).work])
        say(service, "Cleo", "join", None, target=Target(code, the_table(service).stamp, 0))

    before_the_next_commit(service, monkeypatch, another_worker_forwards_the_first)
    work_off(service)
    assert the_table(service).players() == ["tg:Anna", "tg:Cleo"]


def test_a_game_that_a_typed_move_ends_has_the_tap_of_the_same_batch_in_its_history(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia lives=1")
    with rig.workers_down():
        anna.tap(card_in(group), "43")
        ben.say("/liar", group)
    assert rig.table().ending
    [counts] = rig.store.directory.records().get(Habits, f"tg:{anna.id}").circles.values()
    assert {claims for _, claims in counts.values()} == {1}


def test_a_backlog_whose_batches_share_a_player_is_worked_off_whole(service):
    groups = [f"tg:-{n}" for n in range(1, 3 * INBOXES_AT_ONCE)]
    for n, group in enumerate(groups):
        say(service, f"P{n % INBOXES_AT_ONCE}", "/mia", group)
    work_off(service)
    records = service.store.directory.records()
    assert sorted(table.group for table in service.store.directory.tables()) == sorted(groups)
    assert sum(len(records.player(f"tg:P{n}").tables) for n in range(INBOXES_AT_ONCE)) == len(groups)


def commits_among_due_timers(service, monkeypatch, *due):
    """The inboxes of each commit in one step, while those timers are due and others fill the batch."""
    timers = [*due, *(f"GONE{n:02}" for n in range(TIMERS_AT_ONCE - len(due)))]
    service.store.redis.zadd(keys.TIMERS, dict.fromkeys(timers, service.store.clock() - 1))
    commits, commit = [], service.store.inboxes.commit

    def noted(works, *arguments):
        commits.append([work.inbox for work in works])
        return commit(works, *arguments)

    monkeypatch.setattr(service.store.inboxes, "commit", noted)
    Advancer(service).step()
    return commits


def test_a_move_is_committed_ahead_of_the_timers_in_its_batch(service, monkeypatch):
    say(service, "Anna", "/mia")
    work_off(service)
    say(service, "Ben", "/join")
    moves, timers = commits_among_due_timers(service, monkeypatch)
    assert moves == ["tg:-1"] and len(the_table(service).seats) == 2 and len(timers) == TIMERS_AT_ONCE


def test_a_typed_move_does_not_overtake_the_timer_of_its_own_table(service, monkeypatch):
    say(service, "Anna", "/mia")
    work_off(service)
    say(service, "Ben", "/join")
    moves, timers = commits_among_due_timers(service, monkeypatch, code := the_table(service).code)
    assert moves == ["tg:-1"] and code in timers
    work_off(service)
    assert the_table(service).players() == ["tg:Anna", "tg:Ben"]


class PopUps(Sender):
    def __init__(self, seconds):
        self.seconds, self.sent = seconds, []

    async def send(self, message):
        await asyncio.sleep(self.seconds)
        self.sent.append(message.tap)
        return SENT


def tap_with(service, sender, patience):
    service.senders = {outboxes.TAPS: lambda: sender}
    send_loop = SendLoop(service)
    say(service, "Anna", "join", target=Target("K7QM", "acde", 0), tap="7")
    Advancer(service, send_loop=send_loop).step()
    send_loop.close(patience)


def take_pop_ups(service):
    return service.store.outboxes.take({outboxes.TAPS: (1, outboxes.UNPACED)})[0]


def test_a_pop_up_goes_from_the_commit_to_its_sender(service):
    tap_with(service, sender := PopUps(0), patience=30)
    assert sender.sent == ["7"] and not service.store.redis.keys(f"{keys.OUTBOX}*")


def test_it_is_leased_meanwhile_and_outlives_its_worker(service):
    tap_with(service, PopUps(60), patience=0)
    assert take_pop_ups(service) == []
    service.store.clock.now += outboxes.LEASE + 1
    assert [queued.chat for queued in take_pop_ups(service)] == ["tap:7"]


def test_it_is_not_sent_if_its_commit_is_refused(service, monkeypatch):
    before_the_next_commit(service, monkeypatch, lambda: service.store.redis.delete(f"{keys.INBOX}K7QM"))
    tap_with(service, sender := PopUps(0), patience=30)
    assert sender.sent == []


class Paced(PopUps):
    def __init__(self, gap):
        super().__init__(0)
        self.gap = gap

    def chat_pace(self, chat):
        return outboxes.Pace(gap=self.gap)

    async def send(self, message):
        self.sent.append(plain(message.text))
        return SENT


def test_a_backlog_of_timers_leaves_its_messages_to_the_job(service, scripts_run):
    for n in range(TIMERS_AT_ONCE):
        say(service, f"P{n}", "/mia", f"tg:-{n + 1}")
    work_off(service)
    redis = service.store.redis
    redis.delete(*redis.keys(f"{keys.OUTBOX}*"), keys.WAKE_UP + "deliver")
    [(_, service.store.clock.now)] = redis.zrange(keys.TIMERS, -1, -1, withscores=True)
    service.senders = {"tg": lambda: Paced(0)}
    send_loop = SendLoop(service)
    Advancer(service, send_loop=send_loop).step()
    send_loop.close(30)
    assert "commit+take" not in scripts_run
    assert redis.keys(f"{keys.OUTBOX}*") and redis.exists(keys.WAKE_UP + "deliver")


@pytest.mark.parametrize(("gap", "sent", "is_woken"), [(0, 2, False), (0.5, 1, True), (2, 1, False)])
def test_the_job_is_woken_only_for_what_is_due_before_its_next_look(
    service, scripts_run, gap, sent, is_woken
):
    service.senders = {"tg": lambda: sender}
    sender, service.settings.rate_limits = Paced(gap), True
    send_loop = SendLoop(service, is_resident=True)
    send_loop.step()
    say(service, "Anna", "/help", None)
    say(service, "Anna", "/rules", None)
    scripts_run.clear()
    Advancer(service, send_loop=send_loop, counts_every=60).step()
    until(lambda: scripts_run.count("settle+take") == sent)
    send_loop.close(30)
    assert [name for name in scripts_run if name != "fetch"] == [
        "lease",
        "commit+take",
        *["settle+take"] * sent,
    ]
    assert len(sender.sent) == sent and service.store.redis.exists(keys.WAKE_UP + "deliver") == is_woken


def test_a_step_looks_again_only_if_input_or_a_timer_may_be_waiting(service, monkeypatch):
    say(service, "Anna", "/mia")
    progress = Advancer(service).step()
    [(_, due)] = service.store.redis.zrange(keys.TIMERS, 0, -1, withscores=True)
    assert progress == Progress(is_busy=False, wait=pytest.approx(due - service.store.clock()))
    say(service, "Ben", "/join")
    before_the_next_commit(service, monkeypatch, lambda: say(service, "Cleo", "/join"))
    assert Advancer(service).step() == Progress(is_busy=True, wait=0)


def test_counts_wait_for_their_time_and_none_is_lost(service):
    advancer = Advancer(service, counts_every=60)
    for player in ("Anna", "Ben"):
        say(service, player, "/help", None)
        advancer.step()
    assert "inputs" not in service.store.usage.counters()
    advancer.save_counts()
    assert service.store.usage.counters()["inputs"] == 2


class Idle:
    def __init__(self, stop_after):
        self.steps, self.stop, self._stop_after = 0, threading.Event(), stop_after

    def step(self, wait):
        self.steps += 1
        if self.steps == self._stop_after:
            self.stop.set()
        return Progress(is_busy=False, wait=0)


def test_a_worker_starts_a_job_unasked_which_outlasts_silence(service):
    ThreadWorker(Runner(service, "advance", task := Idle(stop_after=50), task.stop)).run()
    assert task.steps == 50


def test_each_job_leaves_one_to_follow_it_and_no_more(service, monkeypatch):
    monkeypatch.setattr(runner, "LONGEST_JOB", 0)
    for _ in range(3):
        Runner(service, "advance", task := Idle(stop_after=1), task.stop).work()
        assert queue_named("advance", service.store.redis).count == 1


@pytest.mark.parametrize("has_restarted", [False, True])
def test_a_waiting_job_is_handed_the_input_that_wakes_it(service, scripts_run, has_restarted):
    advancer = Advancer(service)
    advancer.step()
    if has_restarted:
        service.store.redis.script_flush()
    scripts_run.clear()
    with ThreadPoolExecutor(1) as job:
        progress = job.submit(advancer.step, wait=3)
        say(service, "Anna", "/mia")
    assert progress.result().wait > 0 and the_table(service).players() == ["tg:Anna"]
    assert "lease" not in scripts_run


def test_a_timer_that_falls_due_during_a_wait_is_not_taken_for_one_that_is_held(service, monkeypatch):
    say(service, "Anna", "/mia")
    work_off(service)
    [(_, due)] = service.store.redis.zrange(keys.TIMERS, 0, -1, withscores=True)
    service.store.clock.now, run = due - 0.01, Scripts.run_when_woken

    def slowly(*arguments, **more):
        service.store.clock.now += 0.02
        return run(*arguments, **more)

    monkeypatch.setattr(Scripts, "run_when_woken", slowly)
    assert Advancer(service).step(wait=0.01) == Progress(is_busy=False, wait=0)
