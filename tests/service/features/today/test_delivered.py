"""The daily bluff through the store and the real clients: edits, erasure, and an export."""

from tests.service.store.test_restores import replace_with
from tests.support.browser import Visitor
from tests.support.rig import DAY, MINUTE, Rig
from tests.support.stored import keys_holding, lasting_keys_holding, take_export


def finish(user):
    panel = user.chat.messages[-1]
    for _ in range(5):
        user.tap(panel, "True")
    user.tap(panel, next(label for label in panel.labels if label.endswith("66")))
    return panel


def test_seven_taps_on_one_private_message_and_one_silent_post_a_day():
    with Rig() as rig:
        group, anna, ben = rig.friends("Anna", "Ben")
        before = len(group.bot_messages)
        for day in (1, 2):
            anna.say("/today", group)
            assert finish(anna).text.startswith(f"Daily bluff #{day} ")
            post, count = group.messages[-1], len(ben.chat.messages)
            ben.tap(post, "Play")
            finish(ben)
            assert len(ben.chat.messages) == count + 1
            assert post.silent and f"Anna 🔥{day}" in post.text and f"Ben 🔥{day}" in post.text
            rig.wait(DAY)
        posts = group.bot_messages[before:]
        assert [bool(each.labels) for each in posts] == [False, True]


def test_forgetting_erases_the_name_the_line_and_the_address_and_friends_play_on():
    with Rig() as rig:
        group, anna, zed = rig.friends("Anna", "Zebedee")
        for _ in range(2):
            for user in (zed, anna):
                user.say("/today", group)
                finish(user)
            zed.say("xylophone")
            rig.wait(DAY)
        zed.say("/timezone Berlin"), zed.say("/today 18:00")
        anna.say("/today")
        traces = ("Zebedee", "xylophone", f"tg:{zed.id}")
        assert all(keys_holding(rig, trace) for trace in traces)
        zed.say("/forget")
        rig.wait(MINUTE)
        assert lasting_keys_holding(rig, *traces) == []
        anna.say("/today")
        assert "🔥3" in finish(anna).text


def test_an_open_visit_and_a_reminder_survive_export_and_import():
    with Rig() as rig:
        phone = rig.twilio.phone("+12025550123")
        phone.text("today 18:00"), phone.text("today"), phone.text("T L L T L")
        asked, export = phone.last.body, take_export(rig.store)
        rig.store.redis.delete(*rig.store.redis.keys("dc:bluff*"))
        replace_with(rig, export)
        rig.wait(MINUTE)
        phone.text("today")
        assert "You rolled" in phone.last.body and asked.endswith(phone.last.body)
        phone.text("66")
        assert "streak 1" in phone.last.body
        rig.wait(2 * DAY)
        assert "daily bluff is ready" in phone.last.body


def test_the_pages_screen_goes_on_with_a_visit_and_takes_a_line():
    with Rig(browser=True) as rig:
        anna, ben = Visitor(rig, "Anna"), Visitor(rig, "Ben")
        anna.say("/mia lives=1")
        ben.say(f"/join {anna.board.table}")
        rig.chance.opener = 0
        anna.say("/begin"), anna.say("66"), ben.say("liar")

        def screen():
            return rig.request("GET", "/browser/today", headers=anna.headers).json()

        for _ in range(7):
            assert not screen()["is_done"]
            anna.post(button=screen()["buttons"][0][0][1])
        anna.say("/today chat <b>easy</b>")
        assert screen()["summary"].endswith("🔥1") and screen()["longest_line"] == 40
        assert ["<b>easy</b>", "talk", ""] in screen()["text"]
