"""The practice game, played by someone who does only what it suggests."""

import re

import pytest

from service.chat.buttons import read_button
from service.chat.messages import Board
from service.games import GAMES
from service.table.options import DAY
from service.table.script import Script
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, DAVE, WEBB, MemoryTable, labels
from tests.support.played_games import play, practise

ADVICE = re.compile(
    r"try(?: the truth: claim| a bluff: claim| a bluff: bid| bidding)? (roll|liar|\d[\w ]*)", re.I
)


def told(game, player):
    return [
        text
        for text, each in zip(game.texts(player), game.to(player), strict=True)
        if type(each) is not Board
    ]


@pytest.mark.parametrize("player", [ANNA, DAVE, WEBB])
@pytest.mark.parametrize("name", GAMES)
def test_following_the_advice_ends_in_a_few_moves_with_the_offer_of_a_real_game(name, player):
    game = practise(player, f"/learn {name}")
    for _ in range(20):
        game.wait(5)
        if game.table.ending:
            break
        moves = game.table.moves
        game.say(player, ADVICE.findall(told(game, player)[-1])[-1])
        assert game.table.moves > moves
    everything = "\n".join(told(game, player))
    assert "11 beats 65" in everything or "counts everyone's dice" in everything
    tally = game.table.seats[0].tally
    assert tally.claims > tally.bluffs > 0 and tally.catches and game.table.winners == (0,)
    assert game.app.player(player).solo_score is None
    assert "dice are arranged" in everything and not game.table.seeds
    assert game.table.ending == "played" and "Ready for a real game?" in game.last(player)
    if player != DAVE:
        assert GAMES[name].play_label in labels(game.to(player)[-1])
    if player == WEBB:
        game.say(player, read_button(game.to(player)[-1].buttons[0][0].data)[1])
        [real] = (table for table in game.app.tables() if not table.ending and player in table.players())
        assert real.game and len(real.players()) == 1


@pytest.mark.parametrize("player", [ANNA, DAVE])
def test_advice_that_was_right_but_unlucky_is_acknowledged(player):
    game = practise(player, "/learn")
    game.table.script = Script(((2, 1),), ("roll", 21))
    game.say(player, "43")
    game.wait(5)
    game.say(player, "liar")
    assert "Good choice, bad luck" in game.last(player) and "loses 2 lives" in game.last(player)
    assert not game.table.ending


def test_a_call_against_the_advice_is_not_called_bad_luck():
    game = practise(ANNA, "/learn")
    game.say(ANNA, "43")
    game.wait(5)
    game.say(ANNA, "liar")
    assert "Wrong call: Anna" in game.last(ANNA) and "bad luck" not in game.last(ANNA)


@pytest.mark.parametrize("name", GAMES)
def test_a_pupil_may_ignore_the_advice_and_a_rematch_is_a_real_game(name):
    game = play(practise(ANNA, f"/learn {name}"))
    assert game.table.ending == "played"
    game.say(ANNA, "/rematch")
    rematch = game.app.table(game.table.rematch)
    assert rematch.options == GAMES[name].defaults and rematch.script is None and rematch.seeds


def test_asking_again_shows_the_practice_game_that_is_running():
    game = practise(ANNA, "/learn")
    game.wait(5)
    game.forget_messages()
    game.say(ANNA, "/learn")
    assert game.app.player(ANNA).tables == [game.code] and "🎓" in game.last(ANNA)


def test_left_lying_it_ends_with_one_text_and_does_not_count_as_a_first_game():
    game = practise(DAVE, "learn")
    game.app.player(DAVE).taught = []
    game.wait(5)
    game.forget_messages()
    game.wait(30 * DAY)
    assert len(game.to(DAVE)) == 1
    game.players = (DAVE, ANNA)
    game.open("mia").say(DAVE, "begin")
    assert "11 beats 65" in "".join(play(game, moves=6).texts(DAVE))


def test_asked_for_in_a_group_it_is_played_in_private_and_leaves_the_group_alone():
    game = practise(ANNA, "/learn", group=GROUP)
    assert game.table.group is None and not game.to(GROUP)


def test_with_no_private_chat_it_says_how_to_get_one():
    game = MemoryTable("mia", (ANNA, BEN), on_card=[BEN])
    game.say(BEN, "/learn", group=GROUP)
    assert "Open a private chat" in game.last(GROUP) and game.app.player(BEN).tables == [game.code]
