"""The words that the parser knows: those of every file in `languages`, under each folded spelling."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import TypeVar

from service.chat.parser.spelling import spellings

_Meaning = TypeVar("_Meaning")
Languages = tuple[str, ...] | None
"""Those that a player uses; None for all."""

FILES: dict[str, dict[str, dict[str, str]]] = {
    file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8"))
    for file in sorted((files("service.chat.parser") / "languages").iterdir(), key=str)
    if file.name.endswith(".toml")
}
"""By language, section and key."""
ALL_LANGUAGES = tuple(FILES)


def _spelled(listed: str) -> frozenset[str]:
    entries = (" ".join(entry.split()) for entry in listed.split(","))
    return frozenset(form for entry in entries if entry for form in spellings(entry))


def _rows(section: str, languages: Iterable[str] = ALL_LANGUAGES) -> Iterator[tuple[str, str]]:
    for language in languages:
        yield from FILES[language].get(section, {}).items()


def _index(rows: Iterable[tuple[_Meaning, str]]) -> dict[str, _Meaning]:
    index: dict[str, _Meaning] = {}
    for meaning, listed in rows:
        for word in _spelled(listed):
            if index.setdefault(word, meaning) != meaning:
                raise ValueError(f"{word!r} would mean both {index[word]!r} and {meaning!r}")
    return index


def _numbered(section: str, languages: Iterable[str] = ALL_LANGUAGES) -> dict[str, int]:
    return _index((int(number), listed) for number, listed in _rows(section, languages))


def _words(kind: str) -> frozenset[str]:
    return _spelled(",".join(listed for key, listed in _rows("words") if key == kind))


def _reactions(part: str) -> str:
    return "|".join(pattern for key, pattern in _rows("reactions") if key == part)


def _counting(language: str) -> Iterator[tuple[int, str]]:
    counting = FILES[language]["counting"]
    units = counting["units"].split()
    yield from enumerate(units, 1)
    for tens_digit, ten in enumerate(counting["tens"].split(), 2):
        yield tens_digit * 10, ten
        for digit, unit in enumerate(units[:9], 1):
            yield tens_digit * 10 + digit, counting["compound"].format(ten=ten, unit=unit)


@cache
def numbers_in(languages: tuple[str, ...]) -> dict[str, int]:
    """Compounds are held without spaces or hyphens."""
    return _index(row for each in languages for row in _counting(each)) | _numbered("numbers", languages)


@cache
def known_in(languages: tuple[str, ...]) -> frozenset[str]:
    """Every single word that those languages' files hold."""
    sections = (section for language in languages for section in FILES[language].values())
    text = " ".join(entry for section in sections for entry in section.values())
    written = set(re.findall(r"[^\W\d_]+(?:'\w+)?", text))
    known = frozenset(numbers_in(languages)).union(*map(spellings, written))
    names = {name for name, _ in _rows("commands", languages)}
    pairs = {face + ending for ending in PAIR_ENDINGS & known for face in (*FACES, *NUMBERS)}
    return known | names | pairs


COMMANDS = _index((name, f"{name}, {others}") for name, others in _rows("commands"))
"""A word or phrase -> the English command word."""
GAMES = _index(_rows("games"))
COUNTRIES = _index(_rows("countries"))
"""A country's name for a game -> the preset with that country's rules."""
GAME_NAME_ENDINGS = {"liars": "dice"}
"""The second word of a game's name, which is no option."""
MISTAKEN_FOR = _index(_rows("mistaken_for"))
DEVICES = _index(_rows("devices"))
TERMS = _index(_rows("terms"))
"""The words of the rules that can be asked about -> their English names."""
TOPICS = _index(_rows("topics"))
"""The pages of `/help`."""
VOTES = _index(_rows("votes"))
VERDICTS = _index((verdict == "true", listed) for verdict, listed in _rows("verdicts"))
"""A word or a letter -> whether it says that a claim is true."""

NUMBERS = numbers_in(ALL_LANGUAGES)
SOUNDS_LIKE = _numbered("sounds_like")
"""What dictation and autocorrect make of a number."""
NAMED_RANKS = _numbered("ranks")
RANK_ENDINGS = frozenset(name.split()[-1] for name in NAMED_RANKS)
FACES = _numbered("faces")
"""Words that can only be a face, never a quantity. Those past six let the engine say what is wrong."""
FACES_AFTER_ONE = _numbered("faces_after_one")
"""Words that are a face only in a bid of one die, as they mean something else in another language."""
FACE_ENDINGS = sorted(_words("face_endings"))
"""What makes a digit a face: 5s, 5er, 5'ere."""
PAIR, PAIR_ENDINGS = _words("pair"), _words("pair_endings")
TIMES, AND, ARTICLES = _words("times"), _words("and"), _words("article")
I_HAVE, OR_HIGHER = _words("i_have"), _words("or_higher")
BETWEEN_MOVES = AND | _words("between_moves")

GAME, ALL, AT, NEXT = _words("game"), _words("all"), _words("at"), _words("next")
EASY, HARD, AUTO, OFF = _words("easy"), _words("hard"), _words("auto"), _words("off")
CUPS, EACH = _words("cups"), _words("each")
FOR, NO_FORFEIT = _words("for"), _words("no_forfeit")
SHAKE = _words("shake")
"""With a word after it. Alone, it may mean a roll."""

OPTION_NAMES = _index(_rows("options"))
SWITCHES = _index((state == "on", listed) for state, listed in _rows("switches")) | {"1": True, "0": False}
SECONDS = _numbered("seconds")

POLITE = _words("polite")
EVERYDAY = _words("everyday")
"""Commands that are common in other talk too, and so count only when they stand alone."""
NEGATION = _words("negation")
"""Words that deny a move beside them, take it back or make it depend on something."""
GIVEN_NAMES = _words("given_names")
"""Words for a game or an option that are more likely a person, where either may stand."""
SMALL_TALK = _words("small_talk")
"""Words that show a sentence rather than a name."""

REACTION_VERBS, REACTION_UNDONE, REACTION_LINKS, REACTION_THINGS = map(
    _reactions, ("verbs", "taken_back", "after_emoji", "things")
)
"""Patterns for the folded words with which phones turn a tapped reaction into a text."""

OPT_OUT_KEYWORDS = _spelled("stop, stopall, unsubscribe, cancel, end, quit, revoke, optout")
OPT_IN_KEYWORDS = _spelled("start, yes, unstop")
"""Phone carriers act on these and the above, in every country."""
