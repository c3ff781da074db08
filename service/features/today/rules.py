"""The rules of the daily bluff, on a circle's record. Days and chance are passed in."""

from collections import Counter
from random import Random

from service.features.today import regulars
from service.features.today.cups import NOBODY, Cup, draw
from service.features.today.records import DAYS_KEPT, BluffCircle, Bluffer, Member, Visit

HAND = 5
LIES_SHOWN = 3
MOST_FOR_A_CLAIM = 3
"""The points that one claim can win. In a large circle, one that was dealt would else decide the week."""
_WAITING_EACH = 3


def week_of(day: int) -> int:
    """Weeks begin on Monday."""
    return (day - 1) // 7


def visit_of(circle: BluffCircle, who: str) -> Visit | None:
    return member.visit if (member := circle.members.get(who)) else None


def may_begin(circle: BluffCircle, who: str, day: int) -> bool:
    visit = visit_of(circle, who)
    return visit is None or (visit.is_over and visit.day < day)


def begin(circle: BluffCircle, who: str, day: int, chance: Random) -> Visit:
    """Give the player the day's hand, and a roll of their own. The day's first visit deals it."""
    if circle.day < day:
        _turn_day(circle, day, chance)
    hand = [number for number in circle.deal if circle.cups[number].by != who][:HAND]
    for cup in (circle.cups[number] for number in hand):
        cup.is_taken = True
        if claimant := circle.members.get(cup.by):
            claimant.dealt_on = day
    visit = Visit(day, sorted(hand, key=lambda number: circle.cups[number].place), *draw(chance))
    member = circle.members.setdefault(who, Member(visit))
    visit.opens_week = week_of(member.visit.day) < week_of(day)
    visit.fooled, visit.read_by = member.fooled, member.read_by
    member.visit, member.fooled, member.read_by = visit, [], []
    return visit


def judge(circle: BluffCircle, who: str, believes: bool, day: int) -> None:
    """Lift the next cup of the player's hand. The point is theirs if they were right, else its claimant's."""
    member = circle.members[who]
    cup = circle.cups[member.visit.to_judge[0]]
    member.visit.verdicts.append(believes)
    is_right = believes == cup.is_true
    if is_right:
        _add_point(member, day)
    # A cup can be their own only if it was left by someone who has since turned out to be them.
    if cup.by != who and (claimant := circle.members.get(cup.by)):
        heard = claimant.read_by if is_right else claimant.fooled
        if who not in heard:
            heard.append(who)
        if not is_right and cup.won < MOST_FOR_A_CLAIM:
            cup.won += 1
            _add_point(claimant, day)


def deal_again(circle: BluffCircle, day: int, chance: Random) -> None:
    """After a restore on that day, regulars' cups replace all that may have been lifted since the backup."""
    for number, cup in circle.cups.items():
        cup.is_taken |= number in circle.deal if circle.day >= day else cup.left_on < day
    names = chance.sample(list(regulars.REGULARS), HAND)
    fresh = [_add_cup(circle, regulars.cup_of(name, chance)) for name in names]
    for place, cup in enumerate(circle.cups[number] for number in fresh):
        cup.past_lies, cup.place = circle.lies.get(cup.by, []), place
    circle.deal = fresh
    for visit in (member.visit for member in circle.members.values() if member.visit.to_judge):
        visit.hand[len(visit.verdicts) :], visit.is_redealt = fresh[len(visit.verdicts) :], True


def leave_claim(circle: BluffCircle, who: str, claim: int, day: int, chance: Random) -> None:
    """End the player's visit. If they are the only member, a regular judges the claim at once."""
    member = circle.members[who]
    visit = member.visit
    visit.claim, cup = claim, Cup(who, visit.to_match, visit.roll, claim, left_on=day)
    if len(circle.members) == 1:
        is_fooled = regulars.believes(claim, circle.lies.get(who, []), chance) != cup.is_true
        visit.judged_by = chance.choice(list(regulars.REGULARS)), is_fooled
        if is_fooled:
            _add_point(member, day)
    if circle.is_own:
        _note_lie(circle, cup)
    else:
        visit.left = _add_cup(circle, cup)


def undealt_cup(circle: BluffCircle, visit: Visit) -> Cup | None:
    """The cup that the visit left, for as long as its line may change: until a later day has been dealt."""
    cup = circle.cups.get(visit.left or 0)
    return cup if cup and cup.left_on >= circle.day else None


def marks(circle: BluffCircle, visit: Visit) -> list[bool]:
    """For each verdict so far, whether it was right."""
    return [
        circle.cups[n].is_true == believes for n, believes in zip(visit.hand, visit.verdicts, strict=False)
    ]


