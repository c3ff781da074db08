"""Finding a player's time zone from a place, an offset or the time on their clock."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from babel import Locale

from service.chat.parser.hours import parse_clock
from service.chat.parser.places import BY_POPULATION, PLACES
from service.chat.parser.spelling import fold, spellings
from service.chat.parser.words import ALL_LANGUAGES
from service.table.quiet import DAY_MINUTES, zone_info

_MOST_MATCHES = 3
_LONGEST = 80
_INDIA = 5 * 60 + 30

_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d\d?)(?:[:.,]?(00|30|45)|[.,](5))? ?h?")
_TIME_OF_DAY = re.compile(r"(?:its |it is |es ist |kl\.? ?)?(\d\d?(?:[:.]\d\d.*| ?(?:[ap]\.?m|uhr)))")
_FILLER = re.compile(r"^(?:the|in) | (?:(?:standard|daylight|summer) )?time$")

_Index = dict[str, list[str]]


def find_zone(text: str, now: float) -> str | list[str]:
    """The zone that the text names, or else up to three that it may mean."""
    if len(text) > _LONGEST:
        return []
    text = " ".join(fold(text).split()).strip(".!?")
    if offset := _OFFSET.fullmatch(text):
        return _fixed_zone(offset) or []
    if (clock := _TIME_OF_DAY.fullmatch(text)) and (minutes := parse_clock(clock[1])) is not None:
        return _zone_showing(minutes, now)
    place, _, region = text.partition(",")
    zones = _named(text) or _named(_FILLER.sub("", place).rpartition("/")[2])
    # `Hamburg, Germany` is one zone, but `Paris, Texas` could be two.
    of_region = _named(region) if region else zones
    agreed = [zone for zone in zones if zone in of_region]
    if len(agreed) == 1:
        return agreed[0]
    return (agreed or of_region + zones or _near(_key(text)))[:_MOST_MATCHES]


def zone_label(zone: str) -> str:
    """As in `New York` and `UTC+2`."""
    if zone.startswith(("UTC", "Etc/")):
        offset = _offset(zone, 0)
        hours, minutes = divmod(abs(offset), 60)
        label = f"UTC{'-' if offset < 0 else '+'}{hours}:{minutes:02}".removesuffix(":00")
        return label if offset else "UTC"
    return zone.rpartition("/")[2].replace("_", " ")


def clock_label(minute: int) -> str:
    """A minute after midnight, as in `09:30`."""
    return f"{minute // 60:02}:{minute % 60:02}"


def zone_choices(now: float) -> list[tuple[str, str]]:
    """The time now and a zone, west to east, for each inhabited whole-hour offset and for India."""
    zones = {offset: zone for offset, zone in _zones_now(now).items() if offset % 60 == 0 or offset == _INDIA}
    choices = []
    for offset, zone in sorted(zones.items()):
        label = f"{_utc(now) + timedelta(minutes=offset):%H:%M}"
        # Across the date line, two zones show the same time.
        if offset - DAY_MINUTES in zones or offset + DAY_MINUTES in zones:
            label += f" {zone_label(zone)}"
        choices.append((label, zone))
    return choices


def _utc(now: float) -> datetime:
    return datetime.fromtimestamp(now if 0 <= now < 1e11 else 0, UTC)


def _offset(zone: str, now: float) -> int:
    """In minutes east of Greenwich."""
    return (_utc(now).astimezone(zone_info(zone)).utcoffset() or timedelta()) // timedelta(minutes=1)


def _zones_now(now: float) -> dict[int, str]:
    """The most populous zone at each offset, the most populous first."""
    zones: dict[int, str] = {}
    for zone in BY_POPULATION:
        zones.setdefault(_offset(zone, now), zone)
    return zones


def _fixed_zone(offset: re.Match[str]) -> str | None:
    sign, hours, minutes = offset[1], int(offset[2]), 30 if offset[4] else int(offset[3] or 0)
    if (hours, minutes) > (14 if sign == "+" else 12, 0):
        return None
    return f"UTC{sign}{hours:02}:{minutes:02}" if hours or minutes else "UTC"


def _zone_showing(minutes: int, now: float) -> str:
    utc, zones = _utc(now), _zones_now(now)

    def error(offset: int) -> int:
        ahead = (minutes - utc.hour * 60 - utc.minute - offset) % DAY_MINUTES
        return min(ahead, DAY_MINUTES - ahead)

    return zones[min(zones, key=error)]


def _key(folded: str) -> str:
    # The sign before a digit stays, or Etc/GMT+5 and Etc/GMT-5 would be one name.
    return "".join(re.findall(r"[^\W_]|[+-](?=\d)", folded))


def _named(folded: str) -> list[str]:
    return list(_index().get(_key(folded), ()))


def _near(key: str) -> list[str]:
    index = _index()
    starting = sorted((name for name in index if len(key) > 3 and name.startswith(key)), key=len)
    names = starting + get_close_matches(key, index, n=6, cutoff=0.75)
    return list(dict.fromkeys(zone for name in names for zone in index[name]))


@cache
def _index() -> _Index:
    """Every known name and its zones. Where sources share a name, the later source wins."""
    zones = files("tzdata").joinpath("zones").read_text("utf-8").split()
    countries = _country_zones()
    current = [zone for of_country in countries.values() for zone in of_country]
    return (
        _group((zone, zone) for zone in zones if "/" in zone)
        | _group((zone_label(zone), zone) for zone in zones if "/" in zone and not zone.startswith("Etc/"))
        | _group(_country_names(countries))
        | _group(_city_names(current))
        | _group((name, zone) for zone, names in PLACES.items() for name in names.split(", "))
    )


def _group(pairs: Iterable[tuple[str, str]]) -> _Index:
    index: _Index = {}
    rank = {zone: position for position, zone in enumerate(BY_POPULATION)}
    for name, zone in sorted(pairs, key=lambda pair: rank.get(pair[1], len(rank))):
        for key in map(_key, spellings(name)):
            if zone not in index.setdefault(key, []):
                index[key].append(zone)
    return index


def _country_zones() -> dict[str, list[str]]:
    countries: dict[str, list[str]] = {}
    for line in files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            country, _, zone, *_ = line.split("\t")
            countries.setdefault(country, []).append(zone)
    return countries


def _country_names(countries: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    locales = [Locale(language) for language in ALL_LANGUAGES]
    seasons = [datetime(2026, month, 15, tzinfo=UTC).timestamp() for month in (1, 7)]
    for country, zones in countries.items():
        # Zones that differ only in their history, like Berlin and Büsingen, count as one.
        clocks = {_offset(zone, season) - _offset(zones[0], season) for zone in zones for season in seasons}
        names = {locale.territories.get(country, country) for locale in locales}
        names |= {"USA", "US", "America"} if country == "US" else set()
        yield from ((name, zone) for name in names for zone in (zones[:1] if clocks == {0} else zones))


def _city_names(zones: list[str]) -> Iterator[tuple[str, str]]:
    yield from ((zone_label(zone), zone) for zone in zones)
    for language in ALL_LANGUAGES:
        translated = Locale(language).time_zones
        for zone in zones:
            if city := translated.get(zone, {}).get("city"):
                yield city, zone
