"""What the workers do after a lapsed lease, a lost Redis, a backlog or an input that raises."""

import asyncio
import threading

import pytest
import redis

from service.app.inputs import PlayerInput
from service.channels.sending import SENT, Sender
from service.chat.messages import Popup, Post
from service.store import inboxes, keys, records
from service.store.outboxes import LEASE, TAPS, UNPACED, Pace, Settlement, queueing
from workers import advancer
from workers.advancer import Advancer
from workers.send_loop import SendLoop


class HeldSender(Sender):
    """Notes what it is given, and finishes when it is let."""

    def __init__(self):
        self.sent, self.has_begun, self.may_finish = [], threading.Event(), threading.Event()

    async def send(self, message):
        self.sent.append(message.text[0])
        self.has_begun.set()
        while not self.may_finish.is_set():
            await asyncio.sleep(0.001)
        return SENT


@pytest.fixture
def sender(service):
    sender = HeldSender()
    service.senders = {TAPS: lambda: sender, "tg": lambda: sender}
    return sender


def queue(service, chat, *texts, is_awaited=False):
    for text in texts:
        for command in queueing([Post(to=chat, text=[text])], service.store.clock(), is_awaited):
            service.store.redis.execute_command(*command)


def take(service, room=16):
    return service.store.outboxes.take({"tg": (room, UNPACED)})[0]


def two_holders_of_one_message(service):
    queue(service, "tg:1", "first", "second", "third")
    [stale] = take(service)
    service.store.clock.now += LEASE + 1
    assert take(service) == [stale]
    service.store.outboxes.settle(Settlement(stale, "sent"))
    return stale


@pytest.mark.parametrize("outcome", ["sent", "retry"])
def test_settling_late_does_not_end_the_lease_on_the_next_message(service, outcome):
    stale = two_holders_of_one_message(service)
    [second] = take(service)
    service.store.outboxes.settle(Settlement(stale, outcome, wait=0))
    assert take(service) == []
    service.store.outboxes.settle(Settlement(second, "sent"))
    assert b"third" in take(service)[0].entry


def test_renewing_late_does_not_hold_up_the_next_message(service):
    service.store.outboxes.renew([two_holders_of_one_message(service)])
    [second] = take(service)
    service.store.clock.now += LEASE - 1
    service.store.outboxes.renew([second])
    service.store.clock.now += LEASE - 1
    assert take(service) == []


def test_a_send_loop_does_not_send_again_what_it_is_still_sending(service, sender):
    send_loop = SendLoop(service)
    queue(service, "tg:1", "hello")
    send_loop.step()
    service.store.clock.now += LEASE + 1
    send_loop.step()
    sender.may_finish.set()
    send_loop.close(30)
    assert sender.sent == ["hello"]


def test_a_message_that_went_while_redis_was_away_is_not_sent_again(service, sender, monkeypatch):
    settle, failures = service.store.outboxes.settle, [redis.ConnectionError()] * 2

    def settle_once_redis_is_back(*arguments, then):
        if failures:
            raise failures.pop()
        return settle(*arguments, then=then)

    monkeypatch.setattr(service.store.outboxes, "settle", settle_once_redis_is_back)
    monkeypatch.setattr("workers.send_loop._SETTLE_PAUSE", 0)
    send_loop = SendLoop(service)
    queue(service, "tg:1", "hello")
    sender.may_finish.set()
    send_loop.step()
    send_loop.close(30)
    service.store.clock.now += LEASE + 1
    assert (sender.sent, take(service)) == (["hello"], [])


def test_a_slow_pop_up_holds_up_no_message_that_was_taken_with_it(service, sender):
    other = HeldSender()
    service.senders["tg"] = lambda: other
    send_loop = SendLoop(service)
    for command in queueing([Popup(to="tg:1", text=["pop-up"], tap="7", tapped_at=0)], 0, is_awaited=True):
        service.store.redis.execute_command(*command)
    queue(service, "tg:1", "card")
    send_loop.step()
    assert other.has_begun.wait(30)
    assert sender.sent == ["pop-up"]
    send_loop.close(0)


