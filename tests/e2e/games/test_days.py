"""Weeks of games among five friends in Berlin and New York, through the real handlers and jobs."""

import math
from collections import Counter
from statistics import mean

import pytest

from tests.support.friends import Friends
from tests.support.rig import DAY, HOUR, MINUTE, at, posts_in

# The Americans change their clocks on 14 March, and the Germans on the 28th.
FIRST_EVENING, BOTH_HAVE_CHANGED = at("2027-03-08 15:00"), at("2027-03-28 03:00")
GAMES = [
    ("mia", 1),
    ("liars", 1),
    ("mia quick", 4),
    ("liars lives=1 dice=2", 4),
    ("mia lives=2", 4),
    ("mia lives=1 turn=2h", 12),
    ("mia lives=1 german slow", 12),
]
SEASON = 28 * DAY
"""Each list of games is spread over this, so that some are played before, between and after the changes."""


@pytest.mark.parametrize(("options", "games"), GAMES)
def test_games_fit_into_five_friends_days(new_rig, options, games):
    with new_rig(now=FIRST_EVENING) as rig:
        friends, estimates, lengths, night_posts = Friends(rig, seed=1), [], [], 0
        for n in range(games):
            # Each game starts at some hour when all five are up.
            days = max(n * SEASON // games // DAY, math.ceil((rig.clock.now - FIRST_EVENING) / DAY))
            rig.wait_until(FIRST_EVENING + days * DAY + friends.chance.uniform(0, 6.5 * HOUR))
            seen, friends.approaches = len(friends.group.history), []
            table, estimate, length = friends.play(options)
            estimates.append(estimate)
            lengths.append(length)
            assert table.ending == "played"

            assert [each for each in friends.approaches if each.friend.quiet.covers(each.at)] == []
            pings = Counter((each.friend.name, each.turn) for each in friends.approaches if each.is_loud)
            assert max(pings.values()) <= 3
            posts = posts_in(friends.group, seen)
            at_night = [
                post for post in posts if any(friend.quiet.covers(post.sent_at) for friend in friends.all)
            ]
            assert all(post.silent for post in at_night)
            night_posts += len(at_night)
            lasting = [post for post in posts if not post.deleted and not post.text.startswith("😴")]
            assert len(lasting) == table.game.round + len(["card", "recap"])
        # A game of one life has so few posts that none need fall in the night.
        assert night_posts or "lives=1" in options
        assert games == 1 or rig.clock.now > BOTH_HAVE_CHANGED
        assert 0.5 <= mean(estimates) / mean(lengths) <= 2
