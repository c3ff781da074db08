"""A line with no slash, which may be a command, a question, or ordinary talk that only looks like one."""

from service.chat.commands import Command, Numbers, Parsed, Unclear
from service.chat.parser import words
from service.chat.parser.loose_moves import LooseMove, read_loose_move
from service.chat.parser.phrases import SEVERAL, is_move, read_phrase
from service.chat.parser.sentences import read_answer, read_opt_out, read_request
from service.chat.parser.tokens import Tokens, all_words, tokenize, with_breaks
from service.chat.parser.words import Languages
from service.table.commands import Abandon, Begin, Leave

_LONGEST_SENTENCE = 24


def read_loose(line: str, is_question: bool, languages: Languages) -> Parsed:
    said = tokenize(line)
    exact = read_phrase(said, False, languages)
    if is_move(exact):
        # `call call` is `call`.
        plain = " ".join(said if isinstance(exact, Numbers) else dict.fromkeys(said))
        is_sure = plain not in words.EVERYDAY or plain.split() == all_words(line)
        move = LooseMove(exact, words.COMMANDS.get(plain, " ".join(said)), said, is_sure)
        return Parsed(_made_or_asked(move, is_question, languages))
    if isinstance(exact, Leave | Abandon) and is_question:
        return Parsed(Unclear("unsure", "leave" if isinstance(exact, Leave) else "abandon"))
    if not isinstance(exact, Unclear):
        return Parsed(exact)
    return _read_sentence(with_breaks(line), is_question, languages, exact) or Parsed(exact)


def _read_sentence(tokens: Tokens, is_question: bool, languages: Languages, exact: Unclear) -> Parsed | None:
    if opt_out := read_opt_out(tokens, is_question):
        return Parsed(opt_out)
    if len(tokens) > _LONGEST_SENTENCE:
        return None
    if command := (None if is_question else read_answer(tokens)) or read_request(tokens):
        return Parsed(Unclear("unsure", "begin") if is_question and isinstance(command, Begin) else command)
    move = None if exact == SEVERAL else read_loose_move(tokens)
    if move is None or (exact.why in ("typo", "usage") and not move.is_sure):
        return None
    return Parsed(_made_or_asked(move, is_question, languages), in_sentence=True)


def _made_or_asked(move: LooseMove, is_question: bool, languages: Languages) -> Command:
    is_plain = move.is_sure and not is_question and not (languages and _is_foreign(move, languages))
    return move.command if is_plain else Unclear("unsure", move.plain)


def _is_foreign(move: LooseMove, languages: tuple[str, ...]) -> bool:
    """As `fire` is a four only to a Dane, though it is a word to others too."""
    known, own_numbers = words.known_in(languages), words.numbers_in(languages)
    numbers = words.NUMBERS if isinstance(move.command, Numbers) else {}
    return any(
        word not in (own_numbers if word in numbers else known) for word in move.said if word.isalpha()
    )
