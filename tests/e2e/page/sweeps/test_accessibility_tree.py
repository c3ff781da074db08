"""A game as a screen reader has it: controls are found by role and name, and facts are read from the tree."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.page_games import Game, lowest_move


def test_a_game_can_be_followed_and_played_from_the_tree_alone(site, new_tab):
    tab, game = new_tab(**PHONE), Game.of_friends(site, "/liars lives=2 quiet=off", "Anna")
    page = tab.open(f"/?join={game.code}")

    def hears(*patterns):
        def missing():
            tree = page.locator("body").aria_snapshot()
            return [each for each in patterns if not re.search(each, tree, re.S)] and tree

        tab.until(lambda: not missing(), explain=missing)

    def press(name):
        page.get_by_role("button", name=re.compile(name)).press("Enter")

    hears("Liar's Dice", "Anna", "has not begun")
    page.get_by_role("textbox", name="Your name").fill("Ben")
    press("Take a seat")
    hears("Anna begins when everyone is here")
    game.begin()
    while not (table := game.table).ending:
        turn, view = table.turn, table.game.view(1)
        lives = [rf'{seat.name}.*?img "Lives: {n}"' for seat, n in zip(table.seats, table.lives, strict=True)]
        hears(f'img "{" ".join(map(str, view.dice))}"', ".*?".join(lives))
        if turn.seat == 0:
            hears("Anna is on turn")
            game.move(turn, lowest_move(table.game.view(0)))
            continue
        expect(page.locator("[aria-live]").filter(has_text="Your turn!")).to_be_attached()
        if not view.claims:
            press("^Bid 1 ")
            tab.until(lambda: game.table.moves > table.moves)
            continue
        hears(rf"Anna.*?strong: {view.standing.quantity} \w+")
        press("^Liar!")
        cups = [f'img "{" ".join(map(str, table.game.view(seat).dice))}"' for seat in (0, 1)]
        hears("Ben.*Anna", f"Anna.*?{cups[0]}.*?Ben.*?{cups[1]}", 'button "Continue"')
        press("Continue")
    hears(rf'img "winner".*?{table.seats[table.winners[0]].name}', 'button "Rematch"')
