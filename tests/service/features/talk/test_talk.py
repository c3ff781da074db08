"""Table talk, reactions, muting and poking, across Telegram, SMS and the browser."""

from types import SimpleNamespace

import pytest

from service.chat.gsm import segments
from service.chat.text import plain
from tests.support.browser import Visitor
from tests.support.memory_table import ANNA, DAVE, DORA, MemoryTable, help_on
from tests.support.rig import HOUR, MINUTE, at, card_in, code_on, posts_in
from tests.support.stored import keys_holding

NUMBER = "+12025550123"


def mixed_table(rig, options="lives=2 quiet=off"):
    """Anna and Ben in a group, Tom in private, Cleo by SMS and Wim in a browser, in that order."""
    group, anna, ben = rig.friends("Anna", "Ben")
    tom, cleo, wim = rig.telegram.user("Tom"), rig.twilio.phone(NUMBER), Visitor(rig, "Wim")
    anna.say(f"/mia {options}", group)
    code = code_on(card_in(group))
    ben.tap(card_in(group), "Join")
    tom.start(code)
    cleo.text(f"join {code} Cleo")
    wim.say(f"/join {code}")
    rig.chance.opener = 0
    anna.say("/begin cups=1", group)
    return SimpleNamespace(code=code, group=group, anna=anna, ben=ben, tom=tom, cleo=cleo, wim=wim)


@pytest.fixture
def rig(new_rig):
    with new_rig(browser=True) as rig:
        yield rig


def talk_in(chat):
    return [post.text for post in chat.bot_messages if post.text.startswith("💬")]


def talk_seen_by(visitor):
    return [plain(line.text) for line in visitor.update.lines if line.speaker]


def reveal_in(chat):
    return next(post for post in reversed(chat.bot_messages) if any("😂" in label for label in post.labels))


def play_a_game(rig, with_talk):
    """Returns how many loud messages and texts each got, and who they are."""
    tom, cleo, wim = rig.telegram.user("Tom"), rig.twilio.phone(NUMBER), Visitor(rig, "Wim")
    tom.say("/mia lives=2 quiet=off")
    code = code_on(card_in(tom.chat))
    cleo.text(f"join {code} Cleo")
    wim.say(f"/join {code}")
    tom.say("/begin")
    send = {"Tom": tom.say, "Cleo": cleo.text, "Wim": wim.say}
    while (table := rig.tables()[0])["status"] != "finished":
        if with_talk:
            tom.say(f"/chat tom {table['moves']}")
            cleo.text(f"chat cleo {table['moves']}")
            wim.say(f"wim {table['moves']}", table=code, is_talk=True)
        send[table["turn"]]("liar" if table["claim"] else "say 65")
        rig.wait(MINUTE)
    loud = [post.text for post in posts_in(tom.chat) if not post.silent]
    return (loud, len(cleo.inbox), table["winners"]), table["moves"], tom, cleo, wim


def test_three_channels_talk_through_a_game_with_no_extra_ping_or_text(new_rig):
    with new_rig(browser=True) as rig:
        without_talk, *_ = play_a_game(rig, with_talk=False)
    with new_rig(browser=True) as rig:
        with_talk, moves, tom, cleo, wim = play_a_game(rig, with_talk=True)
        assert with_talk == without_talk and moves >= 4
        said = [f"💬 {name}: {name.lower()} {n}" for n in range(moves) for name in ("Tom", "Cleo", "Wim")]
        assert talk_seen_by(wim) == said
        assert talk_in(tom.chat) == [line for line in said if "Tom" not in line]
        texts = "\n".join(text.body for text in cleo.inbox)
        assert 'Tom: "tom 0"\nWim: "wim 0"' in texts and "cleo 0" not in texts


def test_each_seat_gets_what_it_would_not_otherwise_see(rig):
    t = mixed_table(rig)
    t.ben.say("good luck", reply_to=card_in(t.group))
    t.ben.say("@anna 65", reply_to=card_in(t.group))
    t.tom.say("thanks", reply_to=t.tom.chat.last)
    t.ben.say("liar", reply_to=t.group.last)
    t.ben.say("among ourselves", t.group)

    assert talk_in(t.group) == ["💬 Tom: thanks"]
    assert talk_in(t.anna.chat) == talk_in(t.ben.chat) == []
    assert talk_in(t.tom.chat) == ["💬 Ben: good luck", "💬 Ben: @anna 65", "💬 Ben: liar"]
    assert len(talk_seen_by(t.wim)) == 4 and rig.tables()[0]["moves"] == 0


