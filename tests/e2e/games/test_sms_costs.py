"""What strangers can make the host pay for."""

from tests.support.rig import DAY, MINUTE


def health(rig):
    rig.store.heartbeat.beat("worker")
    answer = rig.request("GET", "/healthz").text
    rig.store.redis.delete("dc:pulse")  # The rig's leaping clock would make an outage of every wait.
    return answer


def segments(rig):
    return sum(text.segments for text in rig.twilio.texts)


def pester(rig, *texts):
    strangers = [rig.twilio.phone(f"+1202555017{n}") for n in range(6)]
    for stranger in strangers:
        for text in texts:
            stranger.text(text)
    return strangers


def test_those_with_no_seat_share_a_tenth_and_a_friend_still_plays(new_rig):
    with new_rig(sms_daily_cap=100) as rig:
        *_, last = pester(rig, "COMMANDS", "COMMANDS", "COMMANDS")
        assert 8 < segments(rig) <= 10 and not last.inbox
        assert "tenth of DICECUP_SMS_DAILY_CAP is spent" in health(rig)

        group, anna = rig.friends("Anna")
        anna.say("/mia", group)
        dave = rig.twilio.phone("+12025550123")
        dave.text("hello")
        rig.wait(MINUTE)
        dave.text(f"JOIN {rig.table().code} Dave")
        rig.wait(30)
        assert "STOP to end" in dave.inbox[0].body and rig.table().code in dave.last.body


def test_strangers_who_open_tables_of_their_own_leave_half(new_rig):
    with new_rig(sms_daily_cap=40) as rig:
        pester(rig, "NEW MIA", "COMMANDS", "COMMANDS")
        assert 17 < segments(rig) <= 20


def test_a_spent_cap_shows_in_the_health_check_until_midnight(new_rig):
    with new_rig(sms_daily_cap=5) as rig:
        group, anna = rig.friends("Anna")
        anna.say("/mia", group)
        pester(rig, f"JOIN {rig.table().code}")
        assert segments(rig) <= 5 and "Sms: DICECUP_SMS_DAILY_CAP is spent" in health(rig)
        rig.clock.now += DAY
        assert health(rig) == "ok"
