"""What someone who knows none of the games is told, where there is little room to tell it."""

from itertools import product

import pytest
from msgspec.structs import replace

from service.app.requester import fits_pop_up
from service.chat.text import plain
from service.chat.translator import Translator
from service.games import GAMES
from tests.support.bluffers import Friend
from tests.support.memory_app import DEPLOYMENT, GROUP, MemoryApp
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, WEBB, MemoryTable, labels

LANGUAGES = ["en", "de", "da"]


def translator(language, channel):
    return Translator(language, can=DEPLOYMENT.channels[channel].capabilities)


def finished(players, group):
    game = MemoryTable("mia lives=1 quiet=off", players, group=group).begin()
    game.say(players[0], "/say 43")
    game.say(players[1], "/liar")
    return game


@pytest.mark.parametrize(("game", "language"), list(product(GAMES.values(), LANGUAGES)))
def test_the_rules_fit_a_pop_up_with_any_house_rules(game, language):
    for flags in product((False, True), repeat=len(game.house_rules)):
        chosen = dict(zip(game.house_rules, flags, strict=True))
        chosen |= {"wild": True} if chosen.get("classic") else {}
        text = game.rules_in_brief(translator(language, "tg"), replace(game.defaults.rules, **chosen))
        assert fits_pop_up(text), plain(text)


def test_a_card_gives_the_stakes_before_the_move_that_risks_them():
    game = MemoryTable("mia", (ANNA, BEN), on_card=(ANNA, BEN)).begin()
    assert "If you claim Mia and it is called, whoever is wrong loses 2 lives" in game.card_text
    game.tap(ANNA, game.card, "43")
    assert "Liar! checks it" in game.card_text
    game = MemoryTable("liars", (ANNA, BEN), on_card=(ANNA, BEN)).begin()
    game.say(ANNA, "/bid 1 2", group=GROUP)
    assert "counts everyone's dice" in game.card_text and "Liar! lifts all cups" in game.card_text


@pytest.mark.parametrize("player", [ANNA, DAVE])
def test_perudos_first_lesson_has_the_wild_aces(player):
    game = MemoryTable("perudo", (player, BEN), group=None).begin()
    assert any("Aces (ones) count as any face" in text for text in game.texts(player))


def test_a_blind_roll_that_fails_is_not_called_a_bluff():
    game = MemoryTable("mia", (ANNA, BEN)).begin()
    game.say(ANNA, "65")
    game.say(BEN, "roll", "blind")
    game.say(ANNA, "liar")
    assert "It was 31.\n💔 The blind roll fell short" in game.posts()[-1]


def test_a_call_out_of_turn_says_how_to_guess_unless_the_claim_is_the_callers():
    game = MemoryTable("mia", (ANNA, BEN, DAVE)).begin()
    game.say(ANNA, "65", "lie")
    assert "guess" not in game.last(ANNA)
    game.say(DAVE, "lie")
    assert "not your turn" in game.last(DAVE) and "guess lie" in game.last(DAVE).lower()


def test_today_typed_in_a_group_shows_the_days_one_post_at_once():
    anna = Friend(MemoryApp(1), 1, "Anna")
    anna.begin()
    [first] = [message for message in anna.sent if message.to == GROUP]
    assert first.silent and "private chat" in plain(first.text)
    anna.judge_all()
    anna.tap("66")
    [second] = [message for message in anna.sent if message.to == GROUP]
    assert (second.subject, second.edition) == (first.subject, first.edition)


def test_a_results_duel_is_the_same_game_and_calling_it_off_posts_nothing():
    game = finished((ANNA, BEN, CLEO), GROUP)
    game.tap(ANNA, next(each for each in game.to(GROUP) if "Offer a duel" in labels(each)), "Offer a duel")
    assert "a game for two" in game.card_text and "1 life" in game.card_text
    posts = game.posts()
    game.tap(ANNA, game.card, "Call it off")
    assert game.card_text == "⚔️ The duel is off." and game.posts() == posts


@pytest.mark.parametrize("asker", [DAVE, WEBB])
def test_other_options_asks_nobody_yet_by_text_or_on_the_page(asker):
    game = finished((asker, BEN), None)
    game.forget_messages()
    game.say(asker, "/rematch options", "/set lives=2")
    assert not game.to(BEN)
    assert "asks the others" in "".join(game.texts(asker)) or "Ask the others" in labels(game.prompt(asker))
    game.say(asker, "/rematch")
    assert "2 lives" in game.last(BEN)
    game.tap(BEN, game.prompt(BEN), "I'm in")
    assert game.app.table(game.table.rematch).game


def test_a_group_is_not_shown_the_codes_of_a_members_other_tables():
    game = MemoryTable(on_card=(ANNA,))
    [answer] = game.say(ANNA, "/games", group="tg:-200")
    assert "Open a private chat" in plain(answer.text) and not answer.buttons
