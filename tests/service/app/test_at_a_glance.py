"""A game in play is read at a glance, and its buttons do what their message says."""

import re
from collections import Counter
from random import Random
from statistics import median

import pytest

from benchmarks.words import limit_for, words_in
from engine import bots
from engine.events import CupLifted
from service.chat.buttons import read_button
from service.chat.messages import Card, Popup
from service.chat.text import plain
from service.chat.translator import Translator
from service.chat.views.story import story_line
from service.chat.views.talk import _REMARKS
from service.games.mia_verdicts import _CAUGHT, _HONEST
from tests.support.friends import visit
from tests.support.memory_app import GROUP, typed
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, DORA, MemoryTable, labels
from tests.support.played_games import play, seeded_lobby


def play_out(game, seed=1):
    chance = Random(seed)
    while not game.table.ending:
        seat = game.table.turn.seat
        if (player := game.table.seats[seat].player) is None:
            game.wait(30)
            continue
        for turn in visit(lambda: game.table, seat):
            while (now := game.table.turn_of(seat)) and now.number == turn.number:
                view = game.table.cups.games[turn.cup].view(seat)
                move = typed(bots.choose("easy", view, game.table.notes, chance))
                game.say(player, f"/{move}", group=GROUP if player == CLEO else None)
    return game


@pytest.mark.parametrize(
    ("title", "options", "language"),
    [
        ("Mia", "mia lives=3 cups=each", "en"),
        ("Mia", "mia lives=3 cups=each", "de"),
        ("Mia", "mia lives=3 cups=each", "da"),
        ("Liar's Dice", "liars lives=2 cups=each", "en"),
        ("Perudo", "perudo", "en"),
    ],
)
def test_a_second_game_keeps_to_its_words(title, options, language):
    game = MemoryTable(f"{options} quiet=off", (ANNA, BEN, CLEO, DORA, DAVE), on_card=[CLEO])
    game.say(ANNA, f"/language group {language}", group=GROUP)
    for player in game.players:
        game.app.player(player).chosen_language = language
        game.app.player(player).chosen_zone = "Europe/Berlin"
        game.app.player(player).taught.append(options.split()[0])
    game.begin(()).forget_messages()
    play_out(game)

    def with_button(readers, *commands):
        sent = (message for reader in readers for message in game.to(reader))
        return [m for m in sent if any(c in b.data for row in m.buttons for b in row for c in commands)]

    found = {
        "prompts": with_button((ANNA, BEN, DORA), ":liar", ":say", ":qty"),
        "cards": with_button([GROUP], ":dice"),
        "reveals": with_button([GROUP], ":react"),
    }
    for kind, messages in found.items():
        assert median(words_in(plain(each.text)) for each in messages) <= limit_for(title, kind), kind
    assert all(plain(card.text).count(" by ") <= 1 for card in found["cards"] if "💡" not in plain(card.text))


def test_a_word_has_a_letter_or_a_digit():
    assert words_in("🟢 Dave says 62.\n♥6 · by 18:53 →") == 6


def test_a_table_is_named_only_to_someone_who_sits_at_several():
    game = MemoryTable("mia", (ANNA, DAVE)).begin()
    assert game.code not in game.last(ANNA) + game.card_text
    game.say(ANNA, "/say 43")
    assert game.code not in game.last(DAVE)
    for player in (ANNA, DAVE):
        game.say(player, "/new liars")
    game.say(DAVE, f"{game.code} roll")
    assert game.last(DAVE).startswith(f"{game.code}: ")
    game.say(DAVE, f"{game.code} 54")
    assert f"table {game.code}" in game.last(ANNA)


def test_the_true_roll_is_ticked_and_a_private_prompt_offers_only_what_can_work():
    game = MemoryTable("mia", (ANNA, BEN)).begin([6, 6, 1, 1])
    assert [label for label in labels(game.prompt(ANNA)) if "✓" in label] == ["✓66"]
    game.tap(ANNA, game.prompt(ANNA), "66")
    game.tap(BEN, game.prompt(BEN), "Roll")
    assert labels(game.prompt(BEN))[:3] == ["66", "Mia", "Blind re-roll"]
    assert "Say my dice" not in labels(game.prompt(BEN))


