"""A newcomer is told what they need, once, on every channel; and anyone may ask for the odds."""

import re
from collections import Counter

import pytest

from service.chat.gsm import segments
from service.chat.messages import Popup
from service.chat.text import plain
from service.chat.translator import LANGUAGES
from service.games import GAMES
from service.table.score import Score
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, WEBB, MemoryTable, labels
from tests.support.played_games import play, seeded_lobby

MIA_LESSONS = ["11 beats 65", "a lower claim is a lie too", "accepts the claim", "loses 2 lives"]


def lessons(game, address):
    return [line for text in game.texts(address) for line in text.splitlines() if line.startswith("💡")]


def bid_back_and_forth(game):
    game.say(game.players[0], "43")
    game.say(game.players[1], "roll", "54")
    game.say(game.players[0], "roll", "61")
    game.say(game.players[1], "roll", "62")


@pytest.mark.parametrize("newcomer", [BEN, DAVE, WEBB])
def test_a_newcomer_gets_each_lesson_of_mia_once(newcomer):
    game = MemoryTable("mia", (ANNA, newcomer)).begin()
    bid_back_and_forth(game)
    game.say(ANNA, "roll", "63")
    game.say(newcomer, "roll", "64", "status")
    game.wait(3 * 3600)
    told = "\n".join(game.texts(newcomer))
    assert [told.count(lesson) for lesson in MIA_LESSONS] == [1, 1, 1, 1]
    assert max(text.count("💡") for text in game.texts(newcomer)) <= 1
    assert ("ROLL accepts" if newcomer == DAVE else "Roll accepts") in told


def test_a_page_gets_its_lessons_as_alerts():
    game = MemoryTable("mia", (WEBB, ANNA), group=None).begin()
    [alert] = (message for message in game.to(WEBB) if "11 beats 65" in plain(message.text))
    assert alert.is_alert and not alert.is_prompt


def test_a_player_with_no_private_chat_is_taught_on_the_card_while_the_choice_is_open():
    game = MemoryTable("mia", (ANNA, BEN), on_card=[BEN]).begin()
    game.say(ANNA, "43")
    game.say(ANNA, "/status", group=GROUP)
    assert "Roll accepts the claim" in game.card_text and game.card_text.count("💡") == 1
    game.tap(BEN, game.card, "Roll")
    assert "65 < pairs 11" in game.card_text
    assert "11 beats 65" in game.card_text and "accepts" not in game.card_text
    game.tap(BEN, game.card, "54")
    assert "💡" not in game.card_text


@pytest.mark.parametrize("name", GAMES)
def test_a_second_game_has_no_lessons_and_the_first_leaves_one_word(name):
    game = play(seeded_lobby(name, (ANNA, BEN, WEBB), on_card=[BEN]).begin(()))
    assert lessons(game, GROUP) and max(Counter(lessons(game, ANNA)).values()) == 1
    assert [game.app.player(player).taught for player in game.players] == [[name]] * 3
    game.forget_messages()
    play(game.open(name).begin(()), moves=25)
    assert not any(lessons(game, address) for address in (GROUP, *game.players))


def test_each_kind_of_game_is_taught_by_itself():
    game = play(seeded_lobby("mia lives=1", (ANNA, BEN)).begin(()))
    game.open("liars").begin()
    assert "counts everyone's dice" in game.last(ANNA)


@pytest.mark.parametrize(("name", "is_taught"), [("mia", False), ("liars", False), ("perudo", True)])
def test_whoever_finished_games_before_there_were_lessons_is_taught_only_newer_games(name, is_taught):
    game = MemoryTable(name, (ANNA, BEN))
    game.app.player(ANNA).score = Score(games=3)
    assert bool(lessons(game.begin(), ANNA)) == is_taught


@pytest.mark.parametrize("name", GAMES)
def test_teaching_costs_no_text(name):
    counts = []
    for taught in ([], [name]):
        game = seeded_lobby(name, (ANNA, BEN, DAVE))
        game.app.player(DAVE).taught = taught
        texts = play(game.begin(()), moves=40).texts(DAVE)
        assert all(segments(text) <= 2 for text in texts)
        counts.append((len(texts), sum(map(len, texts))))
    assert counts[0][0] == counts[1][0] and counts[0][1] > counts[1][1]


def test_a_first_text_makes_room_for_what_a_bid_counts():
    game = MemoryTable("perudo", (ANNA, BEN, DAVE)).begin()
    game.say(ANNA, "4 5")
    game.say(BEN, "5 5")
    assert "3 5 means three or more fives" in game.last(DAVE)


@pytest.mark.parametrize("name", GAMES)
def test_the_lobby_says_what_the_game_is_in_the_one_text_that_it_takes(name):
    game = MemoryTable(name, (ANNA, DAVE))
    [text] = game.texts(DAVE)
    assert GAMES[name].pitch in game.texts(GROUP)[0] and GAMES[name].pitch in text


@pytest.mark.parametrize(
    ("options", "ranks"),
    [("mia", "31,32,41-65 < pairs 11-66 < 21"), ("mia lille", "32,41-65 < pairs 11-66 < 31 < 21")],
)
def test_an_old_hand_reads_the_ranking_only_by_sms_and_once_they_have_rolled(options, ranks):
    game = MemoryTable(options, (ANNA, DAVE))
    for player in game.players:
        game.app.player(player).taught = ["mia"]
    bid_back_and_forth(game.begin())
    prompts = [each for _, each in game.sent if getattr(each, "is_prompt", False)]
    ranked = [each for each in prompts if ranks in plain(each.text).replace("…", "-")]
    assert ranked == [each for each in prompts if each.to == DAVE and "or higher" in plain(each.text)]
    assert len(prompts) == 8 and ranked and "Ranks" not in game.card_text


