"""Tables on one inline message, in a chat that the bot is not in."""

import io
from random import Random
from statistics import median
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image

from engine import bots
from service.channels.telegram.inline.mode import QUERIES_A_MINUTE
from service.channels.telegram.inline.results import FETCHES_A_MINUTE
from tests.support.browser import Visitor
from tests.support.friends import tap_move
from tests.support.memory_app import typed
from tests.support.rig import DAY, HOUR, begin_label, is_prompt


@pytest.fixture
def rig(new_rig):
    with new_rig(browser=True) as rig:
        rig.chat = rig.telegram.other_chat("Pub")
        yield rig
        assert not rig.own_faults()


def users(rig, *names):
    return [rig.telegram.user(name) for name in names or ("Anna", "Ben")]


def ask(rig, user, text=""):
    return rig.telegram.inline.ask(user, rig.chat, text)


def deal(rig, anna, ben, query="mia lives=1"):
    """Anna sends the lobby, and is first on turn."""
    message = ask(rig, anna, query).send()
    anna.tap(message, "Join")
    ben.tap(message, "Join")
    rig.chance.opener = 0
    anna.tap(message, begin_label(message, "cups=each" in query))
    return message


def play_out(rig, message, *players):
    """Everyone on Telegram plays on the message alone."""
    by_id, chance, code = {f"tg:{each.id}": each for each in players}, Random(1), rig.table().code
    while not (table := rig.table(code)).ending:
        turn = table.turns[0]
        move = bots.choose("easy", table.cups.games[turn.cup].view(turn.seat), table.notes, chance)
        rig.wait(5)
        tap_move(by_id[table.seats[turn.seat].player], message, move)
        assert rig.table(code).moves > table.moves


def lose_a_life(message, anna, ben):
    """Anna, who opens, is caught."""
    anna.tap(message, "Mia")
    ben.tap(message, "Liar!")


def words(text):
    return sum(any(map(str.isalnum, word)) for word in text.split())


def link_on(message, label):
    return next(button.url for row in message.buttons for button in row if button.label == label)


@pytest.mark.parametrize("query", ["mia lives=2", "liars lives=1", "perudo", "mia lives=2 cups=each"])
def test_two_who_never_opened_the_bot_finish_a_game_on_one_message(rig, query):
    anna, ben = users(rig)
    offered = ask(rig, anna, query)
    assert len(offered.results) == 1 and "“" not in offered.results[0].description
    message = deal(rig, anna, ben, query)
    play_out(rig, message, anna, ben)
    assert (
        message.text.startswith("🏆") and "Rematch" in message.labels and "Offer a duel" not in message.labels
    )
    assert rig.chat.messages == [message] and not (anna.chat.messages or ben.chat.messages)
    assert all(tap.answer and not tap.answer.url for tap in rig.telegram.taps.values())
    shown = [each.text for each in rig.chat.history]
    assert not any("Your dice" in text or " by " in text or "/" in text for text in shown[3:])
    assert words(shown[0]) <= 35


def test_a_newcomer_gets_the_stakes_on_the_card_and_the_rules_in_a_pop_up(rig):
    anna, ben = users(rig)
    message = deal(rig, anna, ben)
    assert "loses 2 lives" in message.text
    anna.tap(message, "43")
    assert "Liar! checks it" in message.text
    assert "Whoever was wrong loses a life" in ben.tap(message, "Rules").answer.text


def test_a_second_games_cards_keep_to_the_limit_on_words(rig):
    anna, ben = users(rig)
    play_out(rig, deal(rig, anna, ben, "mia lives=1"), anna, ben)
    since = len(rig.chat.history)
    play_out(rig, deal(rig, anna, ben, "mia lives=3"), anna, ben)
    assert median(words(each.text) for each in rig.chat.history[since:] if "👉" in each.text) <= 35


def test_dice_are_two_taps_from_the_invitation(rig):
    anna, ben = users(rig)
    message = deal(rig, anna, ben, "liars")
    dice = ben.tap(message, "My dice").answer
    assert sum(tap.user is ben for tap in rig.telegram.taps.values()) == 2
    assert dice.alert and dice.text.endswith(" ".join(map(str, sorted(rig.table().game.view(1).dice))))


def test_a_shared_link_is_two_taps_from_dice(rig):
    anna, ben = users(rig)
    anna.say("/liars")
    share = link_on(anna.chat.last, "Share")
    anna.say("/share")
    assert link_on(anna.chat.last, "Share") == share and share.startswith("https://t.me/share/url?")
    (link,) = parse_qs(urlsplit(share).query)["url"]
    ben.start(link.partition("?start=")[2])  # The link, and Start.
    anna.say("/begin")
    assert "Your dice" in ben.chat.last.text


def test_the_greeting_and_invite_lead_to_a_group_which_is_greeted_once(rig):
    group, anna = rig.friends("Anna")
    link = link_on(anna.chat.last, "Add me to a group")
    assert "Type @dicecup_bot in any chat" in anna.chat.last.text
    anna.say("/invite")
    assert link_on(anna.chat.last, "Add me to a group") == link
    group.add_bot()
    anna.say(f"/start {link.partition('?startgroup=')[2]}", group)
    assert len(group.bot_messages) == 1


