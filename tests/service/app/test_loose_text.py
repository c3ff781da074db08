"""What comes of everyday wordings, by text and in a private chat."""

from functools import cache

import pytest

from service.app.inputs import ReachChange
from service.chat.buttons import read_button
from service.chat.messages import Popup
from service.chat.text import plain
from service.table.options import HOUR
from tests.support.memory_app import GROUP, MemoryApp

ANNA, BEN, PHONE, CHAT = "tg:1", "tg:2", "sms:+12025550123", "tg:3"
both = pytest.mark.parametrize("me", [PHONE, CHAT])


class Seated:
    """Dave at a table that Anna opens, and Ben too if there are three."""

    def __init__(self, app, me):
        self.app, self.me, self.sent = app, me, []

    @property
    def table(self):
        return self.app.tables()[0]

    @property
    def seat(self):
        return self.table.seats[1]

    def say(self, *texts, **details):
        """Returns what the last of them got for an answer."""
        for text in texts:
            self.sent = [each for each in self.app.say(self.me, text, **details) if each.to == self.me]
        return "\n".join(plain(each.text) for each in self.sent)

    def button(self, label):
        return next(b for each in self.sent for row in each.buttons for b in row if b.label == label)

    def tap(self, button):
        target, command = read_button(button.data)
        return self.say(command, target=target, tap="tap", is_button=True)


@cache
def _set_up(me, game, stage, language, with_ben):
    app = MemoryApp(1)
    app.say(ANNA, f"/{game} quiet=off", name="Anna")
    code = app.tables()[0].code
    app.say(me, f"/join {code} Dave", language=language)
    if with_ben:
        app.say(BEN, f"/join {code}", name="Ben")
    while stage != "lobby":
        dealt = app.fork()
        dealt.say(ANNA, "/begin")
        if dealt.tables()[0].waits_for(ANNA):
            dealt.say(ANNA, "/say 31" if game.startswith("mia") else "/bid 1 2")
            dealt.say(me, "/roll" if stage == "rolled" else "/status")
            return dealt
        app.chance.random()
    return app


def seated(me, game="mia", stage="facing", language="en", with_ben=False):
    return Seated(_set_up(me, game, stage, language, with_ben).fork(), me)


def outcome(text, me=PHONE, **situation):
    dave = seated(me, **situation)
    before = dave.table
    answer = dave.say(text)
    if dave.table.moves == before.moves:
        return "asked" if dave.app.player(me).question else "nothing" if answer else "silence"
    view = dave.table.game.view(1)
    if view.round > 1:
        return "call"
    if dave.table.waits_for(me):
        return "roll"
    claim = view.claims[-1]
    return f"{claim.bid.quantity}x{claim.bid.face}" if hasattr(claim, "bid") else str(claim.rank)


def check(expected, **situation):
    texts = {text: meaning for meaning, listed in expected.items() for text in listed.split("|")}
    assert {text: outcome(text, **situation) for text in texts} == texts


@both
def test_calling_and_rolling_in_everyday_words(me):
    check(
        {
            "call": "u r so lying|She's bluffing, lol|nah, I don't buy it|no, liar|what a liar 😂 - Sam|"
            "I'm calling your bluff|that's a lie!|Liar liar|Liar! Nobody gets that",
            "roll": "ok I'm gonna roll|let me roll then|I believe you dear|Roll ~ Aunt May|roll, love Nan",
            "asked": "liar?|should I roll|I'll call|call pls|call\nme when you land|"
            "Anna must be lying|liar, wrong chat|"
            "you never have that, liar|løgner|würfeln",
            "nothing": "no liar|he isn't lying|I won't roll|call me later|roll on Friday|exactly|liar or not",
            "silence": "„Anna sagt 31“ ein Herz hinzugefügt|Ein Lachen von „ROLL“ entfernt|"
            "Tilføjede et hjerte til “LIAR”|😂 på “Anna siger 31”|Emphasized an image",
        },
        me=me,
    )


def test_naming_dice_in_everyday_words():
    check(
        {
            "62": "I rolled a six and a two|um, 62 I guess|I'll say 6 2|62 xx Mum|a 62, beat that|62 ❤️ Jo|"
            "62, eat my dust",
            "44": "two 4s|44 read em and weep|I've got double fours, honest",
            "21": "Mia, suckers",
            "asked": "62?|maybe 62|62 whatever Ben thinks|it's 62|26, see you there|62, or so|fire fire|Max",
            "nothing": "62 mins|see you at 6.20|Mia is on her way|not 62|78 whatever|I'm 5 min away|4,-1",
        },
        stage="rolled",
    )
    check(
        {
            "3x4": "I think there are three fours|I'll raise to 3 4s|ok 3 4 - Di|3 fours then",
            "asked": "34|tree fours|3 fours?",
        },
        game="liars",
    )