def test_a_caption_or_a_sticker_in_reply_is_talk_and_never_a_move(rig):
    t = mixed_table(rig)
    picture = {"file_id": "a", "file_unique_id": "a", "width": 90, "height": 90}
    sticker = picture | {"type": "regular", "is_animated": False, "is_video": False, "emoji": "😂"}
    t.ben.say("good luck", reply_to=card_in(t.group))
    t.tom.say("", reply_to=t.tom.chat.last, sticker=sticker)
    t.ben.say("", reply_to=t.group.last, photo=[picture], caption="my face")
    t.anna.say("", reply_to=card_in(t.group), photo=[picture], caption="43")
    t.anna.say("", reply_to=card_in(t.group), photo=[picture], caption="/leave")
    t.ben.say("", t.group, photo=[picture], caption="among ourselves")
    assert talk_seen_by(t.wim)[1:4] == ["💬 Tom: 😂", "💬 Ben: my face", "💬 Anna: 43"]
    assert len(talk_seen_by(t.wim)) == 5 and rig.tables()[0]["moves"] == 0
    assert len(rig.table().players()) == 5


def test_a_command_in_reply_stays_a_command(rig):
    t = mixed_table(rig)
    t.wim.say("/chat hello")
    t.anna.say("43", reply_to=t.anna.chat.last)
    t.ben.say("roll", reply_to=card_in(t.group))
    t.ben.say("/say 54", reply_to=t.group.last, bare=True)
    t.ben.say("/weather", reply_to=card_in(t.group), bare=True)
    assert rig.tables()[0]["claim"] == "54"
    assert talk_seen_by(t.wim) == ["💬 Wim: hello"]


def test_too_long_or_too_fast_is_refused_to_its_sender_alone(rig):
    t = mixed_table(rig)
    posts, texts = len(t.group.bot_messages), len(t.cleo.inbox)
    for length in (201, 3000):
        t.ben.say("/chat " + "x" * length, t.group)
        assert "200 characters" in t.ben.chat.last.text
    for n in range(11):
        t.ben.say(f"/chat {n}" + "x" * 198, t.group)
    assert "10 lines in a minute" in t.ben.chat.last.text
    assert len(talk_in(t.tom.chat)) == len(talk_seen_by(t.wim)) == 10
    assert (len(t.group.bot_messages), len(t.cleo.inbox)) == (posts, texts)
    rig.wait(MINUTE)
    t.ben.say("/chat again", t.group)
    assert t.tom.chat.last.text == "💬 Ben: again"


def test_markup_mentions_commands_and_links_stay_text(rig):
    t = mixed_table(rig)
    words = f'<a href="tg://user?id={t.ben.id}">hi</a> *@anna* /forget (evil.com) #x +1 202 555 0100 &lt;'
    t.wim.say("/name @ben")
    t.wim.say(words, table=t.code, is_talk=True)
    for post in (t.group.last, t.tom.chat.last):
        assert post.text == f"💬 @ben: {words}"
        assert post.silent and post.mentions == post.detected == []
    t.tom.say("/chat Nice one... 2.5 out of 10.")
    assert t.group.last.html == "💬 <b>Tom</b>: Nice one... 2.5 out of 10."


def test_free_text_in_private_is_passed_on_only_when_asked(rig):
    t = mixed_table(rig)
    t.anna.say("these dice are awful", reply_to=t.anna.chat.last)
    offer = t.anna.chat.last
    t.cleo.text("nice bluff Ben")
    assert "put CHAT first" in t.cleo.last.body and talk_seen_by(t.wim) == []

    assert t.anna.tap(offer, "Send to the table").answer.text == "Sent to the table."
    assert "sent already" in t.anna.tap(offer, "Send to the table").answer.text
    assert talk_in(t.group) == talk_seen_by(t.wim) == ["💬 Anna: these dice are awful"]


