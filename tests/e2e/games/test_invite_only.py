"""With DICECUP_INVITE_ONLY, a seat in one of the host's chats is what lets someone open tables."""

import pytest

from service.channels.registry import Settings, channels_for
from service.config import SettingsError
from service.store import keys
from tests.support.browser import Visitor
from tests.support.rig import DAY

REFUSAL = "once you have sat at one"


def invite_only(rig, *chats):
    allowed = frozenset(str(chat.id) for chat in chats)
    rig.settings = rig.settings.model_copy(update={"invite_only": True, "allowed_chats": allowed})
    rig.restart()


def count_tables(rig):
    return len(list(rig.store.directory.tables()))


def test_only_those_who_have_sat_in_an_allowed_chat_open_tables_on_any_channel(new_rig):
    with new_rig(browser=True) as rig:
        home, anna, ben = rig.friends("Anna", "Ben")
        elsewhere, dave, erin = (
            rig.telegram.group("Others", anna, ben),
            rig.twilio.phone("+12025550123"),
            Visitor(rig, "Erin"),
        )
        invite_only(rig, home)

        def everyone_opens():
            ben.say("/mia")
            ben.say("/mia@dicecup_bot", elsewhere)
            dave.text("new mia")
            erin.say("/mia")

        everyone_opens()
        assert count_tables(rig) == 0 and REFUSAL in ben.chat.last.text and REFUSAL in dave.last.body
        anna.say("/mia@dicecup_bot", home)
        for say in (ben.say, dave.text, erin.say):
            say(f"/join {rig.table().code}")
        rig.wait(16 * DAY)
        assert count_tables(rig) == 0
        everyone_opens()
        assert count_tables(rig) == 4


def test_a_guest_of_the_hosts_own_table_is_invited_but_not_a_guests_guest(rig):
    host, guest, stranger = (rig.telegram.user(name) for name in ("Host", "Guest", "Stranger"))
    invite_only(rig, host)
    host.say("/mia")
    guest.say(f"/join {rig.table().code}")
    rig.wait(1)
    guest.say("/liars")
    stranger.say(f"/join {rig.table().code}")
    stranger.say("/mia")
    assert count_tables(rig) == 2 and REFUSAL in stranger.chat.last.text


@pytest.mark.parametrize("stored", ['"groups"', '"ranked_in"'])
def test_a_seat_from_before_the_upgrade_counts(rig, stored):
    home, anna = rig.friends("Anna")
    record = f'{{"id":"tg:{anna.id}",{stored}:["tg:{home.id}"]}}'
    rig.store.redis.hset(f"{keys.PLAYER}tg:{anna.id}", mapping={"f": 1, "v": "old", "d": record})
    invite_only(rig, home)
    anna.say("/mia")
    assert count_tables(rig) == 1


def test_it_is_refused_with_no_allowed_chats(tmp_path):
    (tmp_path / ".env").write_text("DICECUP_INVITE_ONLY=on\n")
    with pytest.raises(SettingsError, match="DICECUP_INVITE_ONLY needs DICECUP_ALLOWED_CHATS"):
        Settings.load(tmp_path / ".env")


def test_doctor_warns_of_texts_that_are_open_to_strangers(rig):
    def warnings():
        return [
            each.text for each in channels_for(rig.settings)["sms"].check_settings() if each.level == "warn"
        ]

    assert "DICECUP_INVITE_ONLY" in warnings()[0]
    invite_only(rig, rig.telegram.user("Host"))
    assert warnings() == []
