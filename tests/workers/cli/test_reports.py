import time

import pytest

from service.app.inputs import PlayerInput
from service.store import keys
from tests.support.cli import dicecup
from tests.support.rig import DAY, HOUR, Rig, card_in
from workers import advancer

PHONE = "+12025550142"


@pytest.fixture
def rig(redis_url, monkeypatch):
    with Rig(redis_url, now=time.time() // DAY * DAY + 17 * HOUR) as rig:
        monkeypatch.setattr(time, "time", rig.clock)
        yield rig


@pytest.fixture
def run(tmp_path, redis_url):
    return lambda command: dicecup(tmp_path, command, REDIS_URL=redis_url).stdout.splitlines()


def test_usage_counts_by_day_and_keeps_no_ids(rig, run):
    def sent():
        counters = rig.store.usage.counters()
        return int(sum(amount for name, amount in counters.items() if name.startswith("messages:")))

    group, anna, ben = rig.friends("Anna", "Ben")
    code = rig.deal(group, [anna, ben])
    anna.tap(card_in(group), "43")
    first_day = sent()
    rig.store.redis.zrem(keys.TIMERS, code)
    rig.clock.now += DAY
    rig.twilio.phone(PHONE).text("NEW MIA")
    rig.twilio.phone(PHONE).text("STATUS")
    segments = int(rig.store.usage.counters()["sms_segments"])

    _, *days, total = (line.split() for line in run("usage"))
    assert len(days) == 30 and days[0][1:] == ["0"] * 4
    assert days[-2][1:] == ["1", "2", str(first_day), "0"]
    today = time.strftime("%Y-%m-%d", time.gmtime(rig.clock.now))
    assert days[-1] == [today, "0", "1", str(sent() - first_day), str(segments)] and segments
    assert total == ["Total", "1", "-", str(sent()), str(segments)]

    stored = [*rig.store.redis.keys(keys.USAGE + "*"), *rig.store.redis.keys(keys.PLAYED + "*")]
    assert len(stored) == 4 and all(0 < rig.store.redis.ttl(key) <= 31 * DAY for key in stored)
    assert {len(digest) for key in stored[2:] for digest in rig.store.redis.smembers(key)} == {8}


def test_failed_says_what_broke_without_text_or_numbers(rig, run, monkeypatch):
    assert run("failed") == ["No input has been set aside."]
    group, *users = rig.friends("Anna", "Ben")
    code = rig.deal(group, users)

    def breaks(*_):
        raise KeyError(f"the dice are sixfive, {PHONE}")

    monkeypatch.setattr(advancer, "handle_input", breaks)
    users[0].tap(card_in(group), "43")
    rig.service.intake.hear(f"sms:\x1b[2J{PHONE}", PlayerInput(sender=f"sms:{PHONE}", text="I have sixfive"))
    rig.settle()
    format_1 = f'[1,1799751600.5,"sms:SM1",{{"type":"Said","player":"sms:{PHONE}","text":"sixfive"}}]'
    rig.store.redis.lpush(keys.SET_ASIDE, "[" * 100_000, f"sixfive {PHONE}", format_1)

    lines = run("failed")
    _, old, *unreadable, tap, text, total = (line.split() for line in lines)
    assert old == ["2027-01-12", "11:00:00", "text", "sms", "-", "sms:SM1", "-"]
    assert [row[1] for row in unreadable] == ["unreadable"] * 2
    assert tap[2:5] == ["tap", "tg", code] and tap[6] == "KeyError" and "test_reports.py:" in tap[8]
    assert text[2:7] == ["text", "sms", "-", r"sms:\x1b[2J[phone]", "KeyError"]
    assert total[:2] == ["5", "inputs"]
    assert not [line for line in lines if "sixfive" in line or PHONE[2:] in line]
