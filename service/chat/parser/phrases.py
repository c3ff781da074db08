"""Commands made only of known words. Every word must fit, so that ordinary talk never moves anything."""

import re
from collections.abc import Callable, Container
from difflib import get_close_matches
from typing import Any, cast

from msgspec.structs import replace

from engine.cups import COLOURS
from engine.moves import Bid, Blind, Call, Calza, Claim, Roll
from service.chat.commands import (
    Answer,
    Command,
    Forget,
    Learn,
    Numbers,
    Overview,
    React,
    Rematch,
    SendDraft,
    Show,
    Unclear,
)
from service.chat.parser import words
from service.chat.parser.numerals import NO_BID, NO_CLAIM, read_face, read_number, read_numbers
from service.chat.parser.tokens import Tokens
from service.table import commands

_Reader = Callable[[Tokens], Command | None]
"""Given the words after a command's own. None if they do not fit."""

UNKNOWN = Unclear("unknown")
SEVERAL = Unclear("several")

_LONGEST_PHRASE = max(len(phrase.split()) for phrase in (*words.COMMANDS, *words.I_HAVE))
_LONGEST_RUN = 16

_ALONE: dict[str, Command] = {
    "liar": commands.Play(Call()),
    "roll": commands.Play(Roll()),
    "blind": commands.Play(Blind()),
    "calza": commands.Play(Calza()),
    "truth": commands.SayMyDice(),
    "listen": commands.Listen(),
    "again": commands.Again(),
    "addbot": commands.AddBot(),
    "begin": commands.Begin(),
    "away": commands.Away(),
    "back": commands.Back(),
    "pause": commands.Pause(),
    "resume": commands.Resume(),
    "leave": commands.Leave(),
    "abandon": commands.Abandon(),
    "rematch": Rematch(),
    "poke": commands.Poke(),
    "replay": Show("replay"),
    "verify": Show("verify"),
    "odds": Show("odds"),
    "learn": Learn(),
    "settings": Overview("settings"),
    "ranking": Overview("ranking"),
    "forget": Forget(),
    "help": Show("help"),
    "rules": Show("rules"),
    "dice": Show("dice"),
    "status": Show("status"),
    "games": Show("games"),
    "stats": Show("stats"),
    "plan": Show("plan"),
}
_TYPO_TARGETS = {
    word: name
    for word, name in (words.GAMES | words.COMMANDS).items()
    if " " not in word and name not in ("send", "react", "yesno", "askfirst")
}


def read_phrase(tokens: Tokens, slash: bool, languages: words.Languages = None) -> Command:
    """A slash shows that a command was meant, so what does not fit gets its usage and not `unknown`."""
    if not tokens or (tokens[0] in words.OPT_OUT_KEYWORDS and not read_exactly(tokens)):
        return UNKNOWN
    if command := read_exactly(tokens) or _run_of_moves(tokens):
        return command
    name, rest = _command(tokens)
    if name is None:
        is_short = slash or len(tokens) == 1 or read_numbers(tokens[1:])
        return near_miss(tokens[0], languages) if is_short else UNKNOWN
    if slash and name != "plan" and isinstance(shown := _ALONE.get(name), Show):
        return shown
    meant = slash or not rest or (name == "plan" and (_command(rest)[0] or read_numbers(rest)))
    return Unclear("usage", name) if meant else UNKNOWN


def is_move(command: Command | None) -> bool:
    if isinstance(command, Numbers):
        return isinstance(command.claim, Claim) or isinstance(command.bid, Bid)
    return isinstance(command, commands.MoveCommand)


def read_exactly(tokens: Tokens) -> Command | None:
    name, rest = _command(tokens)
    if name in _ALONE and not rest:
        return _ALONE[name]
    if name in _WITH_ARGUMENTS and rest:
        return _WITH_ARGUMENTS[name](rest)
    opening, rest = _split(tokens, words.I_HAVE)
    numbers = read_numbers(rest)
    # What someone says of their own cup is no bid on the whole table.
    return replace(numbers, bid=NO_BID) if numbers and opening else numbers


def _split(tokens: Tokens, phrases: Container[str]) -> tuple[str, Tokens]:
    """The longest of the phrases that the words start with, and the words after it."""
    for length in range(min(len(tokens), _LONGEST_PHRASE), 0, -1):
        if (phrase := " ".join(tokens[:length])) in phrases:
            return phrase, tokens[length:]
    return "", tokens


def _command(tokens: Tokens) -> tuple[str | None, Tokens]:
    phrase, rest = _split(tokens, words.COMMANDS)
    return words.COMMANDS.get(phrase), rest


def _run_of_moves(tokens: Tokens) -> Command | None:
    """`liar liar` is one move and `roll then 54` is several."""
    if len(tokens) > _LONGEST_RUN:
        return None
    moves: list[Command] = []
    hedged = False
    while tokens:
        if moves and tokens[0] in words.BETWEEN_MOVES:
            tokens, hedged = tokens[1:], True
            continue
        for length in range(len(tokens), 0, -1):
            if (move := read_exactly(tokens[:length])) and is_move(move):
                break
        else:
            return None
        moves.append(move)
        tokens = tokens[length:]
    if len(moves) < 2:
        return None
    is_bid = isinstance(moves[0], Numbers) and isinstance(moves[0].bid, Bid)  # 5 5 5 5 is a cup
    return SEVERAL if hedged or is_bid or len(set(moves)) > 1 else moves[0]


