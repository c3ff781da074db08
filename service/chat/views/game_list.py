"""The games on offer, for the sentences and keyboards that list them."""

from service.chat.buttons import Keyboard, in_rows, loose_button
from service.chat.translator import Translator
from service.games import GAMES


def game_commands(tr: Translator) -> str:
    """As in `/mia, /liars or /perudo`."""
    return tr.either(list(map(tr.command, GAMES)))


def game_buttons(tr: Translator) -> Keyboard:
    play = [loose_button(tr.words(game.play_label), f"new {name}", "primary") for name, game in GAMES.items()]
    return in_rows(play, 2)
