"""Welcome, help and rules."""

from service.chat.text import Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import Translator, later
from service.chat.views.game_list import game_commands
from service.chat.views.lobby import house_rules
from service.games import GAMES, AnyGame
from service.table.options import Options

COMMAND_MENU = {
    **{name: game.menu_line for name, game in GAMES.items()},
    "learn": later("Learn a game in two minutes"),
    "join": later("Take a seat"),
    "begin": later("Deal the first round"),
    "status": later("Show the table"),
    "dice": later("See my dice, in private"),
    "odds": later("See my chances, in private"),
    "games": later("List my tables"),
    "away": later("Let a stand-in play for me"),
    "back": later("Take my seats back"),
    "stats": later("Show the standings"),
    "chat": later("Say something to the table"),
    "poke": later("Poke whoever is on turn"),
    "replay": later("Replay the game, and see the bluffs"),
    "duel": later("Challenge one friend"),
    "daily": later("Open a table here every day"),
    "timezone": later("Set my time zone"),
    "language": later("Change the language"),
    "link": later("Play as me on another device"),
    "devices": later("List my devices"),
    "unlink": later("Remove one of my devices"),
    "notify": later("Choose where my turns go"),
    "rules": later("Explain the game"),
    "help": later("List every command"),
}


def welcome(tr: Translator, in_group: bool) -> Text:
    if tr.can.metered:
        return tr.say(
            "Bluff your friends with secret dice. Text /learn to try it, {games} to open a table, "
            "or /join, its code and your name.",
            games=game_commands(tr),
        )
    hello = tr.say(
        "🎲 I host {games}: roll in secret, bluff about it, and catch your friends lying. "
        "Move whenever you have a moment.",
        games=tr.listed([[tr.words(game.title)] for game in GAMES.values()]),
    )
    if in_group:
        return lines(hello, tr.say("Open a table with {games}.", games=game_commands(tr)))
    return paragraphs(
        hello,
        tr.say(
            "Your dice and your turns will come here, in private. Add me to a group to play there, "
            "or open a table here and invite friends by its code."
        ),
    )


def help_text(tr: Translator) -> Text:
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


def which_rules(tr: Translator) -> Text:
    commands = tr.either([f"{tr.command('rules')} {name}" for name in GAMES])
    return tr.say("Which game? Send {commands}.", commands=commands)


def practice_intro(tr: Translator, options: Options) -> Text:
    game = GAMES[options.rules.name]
    return lines(
        tr.say("🎓 Let's practise {game} against the computer.", game=bold(tr.words(game.title))),
        sentences(
            tr.say(game.pitch),
            None if tr.can.draws_board else tr.say("I will say what to try. /leave ends it early."),
        ),
        tr.say("The dice are arranged for this lesson, so it does not count."),
    )


def rules_text(tr: Translator, options: Options) -> Text:
    in_force = joined("; ", house_rules(tr, options))
    return paragraphs(
        *GAMES[options.rules.name].teach(tr, options.rules),
        tr.say(
            "Several cups go round at once, each a round of its own. You have one set of lives for them "
            "all, and answer those that reach you one at a time."
        )
        if options.cups != 1
        else None,
        tr.say("At this table: {rules}.", rules=in_force) if in_force else None,
    )


def sms_notice(tr: Translator) -> Text:
    """What carriers require of the first text."""
    return tr.say("dicecup game texts. Msg&data rates may apply. Reply STOP to end, HELP for help.")
