"""The words that the parser knows, in English, German and Danish. All are understood from every player.

Lists are separated by commas and written with their diacritics; the tables hold every folded spelling.
"""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from service.chat.parser.spelling import spellings

_Meaning = TypeVar("_Meaning")


def _words(listed: str) -> frozenset[str]:
    return frozenset(form for word in listed.split(",") for form in spellings(word.strip()))


def _index(rows: Iterable[tuple[_Meaning, str]]) -> dict[str, _Meaning]:
    index: dict[str, _Meaning] = {}
    for meaning, listed in rows:
        for word in _words(listed):
            if index.setdefault(word, meaning) != meaning:
                raise ValueError(f"{word!r} would mean both {index[word]!r} and {meaning!r}")
    return index


_COMMANDS = {
    "liar": "call, bluff, lie, lies, doubt, challenge, i call, call it, call bluff, i doubt it, bullshit, "
    "liar liar pants on fire, Lügner, Lügnerin, Lüge, gelogen, aufdecken, deck auf, ich decke auf, "
    "anzweifeln, du lügst, glaub ich nicht, glaube ich nicht, løgner, løgn, løft, løfte, løfter, jeg løfter, "
    "du lyver",
    "roll": "trust, believe, accept, shake, i roll, roll dice, roll the dice, roll for mia, "
    "würfeln, würfle, ich würfle, schütteln, glauben, glaub ich, glaube ich, "
    "slå, slår, jeg slår, ryst, rul, kast",
    "blind": "go blind, roll blind, that or above, that or higher, that or better, same or higher, "
    "das oder höher, das oder mehr, det eller derover, det eller over, det eller højere, blindt, "
    "nachwürfeln, blind nachwürfeln, blind würfeln, slå om, slå blindt",
    "calza": "exact, spot on",
    "truth": "say my dice, Wahrheit, Wahrheit sagen, sandhed, sandheden, meld mit slag",
    "say": "claim, i say, i claim, sag, sage, ich sage, ansagen, Ansage, "
    "sig, jeg siger, meld, melder, melding, jeg melder",
    "bid": "raise, i bid, biete, bieten, ich biete, Gebot, byd, byder, jeg byder",
    "qty": "quantity",
    "face": "",
    "listen": "hören, anhören, lyt",
    "again": "repeat, say again, nochmal, wiederholen, igen, gentag, sig det igen",
    "plan": "planen, planlæg",
    "new": "neu, neues, ny, nyt",
    "join": "beitreten, mitspielen, mitmachen, deltag, tilmeld",
    "addbot": "add bot, add a bot, Bot hinzufügen, tilføj bot",
    "set": "options, option, Optionen, indstil, indstillinger",
    "begin": "start game, beginnen, anfangen, starten, los geht's, begynd",
    "start": "",
    "help": "commands, info, Hilfe, Befehle, hjælp, kommandoer",
    "rules": "Regeln, regler",
    "dice": "my dice, mydice, Würfel, meine Würfel, Becher, terninger, mine terninger",
    "status": "Spielstand, stilling",
    "games": "my games, tables, Spiele, Tische, spil, borde",
    "stats": "statistics, standings, Statistik, Rangliste",
    "away": "abwesend, weg, bin weg, ich bin weg, væk, jeg er væk",
    "back": "i'm back, zurück, bin zurück, ich bin zurück, bin wieder da, tilbage, jeg er tilbage",
    "pause": "pausieren",
    "resume": "unpause, fortsetzen, weiter, fortsæt",
    "leave": "leave game, verlassen, Spiel verlassen, forlad, forlad spillet",
    "kick": "rauswerfen, entfernen, fjern",
    "abandon": "abbrechen, Spiel abbrechen, afbryd, afbryd spillet",
    "vote": "abstimmen, Stimme, stem",
    "chat": "plaudern, snak",
    "send": "",
    "react": "",
    "poke": "nudge, anstupsen, stups, prik",
    "mute": "stumm, lydløs",
    "unmute": "entstummen, lydtil",
    "duel": "Duell",
    "daily": "täglich, daglig, dagligt",
    "replay": "Rückblick, genspil",
    "verify": "proof, prüfen, Beweis, tjek, bevis",
    "rematch": "play again, Revanche, omkamp",
    "odds": "chances, Chancen, chancer",
    "learn": "tutorial, lernen, lær",
    "link": "verbinden, forbind",
    "devices": "Geräte, enheder",
    "unlink": "trennen, frakobl",
    "notify": "benachrichtigen, notificer",
    "timezone": "tz, Zeitzone, tidszone",
    "quiet": "Ruhe, Ruhezeit, stille, nattero",
    "language": "lang, Sprache, sprog",
    "name": "navn",
    "forget": "forget me, vergessen, vergiss, vergiss mich, glem, glem mig",
}
COMMANDS = _index((name, f"{name}, {others}".rstrip(", ")) for name, others in _COMMANDS.items())
"""A word or phrase -> the English command word."""

_MIA = "mia, meyer, meier, Mäxchen, Mäxle, Mäx"
_LIARS = "liars, liarsdice, Lügenwürfel, snyd, tænkeboks"
GAMES = _index([("mia", _MIA), ("liars", _LIARS), ("perudo", "perudo")])
GAME_NAME_ENDINGS = {"liars": "dice"}
"""The second word of a game's name, which is no option."""
MISTAKEN_FOR = dict.fromkeys(_words(_LIARS), "liar")
GAME = _words("game, Spiel, spil")

