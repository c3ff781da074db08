"""The answer to a question about one word."""

from service.chat.text import Text, sentences
from service.chat.translator import Translator
from service.games import GAMES
from service.table.options import Options

_EXPLAINED_TOGETHER = {
    "best_roll": ("ranks", "best_roll"),
    "bid": ("bid", "raise"),
    "raise": ("bid", "raise"),
}


def meaning(tr: Translator, term: str, options: Options | None) -> Text:
    """At that table, or else in the first game that has the term. Empty if none has."""
    wanted = _EXPLAINED_TOGETHER.get(term, (term,))
    for each in filter(None, [options, *(game.defaults for game in GAMES.values())]):
        game = GAMES[each.rules.name]
        known = game.terms(tr, each.rules)
        if all(name in known for name in wanted):
            return sentences(*(known[name] for name in wanted))
        if rule := game.house_rules.get(term):
            return [*tr.say(rule.name), ": ", *tr.say(rule.meaning), "."]
    return []