@pytest.mark.parametrize(
    ("language", "calls", "rolls", "claims", "foreign"),
    [
        (
            "de",
            "Du lügst doch!|das glaub ich dir nicht",
            "na gut, ich würfle mal",
            "ich hab ne 62 LG Oma",
            "løft",
        ),
        (
            "da",
            "du bluffer sgu|den tror jeg ikke på",
            "ok, så slår jeg",
            "en sekser og en toer, knus",
            "Lüge",
        ),
    ],
)
def test_german_and_danish_have_their_own_wordings(language, calls, rolls, claims, foreign):
    check({"call": f"{calls}|liar", "roll": rolls, "asked": foreign}, language=language)
    check({"62": claims}, language=language, stage="rolled")


def test_a_danish_ace_is_a_bid_and_the_same_german_word_is_not():
    check({"1x1": "1 es|et es|jeg byder 1 es|ok, 1 es", "nothing": "2 es"}, game="perudo", language="da")
    check({"call": "Lügner, es reicht", "3x4": "3 Vieren, es reicht"}, game="perudo", language="de")


def test_a_doubtful_claim_does_not_give_away_the_one_to_be_remembered():
    check({"asked": "32?", "nothing": "31?"}, game="mia higher", stage="rolled")
    check({"asked": "32?|31?", "nothing": "77?"}, game="mia higher norepeat", stage="rolled")


def test_a_slash_makes_a_move_in_any_language():
    check({"call": "/løft|/liar?"})


@both
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("sorry, how does this work", "two secret dice"),
        ("Who's next?", "Anna says 31"),
        ("is 65 higher than 22", "From low to high"),
        ("my settings", "Name: Dave"),
        ("huh??", "Anna says 31"),
        ("nice weather", "Anna says 31"),
        ("yeah", "Anna says 31"),
    ],
)
def test_a_question_is_answered_and_moves_nothing(me, question, answer):
    dave = seated(me)
    assert answer in dave.say(question) and dave.table.moves == 1


@both
def test_yes_and_no_answer_the_last_question_once(me):
    dave = seated(me)
    assert "nothing has changed" in dave.say("lier", "nope") and "Anna says 31" in dave.say("yep")
    dave.say("lier", "status", "yep")
    assert dave.table.moves == 1
    assert "Dave doubts" in dave.say("lier", "Yes please")


def test_a_yes_does_not_reach_into_a_later_turn():
    dave = seated(CHAT)
    dave.say("bluff?")
    question = dave.app.player(CHAT).question
    dave.say("/roll", "/say 43")
    for move in ("/roll", "/say 54"):
        dave.app.say(ANNA, move)
    dave.app.player(CHAT).question = question  # As if a plan or a stand-in had made those moves.
    assert "no longer open" in dave.say("yes") and dave.table.waits_for(CHAT)


def test_a_button_answers_only_the_question_that_it_came_with():
    dave = seated(CHAT)
    dave.say("liar?")
    old = dave.button("Yes")
    dave.say("leave")
    new = dave.button("Yes, leave")
    assert "no longer open" in dave.tap(old) and dave.table.moves == 1 and not dave.seat.left
    dave.tap(new)
    assert dave.seat.left


@both
@pytest.mark.parametrize(
    ("text", "is_done"),
    [
        ("leave 🙈", lambda dave: dave.seat.left),
        ("I give up", lambda dave: dave.seat.left),
        ("name calling", lambda dave: dave.seat.name == "calling"),
        ("forget me", lambda dave: dave.seat.player is None),
        ("abandon", lambda dave: bool(dave.table.votes)),
    ],
)
def test_what_cannot_be_undone_needs_a_yes(me, text, is_done):
    dave = seated(me, with_ben=True)
    assert "?" in dave.say(text) and not is_done(dave)
    dave.app.now += 2 * HOUR
    dave.say("yes", text, "nah, just kidding", "yes")
    assert not is_done(dave)
    dave.say(text, "yes")
    assert is_done(dave)


