"""The one parser for typed text and button data, on every channel.

This module takes a message apart and picks a reader for its line: a command's own if it takes names or
options, `phrases` for what is made of known words, and `loose` for whatever else people type. The features
declare the commands (`vocabulary`), and their spellings are in `languages`.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Literal

from msgspec.structs import replace

from service.chat.commands import Ignore, Open, OptOut, Parsed, Rider, SetOptions, Show, Talk, Unclear
from service.chat.parser import words
from service.chat.parser.codes import as_code, leading_code, trailing_code
from service.chat.parser.grammar import matches
from service.chat.parser.loose import read_loose
from service.chat.parser.names import is_name, name_in
from service.chat.parser.opening import read_open
from service.chat.parser.options import is_option
from service.chat.parser.phrases import SEVERAL, is_move, near_miss, read_phrase
from service.chat.parser.spelling import fold
from service.chat.parser.tokens import SEPARATOR, split_head, tokenize
from service.chat.parser.vocabulary import Typed, vocabulary, word_for
from service.chat.parser.words import Languages

__all__ = ["MAX_TEXT", "command_form", "is_move", "parse"]

MAX_TEXT = 500

_COMMAND_AND_NUMBERS = re.compile(r"/?([a-z]{1,20})(?:@\w{1,30}bot)?[ 0-9]{0,8}")
_BOT_NAME = re.compile(r"^(\W*[^\W\d]+)@\w+|^\s*@\w+bot\b", re.IGNORECASE)
_BARE_WORDS = re.compile(r"[^\W\d]+(?: [\w#'’ -]+)?\.?")
_SIGNATURE = re.compile(r"\s*(?:--|__|[-–—~]\s*[^\W\d])")
_WHOLE_WORD = re.compile(r"(?<=\s)(\w+)(?::|(?!\S))")
_QUOTE = '["“”„«»]'
_MAY_BE_REACTION = re.compile(f"{_QUOTE}|{words.REACTION_THINGS}")


def parse(text: str, languages: Languages = None) -> Parsed:
    """What a message asks for. Whether that is legal, and at which table, is for others to say.

    With `languages`, a move in any other language is only a guess, unless it has a slash.
    """
    # Nearly all input is one of a few hundred commands. Any other may hold a name or talk, so is not kept.
    plain = _COMMAND_AND_NUMBERS.fullmatch(text)
    return (_parse_once if plain and plain[1] in words.COMMANDS else _parse)(text, languages)


def _parse(text: str, languages: Languages) -> Parsed:
    is_too_long, text = len(text) > MAX_TEXT, unicodedata.normalize("NFC", text[:MAX_TEXT])
    if talk := _talk(text):
        return talk
    if is_too_long:
        return Parsed(Unclear("too_long"))
    folded = fold(text)
    if not folded.strip():
        return Parsed(Unclear("empty"))
    if _MAY_BE_REACTION.search(folded) and _phone_reaction().match(folded):
        return Parsed(Ignore())
    first, *later = _lines(text)
    parsed = _parse_line(first, languages)
    return _with_later_lines(parsed, first, later) if later else parsed


_parse_once = lru_cache(maxsize=1024)(_parse)


def command_form(text: str) -> Literal["slash", "capitals", "loose"]:
    """How deliberately it is written: `/leave`, `LEAVE` with nothing but its arguments, or any other way."""
    _, text = leading_code(_without_bot_name(text.strip()))
    if split_head(text)[0]:
        return "slash"
    return "capitals" if _BARE_WORDS.fullmatch(text) and text.split()[0].isupper() else "loose"


def _without_bot_name(text: str) -> str:
    return _BOT_NAME.sub(r"\1", text) if "@" in text else text


def _talk(text: str) -> Parsed | None:
    """All that follows `/chat` is talk, whatever it looks like."""
    code, text = leading_code(text)
    _, word, rest = split_head(_without_bot_name(text))
    if words.COMMANDS.get(word) != "chat":
        return None
    said = SEPARATOR.sub("", rest).strip()
    return Parsed(Talk(said) if said else Unclear("usage", "chat"), code)


@cache
def _phone_reaction() -> re.Pattern[str]:
    """What a phone texts when a reaction is tapped or taken back, as in `Liked "..."`. Slow to compile."""
    verb, undone = f"(?:{words.REACTION_VERBS})", f"(?:{words.REACTION_UNDONE})"
    quoted = f"(?:{_QUOTE}(?s:.+){_QUOTE}|{words.REACTION_THINGS})"
    return re.compile(
        rf"\s*{verb}\b.{{0,40}}{_QUOTE}"
        rf"|\s*{_QUOTE}(?s:.+){_QUOTE}.{{0,30}}\b{verb}\b"
        rf"|\W+(?:{words.REACTION_LINKS})\s+{_QUOTE}"
        rf"|{verb} (?:{words.REACTION_THINGS})\W*$"
        rf"|.{{0,40}}\b{undone}\b.{{0,40}}{quoted}\W*$"
        rf"|.{{0,40}}{quoted}.{{0,20}}\b{undone}\W*$"
    )


def _lines(text: str) -> list[str]:
    """The lines above any marked signature. A lone code or options are joined to the command's line."""
    first, *others = text.splitlines()
    later = []
    for line in others:
        if not any(map(str.isalnum, first)) or as_code(first.strip(" :")):
            first += f" {line}"
        elif _SIGNATURE.match(line):
            break
        elif is_option(line) and isinstance(_parse_line(first).command, Open | SetOptions):
            first += f" {line}"
        else:
            later.append(line)
    return [first, *later]