I_HAVE = _words("i have, i've got, i got, i have a, i got a, ich habe, ich hab, jeg har")
ALL = _words("all, everything, alles, alt")
EASY = _words("easy, leicht, einfach, let, nem")
HARD = _words("hard, schwer, svær")
AUTO = _words("auto, automatic, automatisch, automatisk")
OFF = _words("off, none, clear, aus, fra")
OR_HIGHER = _words("or higher, or above, or more, oder höher, oder mehr, eller derover, eller højere")
CUPS = _words("cups, cup, Becher, bæger, bægre")
EACH = _words("each, a cup each, je, jeder, hver")
VOTES = _index(
    [
        ("yes", "yes, ja"),
        ("no", "no, nein, nej"),
        ("withdraw", "withdraw, zurück, zurückziehen, tilbage, fortryd"),
    ]
)
SHAKE = _words("shake, schütteln, ryst")
"""With a word after it. Alone, it may mean a roll."""
POLITE = _words("please, pls, plz, thanks, lol, haha, bitte, danke, tak, x, xx, xxx")
AND = _words("and, und, og")
BETWEEN_MOVES = AND | _words("or, then, no, oder, dann, nein, eller, så, nej")

OPT_OUT_KEYWORDS = _words("stop, stopall, unsubscribe, cancel, end, quit, revoke, optout")
CARRIER_KEYWORDS = OPT_OUT_KEYWORDS | _words("yes, unstop")
"""Phone carriers act on these, so they must never mean anything in a game."""

SMALL_TALK = _words(
    "a, an, the, i, i'm, me, my, you, your, u, us, we, our, him, his, her, it, it's, its, them, they, this, "
    "that, one, is, are, was, not, no, in, on, at, to, of, off, for, up, out, and, or, if, when, what, who, "
    "why, some, someone, something, later, now, soon, today, tonight, tomorrow, again, please, "
    "ich, du, mich, dich, mir, uns, wir, es, ist, das, die, ein, eine, nicht, und, mit, später, bitte, "
    "jeg, mig, dig, os, vi, det, er, ikke, og, med, på, senere"
)
"""Words that show a sentence rather than a name."""

NAMED_RANKS = _index(
    [
        (21, _MIA),
        (31, "lille meyer, lillemeyer, lille mia, little mia, little meyer"),
        (31, "kleines Mäxchen, kleines Mäx, kleiner Meier"),
        (11, "snake eyes"),
    ]
)
PAIR = _words("double, doubles, pair, pair of, a pair of, Pasch, Doppel, par, par i, et par, dobbelt")
TIMES = _words("x, times, mal, gange")

_ENGLISH = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    "twenty thirty forty fifty sixty",
)
_GERMAN = (
    "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn "
    "siebzehn achtzehn neunzehn",
    "zwanzig dreißig vierzig fünfzig sechzig",
)
_DANISH = (
    "en to tre fire fem seks syv otte ni ti elleve tolv tretten fjorten femten seksten sytten atten nitten",
    "tyve tredive fyrre halvtreds tres",
)


def _counting(language: tuple[str, str], compound: str) -> Iterator[tuple[int, str]]:
    units, tens = (words.split() for words in language)
    yield from enumerate(units, 1)
    for tens_digit, ten in enumerate(tens, 2):
        yield tens_digit * 10, ten
        for digit, unit in enumerate(units[:9], 1):
            yield tens_digit * 10 + digit, compound.format(ten=ten, unit=unit)


NUMBERS = _index(
    [
        *_counting(_ENGLISH, "{ten}{unit}"),
        *_counting(_GERMAN, "{unit}und{ten}"),
        *_counting(_DANISH, "{unit}og{ten}"),
        (1, "eins, eine, einen, et"),
        (2, "zwo"),
    ]
)
"""Compounds are held without spaces or hyphens."""

FACES = _index(
    [
        (1, "ones, ace, aces, Einsen, Einser, etter, ettere, ener, enere"),
        (2, "twos, deuce, deuces, Zweien, Zweier, toer, toere"),
        (3, "threes, treys, Dreien, Dreier, treer, treere"),
        (4, "fours, Vieren, Vierer, firer, firere"),
        (5, "fives, Fünfen, Fünfer, femmer, femmere"),
        (6, "sixes, Sechsen, Sechser, sekser, seksere"),
        (7, "sevens, Siebenen, Siebener, syver, syvere"),
        (8, "eights, Achten, Achter, otter, ottere"),
        (9, "nines, Neunen, Neuner, nier, niere"),
    ]
)
"""Words that can only be a face, never a quantity. Those past six let the engine say what is wrong."""
FACE_ENDINGS = ("s", "es", "er", "ern", "en", "ere")
"""The same after a digit: 5s, 5er, 5'ere."""

REACTIONS = (
    "liked|loved|disliked|laughed at|emphasi[sz]ed|questioned|reacted|removed|"
    "gefallt|gefiel|mag|mochte|liebt|liebte|lachte?|betonte?|hervorgehoben|hinterfragte?|"
    "reagierte?|hat|ein herz|"
    "synes|syntes|kunne (?:godt |ikke )?lide|elske(?:r|de)|grine(?:r|de)|lo ad|fremhaeve(?:r|de)|"
    "understregede|satte sporgsmalstegn|reagerede|fjernede"
)
"""A pattern for the folded words with which phones turn a tapped reaction into a text."""
