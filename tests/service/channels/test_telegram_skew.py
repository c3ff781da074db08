"""A host whose clock is not Telegram's."""

import time
from email.utils import formatdate

import aiohttp
import pytest
from multidict import CIMultiDict, CIMultiDictProxy

from tests.support.cli import dicecup
from tests.support.fakes.telegram import FakeTelegram
from tests.support.rig import POLLING


@pytest.fixture
def set_clock(monkeypatch):
    """Gives the fake a clock, which its answers then show in their `Date` header."""
    start = aiohttp.ClientResponse.start

    def set_clock(fake, clock):
        async def start_with_date(response, connection):
            await start(response, connection)
            headers = CIMultiDict(response.headers, Date=formatdate(clock(), usegmt=True))
            response._cache["headers"] = CIMultiDictProxy(headers)
            return response

        fake.clock = clock
        monkeypatch.setattr(aiohttp.ClientResponse, "start", start_with_date)

    return set_clock


@pytest.mark.parametrize("ahead", [60.7, 0.0, -60.7])
@pytest.mark.parametrize("settings", [{}, POLLING], ids=["webhook", "polling"])
def test_a_typed_move_is_judged_by_our_clock(new_rig, set_clock, settings, ahead):
    with new_rig(**settings) as rig:
        set_clock(rig.telegram, lambda: rig.clock.now - ahead)
        rig.check_telegram()
        group, anna, ben = rig.friends("Anna", "Ben")
        rig.deal(group, [anna, ben])
        earlier = rig.telegram.clock()
        rig.wait(10)
        anna.say("43")
        ben.say("/roll", date=earlier)
        assert rig.table().moves == 1 and "before this turn began" in ben.chat.last.text
        ben.say("/roll")
        assert rig.table().moves == 2


def test_a_slow_answer_does_not_pass_for_a_wrong_clock(rig, set_clock):
    delays = [60]

    def stamp_and_dawdle():
        stamped = rig.clock.now
        rig.clock.now += delays.pop() if delays else 0
        return stamped

    set_clock(rig.telegram, stamp_and_dawdle)
    rig.telegram.clock = rig.clock
    rig.check_telegram()
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben])
    anna.say("43", date=rig.clock.now - 10)
    assert rig.table().moves == 0


@pytest.mark.parametrize(
    ("ahead", "words"), [(7200, "s ahead of Telegram's"), (-7200, "s behind Telegram's")]
)
def test_doctor_reports_a_wrong_clock(tmp_path, set_clock, ahead, words):
    with FakeTelegram() as fake:
        env = {"TELEGRAM_BOT_TOKEN": fake.token, "TELEGRAM_API_URL": fake.url}
        set_clock(fake, time.time)
        assert words not in dicecup(tmp_path, "doctor", **env).output
        set_clock(fake, lambda: time.time() - ahead)
        assert words in dicecup(tmp_path, "doctor", **env).output