def _with_later_lines(parsed: Parsed, first: str, later: list[str]) -> Parsed:
    """The first line stands, unless a later one names another move or shows it to be a sentence's start."""
    if isinstance(parsed.command, Unclear):
        return parsed
    for other in map(_parse_line, later):
        differs = other.command != parsed.command or other.code not in (None, parsed.code)
        if other.command == SEVERAL or (differs and is_move(other.command)):
            return Parsed(SEVERAL, parsed.code)
    said = " ".join(tokenize(first))
    if said in words.EVERYDAY and "/" not in first and not all(map(_may_be_signature, later)):
        return Parsed(Unclear("unsure", words.COMMANDS[said]), in_sentence=True)
    return parsed


def _may_be_signature(line: str) -> bool:
    return is_name(line) or matches("aside", tokenize(line)) or not any(map(str.isalpha, line))


def _parse_line(line: str, languages: Languages = None) -> Parsed:
    code, line = leading_code(line)
    if code and not any(map(str.isalnum, line)):
        return Parsed(Show("status"), code)
    line = _without_bot_name(line)
    parsed = _parse_with_rider(line, bool(code), languages) or _parse_command(line, bool(code), languages)
    if code and parsed.code not in (None, code):
        return Parsed(SEVERAL)
    return replace(parsed, code=code) if code else parsed


def _parse_with_rider(line: str, has_code: bool, languages: Languages) -> Parsed | None:
    """A line that opens a table and ends in a rider. If that does not fit, nothing is opened."""
    _, head, rest = split_head(line)
    opener = word_for(head)
    opens_table = opener is not None and opener.opens_table
    if not (opens_table or head in words.GAMES):
        return None
    for found in _WHOLE_WORD.finditer(rest):
        word = next((each for each in vocabulary().values() if fold(found[1]) in each.rides_after), None)
        after = rest[found.end() :]
        is_a_name = opener and rest.istitle()  # As in `/duel Om Prakash`.
        if word is None or word.text is None or (is_a_name and not rest[: found.start()].strip()):
            continue
        parsed = _parse_command(line[: len(line) - len(rest) + found.start()], has_code, languages)
        command, rider = parsed.command, word.text(Typed(word.name, after, slash=True))
        if isinstance(command, Unclear) or not (opens_table or isinstance(command, Open)):
            return None
        if rider is None or isinstance(rider, Unclear) or not after.strip() or command == Open(None):
            return Parsed(Unclear("usage", word.name))
        command = replace(command, or_call=False) if isinstance(command, Open) else command
        return replace(parsed, command=command, rider=Rider(rider, rest[found.start() :]))
    return None


def _parse_command(line: str, has_code: bool, languages: Languages) -> Parsed:
    slash, word, rest = split_head(line)
    name = words.COMMANDS.get(word)
    if name == "askfirst" and rest.strip():
        return replace(_parse_command(f"/{rest.strip()}", has_code, languages), asks_first=True)
    if not slash and word and words.COMMANDS.get(split_head(rest)[1]) == "join" and not name_in(word):
        return _parse_command(rest, has_code, languages)  # As in `please join K7QM`.
    if parsed := _read_free_text(Typed(word, rest, slash, has_code)):
        return parsed
    if line.strip() in ("?", "/?", "？"):
        return Parsed(Show("help"))
    if not name and leading_code(rest)[0] and (slip := near_miss(word)) == Unclear("typo", "join"):
        return Parsed(slip)
    code, phrase = trailing_code(line)
    if not slash:
        return replace(read_loose(phrase, "?" in fold(line), languages), code=code)
    tokens = tokenize(phrase)
    command = read_phrase(tokens, slash)
    return Parsed(OptOut() if isinstance(command, Unclear) and matches("stop", tokens) else command, code)


def _read_free_text(typed: Typed) -> Parsed | None:
    """A command that takes a name, a code, a time or options. None leaves the line to the other readers."""
    word, rest, slash, _ = typed
    if rest.lstrip().startswith("=") and is_option(word):
        return Parsed(Unclear("usage", "set"))
    if word in words.GAMES and (slash or is_option(rest)):
        return Parsed(read_open(word, rest, is_bare=True) if slash else Unclear("usage", "new"))
    known = word_for(word)
    command = known.text(typed) if known and known.text else None
    return command if command is None or isinstance(command, Parsed) else Parsed(command)