@pytest.mark.parametrize(("me", "text"), [(PHONE, "LEAVE"), (PHONE, "/leave"), (CHAT, "/leave")])
def test_a_command_written_as_we_write_it_acts_at_once(me, text):
    dave = seated(me, with_ben=True)
    dave.say(text)
    assert dave.seat.left


def test_only_a_new_button_asks_first_and_only_for_the_deciding_vote():
    dave = seated(CHAT, with_ben=True)
    dave.say("askfirst kick #1", is_button=True)
    assert [vote.voters for vote in dave.table.votes] == [[1]]
    ben, old = Seated(dave.app, BEN), Seated(dave.app.fork(), BEN)
    assert "Remove Anna" in ben.say("askfirst vote yes 1", is_button=True) and not ben.table.seats[0].left
    ben.tap(ben.button("Yes, remove Anna"))
    old.say("vote yes 1", is_button=True)
    assert ben.table.seats[0].left and old.table.seats[0].left


def test_an_admins_yes_has_an_admins_weight():
    app = MemoryApp(1)
    for player, text in ((ANNA, "/mia"), (BEN, "/join"), (ANNA, "/begin")):
        app.say(player, text, name="Someone", group=GROUP)
    app.say(CHAT, "abandon", group=GROUP, is_admin=True)
    assert not app.tables()[0].ending
    app.say(CHAT, "yes", group=GROUP)
    assert app.tables()[0].ending == "abandoned"


@pytest.mark.parametrize(
    ("join", "reply", "name"),
    [
        ("join {} pls", "Erin", "Erin"),
        ("hi, join {} thank you", "I'm Erin Lee, thanks", "Erin Lee"),
        ("join {} now", "Mia", "Mia"),
        ("join {} as Erin please", "Bob", "Erin"),
        ("join {}", "who is this", "Player"),
        ("join {}", "ok thanks", "Player"),
    ],
)
def test_someone_with_no_name_is_asked_for_one(join, reply, name):
    erin = Seated(seated(CHAT, stage="lobby").app, PHONE)
    erin.say(join.format(erin.table.code.lower()), reply)
    assert erin.table.seats[2].name.startswith(name)


@both
@pytest.mark.parametrize("text", ["Start", "alright let's begin", "yes"])
def test_a_lobby_is_begun_in_everyday_words(me, text):
    dave = seated(me, stage="lobby")
    dave.say("/start")
    dave.say("shall we begin?")
    assert dave.table.game is None
    dave.say(text)
    assert dave.table.game


@both
@pytest.mark.parametrize(
    "text", ["STOP, thank you", "Who is this? Don't text me again", "bitte keine SMS mehr", "afmeld mig"]
)
def test_opting_out_in_a_sentence_is_confirmed_once(me, text):
    dave = seated(me)
    assert "no more messages" in dave.say(text) and len(dave.sent) == 1 and dave.seat.away
    assert dave.say(text) == dave.say("hello") == ""
    dave.say("START")
    if me == PHONE:
        dave.app.take(ReachChange(address=PHONE, state="opted_in"))
    assert not dave.seat.away


@both
@pytest.mark.parametrize(
    "text", ["don't stop texting me", "I'm at the bus stop", "stop?", "Text STOP to end"]
)
def test_other_talk_of_stopping_opts_nobody_out(me, text):
    dave = seated(me)
    assert dave.say(text) and not dave.app.player(me).opted_out


def test_a_sentence_from_someone_not_on_turn_is_talk():
    anna = Seated(seated(CHAT).app, ANNA)
    anna.say("you're lying")
    assert anna.button("Send to the table")


def test_a_question_from_a_group_is_answered_when_the_private_chat_opens():
    app = MemoryApp(1)
    app.say(ANNA, "/liars", name="Anna", group=GROUP)
    [pop_up] = app.say(CHAT, "settings", group=GROUP, tap="tap", is_button=True)
    assert isinstance(pop_up, Popup) and "private chat" in plain(pop_up.text)
    cleo = Seated(app, CHAT)
    assert "Quiet hours" in cleo.say("/start") and "Quiet hours" not in cleo.say("/start")


def test_dudo_opens_perudo_or_calls_in_it():
    dave = seated(CHAT)
    dave.say("/dudo")
    assert [table.options.rules.name for table in dave.app.tables()] == ["mia", "perudo"]
    check({"call": "/dudo|dudo|spot on|/calza", "asked": "exactly|calza?"}, game="perudo", with_ben=True)