def test_a_phone_and_a_page_can_join(rig):
    (anna,), dave, cleo = users(rig, "Anna"), rig.twilio.phone("+12125550123", "Dave"), Visitor(rig, "Cleo")
    message = ask(rig, anna, "liars lives=1").send()
    anna.tap(message, "Join")
    code = rig.table().code
    assert f"/?join={code}" in message.text and rig.twilio.number in message.text.replace(" ", "")
    dave.text(f"JOIN {code} Dave")
    cleo.say(f"/join {code}")
    anna.tap(message, begin_label(message))
    assert len(cleo.board.dice) == 5
    while not (table := rig.table(code)).ending:
        rig.wait(10)
        move = bots.choose("easy", table.game.view(table.turn.seat), table.notes, Random(table.moves))
        say = [lambda _, move=move: tap_move(anna, message, move), dave.text, cleo.say][table.turn.seat]
        say(f"/{typed(move)}")
        assert rig.table(code).moves > table.moves
    assert message.text.startswith("🏆") and "win" in dave.inbox[-1].body


def test_only_someone_who_can_be_told_is_timed(rig):
    anna, ben = users(rig)
    ben.start()
    message = deal(rig, anna, ben, "mia live timeout=penalty")
    assert rig.next_due() > rig.clock.now + DAY
    rig.wait(3 * DAY)
    assert rig.table().lives == (6, 6) and "left" not in message.text
    assert "tell them yourself" in ben.say("/poke").chat.last.text
    anna.start(link_on(message, "🔔 Tell me my turns").partition("=")[2])
    assert is_prompt(anna.chat.last) and "🔔 Tell me my turns" not in message.labels
    rig.wait(25)
    anna.tap(message, "31")
    assert is_prompt(ben.chat.last) and not ben.chat.last.silent
    ben.block()
    rig.wait(HOUR)
    assert rig.table().lives == (6, 6)
    ben.start()
    rig.wait(31)
    assert rig.table().lives == (6, 5)


def test_the_card_shows_a_reveal_until_its_readers_have_moved_again(rig):
    anna, ben = users(rig)
    message = deal(rig, anna, ben, "mia")
    rig.chance.dice = [4, 1]
    anna.tap(message, "31")
    ben.tap(message, "Liar!")
    for claim in ("32", "41"):
        assert "Ben doubts" in message.text
        mover = (anna, ben)[rig.table().turn.seat]
        if "Roll" in message.labels:
            mover.tap(message, "Roll")
        mover.tap(message, claim)
    assert "Ben doubts" not in message.text


def test_the_chat_is_the_circle_and_a_rematch_is_on_the_same_message(rig):
    anna, ben = users(rig)
    ben.start()
    lose_a_life(message := deal(rig, anna, ben), anna, ben)
    assert ben.chat.last.photo and not ben.chat.last.silent
    anna.tap(message, "Rematch")
    assert "wants a rematch" in message.text and "wants a rematch" in ben.chat.last.text
    assert message.text.startswith("🏆 Ben wins!")
    rig.chance.opener = 0
    ben.tap(message, "I'm in")
    lose_a_life(message, anna, ben)
    lose_a_life(message := deal(rig, anna, ben), anna, ben)
    assert "3 of 3" in anna.tap(message, "Standings").answer.text
    rig.chat = rig.telegram.other_chat("Work")
    lose_a_life(message := deal(rig, anna, ben), anna, ben)
    assert "1 of 1" in anna.tap(message, "Standings").answer.text
    rig.wait(15 * DAY)
    assert rig.store.directory.records().player(f"tg:{anna.id}").groups == []
    assert not rig.store.redis.keys("*group:tg:inline*")


def test_the_results_picture_is_a_preview_that_only_its_link_leads_to(rig):
    anna, ben = users(rig)
    lose_a_life(message := deal(rig, anna, ben), anna, ben)
    path = message.content.preview.removeprefix(rig.settings.public_url)
    assert Image.open(io.BytesIO(rig.request("GET", path).content)).format == "JPEG"
    for wrong in (path.replace(".en.", ".de."), path[:-6] + ".jpg", "/telegram/results/ä.jpg"):
        assert rig.request("GET", wrong).status_code == 404
    rig.wait(15 * DAY)
    statuses = [rig.request("GET", path).status_code for _ in range(FETCHES_A_MINUTE + 1)]
    assert statuses == [404] * FETCHES_A_MINUTE + [429]


def test_what_no_pop_up_can_hold_waits_in_the_private_chat(rig):
    anna, ben = users(rig)
    message = deal(rig, anna, ben)
    ben.start(ben.tap(message, "More…").answer.url.partition("=")[2])
    assert any("End the game" in each.labels for each in ben.chat.bot_messages)


