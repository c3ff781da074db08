"""The games on offer, for the sentences and keyboards that list them."""

from service.chat.buttons import Keyboard, in_rows, loose_button
from service.chat.parser.vocabulary import menu_words
from service.chat.translator import Translator
from service.games import GAMES


def game_commands(tr: Translator) -> str:
    """As in `/mia, /liars or /perudo`."""
    return tr.either(list(map(tr.command, GAMES)))


def game_buttons(tr: Translator) -> Keyboard:
    play = [loose_button(tr.words(game.play_label), f"new {name}", "primary") for name, game in GAMES.items()]
    return in_rows(play, 2)


def command_menu() -> dict[str, str]:
    """The English word of each command in a channel's menu, with the template of its line."""
    return {name: game.menu_line for name, game in GAMES.items()} | {w.name: w.help for w in menu_words()}
