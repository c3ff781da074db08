"""What follows `@bot`, read as games with options, and the lobby that each would send."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from service.channels.telegram.markup import as_html, as_markup
from service.chat.buttons import MAX_DATA, Button, loose_button
from service.chat.parser import words
from service.chat.parser.opening import read_open
from service.chat.parser.options import apply_options, option_words
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import split_head
from service.chat.text import Text, bold, lines, plain
from service.chat.translator import Translator
from service.chat.views import refusals
from service.chat.views.options import rules_in_force
from service.games import GAMES
from service.table.options import BadOption, Options

_MOST_WORDS = 16


class Offer(NamedTuple):
    options: Options
    join: Button
    """It names nobody, as anyone can replay a button: the first to tap it opens the table as themselves."""
    problem: Text
    """What was typed and had to be left out, and why."""


def offers(tr: Translator, query: str) -> list[Offer]:
    """The game that is named, those whose names begin so, or else all. The ones that fit come first."""
    _, word, rest = split_head(query)
    if word == "new":
        _, word, rest = split_head(query := rest)
    if word in words.GAMES:
        command = read_open(word, rest)
        names, typed = [command.game or ""], list(command.options)
    else:
        begun = {game for name, game in words.GAMES.items() if name.startswith(fold(query).strip())}
        names, typed = [name for name in GAMES if name in begun or not begun], [] if begun else query.split()
    found = [_offer(tr, name, typed[:_MOST_WORDS]) for name in names]
    return sorted(found, key=lambda offer: bool(offer.problem))


def _offer(tr: Translator, name: str, typed: Sequence[str]) -> Offer:
    """With as many of the typed words as will do, counted from the first."""
    game, problem = GAMES[name], Text()
    for count in reversed(range(len(typed) + 1)):
        options = apply_options(game.defaults, typed[:count])
        if isinstance(options, BadOption):
            problem = problem or refusals.bad_option(tr, options, game)
            continue
        join = loose_button(tr.words("Join"), " ".join(["new", name, *option_words(options)]), "primary")
        if len(join.data.encode()) <= MAX_DATA:
            return Offer(options, join, problem)
        problem = problem or tr.say("Too many options for here. Set the rest in the lobby.")
    raise AssertionError("a game's name alone fits any button")


def article(tr: Translator, offer: Offer) -> dict[str, Any]:
    """The offer as one of Telegram's results. Its id comes back with the feedback, so it is the data too."""
    game, rules = GAMES[offer.options.rules.name], rules_in_force(tr, offer.options)
    text = lines(
        tr.say("🎲 {game}: who's in?", game=bold(tr.words(game.title))),
        tr.say(game.pitch),
        rules,
    )
    return {
        "type": "article",
        "id": offer.join.data,
        "title": tr.words(game.play_label),
        "description": plain(lines(offer.problem, rules)),
        "input_message_content": content(text),
        "reply_markup": as_markup([[offer.join]]),
    }


def content(text: Text) -> dict[str, Any]:
    return {
        "message_text": as_html(text),
        "parse_mode": "HTML",
        "link_preview_options": {"is_disabled": True},
    }
