"""Perudo as its players are offered it and told of it."""

import pytest

from service.chat.messages import Board
from service.chat.text import plain
from tests.support.memory_app import GROUP
from tests.support.memory_table import ANNA, BEN, CLEO, DAVE, WEBB, MemoryTable, labels, palifico
from tests.support.played_games import play, seeded_lobby

THREES = [3] * 200


def after_five_fours(player, **details):
    game = MemoryTable("perudo", (ANNA, player, CLEO), **details).begin(THREES)
    game.say(ANNA, "5 4")
    return game


@pytest.mark.parametrize("player", [BEN, DAVE])
@pytest.mark.parametrize("bid", ["5 3", "2 1", "16 2"])
def test_an_illegal_raise_gets_the_lowest_legal_ones(player, bid):
    game = after_five_fours(player)
    game.say(player, bid)
    assert "The lowest raise is 5 fives or 3 aces" in game.last(player) and game.table.moves == 1


def test_a_bid_on_aces_takes_two_taps_on_the_card():
    game = after_five_fours(BEN, on_card=[BEN])
    assert "2×" not in labels(game.card) and "Calza" in labels(game.card)
    game.tap(BEN, game.card, "3×")
    game.tap(BEN, game.card, "⚀ 1")
    assert "Ben bids 3 aces" in game.card_text and "7 twos or 4 aces" in game.last(CLEO)


def test_a_round_is_not_opened_on_aces():
    game = MemoryTable("perudo").begin()
    assert "⚀ 1" not in labels(game.prompt(ANNA))
    game.say(ANNA, "2 1")
    assert "No round opens on aces" in game.last(ANNA)


def test_the_page_is_offered_each_legal_bid_under_its_quantity():
    board = [each for each in after_five_fours(WEBB).to(WEBB) if isinstance(each, Board)][-1]
    faces = {row.label: [pick.face for pick in row.picks] for row in board.picks}
    assert list(faces) == [str(n) for n in range(3, 16)]
    assert faces["4"] == [1] and faces["5"] == [1, 5, 6] and "Calza" in labels(board)


def test_calza_is_told_with_the_die_that_it_costs_or_wins():
    game = after_five_fours(DAVE)
    game.say(DAVE, "calza")
    assert all("Not exact: Dave loses a die" in text for text in (game.last(DAVE), game.posts()[-1]))
    game.say(DAVE, "1 3")
    game.say(CLEO, "2 3")
    game.say(ANNA, "14 3")
    game.say(DAVE, "calza")
    assert all("Dave gets a die back" in text for text in (game.last(DAVE), game.posts()[-1]))
    assert game.table.lives == (5, 5, 5)


def test_two_players_are_not_offered_calza_and_are_told_why():
    game = MemoryTable("perudo", (ANNA, BEN)).begin()
    game.say(ANNA, "2 3")
    assert "Calza" not in labels(game.prompt(BEN))
    game.say(BEN, "calza")
    assert "two players" in game.last(BEN)


@pytest.mark.parametrize("player", [BEN, DAVE])
def test_palifico_is_announced_shown_and_kept_to(player):
    game = palifico(player)
    assert "Anna is down to one die" in game.posts()[-1] and "palifico" in game.card_text
    game.say(ANNA, "7 4")
    assert "palifico: no wild aces" in game.last(player) and "(1) wild" not in game.last(player)
    assert "raise only the quantity" in game.last(player)
    game.say(player, "8 5")
    assert "The lowest raise is 8 fours." in game.last(player)
    game.say(player, "calza")
    assert "no calza in a palifico round" in game.last(player)


def test_a_palifico_round_is_counted_without_aces():
    game = palifico(BEN)
    game.say(ANNA, "5 4")
    game.say(BEN, "liar")
    assert "5 fours. True: 5 fours." in game.posts()[-1]


def test_cups_are_refused_with_the_reason_and_not_offered():
    game = MemoryTable("perudo")
    game.say(ANNA, "/set cups=each", group=GROUP)
    assert "your dice are your lives" in game.last(ANNA)
    game.tap(ANNA, game.card, "Options")
    assert not any("cup" in label for label in labels(game.card))


def test_a_plan_button_calls_any_bid_of_its_quantity():
    game = MemoryTable("perudo").begin(THREES)
    game.say(BEN, "/plan")
    game.tap(BEN, game.prompt(BEN), "Call 5×+")
    game.say(ANNA, "5 2")
    game.wait(20)
    assert "Ben doubts" in game.posts()[-1]


def test_a_whole_game_on_every_channel_ends_with_a_recap():
    game = seeded_lobby("perudo", (ANNA, BEN, DAVE, WEBB), on_card=[BEN])
    assert "⏱ about" in game.card_text
    play(game.begin(()))
    for address in (GROUP, DAVE):
        assert "wins!" in plain(game.to(address)[-1].text)
    assert game.to(WEBB)[-1].winners == game.table.winners != ()
