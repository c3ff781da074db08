"""A visit to the daily bluff: what is typed, what is refused, and what stays secret."""

import pytest

from service.app.dispatch import handle_input
from service.app.inputs import Envelope, GroupChange, TableSignal
from service.chat.gsm import TWO_SEGMENTS, septets
from service.chat.messages import Panel, TakeBack
from service.chat.text import Span, plain
from service.features.today.records import BluffCircle
from service.store.keys import WITHDRAWALS_INBOX
from service.table.commands import Signal
from tests.support.bluffers import Friend
from tests.support.memory_app import GROUP, MemoryApp
from tests.support.rig import DAY, HOUR, at

PHONE = "sms:+12025550123"


@pytest.fixture
def app():
    return MemoryApp(1)


@pytest.fixture
def anna(app):
    return Friend(app, 1, "Anna", zone="Europe/Berlin")


@pytest.fixture
def ben(app):
    return Friend(app, 2, "Ben")


def text(app, words, **details):
    """The one text that answers, after a newcomer's lesson."""
    *lesson, reply = [message for message in app.say(PHONE, words, **details) if message.to == PHONE]
    assert len(lesson) <= (words.lower() == "today") and all(
        "11 beats 65" in plain(each.text) for each in lesson
    )
    assert septets(plain(reply.text)) <= TWO_SEGMENTS
    return plain(reply.text)


def stored(app):
    return repr([record for record in app.stored.values() if isinstance(record, BluffCircle)])


def test_the_first_visit_alone_teaches_and_a_regular_judges_the_claim(anna):
    [button] = [each for row in anna.sent[0].buttons for each in row if each.label == "Daily bluff"]
    assert "too low lies" in anna.press(button)
    assert len({name for name, *_ in anna.judge_all()}) == 5
    assert "fool" in anna.tap("66") and "Friends" not in anna.text
    result = anna.text
    assert anna.say("/today") == result


def test_the_flame_is_explained_on_a_streaks_first_day(app, anna):
    anna.play()
    assert "🔥1\n🔥 counts your days in a row." in anna.text
    app.wait(DAY)
    anna.play()
    assert "🔥2" in anna.text and "in a row" not in anna.text


@pytest.mark.parametrize("language", ["en", "de", "da"])
def test_a_phone_is_taught_the_ranks_once_in_a_text_before_the_claims(app, language):
    lesson, claims = (plain(each.text) for each in app.say(PHONE, "today", language=language))
    assert "STOP" in lesson and "65" in lesson and claims.count("+,") == 5
    assert max(septets(lesson), septets(claims)) <= TWO_SEGMENTS
    assert len(app.say(PHONE, "today")) == 1
    text(app, "t t t t t"), text(app, "66")
    app.wait(DAY)
    assert len(app.say(PHONE, "today")) == 1


def test_a_friend_gets_the_claim_on_a_later_day_and_its_maker_hears_of_it(app, anna, ben):
    anna.begin(), anna.judge_all()
    lie = "55" if anna.roll == 66 else "66"
    anna.tap(lie)
    assert "“<b>easy</b> /leave”" in anna.say("<b>easy</b> /leave")
    assert "Anna" not in [name for name, *_ in ben.play()]
    app.wait(3 * DAY)
    assert "Anna" not in [name for name, *_ in anna.play()]
    app.wait(DAY)
    ben.begin(in_group=False)
    assert "Anna" in [name for name, *_ in ben.judge_all()]
    assert "fool" in anna.begin() and "Ben" in anna.text.splitlines()[1]


def test_a_line_is_talk_and_a_muted_one_is_not_shown(app, anna, ben):
    cleo = Friend(app, 3, "Cleo")
    cleo.say("/mute")
    anna.play()
    assert "40 characters" in anna.say("x" * 41)
    anna.say("/leave@cup_bot now".replace("/", "so /"))
    app.wait(DAY)
    for friend, line in ((ben, "so /leave@cup_bot now"), (cleo, "")):
        friend.begin()
        while friend.claim[0] != "Anna":
            friend.tap("True")
        assert friend.claim[3] == line
        assert (Span(line, "talk") in friend.panel.text) == bool(line)
    assert "No claim of yours" in anna.say("/today chat too late")


