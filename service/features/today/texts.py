"""A visit for a reader with no buttons: one text with all five claims, and one with their own roll."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from service.chat.sms import room_left
from service.chat.text import Text, lines, sentences
from service.chat.translator import Translator
from service.chat.views.guides import sms_notice
from service.features.today import views
from service.features.today.cups import RULES, Cup
from service.features.today.views import LONGEST_LINE, Wording
from service.table.names import MAX_NAME


class _Room(NamedTuple):
    """How much a text may hold."""

    for_name: int
    for_talk: int
    has_extras: bool = False
    """Past lies, and the hint on adding talk."""


_FROM_FULLEST = [
    _Room(MAX_NAME, LONGEST_LINE, has_extras=True),
    _Room(10, LONGEST_LINE, has_extras=True),
    _Room(10, LONGEST_LINE),
    _Room(10, 20),
    _Room(8, 10),
    _Room(8, 0),
    _Room(4, 0),
]


def lesson(tr: Translator) -> Text:
    """A newcomer gets this first, as a text of its own: the claims leave no room for it."""
    return lines(
        tr.say("Each player has two secret dice. Whoever rolled too low lies."),
        tr.say(
            "63 is a 6 and a 3, 11 is two ones. Pairs rank higher: 11 beats 65. 21 is Mia, and beats all."
        ),
    )


def step(w: Wording, just_lifted: int) -> Text:
    """What an open visit asks for now, in the fullest form that fits one text."""
    return _fullest(w, partial(_claims, w) if w.visit.to_judge else partial(_own_roll, w, just_lifted))


def how_to_judge(tr: Translator, count: int) -> Text:
    example = " ".join(tr.words("T L L T L").split()[:count])
    return tr.say("T=true, L=liar. Reply like {example}", example=example)


def _claims(w: Wording, room: _Room) -> Text:
    rows = (_claim(w, cup, room) for cup in w.cups(w.visit.to_judge))
    return lines(views.title(w, w.visit.day), *rows, how_to_judge(w.tr, len(w.visit.to_judge)))


def _claim(w: Wording, cup: Cup, room: _Room) -> Text:
    name, lies = w.claimant(cup, room.for_name), " ".join(str(rank) for rank, _ in cup.past_lies)
    return sentences(
        w.tr.say("{name} needs {rank}+, says {claim}", name=name, rank=cup.to_match, claim=cup.claim),
        views.talk_with(w, cup, room.for_talk),
        ["(", *w.tr.say("lied {ranks}", ranks=lies), ")"] if lies and room.has_extras else None,
    )


def _own_roll(w: Wording, just_lifted: int, room: _Room) -> Text:
    may_talk = room.has_extras and not w.place.circle.is_own
    taunt = w.tr.say("Add a taunt: {rank} trust me", rank=RULES.claims_after(w.visit.to_match)[0])
    return lines(
        views.lifted(w, just_lifted, room.for_name),
        views.own_roll(w),
        sentences(views.allowed_claims(w.tr, w.visit), taunt if may_talk else None),
    )


def _fullest(w: Wording, worded: Callable[[_Room], Text]) -> Text:
    """A number's first text must also hold the carriers' notice."""
    player = w.place.player
    notice = None if player.device(player.address).welcomed else sms_notice(w.tr)
    for room in _FROM_FULLEST:
        text = worded(room)
        if not w.tr.can.metered or room_left(lines(notice, text)) >= 0:
            break
    return text
