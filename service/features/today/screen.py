"""The daily bluff as the page draws it: its line on Home, and the visit as it stands."""

from msgspec import Struct

from service.app.feature import Viewer
from service.chat.buttons import Keyboard
from service.chat.text import Text, plain
from service.features.today import people, views, visits
from service.features.today.commands import play_button
from service.features.today.rules import undealt_cup


class DrawnBluff(Struct):
    summary: str
    """For Home."""
    text: Text
    buttons: Keyboard
    is_done: bool = False
    """Today's has been played, and `summary` is the line to share."""
    longest_line: int = 0
    """How much talk they may add to their claim."""


def drawn_bluff(viewer: Viewer) -> DrawnBluff:
    context, player, tr = viewer.context, viewer.player, viewer.tr
    place = people.usual_place(context, player)
    w, bluffer = views.Wording(context, place, tr), people.bluffer_or_blank(context, player)
    if place.may_begin:
        pitch = tr.words("Five claims, one minute. Who is lying?")
        return DrawnBluff(pitch, [pitch], [[play_button(tr.words("Play"))]])
    if not w.visit.is_over:
        step = views.step(w, just_lifted=min(1, len(w.visit.verdicts)), is_new_player=not bluffer.last_day)
        return DrawnBluff(views.progress(w) + " " + tr.words("Go on"), *step)
    room = views.LONGEST_LINE if undealt_cup(place.circle, w.visit) else 0
    return DrawnBluff(
        plain(views.share_line(w)), views.result(w), visits.next_buttons(w, bluffer), True, room
    )
