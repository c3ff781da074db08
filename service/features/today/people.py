"""Who plays the daily bluff where: a player's circles, their names, and merging and erasing them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from service.app.context import Context
from service.app.records import Group, Player
from service.features.standings import circles
from service.features.today import rules
from service.features.today.records import BluffCircle, Bluffer, LastRestore, Visit
from service.table.marks import ERASED, unmarked
from service.table.names import distinct_name
from service.table.quiet import zone_info

_MOST_CIRCLES = 12
_LAST = "last"


class Place(NamedTuple):
    """One player in one circle, now."""

    player: Player
    circle: BluffCircle
    """Not stored until a visit has begun."""
    key: str
    group: Group | None
    today: int

    @property
    def visit(self) -> Visit | None:
        return rules.visit_of(self.circle, self.player.id)

    @property
    def may_begin(self) -> bool:
        return rules.may_begin(self.circle, self.player.id, self.today)

    @property
    def is_done(self) -> bool:
        """They have played today's."""
        return self.visit is not None and self.visit.is_over and not self.may_begin


def bluffer_or_blank(context: Context, player: Player) -> Bluffer:
    """Their record, or else an empty one that is not stored."""
    return context.records.get(Bluffer, player.id) or Bluffer(player.id)


def bluffer_of(context: Context, player: Player) -> Bluffer:
    """Their record, which is stored from now on."""
    context.records.put(bluffer := bluffer_or_blank(context, player))
    return bluffer


def _own_circle(player: Player) -> str:
    return f"own-{player.handle}"


def place_in(context: Context, player: Player, circle_id: str) -> Place:
    circle, known = context.records.get(BluffCircle, circle_id), circles.circle_at(context, circle_id)
    own_zone = context.translator(player).zone
    zone = (
        own_zone if circle_id == _own_circle(player) else known.zone or (circle.zone if circle else own_zone)
    )
    today, restore = _day_of(context.now, zone), context.records.get(LastRestore, _LAST)
    circle = circle or BluffCircle(circle_id, today, zone, restore=restore.at if restore else 0.0)
    if restore and circle.restore != restore.at:
        circle.restore = restore.at
        rules.deal_again(circle, _day_of(restore.at, zone), Random(f"{restore.seed} {circle_id}"))
    # A change of zone must not bring back a day that is over.
    return Place(player, circle, known.key, known.group, max(today, circle.day))


def _day_of(moment: float, zone: str | None) -> int:
    return datetime.fromtimestamp(moment, zone_info(zone) if zone else UTC).toordinal()


def note_restore(context: Context) -> None:
    context.records.put(LastRestore(_LAST, context.now, context.chance.getrandbits(63)))


def _shared_circles(context: Context, player: Player) -> list[str]:
    """Those that are open to the player, starting with the one whose daily bluff they played last."""
    bluffer = bluffer_or_blank(context, player)
    known = dict.fromkeys([*bluffer.circles, *(each.id for each in circles.circles_of(context, player))])
    closed = {_own_circle(player), *(each for each in bluffer.seen_in if each not in player.groups)}
    return [each for each in known if each not in closed]


def usual_place(context: Context, player: Player) -> Place:
    """Where `/today` leads in private. A visit that they began alone comes before a new circle's."""
    own = _own_circle(player)
    if bluffer_or_blank(context, player).circles[:1] == [own]:
        place = place_in(context, player, own)
        if place.visit and not place.visit.is_over:
            return place
    return place_in(context, player, [*_shared_circles(context, player), own][0])


def place_with_key(context: Context, player: Player, key: str) -> Place | None:
    known = (*_shared_circles(context, player), _own_circle(player))
    circle_id = next((each for each in known if circles.circle_at(context, each).key == key), None)
    return place_in(context, player, circle_id) if circle_id else None


def unplayed(context: Context, place: Place) -> list[Place]:
    """The player's other circles in which there is something to play."""
    others = (each for each in _shared_circles(context, place.player) if each != place.circle.id)
    return [other for each in others if not (other := place_in(context, place.player, each)).is_done]


def enter(context: Context, place: Place) -> Bluffer:
    """Make this the player's usual circle."""
    bluffer, circle_id = bluffer_of(context, place.player), place.circle.id
    bluffer.circles = list(dict.fromkeys([circle_id, *bluffer.circles]))
    if circle_id in place.player.groups and circle_id not in bluffer.seen_in:
        bluffer.seen_in.append(circle_id)
    while len(bluffer.circles) > _MOST_CIRCLES:
        _leave(context, place.player, bluffer.circles.pop())
    return bluffer


def names_of(context: Context, circle: BluffCircle, ids: Iterable[str]) -> dict[str, str]:
    """The members' present names, distinct from one another and marked as theirs."""
    names: dict[str, str] = {}
    for who in sorted(set(ids)):
        player = context.records.player(who)
        name = player and (player.shown_name or circles.members(context, circle.id).get(who))
        name = distinct_name(unmarked(name or ERASED), map(unmarked, names.values()))
        names[who] = player.marked(name) if player else name
    return names


def title_of(context: Context, place: Place) -> str:
    """A circle's group, or some of its other members."""
    if place.group and place.group.name:
        return place.group.name
    names = circles.members(context, place.circle.id, 4)
    return ", ".join([name for who, name in names.items() if who != place.player.id][:3]) or ERASED


def merge(context: Context, player: Player, other: Player) -> None:
    if (theirs := context.records.get(Bluffer, other.id)) is None:
        return
    context.records.drop(theirs)
    own = bluffer_of(context, player)
    rules.add_days(own, theirs.last_day, theirs.streak)
    own.reminder, own.edition = own.reminder or theirs.reminder, max(own.edition, theirs.edition) + 1
    own.seen_in = list(dict.fromkeys([*own.seen_in, *theirs.seen_in]))
    for circle_id in theirs.circles:
        if circle := context.records.get(BluffCircle, circle_id):
            rules.hand_over(circle, other.id, player.id)
            if circle.is_own and circle_id != _own_circle(player):
                circle_id = _keep_one_own_circle(context, player, circle)
        is_a_groups = ":" in circle_id  # A group's is theirs from their first look, before it has a record.
        if circle_id not in own.circles and (circle or is_a_groups):
            own.circles.append(circle_id)


def _keep_one_own_circle(context: Context, player: Player, theirs: BluffCircle) -> str:
    """Of two circles that were played alone, the one that was played last stays. Returns its id."""
    own = context.records.get(BluffCircle, _own_circle(player))
    context.records.drop(theirs)
    if own is None or own.day < theirs.day:
        context.records.put(replace(theirs, id=_own_circle(player)))
    return _own_circle(player)


def erase(context: Context, player: Player) -> None:
    if bluffer := context.records.get(Bluffer, player.id):
        context.records.drop(bluffer)
        for circle_id in bluffer.circles:
            _leave(context, player, circle_id)


def _leave(context: Context, player: Player, circle_id: str) -> None:
    if circle := context.records.get(BluffCircle, circle_id):
        rules.remove(circle, player.id)
        if not circle.members:
            context.records.drop(circle)
