"""The answer to a question about one word."""

from service.chat.parser.spelling import spellings
from service.chat.text import Text, sentences
from service.chat.translator import Translator
from service.games import GAMES
from service.table.options import Options

_WORDS = {
    ("ranks", "mia"): "mia Mäxchen meyer",
    ("ranks",): "Pasch",
    ("blind",): "blind blindt",
    ("liar",): "liar dudo Lügner løft",
    ("roll",): "roll",
    ("claim",): "claim Ansage melding",
    ("bid", "raise"): "bid Gebot bud",
    ("wild",): "wild",
    ("aces",): "ace aces Asse esser",
    ("calza",): "calza",
    ("palifico",): "palifico",
}
"""The games' terms that explain each word of the parser's `term` rule."""
_TERMS = {
    form: terms for terms, words in _WORDS.items() for word in words.split() for form in spellings(word)
}


def meaning(tr: Translator, word: str, options: Options | None) -> Text:
    """At that table, or else in the first game that has the word. Empty if none has."""
    wanted = _TERMS.get(word, ())
    for each in filter(None, [options, *(game.defaults for game in GAMES.values())]):
        known = GAMES[each.rules.name].terms(tr, each.rules)
        if wanted and all(term in known for term in wanted):
            return sentences(*(known[term] for term in wanted))
    return []
