"""A timeout waits for proof that its player's channel worked. Telegram's own cases are with its channel."""

import pytest

from service.app.inputs import PlayerInput
from service.channels.sms.watch import CHECK_EVERY
from tests.support.browser import Visitor
from tests.support.rig import HOUR, MINUTE

TURN = 5 * MINUTE


def health(rig):
    rig.store.heartbeat.beat("worker")
    answer = rig.request("GET", "/healthz").text
    rig.store.redis.delete("dc:pulse")  # The rig's leaping clock would make an outage of every wait.
    return answer


def on_turn_by_text(rig, options="timeout=penalty"):
    """Dave has just been told that Anna says 43, and has five minutes."""
    rig.check("sms")
    group, anna = rig.friends("Anna")
    dave = rig.twilio.phone("+12025550123", "Dave")
    anna.say(f"/mia quiet=off turn=5m {options}", group)
    dave.text(f"join {rig.table().code} Dave")
    rig.chance.opener = 0
    anna.say("/begin", group)
    anna.say("/say 43", group)
    return anna, dave


def miss(rig, phone, *texts):
    """Twilio takes the texts, and its calls to us fail."""
    sink, rig.twilio.sink = rig.twilio.sink, None
    missed = [phone.text(text) for text in texts]
    rig.twilio.sink = sink
    return missed


def test_a_player_who_sends_nothing_times_out_within_seconds(rig):
    on_turn_by_text(rig)
    rig.wait(TURN - 1)
    assert rig.table().lives == (6, 6)
    rig.wait(5)
    assert rig.table().lives == (6, 5) and health(rig) == "ok"


def test_texts_that_got_403_are_fetched_before_the_timeout_and_the_host_is_told(rig, caplog):
    _, dave = on_turn_by_text(rig)
    rig.twilio.public_url, rig.twilio.longest_page = "https://other.example", 1
    rig.wait(TURN - 20)
    assert [dave.text(text).status for text in ("status", "ROLL")] == [403, 403]
    rig.wait(30)
    assert rig.table().lives == (6, 6) and any("Your dice" in text.body for text in dave.inbox)
    assert sum("wrong Twilio signature" in record.message for record in caplog.records) == 1
    assert "did not reach the webhook" in caplog.text and "did not reach the webhook" in health(rig)
    rig.twilio.public_url = rig.settings.public_url
    dave.text("66")
    assert rig.table().game.claims[-1].rank == 66 and rig.table().lives == (6, 6) and health(rig) == "ok"


def test_a_text_from_during_a_restart_is_fetched_and_counts_once(rig):
    _, dave = on_turn_by_text(rig)
    [missed] = miss(rig, dave, "status")
    before = len(dave.inbox)
    rig.clock.now += 30
    rig.restart()
    for _ in range(2):
        rig.check("sms")
        rig.twilio.redeliver(missed)
    assert len(dave.inbox) == before + 1


def test_a_missed_move_does_not_hit_a_later_claim(rig):
    anna, dave = on_turn_by_text(rig)
    miss(rig, dave, "LIAR")
    dave.text("ROLL")
    dave.text("54")
    rig.wait(10)
    anna.say("roll")
    anna.say("65")
    assert rig.table().turn.seat == 1
    rig.check("sms")
    assert rig.table().lives == (6, 6)


def test_while_the_list_cannot_be_read_clocks_stand_still(rig):
    on_turn_by_text(rig)
    rig.twilio.fail_lists(20003, times=1000)
    rig.wait(2 * TURN)
    assert rig.table().lives == (6, 6) and "Sms: cut off" in health(rig) and "AUTH_TOKEN" in health(rig)
    rig.twilio.clear_faults()
    rig.check("sms")
    rig.wait(TURN + 5)
    assert rig.table().lives == (6, 5)


def test_the_last_round_is_not_void_before_its_moves_are_known(rig):
    _, dave = on_turn_by_text(rig, "timeout=wait ends=1h")
    rig.wait(HOUR + TURN - 10)
    miss(rig, dave, "LIAR")
    rig.wait(20)
    assert rig.table().ending and sum(rig.table().lives) == 11


@pytest.mark.parametrize(
    ("missed", "heard", "is_out"),
    [("STOP", "hello", True), ("STOP", "START", False), ("START", "please don't text me again", True)],
)
def test_a_missed_keyword_counts_unless_its_sender_has_overruled_it(rig, missed, heard, is_out):
    _, dave = on_turn_by_text(rig)
    miss(rig, dave, missed)
    dave.text(heard)
    rig.check("sms")
    assert rig.table().seats[1].away == is_out


def test_a_text_that_was_refused_or_came_before_this_store_is_not_fetched(rig):
    dave = rig.twilio.phone("+12025550123")
    miss(rig, dave, "games")
    rig.wait(CHECK_EVERY)
    rig.check("sms")
    rig.store.redis.sadd("dc:blocked", "sms:+12025550123")
    dave.text("games")
    dave.text("HELP")
    rig.store.redis.delete("dc:blocked")
    rig.wait(CHECK_EVERY)
    rig.check("sms")
    assert not dave.inbox and health(rig) == "ok"


def test_a_report_that_we_missed_is_fetched(rig):
    _, dave = on_turn_by_text(rig)
    rig.twilio.sink = None
    rig.twilio.report(dave.last, "undelivered", 30003)
    rig.check("sms")
    rig.check("sms")
    assert "Anna says 43" in dave.last.body and len(rig.twilio.texts) == 3


def test_a_proof_waits_for_the_input_that_came_with_it(service):
    store, began = service.store, service.store.clock()

    def usable():
        store.redis.zadd("dc:timers", {"NONE": 0})
        store.redis.delete("dc:leases")
        return store.inboxes.lease().proven_until["tg"] - began

    store.heartbeat.expect_proof(["tg"])
    for second in (10, 20):
        store.clock.now = began + second
        service.intake.hear(str(second), PlayerInput(sender=f"tg:{second}", text="liar"))
        store.heartbeat.report_reachable("tg", store.clock())
    assert usable() == 0
    store.redis.zrem("dc:ready", "tg:10")
    assert usable() == 10


def test_a_channel_that_was_switched_off_holds_no_timeout(rig):
    on_turn_by_text(rig)
    rig.gives_proof = False
    rig.wait(TURN + MINUTE)
    assert rig.table().lives == (6, 6)
    rig.store.heartbeat.expect_proof([])
    rig.wait(MINUTE)
    assert rig.table().lives == (6, 5)


@pytest.mark.parametrize("ever_answered", [True, False])
def test_pages_clocks_stand_still_while_our_public_address_has_gone_silent(new_rig, ever_answered):
    with new_rig(browser=True) as rig:
        rig.answers_publicly = ever_answered
        rig.store.heartbeat.beat("worker")
        rig.check("web")
        rig.store.redis.delete("dc:pulse")
        anna, ben = Visitor(rig, "Anna"), Visitor(rig, "Ben")
        anna.say("/mia turn=5m timeout=penalty")
        ben.say(f"join {anna.board.table}")
        anna.say("begin")
        rig.answers_publicly = False
        rig.wait(TURN + MINUTE)
        assert sum(rig.table().lives) == (12 if ever_answered else 11)
        assert ("Browser: cut off" in health(rig)) == ever_answered
