"""What someone who knows none of the games can tell from the messages alone."""

import pytest

from tests.support.endings import answer
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, MemoryTable


def test_a_missed_mia_names_the_claim_and_the_roll_that_was_needed():
    game = MemoryTable("mia", (ANNA, BEN)).begin([3, 2, 6, 1])
    game.say(ANNA, "21")
    assert game.last(ANNA).endswith("You say Mia.\nThe group shows what comes of it.")
    game.say(BEN, "roll")
    assert "Ben needs 21 to match Anna's Mia, rolls 61 and loses a life." in game.posts()[-1]
    game.say(BEN, "31")
    assert "Your Mia bluff got through." in game.last(ANNA)


def test_with_a_cup_each_claims_have_names_and_reveals_have_cups():
    game = MemoryTable("mia cups=each", (ANNA, BEN)).begin()
    game.say(ANNA, "43")
    assert "🔴 Anna's 43" in game.card_text
    game.say(BEN, "32", "liar")
    game.wait(180)
    assert game.posts()[-1].startswith("🔴 🔔 Ben doubts Anna's 43.")


def test_a_phone_hears_once_of_several_cups_and_is_told_what_blind_does():
    game = MemoryTable("mia cups=each", (ANNA, DAVE)).begin()
    game.say(ANNA, "43")
    game.say(DAVE, "32", "roll")
    assert sum("2 cups go round at once" in text for text in game.texts(DAVE)) == 1
    assert "Or BLIND re-rolls unseen." in game.last(DAVE)


@pytest.mark.parametrize("players", [(ANNA, BEN), (ANNA, BEN, CLEO)])
def test_perudos_rules_have_palifico_and_calza_only_where_they_can_happen(players):
    rules = answer(MemoryTable("perudo", players).begin(), ANNA, "/rules")
    assert ("palifico" in rules) == ("Calza" in rules) == (len(players) > 2)