def test_talk_is_never_sent_to_a_table_by_guess(rig):
    t = mixed_table(rig)
    t.anna.say("/liars")
    t.anna.say("/chat hello")
    assert "Which table?" in t.anna.chat.last.text and talk_in(t.group) == []
    t.anna.tap(t.anna.chat.last, t.code)
    assert talk_in(t.group) == ["💬 Anna: hello"]


def test_reactions_are_counted_in_the_reveal_itself(rig):
    t = mixed_table(rig)
    t.anna.say("65")
    t.ben.say("liar")
    rig.wait(5 * MINUTE)
    shared, private = reveal_in(t.group), reveal_in(t.tom.chat)
    sent = len(posts_in(t.group)), len(posts_in(t.tom.chat)), len(t.cleo.inbox)
    t.anna.tap(shared, "😱")
    t.ben.tap(shared, "😂")
    t.tom.tap(private, "😂")
    assert shared.labels == private.labels == ["😂 2", "😱 1", "👏", "🤥"]
    t.anna.tap(shared, "😱")
    assert [button.label for button in t.wim.board.reveal.reactions] == shared.labels
    assert shared.labels == ["😂 2", "😱", "👏", "🤥"]
    t.group.delete(shared)
    t.tom.tap(private, "👏")
    assert private.labels == ["😂 1", "😱", "👏 1", "🤥"]
    assert (len(posts_in(t.group)), len(posts_in(t.tom.chat)), len(t.cleo.inbox)) == sent


def test_a_burst_of_reactions_is_one_edit_behind_the_game(new_rig):
    with new_rig(flood_limits=True) as rig:
        group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
        rig.chance.opener = 0
        for user, text in (anna, "/mia"), (ben, "/join"), (anna, "/begin"), (anna, "/say 65"), (ben, "/liar"):
            user.say(text, group)
            rig.wait(MINUTE)
        reveal, since = reveal_in(group), len(group.history)
        for user in (anna, ben, cleo, anna, anna):
            user.tap(reveal, "👏")
        {"Anna": anna, "Ben": ben}[rig.tables()[0]["turn"]].say("43")
        rig.wait(MINUTE)
        assert [change.message for change in group.history[since:]] == [reveal, card_in(group), reveal]
        assert "👏 3" in reveal.labels


def test_mute_turns_off_one_speaker_or_all(rig):
    t = mixed_table(rig)
    t.tom.say("/mute wim")
    t.cleo.text("mute")
    t.wim.say("/chat one")
    t.ben.say("/chat two", t.group)
    t.tom.say("/mute")
    t.ben.say("/chat three", t.group)
    t.tom.say("/unmute")
    t.cleo.text("unmute")
    t.wim.say("/chat four")
    t.cleo.text("status")
    assert talk_in(t.tom.chat) == ["💬 Ben: two", "💬 Wim: four"]
    assert [row for text in t.cleo.inbox for row in text.body.split("\n") if ': "' in row] == ['Wim: "four"']
    assert talk_in(t.group) == ["💬 Wim: one", "💬 Wim: four"]


def pings_of_a_turn(rig, poked):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia quiet=off")
    since = len(anna.chat.history)
    for wait, answer in (14 * MINUTE, "15 minutes"), (2 * MINUTE, "poked Anna"), (HOUR, "nudged enough"):
        rig.wait(wait)
        if poked:
            ben.say("/poke", group)
            assert answer in ben.chat.last.text
    rig.wait(2 * HOUR + 40 * MINUTE)
    return [post.text for post in posts_in(anna.chat, since) if not post.silent]


def test_a_poke_comes_once_after_15_minutes_in_place_of_a_nudge(new_rig):
    with new_rig() as rig:
        nudges = pings_of_a_turn(rig, poked=False)
    with new_rig() as rig:
        pings = pings_of_a_turn(rig, poked=True)
    assert len(pings) == len(nudges) and ["Ben pokes you" in text for text in pings].count(True) == 1


def test_a_sleeper_gets_no_poke_and_the_nights_talk_in_the_morning(new_rig):
    with new_rig(now=at("2027-01-12 21:30")) as rig:
        anna, ben = rig.telegram.user("Anna"), rig.telegram.user("Ben")
        anna.say("/timezone Europe/Berlin")
        anna.say("/mia")
        ben.start(code_on(card_in(anna.chat)))
        rig.chance.opener = 0
        anna.say("/begin")
        rig.wait(HOUR)
        since = len(anna.chat.history)
        ben.say("/poke")
        assert "asleep" in ben.chat.last.text
        ben.say("/chat wake up")
        rig.wait_until(at("2027-01-13 07:59"))
        assert posts_in(anna.chat, since) == []
        rig.wait(3 * HOUR)
        assert posts_in(anna.chat, since)[0].text.startswith("💬 Ben: wake up\n")


