"""A month of friends in several zones who skip days, against a count made from their messages alone."""

import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from random import Random

import msgspec
import pytest

from benchmarks.words import words_in
from service.chat.messages import Panel
from service.chat.text import plain
from service.features.today.records import BluffCircle
from tests.support.bluffers import Friend
from tests.support.memory_app import GROUP, MemoryApp
from tests.support.rig import at

ZONES = ("Europe/Berlin", "America/Los_Angeles", "Asia/Tokyo")
FIRST_DAY = date(2027, 3, 10)  # Berlin's clocks change on the 28th.


def scores_in(text):
    listed = re.search(r"This week: (\D+ \d+(?:, .*)?)$", text)
    return {name: int(n) for name, n in map(str.split, listed[1].split(", "))} if listed else {}


@pytest.mark.parametrize(("size", "turnout"), [(2, 0.7), (5, 0.7), (30, 0.25)])
def test_a_month(size, turnout):
    app, chance = MemoryApp(size), Random(size)
    friends = [
        Friend(app, n + 1, f"P{chr(97 + n // 6)}{chr(97 + n % 6)}", zone=ZONES[n % 3]) for n in range(size)
    ]
    app.say(friends[0].id, "/mia", group=GROUP)
    app.say(friends[0].id, "/timezone Berlin", group=GROUP)
    app.say(friends[0].id, "/leave", group=GROUP)
    points, played, left = defaultdict(Counter), defaultdict(set), defaultdict(set)
    judged, editions, sizes, crowned = set(), [], [], 0
    for day in (FIRST_DAY + timedelta(n) for n in range(30)):
        week, seen, won = points[day.isocalendar().week], {}, Counter()
        visitors = [each for each in friends if chance.random() < turnout]
        chance.shuffle(visitors)
        for n, friend in enumerate(visitors):
            app.now = at(f"{day} {23 * n // max(1, len(visitors) - 1):02}:{59 if n else 0:02}")
            words, seen[friend.name] = words_in(friend.begin(in_group=not played[friend.name])), []
            while claim := friend.claim:
                who, believes = claim[0], chance.random() < 0.5
                words += words_in(friend.tap("True" if believes else "Liar!"))
                roll = int(re.search(r"had (\d\d)", friend.text)[1])
                is_right, is_friend = believes == (roll == claim[2]), who in left
                week[friend.name] += is_right
                if is_friend and not is_right:
                    won[claim, roll] += 1
                    week[who] += won[claim, roll] <= 3
                seen[friend.name].append(claim)
                if is_friend:
                    assert who != friend.name
                    assert any(on < day and each == (roll, claim[2]) for on, each in left[who])
                    judged.add(who)
            assert len(seen[friend.name]) == 5
            roll, claim = friend.roll, chance.choice(friend.buttons).label.lstrip("✓")
            words += words_in(friend.tap(claim))
            left[friend.name].add((day, (roll, int(claim))))
            played[friend.name].add(day)
            week[friend.name] += "+1" in friend.text
            assert words <= 150

            streak = next(n for n in range(99) if day - timedelta(n) not in played[friend.name])
            assert re.match(rf"Daily bluff #\d+ [🟩🟥]{{5}} 🔥{streak}\n", friend.text)
            shown = scores_in(friend.text) or {"You": int(re.search(r"(\d+) point", friend.text)[1])}
            assert shown.pop("You") == week[friend.name]
            [post] = [message for message in friend.sent if message.to == GROUP]
            shown |= (best := scores_in(plain(post.text)))
            assert shown == {name: week[name] for name in shown}
            assert list(best.values()) == sorted((+week).values(), reverse=True)[:3]
            assert isinstance(post, Panel) and post.silent
            assert not any(getattr(piece, "style", "") == "mention" for piece in post.text)
            editions.append((day, post.edition))
            if winners := re.search("Last week: (.*)", plain(post.text)):
                last = points[day.isocalendar().week - 1]
                assert set(re.findall(r"P\w\w", winners[1])) == {
                    p for p in last if last[p] == max(last.values())
                }
                crowned += 1
        dealt = {claim for claims in seen.values() for claim in claims}
        dealers = (
            {app.get(BluffCircle, GROUP).cups[n].by for n in app.get(BluffCircle, GROUP).deal} if seen else ()
        )
        dealers = {each.name for each in friends if each.id in dealers}
        hands = [claims for name, claims in seen.items() if name not in dealers]
        assert len(dealt) <= 8
        assert all(claims == hands[0] for claims in hands)
        if visitors:
            sizes.append(len(msgspec.json.encode(app.get(BluffCircle, GROUP))))
    assert len(set(editions)) == len(dict(editions)) == len({edition for _, edition in editions})
    assert crowned and judged == set(left)
    assert max(sizes[20:]) < 1.25 * max(sizes[:20]), "the one record that a visit reads has stopped growing"
    assert app.wait(3 * 86400) == [], "nobody is pinged"
