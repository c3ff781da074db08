"""Wording for one reader: their language, their time zone, and what their channel can show.

Every sentence goes through `say`, `words`, `count` or `later`, which is how Babel finds it.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from string import Formatter
from typing import TypeVar, cast

from babel import Locale
from babel.dates import format_date, get_day_names, get_month_names
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_percent
from msgspec import Struct

from service.chat.capabilities import Capabilities
from service.chat.text import Span, Text, flat, joined, plain, sentences
from service.table.quiet import zone_info

ENGLISH = "en"
_LOCALES = files("service.chat") / "locales"
LANGUAGES = (ENGLISH, *sorted(po.name[:-3] for po in _LOCALES.iterdir() if po.name.endswith(".po")))

Value = str | int | Span | Text
_Pieces = tuple[Text, list[tuple[int, str]]]
"""A template's runs of text, and its placeholders, each with its place among them. The last comes first."""
_Wording = TypeVar("_Wording", bound=Callable[..., object])

_UNITS = (1, 60, 3600, 24 * 3600)
_COMMAND = re.compile(r"(?<![\w/])/([^\W\d_]+)")
# The parser knows these spellings too.
_TAPPABLE = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "æ": "ae", "ø": "oe", "å": "aa"})


def worded_once(wording: _Wording) -> _Wording:
    """For what every turn needs, and that depends on little but its reader. Never change its result."""
    return cast(_Wording, lru_cache(maxsize=4096)(wording))


def later(template: str) -> str:
    """Mark a template for the catalogue; `Translator.say` translates it when it is used."""
    return template


# Each catalogue's own word for a game, for `Translator.command`.
GAME_NAMES = (later("/mia"), later("/liars"), later("/perudo"))
# Translators: a day and month, as a CLDR date pattern.
_DATE = later("d MMM")


@lru_cache(maxsize=256)
def supported_language(tag: str | None) -> str | None:
    """`de` for `de-AT`; None if there is no catalogue for it."""
    language = re.split("[-_]", (tag or "").strip().lower())[0]
    return language if language in LANGUAGES else None


def language_name(language: str) -> str:
    """In that language itself."""
    return (Locale(language).get_language_name() or language).capitalize()