def week_points(circle: BluffCircle, week: int) -> dict[str, int]:
    """By member, for those who have any, the best first."""
    points = Counter[str]()
    for who, member in circle.members.items():
        points[who] = sum(won for day, won in member.points.items() if week_of(day) == week)
    return dict((+points).most_common())


def winners(circle: BluffCircle, week: int) -> list[str]:
    points = week_points(circle, week)
    return [who for who, won in points.items() if won == max(points.values())]


def add_days(bluffer: Bluffer, last_day: int, count: int = 1) -> None:
    """Count that many days in a row, up to `last_day`, towards the player's streak."""
    (early_end, early), (end, late) = sorted([(bluffer.last_day, bluffer.streak), (last_day, count)])
    bluffer.last_day = end
    bluffer.streak = max(late, end - early_end + early) if early_end >= end - late else late


def remove(circle: BluffCircle, who: str) -> None:
    """Take out all that names the player. A cup that friends may still lift stays, as nobody's."""
    circle.members.pop(who, None)
    circle.lies.pop(who, None)
    for cup in circle.cups.values():
        if cup.by == who:
            cup.by, cup.line, cup.past_lies = NOBODY, "", []
    _rename_in_news(circle, who, None)


def hand_over(circle: BluffCircle, old: str, new: str) -> None:
    """Make one member of two. A day that both have played counts once, with the better score."""
    if theirs := circle.members.pop(old, None):
        own = circle.members.setdefault(new, theirs)
        own.visit = max(
            own.visit, theirs.visit, key=lambda each: (each.day, each.is_over, len(each.verdicts))
        )
        own.points |= {day: max(won, own.points.get(day, 0)) for day, won in theirs.points.items()}
        own.fooled, own.read_by = own.fooled + theirs.fooled, own.read_by + theirs.read_by
    if lies := circle.lies.pop(old, None):
        circle.lies.setdefault(new, lies)
    for cup in circle.cups.values():
        cup.by = new if cup.by == old else cup.by
    _rename_in_news(circle, old, new)


def _rename_in_news(circle: BluffCircle, old: str, new: str | None) -> None:
    for who, member in circle.members.items():
        for heard in (member.fooled, member.read_by, member.visit.fooled, member.visit.read_by):
            renamed = dict.fromkeys(new if each == old else each for each in heard)
            heard[:] = [each for each in renamed if each and each != who]


def _add_point(member: Member, day: int) -> None:
    member.points[day] = member.points.get(day, 0) + 1


def _add_cup(circle: BluffCircle, cup: Cup) -> int:
    circle.last_number += 1
    circle.cups[circle.last_number] = cup
    return circle.last_number


def _note_lie(circle: BluffCircle, cup: Cup) -> None:
    if cup.by != NOBODY and not cup.is_true:
        circle.lies[cup.by] = [*circle.lies.get(cup.by, []), (cup.claim, bool(cup.line))][-LIES_SHOWN:]


def _turn_day(circle: BluffCircle, day: int, chance: Random) -> None:
    for cup in (circle.cups[number] for number in sorted(circle.deal)):
        if cup.is_taken:
            _note_lie(circle, cup)
    for who, member in list(circle.members.items()):
        if max([member.visit.day, *member.points]) < day - DAYS_KEPT:
            remove(circle, who)
        member.points = {on: won for on, won in member.points.items() if week_of(on) >= week_of(day) - 1}
    waiting = _waiting(circle)
    held = {number for member in circle.members.values() for number in member.visit.hand}
    circle.cups = {number: cup for number, cup in circle.cups.items() if number in held or number in waiting}
    circle.opens_week = 0 < week_of(circle.day) < week_of(day)
    circle.day = day
    circle.deal = [number for number in waiting if circle.cups[number].left_on < day][: HAND + _WAITING_EACH]
    names = chance.sample(list(regulars.REGULARS), HAND)
    circle.deal += [_add_cup(circle, regulars.cup_of(name, chance)) for name in names]
    for cup in (circle.cups[number] for number in circle.deal):
        cup.past_lies, cup.place = circle.lies.get(cup.by, []), chance.randrange(1000)


def _waiting(circle: BluffCircle) -> list[int]:
    """The cups that nobody has had: everyone's newest first, starting with whoever has waited longest."""
    ahead, order = Counter[str](), {}
    for number, cup in sorted(circle.cups.items(), reverse=True):
        if not cup.is_taken and cup.by in circle.members and ahead[cup.by] < _WAITING_EACH:
            order[number] = ahead[cup.by], circle.members[cup.by].dealt_on, number
            ahead[cup.by] += 1
    return sorted(order, key=order.__getitem__)
