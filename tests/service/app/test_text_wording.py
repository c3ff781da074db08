"""What people text, and the answers that they get."""

from random import Random

import pytest

from service.chat.text import plain
from tests.support.memory_table import ANNA, DAVE, EMIL, MemoryTable

TEXTED = {
    "claim": {
        "63|3 6| 63. |Say 63!|I have 63|six three|sixty-three|６３": "You say 63",
        "double 4s|pair of fours": "You say 44",
        "MIA!!|meyer|12": "You say Mia",
        "Blind re-roll": "You say 43 or above",
        "67": "no such roll",
        "63 or 64": "Which do you mean",
        "liar": "You have rolled",
    },
    "respond": {
        "LIAR!|liar 🙄|Bluff|call": "Dave doubts Emil",
        "Roll|trust|roll\nSent from my tablet": "Your dice",
        "lair": "Did you mean LIAR",
        "no liar here": "no command",
        "62": "ROLL first",
    },
    "bid": {
        "4 6|4x6|4 × 6|4,6|4 6’s|Four sixes": "You say 4 sixes",
        "three aces": "You say 3 ones",
        "46": "Do you mean 4 6",
        "4 7": "no such face",
        "11 2": "only 10 dice",
    },
}


@pytest.mark.parametrize("situation", TEXTED)
def test_moves_are_read_as_people_text_them(situation):
    options = "liars quiet=off" if situation == "bid" else "mia quiet=off"
    game = MemoryTable(options, (EMIL, DAVE), group=None).begin()
    game.say(EMIL, "bid 1 1" if situation == "bid" else "say 43")
    if situation == "claim":
        game.say(DAVE, "roll")
    game.wait(10)
    game.app.chance = game.app.dice.chance = Random(1)  # Unlike loaded dice, it can be copied.
    for texts, outcome in TEXTED[situation].items():
        for text in texts.split("|"):
            app = game.app.fork()
            answers = [plain(each.text) for each in app.say(DAVE, text) if each.to == DAVE]
            assert outcome in answers[-1], text
            has_moved = app.table(game.code).moves > game.table.moves
            assert has_moved == outcome.startswith(("Dave", "You say", "Your dice")), text


def test_a_table_with_a_text_seat_needs_two_minutes_a_turn():
    game = MemoryTable("mia live", (ANNA,))
    for text in (f"JOIN {game.code} Dave", "NEW MIA turn=90s"):
        game.say(DAVE, text)
        assert "2 minutes or more" in game.last(DAVE)
    assert [len(table.seats) for table in game.app.tables()] == [1]


def test_rules_come_in_a_few_texts_with_no_drinking_words():
    game = MemoryTable("liars", (DAVE,), group=None)
    game.say(DAVE, "RULES")
    texts = game.texts(DAVE)
    assert 2 <= len(texts) <= 4 and "all cups are lifted" in "".join(texts)
    assert not any(word in text for text in texts for word in ("poison", "drink", "bet"))


def test_a_command_goes_to_the_table_that_waits_and_asks_if_several_do():
    game, codes = MemoryTable(None, (DAVE, EMIL), group=None), []
    for opener in (0, 1):
        codes.append(game.open("mia quiet=off").code)
        game.app.chance.opener = opener
        game.say(DAVE, "begin")
    game.say(DAVE, "43")
    assert [game.app.table(code).moves for code in codes] == [1, 0]
    game.say(DAVE, "liar")
    assert "No table is waiting for you" in game.last(DAVE)
    game.say(EMIL, "roll")
    assert "Which table?" in game.last(EMIL) and all(code in game.last(EMIL) for code in codes)
    game.say(EMIL, f"{codes[0].lower()} roll")
    assert [game.app.table(code).moves for code in codes] == [2, 0]
    game.say(EMIL, "games")
    assert game.last(EMIL).count("your turn") == 2


def test_a_vote_is_told_at_once_to_those_whose_vote_it_needs():
    game, nameless = MemoryTable(None, group=None), "sms:+12025550120"
    assert "NAME Dave" in plain(game.app.say(nameless, "new mia quiet=off")[-1].text)
    [table] = game.app.tables()
    for player in (DAVE, EMIL):
        game.say(player, f"join {table.code}")
    game.app.say(nameless, "begin")
    game.say(DAVE, "kick player", "yes")
    assert "1 of 2 votes" in game.last(DAVE) and "KICK #1 agrees" in game.last(EMIL)
