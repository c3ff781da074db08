"""Welcome, help and rules."""

from service.chat.text import Text, joined, lines, paragraphs
from service.chat.translator import Translator, later
from service.chat.views.lobby import house_rules
from service.games import GAMES
from service.table.options import Options

COMMAND_MENU = {
    **{name: game.menu_line for name, game in GAMES.items()},
    "join": later("Take a seat"),
    "begin": later("Deal the first round"),
    "status": later("Show the table"),
    "dice": later("See my dice, in private"),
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
    "rules": later("Explain the game"),
    "help": later("List every command"),
}


def welcome(tr: Translator, in_group: bool) -> Text:
    if tr.can.metered:
        return tr.say(
            "Dice games with friends. Text /mia or /liars to open a table, or /join, its code and your name."
        )
    hello = tr.say("🎲 I host the bluffing games Mia and Liar's Dice. Move whenever you have a moment.")
    if in_group:
        return lines(hello, tr.say("Open a table with /mia or /liars."))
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
            tr.say("Start: /mia, /liars, /join code name, /addbot, /begin."),
            tr.say("Moves: /roll, 54, /blind, 3 5, /liar."),
            tr.say("Look: /status, /dice, /games, /rules, /stats."),
            tr.say("Table: /plan, /away, /back, /pause, /resume, /leave, /kick, /abandon, /rematch."),
            tr.say("Friends: /chat words, /poke, /mute, /duel, /replay, /verify."),
            tr.say("Me: /name, /timezone, /quiet, /language, /forget."),
        )
    return paragraphs(
        lines(
            tr.say("/mia or /liars opens a table. Options follow, as in /mia quick turn=2h."),
            tr.say("/join takes a seat, /addbot seats a computer, /begin deals."),
        ),
        lines(
            tr.say("Mia: /roll, /say 54, /blind, /liar"),
            tr.say("Liar's Dice: /bid 3 5, /liar"),
            tr.say("Look: /status, /dice, /games, /rules, /stats."),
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
        tr.say("You: /timezone Berlin, /quiet 22-8, /language de, /name Dave, /forget."),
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