def test_text_long_after_the_claim_is_not_passed_on(app, anna):
    anna.play()
    app.wait(HOUR)
    anna.say("I only had 31")
    assert "only had" not in stored(app)


def test_repeated_and_late_moves_are_refused_and_change_nothing(app, anna):
    anna.begin()
    first, before = anna.buttons[1], stored(app)
    assert "Judge the claims first" in anna.say("66")
    assert "One claim at a time" in anna.say("T L L T L")
    assert stored(app) == before
    anna.press(first)
    before, shown = stored(app), anna.claim
    anna.press(first)
    assert (anna.pop_up, stored(app), anna.claim) == ("You have judged that already.", before, shown)
    anna.judge_all()
    claim, before = anna.buttons[0], stored(app)
    assert "judged that already" in anna.say("liar")
    assert "52 is too low" in anna.say("52")
    assert "can't show 77" in anna.say("77")
    assert "40 characters" in anna.say("66 " + "x" * 41)
    assert stored(app) == before
    anna.say("pair of sixes")
    before = stored(app)
    for again in (lambda: anna.press(claim), lambda: anna.press(first), lambda: anna.say("55")):
        assert "You have played today's bluff" in again()
    assert stored(app) == before
    app.wait(DAY)
    anna.begin()
    before = stored(app)
    assert anna.press(first) == anna.press(claim) == "That daily bluff is over."
    assert stored(app) == before


def test_a_visit_goes_on_across_midnight_and_both_days_count(app, anna, ben):
    app.now = at("2027-01-12 23:59")
    anna.begin()
    anna.tap("True")
    shown = anna.claim
    app.wait(120)
    ben.play()
    anna.say("/today")
    assert anna.claim == shown
    assert len(anna.judge_all()) == 4
    assert anna.tap("66").startswith("Daily bluff #1 ")
    assert GROUP not in [message.to for message in anna.sent]
    assert anna.tap("Play today's").startswith("Daily bluff #2")
    anna.judge_all()
    assert "🔥2" in anna.tap("66")


def test_a_visit_goes_on_at_a_device_that_is_linked_meanwhile(app, anna):
    assert text(app, "today").count("says") == 5
    text(app, "tlltl")
    code = next(
        piece.text for piece in app.say(anna.id, "/link")[0].text if getattr(piece, "style", "") == "code"
    )
    app.say(PHONE, f"link {code.split()[-1]}")
    anna.say("yes")
    assert "You rolled" in anna.say("/today")
    assert "🔥1" in anna.tap("66")
    assert "streak 1" in text(app, "today")
    assert stored(app).count("BluffCircle") == 1 and PHONE not in stored(app)


@pytest.mark.parametrize(
    "reply",
    [
        *("T L L T L", "tlltl", " t,l,l,t,l. ", "True liar LIAR true lie", "1T 2L 3L 4T 5L", "T\nL\nL\nT\nL"),
        *(
            "TFFTF please",
            "T L L T L\nSent from my phone",
            "W L L W L",
            "sandt løgn løgn sandt løgn",
            "today tlltl",
        ),
    ],
)
def test_five_verdicts_as_people_type_them(app, reply):
    text(app, "TODAY")
    assert "You rolled" in text(app, reply)
    [circle] = [record for record in app.stored.values() if isinstance(record, BluffCircle)]
    assert circle.members[PHONE].visit.verdicts == [True, False, False, True, False]


@pytest.mark.parametrize(("reply", "count"), [("T L L T", 4), ("liar", 1), ("tlltll", 6)])
def test_too_few_or_too_many_letters_lift_no_cup(app, reply, count):
    text(app, "today")
    before = stored(app)
    assert text(app, reply).startswith(f"I need 5 answers, and got {count}.")
    assert stored(app) == before


