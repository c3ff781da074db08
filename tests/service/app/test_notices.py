"""What a feature tells or asks one person, and how that is taken back."""

from service.chat.messages import TakeBack
from service.chat.text import plain
from service.store import keys
from service.table.options import DAY, HOUR
from tests.support.browser import Visitor
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, DAVE, WEBB, MemoryTable
from tests.support.rig import at


def test_the_daily_table_asks_those_who_played_last_and_are_not_in_the_group():
    game = MemoryTable("mia", (ANNA, BEN, DAVE, WEBB)).begin()
    game.say(ANNA, "/timezone UTC", "/daily 15:00", group=GROUP)
    game.say(ANNA, "/abandon", group=GROUP, is_admin=True)
    opened = game.wait(4 * HOUR)
    [code] = {message.table for message in opened}
    rung = {each.to: plain(each.text) for each in opened if not each.silent and each.to != GROUP}
    assert rung == {
        DAVE: f"Today's table of Mia is open. JOIN {code} accepts.",
        WEBB: "☀️ Today's table of Mia is open.",
    }
    game.tap(ANNA, game.card, "Join")
    assert {each.to for each in game.say(DAVE, f"JOIN {code}") if isinstance(each, TakeBack)} == {DAVE}
    assert {each.to for each in game.wait(HOUR) if isinstance(each, TakeBack)} >= {WEBB}


def test_an_invitation_that_lapses_in_the_night_is_never_sent(new_rig):
    with new_rig(browser=True, timezone="UTC") as rig:
        group, anna = rig.friends("Anna")
        phone, page = rig.twilio.phone("+12025550123", "Dave"), Visitor(rig, "Webb")
        anna.say("/mia", group)
        phone.text(f"JOIN {rig.table().code} Dave")
        phone.text("TIMEZONE UTC")
        page.say(f"/join {rig.table().code}")
        for command in ("/begin", "/daily 02:00", "/leave"):
            anna.say(command, group)
        page.say("/leave")
        texts = len(phone.inbox)
        rig.wait_until(at("2027-01-13 03:30"))  # 02:30 UTC.
        assert rig.store.redis.llen(f"{keys.OUTBOX}sms:+12025550123") == 1
        rig.wait(DAY / 2)
        assert len(phone.inbox) == texts
