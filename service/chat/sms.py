"""Fitting words into SMS: GSM-7 only, and never more than two segments in a text."""

import re
from collections.abc import Sequence

from service.chat.gsm import ONE_SEGMENT, TWO_SEGMENTS, cut, septets, to_gsm
from service.chat.text import Text, flat
from service.table.marks import END, START

_SPACE_OUTSIDE_MARKS = re.compile(f" (?![^{START}]*{END})")


def as_sms(text: Text) -> str:
    rows = (" ".join(to_gsm(row).split()) for row in flat(text).splitlines())
    return "\n".join(row for row in rows if row)


def fits_one_segment(text: Text) -> bool:
    return septets(as_sms(text)) <= ONE_SEGMENT


def room_left(text: Text) -> int:
    """How much more this text can take before it becomes two."""
    return TWO_SEGMENTS - septets(as_sms(text))


def with_catch_up(lead: Text, story: Sequence[Text], closing: Text) -> Text:
    """One text, with as much of the story as fits. The oldest events are dropped first."""
    first, last = as_sms(lead), as_sms(closing)
    room = TWO_SEGMENTS - septets(first) - septets(last) - 2
    kept: list[str] = []
    for line in map(as_sms, reversed(story)):
        room -= septets(line) + 1
        if room < 0:
            break
        kept.insert(0, line)
    body = "\n".join(part for part in (first, "\n".join(kept), last) if part)
    return [body] if body else []


def split_into_texts(body: str) -> list[str]:
    """Break between lines where that is enough, and else between words."""
    texts = [""]
    for row in body.split("\n"):
        for n, piece in enumerate([row] if septets(row) <= TWO_SEGMENTS else _SPACE_OUTSIDE_MARKS.split(row)):
            longer = f"{texts[-1]}{' ' if n else chr(10)}{piece}" if texts[-1] else piece
            if septets(longer) <= TWO_SEGMENTS:
                texts[-1] = longer
            else:
                texts.append(cut(piece, TWO_SEGMENTS))
    return [text for text in texts if text]