@pytest.mark.parametrize("language", ["en", "de", "da"])
def test_three_texts_each_way_with_the_longest_names_and_lines(app, language):
    friends = [Friend(app, n, f"Maximiliane Wolkenstein{n}", language="en") for n in range(1, 7)]
    app.say(PHONE, "/name Dave")
    app.say(PHONE, f"/language {language}")
    app.say(PHONE, "/today", group=GROUP)  # As if the phone had a seat at one of the group's tables.
    text(app, "t t t t t"), text(app, "66")
    for _ in range(3):
        for friend in friends:
            friend.play("21")
            friend.say("would I ever lie to you, my dear friend")
        app.wait(DAY)
        assert text(app, "today").count("Maxi") == 5
        assert text(app, "t l l t l").count("Maxi") == 5
        assert '"easy"' in text(app, "66 easy")


def test_a_move_that_a_table_also_waits_for_is_asked_about(app, anna):
    anna.say("/learn")
    [table] = app.tables()
    anna.begin(in_group=False)
    before = stored(app), table.moves
    assert f"send /today liar. For your table, send {table.code} liar" in anna.say("liar")
    assert (stored(app), app.table(table.code).moves) == before
    assert "had" in anna.say("/today liar") and "had" in anna.say("true")
    anna.say("/status")
    before = stored(app)
    assert "daily bluff" not in anna.say("liar") and stored(app) == before


def test_a_newcomer_in_a_group_plays_its_bluff_once_their_chat_is_open(app, anna):
    anna.play()
    [post] = [message for message in anna.sent if message.to == GROUP]
    [answer] = app.say("tg:9", post.buttons[0][0].data[3:], name="Zed", group=GROUP, tap="1", is_button=True)
    assert "Open a private chat" in plain(answer.text)
    panels = [message for message in app.say("tg:9", "/start dice", name="Zed") if isinstance(message, Panel)]
    assert [panel.to for panel in panels] == ["tg:9"]
    assert set(app.get(BluffCircle, GROUP).members) == {anna.id, "tg:9"}


def test_whoever_leaves_the_group_leaves_its_bluff_and_a_key_lets_nobody_in(app, anna, ben):
    anna.begin()
    verdict, key = anna.buttons[0], anna.buttons[0].data.split()[1]
    app.take(GroupChange(group=GROUP, what="member_left", subject=anna.id))
    before = repr(app.get(BluffCircle, GROUP))
    for friend in (anna, ben):
        assert "over" in friend.press(verdict)
        assert "no other daily bluff" in friend.say(f"/today {key}")
        friend.play(in_group=False)
        assert GROUP not in [message.to for message in friend.sent]
    assert repr(app.get(BluffCircle, GROUP)) == before


def test_a_player_in_two_circles_is_offered_the_other_and_has_one_streak(app, anna):
    anna.play()
    app.wait(DAY)
    anna.say("/today", group="tg:-200", group_name="Work")
    anna.judge_all()
    assert "🔥2" in anna.tap("66")
    anna.tap("Play with Pub")
    anna.judge_all()
    assert "🔥2" in anna.tap("66")
    assert "no other daily bluff" in anna.say("/today next")


def test_a_reminder_comes_only_if_asked_for_and_unplayed_and_ends_by_itself(app, anna, ben):
    assert "what time it is" in ben.say("/today 9")
    assert "Try" not in anna.say("/today at 6pm") and "18:00 (Berlin)" in plain(anna.sent[0].text)
    anna.play(in_group=False)
    rings = [(when, message) for when, message in app.wait(20 * DAY) if message.text]
    assert [round(when) for when, _ in rings] == [at(f"2027-01-{day} 18:00") for day in range(13, 20)]
    assert not any(message.silent for _, message in rings)
    assert "last reminder" in plain(rings[-1][1].text)
    anna.say("/today 18:00"), anna.say("/today off")
    assert app.wait(3 * DAY) == []
    assert "/today 09:00 reminds you" in anna.say("/today 25:00")


