"""Reading a time of day, and quiet hours, as people type them."""

import re
import unicodedata
from typing import Literal

from service.table.quiet import DAY_MINUTES, DEFAULT_HOURS, LONGEST_NIGHT

_OFF = {"off", "no", "none", "never", "aus", "nein", "keine", "fra", "nej", "ingen"}
_ON = {"on", "yes", "default", "an", "ein", "ja", "til", "standard"}
_NAMED_TIMES = {"midnight": 0, "mitternacht": 0, "midnat": 0, "noon": 12 * 60}
_CLOCK = re.compile(r"(?:kl\.? ?)?(\d\d?)(?:[:.h]?([0-5]\d))? ?(?:([ap])\.?m?\.?|uhr|h|o'clock)?")
_RANGE = re.compile(
    r"(?:(?:from|between|von|ab|fra) )?((?:kl\.? ?)?+.+?)"
    r"(?: ?(?:[-‐‑‒–—−~/,]+|\.\.+|to|until|till|and|bis|til) ?| (?=\d))(.+)"
)


def parse_clock(text: str) -> int | None:
    """Minutes after midnight for lower-case text such as `22`, `7.15`, `0630` or `2:35pm`."""
    found = _CLOCK.fullmatch(text)
    if not found:
        return _NAMED_TIMES.get(text)
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if half:
        return (hour % 12 + 12 * (half == "p")) * 60 + minute if 1 <= hour <= 12 else None
    return (hour * 60 + minute) % DAY_MINUTES if hour * 60 + minute <= DAY_MINUTES else None


def parse_hours(text: str) -> tuple[int, int] | Literal["off", "unreadable", "too_long"]:
    """The start and end of quiet hours, from text such as `22-8` or `10pm to 7:30am`."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split()).strip(".!")
    if text in _OFF:
        return "off"
    if text in _ON:
        return DEFAULT_HOURS
    found = _RANGE.fullmatch(text) if len(text) <= 60 else None
    if not found:
        return "unreadable"
    start, end = parse_clock(found[1]), parse_clock(found[2])
    if start is None or end is None or start == end:
        return "unreadable"
    return (start, end) if (end - start) % DAY_MINUTES <= LONGEST_NIGHT else "too_long"