def near_miss(word: str, languages: words.Languages = None) -> Unclear:
    """The command that a folded word was probably meant to be."""
    if word in words.MISTAKEN_FOR:
        return Unclear("typo", words.MISTAKEN_FOR[word])
    if not 3 <= len(word) <= 24 or word in words.SMALL_TALK or word in words.POLITE:
        return UNKNOWN
    word = re.sub(r"(.)\1\1+", r"\1", word)
    known = words.known_in(languages or words.ALL_LANGUAGES)
    alike = [target for target in _TYPO_TARGETS if target[0] == word[0] and target in known]
    shuffled = [target for target in alike if sorted(target) == sorted(word)]
    nearest = sorted(shuffled) or get_close_matches(word, alike, n=1, cutoff=0.75 if len(word) < 7 else 0.8)
    return Unclear("typo", _TYPO_TARGETS[nearest[0]]) if nearest else UNKNOWN


def _say(rest: Tokens) -> Command | None:
    if _command(rest) == ("blind", []):
        return _ALONE["blind"]
    numbers = read_numbers(rest)
    # `say 5 4` is a claim, but `say three fives` can only be a bid.
    return replace(numbers, bid=NO_BID) if numbers and isinstance(numbers.claim, Claim) else numbers


def _bid(rest: Tokens) -> Command | None:
    numbers = read_numbers(rest)
    return replace(numbers, claim=NO_CLAIM) if numbers else None


def _quantity(rest: Tokens) -> Command | None:
    quantity = read_number(rest)
    return None if quantity is None else commands.HoldQuantity(quantity)


def _face(rest: Tokens) -> Command | None:
    face = read_face(rest[0]) if len(rest) == 1 else None
    return None if face is None else commands.BidFace(face)


def _plan(rest: Tokens) -> Command | None:
    if " ".join(rest) in words.AUTO:
        return commands.PlanAuto()
    if " ".join(rest) in words.OFF:
        return commands.PlanOff()
    name, rest = _command(rest)
    numbers = read_numbers(rest[:-2] if " ".join(rest[-2:]) in words.OR_HIGHER else rest)
    if name != "liar" or numbers is None:
        return None
    usage = Unclear("usage", "plan")
    return Numbers(
        numbers.claim if isinstance(numbers.claim, Claim) else usage,
        # The hint for a split bid would have the player place it, not plan against it.
        numbers.bid if isinstance(numbers.bid, Bid) else usage,
        as_plan=True,
    )


def _add_bot(rest: Tokens) -> Command | None:
    level = " ".join(rest)
    if level in words.HARD:
        return commands.AddBot("hard")
    return commands.AddBot("easy") if level in words.EASY else None


def _begin(rest: Tokens) -> Command | None:
    count = [word for word in rest if word not in words.CUPS]
    if " ".join(rest) in words.EACH or " ".join(count) in words.EACH:
        return commands.Begin("each")
    number = read_number(count) if count != rest else None
    return commands.Begin(number) if number and number <= len(COLOURS) else None


def _vote(rest: Tokens) -> Command | None:
    choice, about = words.VOTES.get(rest[0]), read_number(rest[1:])
    if choice is None or (rest[1:] and about is None):
        return None
    return commands.CastVote(cast(Any, choice), about)


def _replay(rest: Tokens) -> Command | None:
    page = read_number(rest)
    return Show("replay", page=page) if page else None


def _from_button(make: Callable[..., Command], count: int) -> _Reader:
    def read(rest: Tokens) -> Command | None:
        return make(*map(int, rest)) if len(rest) == count and all(map(str.isdecimal, rest)) else None

    return read


def _about_game(make: Callable[[str], Command]) -> _Reader:
    def read(rest: Tokens) -> Command | None:
        name = "".join(rest)
        game = words.GAMES.get(name) or words.GAMES.get(f"{name}s")
        return make(game) if game else None

    return read


def _forget(rest: Tokens) -> Command | None:
    return Forget(confirmed=True) if " ".join(rest) in words.ALL else None


_WITH_ARGUMENTS: dict[str, _Reader] = {
    "say": _say,
    "bid": _bid,
    "qty": _quantity,
    "face": _face,
    "plan": _plan,
    "addbot": _add_bot,
    "begin": _begin,
    "vote": _vote,
    "replay": _replay,
    "react": _from_button(React, 2),
    "yesno": _from_button(lambda is_yes, number: Answer(bool(is_yes), number), 2),
    "send": _from_button(SendDraft, 1),
    "rules": _about_game(lambda game: Show("rules", game)),
    "learn": _about_game(Learn),
    "forget": _forget,
}