def test_a_poke_finds_the_table_that_waits_for_someone_else(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], opener=1)
    ben.say("/mia")
    anna.start(code_on(card_in(ben.chat)))
    rig.chance.opener = 1
    ben.say("/begin")
    rig.wait(20 * MINUTE)
    anna.say("/poke")
    assert "Anna pokes you" in ben.chat.last.text


def test_forget_erases_talk_wherever_it_waits_or_is_kept(rig):
    t = mixed_table(rig)
    dora = rig.telegram.user("Dora")
    dora.join(t.group)
    rig.telegram.fail_next(chat=t.tom.chat, status=429, retry_after=600)
    t.wim.say("/chat stays")
    dora.say("xylophone", reply_to=card_in(t.group))
    t.ben.say("/chat zeppelin", t.group)
    rig.twilio.fail_next(503, times=99)
    t.cleo.text("status")
    t.ben.say("/chat quokka", t.group)
    dora.say("yodel", reply_to=card_in(t.group))
    words = "xylophone", "zeppelin", "quokka", "yodel"
    assert all(keys_holding(rig, word) for word in words)

    t.ben.say("/forget all")
    dora.say("/forget")
    rig.wait(MINUTE)
    assert keys_holding(rig, *words) == []
    rig.twilio.clear_faults()
    rig.wait(15 * MINUTE)
    assert talk_in(t.tom.chat) == talk_seen_by(t.wim) == ["💬 Wim: stays"]
    assert any('Wim: "stays"' in text.body for text in t.cleo.inbox)


def test_forget_erases_talk_that_rides_in_another_message(new_rig):
    with new_rig(now=at("2027-01-12 23:00")) as rig:
        anna, ben, cleo = map(rig.telegram.user, ("Anna", "Ben", "Cleo"))
        anna.say("/timezone Europe/Berlin")
        anna.say("/mia")
        for user in (ben, cleo):
            user.start(code_on(card_in(anna.chat)))
        rig.chance.opener = 0
        anna.say("/begin")
        rig.wait(2 * HOUR)
        for user, words in (ben, "zeppelin"), (cleo, "stays"), (ben, "quokka"):
            user.say(f"/chat {words}")
        rig.telegram.fail_next(chat=anna.chat, status=429, retry_after=600)
        since = len(anna.chat.history)
        anna.say("/status")
        ben.say("/forget all")
        rig.wait(15 * MINUTE)
        assert posts_in(anna.chat, since)[0].text.startswith("💬 ?: ?\n💬 Cleo: stays\n💬 ?: ?\n\n")
        assert not any("zeppelin" in post.text or "quokka" in post.text for post in anna.chat.bot_messages)


def test_a_reply_that_is_overtaken_by_forget_brings_nobody_back(rig):
    t = mixed_table(rig)
    with rig.workers_down():
        t.ben.say("zeppelin", reply_to=card_in(t.group))
        t.ben.say("/forget all", t.group)
    rig.wait(MINUTE)
    assert keys_holding(rig, "zeppelin", "Ben", str(t.ben.id)) == []


def test_help_lists_talk():
    assert "/chat: " in help_on("friends")


@pytest.mark.parametrize("command", ["/chat hello", "/mute B", "/react 1 1"])
def test_a_code_alone_lets_nobody_talk_or_learn_a_name(command):
    game = MemoryTable().begin()
    [refusal] = game.say(DORA, f"{game.code} {command}")
    assert refusal.to == DORA and plain(refusal.text).startswith("You have no seat")


def test_a_long_line_is_cut_to_fit_the_text_that_it_rides_with():
    game = MemoryTable("mia", (ANNA, DAVE)).begin()
    game.say(ANNA, "/chat " + "ha " * 20, "/chat " + "blah " * 40)
    game.say(DAVE, "status")
    assert game.last(DAVE).endswith('..."') and segments(game.last(DAVE)) == 2