def test_all_that_a_move_brings_goes_ahead_of_a_backlog(service):
    outboxes, clock = service.store.outboxes, service.store.clock
    for number in range(10):
        queue(service, f"tg:{number}", "nudge")
    clock.now += 3600
    queue(service, "tg:9", "reveal", "card", is_awaited=True)
    for text in (b"nudge", b"reveal", b"card"):
        [queued] = take(service, room=1)
        assert queued.chat == "tg:9" and text in queued.entry
        outboxes.settle(Settlement(queued, "sent", pace=Pace(gap=1)))
        clock.now += 1
    queue(service, "tg:9", "a later nudge")
    assert take(service, room=1)[0].chat == "tg:0"


def test_an_awaited_message_breaks_no_lease(service):
    queue(service, "tg:1", "nudge")
    [nudge] = take(service)
    queue(service, "tg:1", "answer", is_awaited=True)
    assert take(service) == []
    service.store.outboxes.settle(Settlement(nudge, "sent"))
    assert b"answer" in take(service)[0].entry


def say(service, player, text):
    service.intake.hear(f"{player} {text}", PlayerInput(sender=player, name="Anna", text=text))


def test_an_input_that_raises_os_error_is_set_aside(service, monkeypatch):
    handle = advancer.handle_input

    def handle_badly(context, inbox, envelope):
        if inbox == "tg:1":
            raise IsADirectoryError
        handle(context, inbox, envelope)

    monkeypatch.setattr(advancer, "handle_input", handle_badly)
    say(service, "tg:1", "/timezone Europe")
    say(service, "tg:2", "/mia")
    Advancer(service).step()
    assert [table.players() for table in service.store.directory.tables()] == [["tg:2"]]
    assert service.store.redis.llen(keys.SET_ASIDE) == 1


@pytest.mark.parametrize(("module", "name"), [(records, "next_look"), (inboxes, "as_text")])
def test_an_input_whose_work_cannot_be_written_is_set_aside(service, monkeypatch, module, name):
    """It must not be tried for ever, which would stop every table's clock as well."""
    monkeypatch.setattr(module, name, lambda _: 1 / 0)
    say(service, "tg:1", "/mia")
    Advancer(service).step()
    assert service.store.redis.llen(keys.SET_ASIDE) == 1
    assert not service.store.redis.exists(keys.READY, keys.TABLES)


def test_a_postponed_inbox_is_left_alone_until_its_time_is_up(service):
    say(service, "tg:1", "/help")
    service.store.inboxes.postpone("tg:1")
    assert service.store.heartbeat.queues_with_work([]) == []
    assert service.store.inboxes.lease().leased == []
    service.store.clock.now += inboxes.POSTPONED_FOR + 1
    assert service.store.heartbeat.queues_with_work([]) == ["advance"]
    assert [inbox for inbox, _ in service.store.inboxes.lease().leased] == ["tg:1"]


def test_input_on_its_way_through_a_finished_table_is_not_overtaken(service, monkeypatch):
    slow, other = Advancer(service), Advancer(service)
    consume = other._consume
    other._consume = lambda *arguments, **_: consume(*arguments)  # It only forwards, as to a busy table.

    def say_in_group(player, text):
        said = PlayerInput(sender=player, name=player[3:], text=text, group="tg:-1")
        service.intake.hear(f"{player} {text}", said)
        other.step()

    def commit_after_a_join(*arguments):
        monkeypatch.undo()
        say_in_group("tg:Ben", "/join")
        return service.store.inboxes.commit(*arguments)

    say_in_group("tg:Anna", "/liars")
    service.intake.close_table(next(service.store.directory.tables()).code)
    other.step()
    say_in_group("tg:Anna", "/mia")
    monkeypatch.setattr(service.store.inboxes, "commit", commit_after_a_join)
    slow.step()
    service.store.inboxes.lease()  # By a worker that is then killed.
    say_in_group("tg:Cleo", "/join")
    service.store.clock.now += inboxes.LEASE + 1
    while other.step().is_busy:
        pass
    [table] = (table for table in service.store.directory.tables() if not table.ending)
    assert table.players() == ["tg:Anna", "tg:Ben", "tg:Cleo"]
