"""A hundred games among five friends in Berlin and New York, through the real handlers and jobs."""

from collections import Counter
from statistics import mean

import pytest

from tests.support import transcripts
from tests.support.friends import Friends
from tests.support.rig import DAY, HOUR, MINUTE, Rig, at, posts_in

GAMES = [
    ("mia", 2),
    ("liars", 2),
    ("mia quick", 6),
    ("liars lives=1 dice=2", 4),
    ("mia lives=2", 10),
    ("mia lives=1 turn=2h", 38),
    ("mia lives=1 german slow", 38),
]


def seconds_in(estimate):
    amount, unit = estimate.split()
    return int(amount) * {"minute": MINUTE, "hour": HOUR, "day": DAY}[unit.rstrip("s")]


@pytest.mark.parametrize(("options", "games"), GAMES)
def test_games_fit_into_five_friends_days(redis_url, options, games):
    # The Americans change their clocks during these weeks, and the Germans later.
    with Rig(redis_url, now=at("2027-03-08 15:00")) as rig:
        friends, estimates, lengths = Friends(rig, seed=1), [], []
        for _ in range(games):
            seen, friends.approaches = len(friends.group.history), []
            table, estimate, length = friends.play(options)
            estimates.append(seconds_in(estimate))
            lengths.append(length)
            assert table.ending == "played"

            assert [each for each in friends.approaches if each.friend.quiet.covers(each.at)] == []
            pings = Counter((each.friend.name, each.turn) for each in friends.approaches if each.is_loud)
            assert max(pings.values(), default=0) <= 3
            posts = posts_in(friends.group, seen)
            at_night = [
                post for post in posts if any(friend.quiet.covers(post.sent_at) for friend in friends.all)
            ]
            assert all(post.silent for post in at_night)
            lasting = [post for post in posts if not post.deleted and not post.text.startswith("😴")]
            assert len(lasting) == table.game.round + len(["card", "recap"])

            # The next game starts at some hour when all five are up.
            evening = at("2027-03-08 15:00") + (rig.clock.now - at("2027-03-08 15:00")) // DAY * DAY + DAY
            rig.wait_until(evening + friends.chance.uniform(0, 4 * HOUR))
        assert rig.own_faults() == []
        assert 0.5 <= mean(estimates) / mean(lengths) <= 2


def test_one_day_reads_as_it_did():
    with Rig(now=at("2027-01-12 14:30"), seed=6) as rig:
        Friends(rig, seed=6).play("mia quick")
        transcripts.compare("five_friends_day", rig.transcript())
