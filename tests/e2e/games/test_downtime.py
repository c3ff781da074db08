"""What players are shown, and charged, when the whole service has been away."""

import pytest

from service.store import keys
from tests.support.browser import Visitor
from tests.support.rig import HOUR, MINUTE


def test_a_short_outage_moves_the_deadline_on_the_page_at_once(new_rig):
    with new_rig(browser=True) as rig:
        anna, ben = Visitor(rig, "Anna"), Visitor(rig, "Ben")
        anna.say("/mia turn=90s")
        ben.say(f"/join {rig.table().code}")
        anna.say("/begin")
        rig.store.heartbeat.beat("worker")
        shown = anna.board.deadline
        rig.clock.now += 30
        rig.store.heartbeat.beat("worker")
        rig.settle()
        assert anna.board.deadline == ben.board.deadline == pytest.approx(shown + 30)


def test_a_laptop_that_wakes_for_a_moment_every_ten_minutes_charges_only_those_moments(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia turn=24h quiet=off")
    for seconds in [0, *[10 * MINUTE - 10, 5, 5] * 80]:
        rig.clock.now += seconds
        rig.store.heartbeat.beat("worker")
    rig.store.redis.zadd(keys.TIMERS, {rig.table().code: rig.clock.now - 1})
    rig.settle()
    assert rig.tables()[0]["deadline"] - rig.clock.now == 24 * HOUR - 80 * 10