@pytest.mark.parametrize("feedback", ["first", "after the tap"])
def test_feedback_and_a_tap_open_one_table_and_each_copy_its_own(rig, feedback):
    anna, ben = users(rig)
    rig.telegram.inline.gives_feedback = feedback == "first"
    query = ask(rig, anna, "Liars, 2 lives")
    first, second = query.send(), query.send()
    assert ("Begin" in first.labels) == (feedback == "first")
    for message in (first, second):
        ben.tap_data(message, query.results[0].id)
        rig.telegram.inline.feed_back_late(query, message)
    tables = list(rig.store.directory.tables())
    assert [sorted(seat.name for seat in each.seats) for each in tables] == [["Anna", "Ben"]] * 2
    assert {each.lives for each in tables} == {(2, 2)} and first.text != second.text


def test_a_mention_opens_a_table_or_says_why_not(rig):
    anna, ben = users(rig)
    refused = rig.telegram.inline.mention(anna, rig.chat, "mia @everyone").sent
    assert "option" in refused.text and not (refused.labels or refused.detected or rig.tables())
    message = rig.telegram.inline.mention(anna, rig.chat, "perudo").sent
    ben.tap(message, "Join")
    assert "Perudo" in message.text and "Seated: Anna, Ben" in message.text


@pytest.mark.parametrize(
    ("text", "games", "note"),
    [
        ("", 3, "a turn"),
        ("  PER", 1, "a turn"),
        ("/new Mia!", 1, "a turn"),
        ("turn=2h", 3, "2 hours a turn"),
        ("<b>banana", 3, "banana"),
        ("mia lives=99", 1, "“lives=99” won't do"),
        ("x " * 128, 3, "“x”"),
        (
            "mia lives=4 turn=45m timeout=penalty cups=each ends=9h quiet=off sealed",
            1,
            "Too many options",
        ),
    ],
)
def test_whatever_is_typed_offers_games(rig, text, games, note):
    query = ask(rig, rig.telegram.user("@Änna 🎲 " + "ß" * 60), text)
    assert len(query.results) == games and note in query.results[0].description
    assert not query.results[0].content.text.count("<b>")
    rig.telegram.user("Ben").tap(query.send(), "Join")
    assert len(rig.table().seats) == 1


def test_a_flood_of_queries_is_limited_and_stores_nothing(rig):
    (anna, ben), before = users(rig), set(rig.store.redis.keys())
    with rig.workers_down():
        answered = [ask(rig, anna, "mia").results for _ in range(QUERIES_A_MINUTE + 2)]
        assert answered[-3] and answered[-2:] == [None, None]
        assert "Mia" in ask(rig, ben, "mia").results[0].content.text
        assert not [key for key in set(rig.store.redis.keys()) - before if b"telegram" not in key]


def test_a_friends_button_on_another_message_opens_nothing_in_their_name(rig):
    anna, ben = users(rig)
    anna.start()
    hers, his = ask(rig, anna, "liars").send(), ask(rig, ben, "mia").send()
    ben.tap_data(his, hers.buttons[0][0].data)
    assert [seat.player for seat in rig.table().seats] == [f"tg:{ben.id}"]
    assert rig.store.directory.records().player(f"tg:{anna.id}").tables == []


def test_forged_data_opens_nothing_but_a_first_lobby(rig):
    anna, ben = users(rig)
    message = ask(rig, anna, "mia").send()
    for forged in (":::duel", ":::learn", ":::daily 19:00", "nonsense"):
        assert ben.tap_data(message, forged).answer
    assert not rig.tables() and not rig.store.redis.keys("*group:tg:inline*")
    lose_a_life(message := deal(rig, anna, ben), anna, ben)
    assert ben.tap_data(message, ":::new mia").answer and len(rig.tables()) == 1


def test_a_card_that_can_no_longer_be_edited_goes_on_in_private(rig):
    anna, ben = users(rig)
    anna.start()
    message = deal(rig, anna, ben)
    del rig.telegram.inline.messages[message.inline_id]
    anna.tap(message, "Mia")
    rig.telegram.refusals.clear()
    assert any("goes on here" in each.text and "?start=" in each.text for each in anna.chat.messages)
    rig.wait(2 * DAY)
    ben.start(ben.tap(message, "My dice").answer.url.partition("=")[2])
    ben.tap(ben.chat.last, "Liar!")
    assert rig.table().ending == "played" and "🏆" in anna.chat.last.text


@pytest.mark.parametrize("invite_only", [False, True])
def test_allowed_chats_and_invitations_go_by_the_person(new_rig, invite_only):
    with new_rig(allowed_chats="5000002", invite_only=invite_only) as rig:
        rig.chat = rig.telegram.other_chat("Pub")
        anna, ben = users(rig)
        refused = ask(rig, ben)
        assert refused.results == [] and "not allowed" in refused.button
        assert "must tap Join first" in ben.tap(ask(rig, anna).send(), "Join").answer.text
        lose_a_life(message := deal(rig, anna, ben), anna, ben)
        ben.tap(message, "Rematch")
        assert bool(ask(rig, ben).results) == ("wants a rematch" in message.text) == invite_only


def test_a_lobby_that_its_last_player_leaves_loses_its_buttons(rig):
    anna, _ = users(rig)
    message = ask(rig, anna, "mia").send()
    anna.tap(message, "Join")
    anna.tap(message, "Leave")
    assert "finished" in message.text and not message.labels
