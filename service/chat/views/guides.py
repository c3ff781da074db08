"""The greeting, and a game's rules."""

from service.chat.buttons import Button, Keyboard
from service.chat.deployment import ChannelTraits
from service.chat.text import Span, Text, joined, lines, paragraphs
from service.chat.translator import Translator
from service.chat.views.game_list import game_commands
from service.chat.views.options import house_rules
from service.games import GAMES
from service.table.model import Table
from service.table.options import Options


def welcome(tr: Translator, in_group: bool) -> Text:
    if not tr.can.buttons:
        return tr.say(
            "Bluff your friends with secret dice. Text /learn to try it, {games} to open a table, "
            "or /join, its code and your name.",
            games=game_commands(tr),
        )
    return lines(
        tr.say("🎲 Roll in secret, bluff, and catch your friends lying. Move whenever you have a moment."),
        tr.say("Pick a game to open a table.") if in_group else tr.say("Play here, or add me to a group."),
    )


def inline_hint(tr: Translator, channel: ChannelTraits) -> Text:
    name = channel.inline_name()
    return tr.say("Type {bot} in any chat to play there.", bot=Span(name, "code")) if name else []


def add_me(tr: Translator, channel: ChannelTraits) -> Keyboard:
    link = channel.add_to_group_link()
    return [[Button(tr.words("Add me to a group"), url=link)]] if link else []


def rules_at(tr: Translator, table: Table) -> Text:
    is_for_two = table.duel is not None or (table.game is not None and len(table.seats) == 2)
    return rules_text(tr, table.options, is_for_two)


def rules_text(tr: Translator, options: Options, is_for_two: bool = False) -> Text:
    game = GAMES[options.rules.name]
    in_force = joined("; ", (tr.say(rule.meaning) for rule in house_rules(options)))
    return paragraphs(
        *game.teach(tr, options.rules),
        *([] if is_for_two else game.teach_for_three(tr, options.rules)),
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