@pytest.mark.parametrize(
    ("options", "dice", "claim", "why"),
    [
        ("mia", [4, 3], "54", "False claim: Anna loses a life"),
        ("mia", [6, 5], "54", "Only the exact roll is true: Anna loses a life"),
        ("mia", [5, 4], "54", "Wrong call: Dave loses a life"),
        ("mia", [5, 4], "21", "A false Mia costs double: Anna loses 2 lives"),
        ("mia", [2, 1], "21", "Doubting a real Mia costs double: Dave loses 2 lives"),
        ("liars", [1] * 10, "1 2", "Found 0 twos."),
        ("liars", [2] + [1] * 9, "3 2", "Only 1 two."),
        ("liars classic", [1] * 10, "1 2", "True: 10 twos (10 wild)."),
    ],
)
def test_a_loss_is_told_with_its_reason(options, dice, claim, why):
    game = MemoryTable(options, (ANNA, DAVE)).begin(dice)
    game.say(ANNA, claim)
    game.say(DAVE, "liar")
    assert why in game.posts()[-1]
    # A text leaves out a reason that the dice make plain.
    assert re.sub("^(False claim|Wrong call): ", "", why) in game.last(DAVE)


def test_the_odds_are_private_and_go_by_my_own_dice():
    game = MemoryTable("liars dice=2", (ANNA, BEN), on_card=[BEN]).begin([5, 5, 5, 2])
    game.say(ANNA, "2 5")
    # Ben holds one five, and needs another from two dice: 1 - (5/6)².
    assert "2 fives is true: 31%" in game.tap(BEN, game.card, "Odds")
    assert "2 fives is true: 100%" in plain(game.say(ANNA, "/odds", group=GROUP)[0].text)
    game.say(BEN, "/odds", group=GROUP)
    assert "Tap Odds" in game.last(GROUP) and not any("%" in text for text in game.texts(GROUP))


def test_the_odds_in_mia_count_rolls():
    game = MemoryTable("mia", (ANNA, DAVE)).begin([6, 5, 6, 6])
    game.say(ANNA, "11")
    game.say(DAVE, "odds")
    assert "11 or higher: 22%" in game.last(DAVE) and "exactly 11: 3%" in game.last(DAVE)
    game.say(DAVE, "roll", "odds")
    assert "beats your 66: 6%" in game.last(DAVE)


def test_the_odds_do_not_repeat_a_claim_that_is_heard_once():
    told = set()
    for claim in ("43", "66"):
        game = MemoryTable("mia norepeat", (ANNA, BEN)).begin()
        game.say(ANNA, claim)
        told.add(game.tap(BEN, game.prompt(BEN), "Odds"))
    assert len(told) == 1


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", GAMES)
def test_the_odds_and_an_onlookers_rules_fit_a_pop_up(name, language):
    game = MemoryTable(name, (ANNA, BEN, CLEO), on_card=[BEN])
    lobby = game.card
    for player in (BEN, "tg:9"):
        game.say(player, "/help", group=GROUP, language=language)
    assert len(game.tap("tg:9", lobby, "Rules")) <= 200
    game.begin().say(ANNA, "43" if name == "mia" else "13 3")
    assert "%" in (odds := game.tap(BEN, game.card, "Odds")) and len(odds) <= 200


def test_an_onlooker_gets_the_rules_in_a_pop_up_and_the_group_gets_nothing():
    game = MemoryTable("mia", (ANNA,))
    lobby = game.card
    game.forget_messages()
    assert "Liar! Whoever was wrong loses a life, or 2 over a Mia" in game.tap(BEN, lobby, "Rules")
    assert all(isinstance(message, Popup) for _, message in game.sent)


@pytest.mark.parametrize("name", GAMES)
def test_an_option_is_explained_once_it_is_ticked(name):
    game = MemoryTable(name, (ANNA,))
    game.tap(ANNA, game.card, "Options")
    game.tap(ANNA, game.card, "All options…")
    assert "Stand-in: " in game.card_text and "Sealed: " not in game.card_text
    for label in ("Sealed", "Quick", *(rule.name for rule in GAMES[name].house_rules.values())):
        game.tap(ANNA, game.card, label)
        assert f"{label}: " in game.card_text


def test_a_game_against_the_computer_is_dealt_in_one_step():
    game = MemoryTable("mia solo lives=3", (WEBB,), group=None)
    assert [seat.level for seat in game.table.seats] == [None, "easy", "hard"]
    assert game.table.status == "playing" and game.table.lives == (3, 3, 3)


@pytest.mark.parametrize(
    ("command", "label", "rule"),
    [("/maexchen", "German rules", "higher"), ("/meyer", "Danish rules", "lille")],
)
def test_a_countrys_name_for_mia_opens_the_default_rules_and_offers_its_own(command, label, rule):
    game = MemoryTable("mia", (CLEO,), group=None)
    game.group = GROUP
    game.say(ANNA, command, group=GROUP)
    [game.code] = game.app.player(ANNA).tables
    assert game.table.options == GAMES["mia"].defaults
    game.tap(ANNA, game.card, label)
    assert getattr(game.table.options.rules, rule) and label not in labels(game.card)
    assert GAMES["mia"].house_rules[rule].name in game.card_text