def test_a_prompt_offers_no_face_that_is_too_low_and_no_hearing_that_is_spent():
    game = MemoryTable("liars dice=1", (ANNA, BEN)).begin()
    game.say(ANNA, "2 4")
    assert labels(game.prompt(BEN))[:4] == ["Liar!", "2×", "⚄ 5", "⚅ 6"]
    game = MemoryTable("mia norepeat", (ANNA, BEN)).begin()
    game.say(ANNA, "43")
    assert "says 43" in game.last(BEN) and "Listen" not in labels(game.prompt(BEN))


@pytest.mark.parametrize("order", [(BEN, DORA), (DORA, BEN)])
def test_a_cards_button_serves_only_the_player_whom_it_names(order):
    """Whether Anna's turn began before Cleo's or after it."""
    game = MemoryTable("mia cups=2", (BEN, CLEO, DORA, ANNA), on_card=[CLEO]).begin()
    for player in order:
        game.say(player, "31" if player == BEN else "mia")
    card, moves = game.card, game.table.moves
    assert "Ben says 31" in game.card_text and game.table.waits_for(ANNA)
    assert "another player's cup" in game.tap(ANNA, card, "Liar!")
    assert (game.table.moves, game.table.lives) == (moves, (6, 6, 6, 6))
    assert "Cleo doubts Ben's 31" in game.tap(CLEO, card, "Liar!")
    assert "earlier turn" in game.tap(CLEO, card, "Liar!") and game.table.moves == moves + 1


@pytest.mark.parametrize("options", ["mia", "mia german cups=2", "perudo"])
def test_every_move_on_a_private_prompt_works_and_no_pop_up_names_a_command(options):
    game, tapped = seeded_lobby(options).begin(()), set()
    for _ in range(8):
        player = game.table.seats[game.table.turn.seat].player
        for row in game.prompt(player).buttons:
            # A face needs its quantity first, and a row's first button is its lowest.
            for target, text in (
                read_button(button.data) for button in row[:2] if button.data and ":face" not in button.data
            ):
                app = game.app.fork()
                app.now += 10
                sent = app.say(player, text, target=target, tap="tap")
                [told] = (plain(each.text) for each in sent if isinstance(each, Popup))
                assert not re.search(r"/[a-z]", told), told
                if (word := text.split()[0]) in ("roll", "liar", "say", "blind", "calza"):
                    assert app.table(game.code).moves > game.table.moves, told
                    tapped.add(word)
        play(game, moves=1)
    assert len(tapped) > 1


def test_share_is_never_taken_for_a_move():
    game = MemoryTable().begin()
    game.say(ANNA, "31")
    [answer] = game.say(BEN, "/share")
    game.say(BEN, "yes")
    assert "/roll" not in plain(answer.text) and game.table.moves == 1


def test_a_game_says_that_it_stopped_when_only_computers_were_left():
    game = MemoryTable("liars lives=1", (ANNA,), group=None)
    game.say(ANNA, "/addbot", "/addbot")
    game.begin().say(ANNA, "14 6")
    game.wait(600)
    assert game.table.ending and "Only computers were left, so the game stopped." in game.last(ANNA)


@pytest.mark.parametrize("cups", ["1", "each"])
def test_no_quip_comes_twice_in_a_game(cups):
    game = MemoryTable(f"mia lives=9 survivor cups={cups} quiet=off", (ANNA, BEN))
    game.say(ANNA, "/addbot", group=GROUP)
    play_out(game.begin(()))
    told = "\n".join(plain(each.text) for each in game.to(GROUP) if not isinstance(each, Card))
    quips = [*_CAUGHT, *_HONEST, *(remark for kind in _REMARKS.values() for remark in kind)]
    times = Counter(told.count(quip) for quip in quips)
    assert set(times) == {0, 1} and times[1] > 3


def test_a_reveal_that_is_told_late_gives_the_lives_as_they_were():
    game = MemoryTable("mia", (ANNA, BEN), group=None)
    game.begin().say(ANNA, "66")
    game.say(BEN, "liar")
    [first] = (event for event in game.app.read_state(game.code).story if isinstance(event, CupLifted))
    game.say(ANNA, "66")
    game.say(BEN, "liar")
    ctx = game.app.view_context(game.table, Translator())
    assert game.table.lives[0] == 4 and plain(story_line(ctx, first)).endswith("Anna loses a life. ♥5")