@cache
def _catalogue(language: str) -> NullTranslations:
    # Compiled on first use, so that no build step stands between a .po file and the players.
    if language == ENGLISH or language not in LANGUAGES:
        return NullTranslations()
    compiled = BytesIO()
    with (_LOCALES / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return GNUTranslations(BytesIO(compiled.getvalue()))


def _written(command: str, language: str, can: Capabilities) -> str:
    if not can.metered:
        return f"/{command.translate(_TAPPABLE) if can.links_commands else command}"
    # A game's name alone is a claim or a mistyped call, and carriers answer HELP themselves.
    if f"/{command}" in map(_catalogue(language).gettext, GAME_NAMES):
        command = f"{_catalogue(language).gettext('/new').removeprefix('/')} {command}"
    return "COMMANDS" if command == "help" else command.upper()


@cache
def _pieces(template: str, language: str, can: Capabilities) -> _Pieces:
    template = _COMMAND.sub(lambda found: _written(found[1], language, can), template)
    runs, places = Text(), []
    for literal, name, _, _ in Formatter().parse(template):
        runs += [literal] if literal else []
        places += [(len(runs), name)] if name is not None else []
    return runs, places[::-1]


@cache
def _translated(template: str, language: str, can: Capabilities) -> _Pieces:
    return _pieces(_catalogue(language).gettext(template), language, can)


@lru_cache(maxsize=4096)
def _counted(one: str, many: str, n: int, language: str, can: Capabilities) -> _Pieces:
    return _pieces(_catalogue(language).ngettext(one, many, n), language, can)


@cache
def _label(template: str, language: str, can: Capabilities) -> str:
    return plain(_translated(template, language, can)[0])


def _fill(pieces: _Pieces, values: dict[str, Value]) -> Text:
    runs, places = pieces
    text = runs.copy()
    for place, name in places:
        value = values[name]
        if isinstance(value, list):
            text[place:place] = value
        else:
            text.insert(place, str(value) if isinstance(value, int) else value)
    return text


@cache
def _weekday(language: str, day: int) -> str:
    return str(get_day_names("abbreviated", locale=language)[day]).rstrip(".")


@lru_cache(maxsize=256)
def _local_time(minute: int, zone: str | None) -> tuple[datetime, str, str]:
    """That minute since 1970 in the zone, with its time of day and its zone's label."""
    local = datetime.fromtimestamp(minute * 60, zone_info(zone) if zone else UTC)
    name = local.tzname() or ""
    # Zones with no letters of their own go by their offset, as in `+03`.
    return local, f"{local.hour:02}:{local.minute:02}", f"UTC{name}" if name.startswith(("+", "-")) else name


class Translator(Struct, frozen=True, cache_hash=True):
    language: str = ENGLISH
    can: Capabilities = Capabilities()
    zone: str | None = None
    is_own_zone: bool = True
    """Else the zone is a group's or the host's, and times name it."""
    open_tables: int = 0
    """How many the reader sits at. A table is named only to someone who might confuse it with another."""

    def say(self, template: str, /, **values: Value) -> Text:
        """Translate and fill in a template. On a metered channel, `/roll` is written `ROLL`."""
        return _fill(_translated(template, self.language, self.can), values)

    def words(self, template: str, /, **values: Value) -> str:
        return flat(self.say(template, **values)) if values else _label(template, self.language, self.can)

    def count(self, one: str, many: str, n: int, /, **values: Value) -> Text:
        return _fill(_counted(one, many, n, self.language, self.can), {"n": n, **values})

    def command(self, word: str) -> str:
        """What this reader would type for an English command word."""
        own = _catalogue(self.language).gettext(f"/{word}")
        return _written(own.removeprefix("/"), self.language, self.can)

    def percent(self, share: float) -> str:
        return format_percent(share, locale=self.language)

    def month(self, season: str) -> str:
        """The name of the month in a season such as `2027-01`."""
        return str(get_month_names("wide", "stand-alone", self.language)[int(season[-2:])])

    def listed(self, items: Sequence[Text]) -> Text:
        if len(items) < 2:
            return joined("", items)
        return self.say("{several} and {last}", several=joined(", ", items[:-1]), last=items[-1])

    def either(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return self.words("{several} or {last}", several=", ".join(items[:-1]), last=items[-1])

    def moment(self, at: float, now: float, with_day: bool = True, with_zone: bool = False) -> Span:
        local, label, zone = _local_time(int(at) // 60, self.zone)
        if with_day and at - now > 6 * 24 * 3600:
            label = f"{format_date(local.date(), self.words(_DATE), locale=self.language)} {label}"
        elif with_day:
            label = f"{_weekday(self.language, local.weekday())} {label}"
        if with_zone or not (self.zone and self.is_own_zone):
            label += f" {zone}"
        return Span(label, "time", str(int(at)))

    def duration(self, seconds: float, units: int = 2) -> Text:
        """Such as `1 hour 30 minutes`, rounded to at most that many units."""
        largest = bisect_right(_UNITS, seconds) - 1
        grain = _UNITS[max(0, largest - units + 1)]
        return self._exactly(max(1, round(seconds / grain)) * grain).copy()

    @worded_once
    def _exactly(self, seconds: int) -> Text:
        minutes, secs = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        days, hours = divmod(hours, 24)
        return sentences(
            self.count("{n} day", "{n} days", days) if days else None,
            self.count("{n} hour", "{n} hours", hours) if hours else None,
            self.count("{n} minute", "{n} minutes", minutes) if minutes else None,
            self.count("{n} second", "{n} seconds", secs) if secs else None,
        )
