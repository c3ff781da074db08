"""What is left out where words cost money or room, and what never is."""

import re

import pytest

from benchmarks import texts
from service.chat.gsm import segments
from service.chat.text import plain
from tests.support.memory_app import GROUP, MemoryApp
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, EMIL, MemoryTable


def two_rounds_before_daves_turn(taught):
    game = MemoryTable("mia", (ANNA, BEN, DAVE))
    game.app.player(DAVE).taught = taught
    game.begin()
    for player, move in [(ANNA, "21"), (BEN, "liar"), (ANNA, "31"), (BEN, "liar"), (BEN, "54")]:
        game.say(player, move)
    return game.last(DAVE)


def test_someone_who_knows_the_game_gets_why_each_life_went_in_one_segment():
    text = two_rounds_before_daves_turn(["mia"])
    assert text.startswith("Anna said Mia, had 31: -2 lives.\nBen doubted a true 31: -1 life.\nBen says 54.")
    assert segments(text) == 1


def test_a_newcomer_gets_it_spelt_out():
    assert "A false Mia costs double: Anna loses 2 lives." in two_rounds_before_daves_turn([])


@pytest.mark.parametrize("options", ["mia lives=2", "mia lives=2 cups=each"])
def test_every_claim_by_text_is_answered_by_name(options):
    class Checked(MemoryApp):
        claims = 0

        def say(self, player, text, **details):
            sent = super().say(player, text, **details)
            if re.fullmatch(r"say \d+|blind", text):
                self.claims += 1
                assert any("You say" in plain(each.text) for each in sent if each.to == player)
            return sent

    app = Checked(0)
    for _ in range(2):
        texts.play(options, 0, app)
    assert app.claims > 10


def test_a_lobby_takes_one_segment_for_someone_who_knows_the_game():
    game = MemoryTable("mia", (ANNA, EMIL))
    assert "catch the liars" in "".join(game.texts(EMIL))
    game.say(DAVE, "name Dave")
    game.app.player(DAVE).taught = ["mia"]
    game.say(DAVE, f"join {game.code}")
    assert "6 lives" in game.last(DAVE) and segments(game.last(DAVE)) == 1


def test_a_private_result_has_the_last_news_ahead_of_its_picture():
    game = MemoryTable("mia lives=1", (ANNA, BEN, CLEO), group=None).begin()
    game.say(ANNA, "66")
    game.say(BEN, "liar")
    for player in (ANNA, BEN, CLEO):
        news, result = game.to(player)[-2:]
        assert "Ben doubts Anna's 66" in plain(news.text) and news.silent and not news.picture
        assert plain(result.text).startswith("🏆") and result.picture and not result.silent


def test_a_member_with_no_private_chat_hears_once_in_a_pop_up_that_their_bluff_got_through():
    game = MemoryTable("mia", (ANNA, BEN), on_card=[ANNA]).begin()
    game.tap(ANNA, game.card, "43")
    game.say(BEN, "roll", "54")
    assert "bluff got through" in game.tap(ANNA, game.card, "Roll")
    assert "got through" not in game.tap(ANNA, game.card, "65") + "".join(game.texts(GROUP))
