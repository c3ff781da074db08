"""What is offered to a newcomer is explained, and what is asked of them is easy to find."""

import pytest

from service.chat.parser.words import FILES
from service.chat.text import plain
from service.games import GAMES
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, EMIL, MemoryTable


def test_the_rules_button_posts_once_for_a_player_with_no_private_chat():
    game = MemoryTable("mia", (ANNA, BEN), on_card=[BEN])
    lobby = game.card
    for _ in range(3):
        assert "Whoever was wrong loses a life" in game.tap(BEN, lobby, "Rules")
    assert sum("From low to high" in post for post in game.posts()) == 1


@pytest.mark.parametrize("name", ["liars", "perudo"])
def test_the_plan_buttons_and_a_plan_say_what_will_happen(name):
    game = MemoryTable(name, (ANNA, BEN), on_card=[BEN]).begin()
    game.tap(BEN, game.card, "More…")
    assert "I call Liar! for you" in game.last(GROUP)
    answer = game.tap(BEN, game.to(GROUP)[-1], "Call 4×+")
    assert "reaches 4 of any face" in answer and "nobody can tell" in answer


def test_calza_is_never_offered_before_its_stakes():
    game = MemoryTable("perudo", (ANNA, BEN, DAVE)).begin()
    assert "Calza" not in game.last(ANNA)
    game.say(ANNA, "4 5")
    assert "Calza bets a die that the bid is exact." in game.last(BEN)
    game.say(BEN, "5 5")
    assert "CALZA" not in game.last(DAVE)


def test_perudo_by_sms_spells_out_its_bids_and_counts_dice():
    game = MemoryTable("perudo", (ANNA, DAVE)).begin()
    game.say(ANNA, "4 5")
    assert "4 6 (4 sixes) or higher, 2 1 (2 aces)" in game.last(DAVE)
    game.say(DAVE, "status")
    game.say(DAVE, "4 6", "status")
    assert "Dice left:" in game.last(DAVE) and "Lives" not in "".join(game.texts(DAVE))


def test_a_count_with_wild_dice_is_broken_down():
    game = MemoryTable("perudo", (ANNA, BEN)).begin([5, 1, *[2] * 8])
    game.say(ANNA, "2 5")
    game.say(BEN, "liar")
    assert "2 fives (1 wild).\nAnna 1️⃣·2·2·2·5️⃣\nBen 2·2·2·2·2" in game.posts()[-1]


def test_the_rules_define_palifico_before_they_use_it():
    game = MemoryTable("perudo", (ANNA,))
    game.say(ANNA, "/rules")
    assert game.last(ANNA).index("palifico:") == game.last(ANNA).index("palifico")


@pytest.mark.parametrize("player", [ANNA, DAVE, CLEO])
@pytest.mark.parametrize(
    ("question", "answer"), [("what does blind mean?", "new dice unseen"), ("whats calza?", "exactly right")]
)
def test_a_question_about_one_word_gets_only_its_meaning(player, question, answer):
    game = MemoryTable("mia", (ANNA, DAVE)).begin()
    game.say(player, question)
    assert answer in game.last(player) and len(game.last(player)) < 160


@pytest.mark.parametrize(("language", "question"), [("en", "what is"), ("de", "was ist"), ("da", "hvad er")])
def test_every_word_that_can_be_asked_about_has_a_meaning(language, question):
    words = ", ".join(FILES[language]["terms"].values())
    game = MemoryTable("mia", (ANNA,))
    [shrug] = game.say(ANNA, f"{question} zeppelin?")
    for word in words.split(", "):
        [answer] = game.say(ANNA, f"{question} {word}?")
        assert 0 < len(plain(answer.text)) < 300 and answer.text[:1] != shrug.text[:1], word


def test_an_old_hand_is_offered_calza_by_sms_at_once():
    game = MemoryTable("perudo", (ANNA, DAVE, BEN))
    game.app.player(DAVE).taught = ["perudo"]
    game.begin().say(ANNA, "4 5")
    assert "LIAR or CALZA" in game.last(DAVE)


def test_by_sms_a_lesson_follows_the_situation():
    game = MemoryTable("mia", (ANNA, DAVE)).begin()
    game.say(ANNA, "43")
    assert game.last(DAVE).index("Anna says 43") < game.last(DAVE).index("ROLL accepts")


def test_a_game_against_computers_alone_is_expected_to_take_minutes():
    game = MemoryTable("mia", (ANNA,))
    game.say(ANNA, "/addbot", group=GROUP)
    assert "min" in next(line for line in game.card_text.splitlines() if "⏱" in line)


def test_a_phone_is_asked_for_its_name_last():
    game = MemoryTable("mia", (ANNA,))
    for phone, text in ((DAVE, f"join {game.code}"), (EMIL, "new mia")):
        game.sent += [(game.app.now, each) for each in game.app.say(phone, text)]
        assert game.last(phone).splitlines()[-1].startswith("What is your name?")


@pytest.mark.parametrize("name", GAMES)
def test_the_first_card_has_no_seal_and_says_how_to_type_instead(name):
    game = MemoryTable(name, (ANNA, BEN, CLEO))
    seal = game.table.seeds[0].commitment
    assert seal not in game.begin().card_text and "To type a move here: /" in game.card_text
