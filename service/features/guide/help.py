"""`/help`, and the menu of commands that a channel may show."""

from service.chat.parser.vocabulary import vocabulary
from service.chat.text import Text, lines, paragraphs, plain
from service.chat.translator import Translator
from service.chat.views.game_list import game_commands
from service.games import GAMES, AnyGame


def command_menu() -> dict[str, str]:
    """Each listed command's English word, with the template of its line."""
    listed = {name: word.help for name, word in vocabulary().items() if word.help}
    return {name: game.menu_line for name, game in GAMES.items()} | listed


def help_text(tr: Translator) -> Text:
    """The overview and, but for in a text, the line of each listed command that it does not name."""
    overview = _overview(tr)
    if tr.can.metered:
        return overview
    others = {tr.command(name): line for name, line in command_menu().items() if name != "help"}
    named = plain(overview)
    return lines(
        overview, *([f"{word}: ", *tr.say(line)] for word, line in others.items() if word not in named)
    )


def _overview(tr: Translator) -> Text:
    if tr.can.metered:
        return lines(
            tr.say(
                "Start: /learn, {games}, /join code name, /addbot, /begin.",
                games=", ".join(map(tr.command, GAMES)),
            ),
            tr.say("Moves: {moves}.", moves=", ".join(_moves(tr, *GAMES.values()))),
            tr.say("Look: /status, /dice, /odds, /games, /rules, /stats."),
            tr.say("Table: /plan, /away, /back, /pause, /resume, /leave, /kick, /abandon, /rematch."),
            tr.say("Friends: /chat words, /poke, /mute, /duel, /replay, /verify."),
            tr.say("Me: /name, /timezone, /quiet, /language, /forget."),
            tr.say("Devices: /link, /devices, /unlink, /notify."),
        )
    return paragraphs(
        lines(
            tr.say("New here? /learn is a guided two-minute game."),
            tr.say(
                "{games} opens a table. Options follow, as in /mia quick turn=2h.", games=game_commands(tr)
            ),
            tr.say("/join takes a seat, /addbot seats a computer, /begin deals."),
        ),
        lines(
            *(
                tr.say("{game}: {moves}", game=tr.words(game.title), moves=", ".join(_moves(tr, game)))
                for game in GAMES.values()
            ),
            tr.say("Look: /status, /dice, /odds, /games, /rules, /stats."),
        ),
        lines(
            tr.say("/plan makes a secret move in advance."),
            tr.say("/away hands your seats to a stand-in until you are /back."),
            tr.say("The table: /pause, /resume, /leave, /kick, /abandon, /rematch."),
        ),
        lines(
            tr.say("/chat and your words, or a reply to my posts, talks to the table. /mute turns talk off."),
            tr.say(
                "/poke nudges a slow friend, /duel challenges one, and /daily 09:00 opens a table every day."
            ),
            tr.say("/replay shows the bluffs after the game, and /verify checks the dice."),
        ),
        lines(
            tr.say("You: /timezone Berlin, /quiet 22-8, /language de, /name Dave, /forget."),
            tr.say(
                "/link lets you play as you on another device. /devices lists them, /unlink removes one, "
                "and /notify picks the one that is told of your turn."
            ),
        ),
    )


def _moves(tr: Translator, *games: AnyGame) -> list[str]:
    """Each once. In a text, numbers need no command before them."""
    moves = dict.fromkeys(move.partition(" ") for game in games for move in game.example_moves)
    return [
        numbers if numbers and tr.can.metered else f"{tr.command(command)} {numbers}".strip()
        for command, _, numbers in moves
    ]