def test_nothing_that_anyone_sees_before_their_verdict_depends_on_a_cups_dice(app, anna, ben):
    """In a twin world every roll differs, and each claim's truth with it, but for the reader's own."""
    for _ in range(3):
        anna.play(), ben.play()
        app.wait(DAY)
    anna.begin()
    for lifted in range(5):
        twin = app.fork()
        circle = twin.get(BluffCircle, GROUP)
        visit = circle.members[anna.id].visit
        for number, cup in circle.cups.items():
            if number not in visit.hand[:lifted] and (number in circle.deal or not cup.is_taken):
                cup.roll = 31 if cup.is_true else cup.claim
        circle.members[ben.id].visit.roll = 32
        for looks in ("/today", "66", "T T", "/stats", "/today chat hi"):
            assert twin.say(anna.id, looks, name="Anna") == app.say(anna.id, looks, name="Anna")
        assert twin.fork().say(anna.id, "true") != app.fork().say(anna.id, "true")
        anna.say("true")


def test_the_result_and_the_groups_post_are_the_same_whatever_the_player_rolled(app, anna, ben):
    ben.play()
    anna.begin(), anna.judge_all()
    twin = app.fork()
    twin.get(BluffCircle, GROUP).members[anna.id].visit.roll = 31 if anna.roll == 66 else 66
    assert twin.say(anna.id, "66") == app.say(anna.id, "66")


def restore(app):
    signal = Envelope("restore", app.now, TableSignal(signal=Signal.RESTORED, at=app.now))
    app._work(lambda context: handle_input(context, WITHDRAWALS_INBOX, signal))


@pytest.mark.parametrize("backup", ["the day before", "before her visit", "during her visit"])
def test_no_cup_that_was_lifted_since_a_backup_comes_again(app, anna, ben, backup):
    def lifted():
        circle = app.get(BluffCircle, GROUP)
        return [circle.cups[number] for number in circle.members[anna.id].visit.hand]

    ben.play()
    app.wait(DAY)
    if backup != "the day before":
        Friend(app, 3, "Cleo").begin()
    if backup == "during her visit":
        anna.begin()
    saved = app.fork().stored
    assert "Ben" in [name for name, *_ in anna.play()]
    seen, app.stored = lifted(), saved
    restore(app)
    if backup == "during her visit":
        assert "the claims are new" in anna.say("true")
    assert len(anna.play()) == 5
    assert not [cup for cup in lifted() if cup in seen or cup.by == ben.id]


def test_a_restore_keeps_the_claims_that_nobody_can_have_seen(app, anna, ben):
    ben.play()
    restore(app)
    app.wait(DAY)
    assert "Ben" in [name for name, *_ in anna.play()]


def test_a_reminder_goes_on_for_as_long_as_it_is_answered(app, anna):
    anna.say("/today 18:00")
    for _ in range(9):
        [(_, ring)] = app.wait(DAY - 1)
        assert "last reminder" not in plain(ring.text)
        anna.begin(in_group=False)
        assert TakeBack in map(type, anna.sent)


def test_two_digits_are_a_claim_while_one_is_owed_and_else_an_hour(anna):
    anna.begin(in_group=False), anna.judge_all()
    assert "Your 22" in anna.say("/today 22")
    assert "22:00" in anna.say("/today 22")


def test_a_move_that_is_typed_in_the_group_lifts_no_cup(app, anna):
    anna.begin()
    before = stored(app)
    assert "played in our private chat" in anna.say("/today true", group=GROUP) and stored(app) == before


def test_a_member_who_stays_away_for_a_month_is_taken_out(app, anna, ben):
    ben.play()
    for _ in range(3):  # The first visit may still win him a point.
        app.wait(16 * DAY)
        anna.play()
    assert ben.id not in stored(app)
    assert len(ben.play()) == 5


def test_a_circle_goes_with_its_last_member(app, anna):
    anna.play()
    anna.say("/forget")
    assert stored(app) == "[]"
