"""Weeks of games among five friends in Berlin and New York, and the lobby's estimate for other company."""

import math
from collections import defaultdict
from itertools import pairwise

import pytest

from engine.events import AnyCall, Voided
from tests.support.friends import BERLIN, NEW_YORK, Friends
from tests.support.habits import Company, estimate_against_length
from tests.support.rig import DAY, HOUR, MINUTE, at, posts_in

# The Americans change their clocks on 14 March, and the Germans on the 28th.
FIRST_EVENING, BOTH_HAVE_CHANGED = at("2027-03-08 15:00"), at("2027-03-28 03:00")
GAMES = [
    ("mia", 1),
    ("mia cups=each", 1),
    ("liars lives=1 dice=2 cups=each", 1),
    ("mia lives=1 turn=2h", 4),
    ("mia lives=1 cups=2", 4),
]
SEASON = 28 * DAY
"""Each list of games is spread over this, so that some are played before, between and after the changes."""


@pytest.mark.parametrize(("options", "games"), GAMES)
def test_games_fit_into_five_friends_days(new_rig, options, games):
    with new_rig(now=FIRST_EVENING) as rig:
        friends, night_posts = Friends(rig, seed=1), 0
        for n in range(games):
            # Each game starts at some hour when all five are up.
            days = max(n * SEASON // games // DAY, math.ceil((rig.clock.now - FIRST_EVENING) / DAY))
            rig.wait_until(FIRST_EVENING + days * DAY + friends.chance.uniform(0, 6.5 * HOUR))
            seen, friends.approaches = len(friends.group.history), []
            table, _ = friends.play(options)
            friends.read_on()
            assert table.ending == "played"

            posts = posts_in(friends.group, seen)
            at_night = [post for post in posts if any(f.quiet.covers(post.sent_at) for f in friends.all)]
            assert all(post.silent for post in at_night)
            night_posts += len(at_night)
            check_nights(friends)
            check_pings(friends, table)
            check_posts(friends, table, posts)
        # A short game has so few posts that none need fall in the night.
        assert night_posts or "lives=1" in options
        assert games == 1 or rig.clock.now > BOTH_HAVE_CHANGED


def check_nights(friends):
    """Only someone who has just acted hears from us, and silently where a message can be silent."""
    for each in friends.approaches:
        if each.is_at_night:
            assert each.follows_action
            assert each.friend.phone or not each.is_loud


def check_pings(friends, table):
    """One loud ping for a visit, however many cups arrive, and then only the two nudges."""
    # A void round's prompt is dead, so its successor is announced afresh.
    voids = [entry.at for entry in log_of(friends, table) if Voided in map(type, entry.news)]
    pings = defaultdict(list)
    for each in friends.approaches:
        if each.is_loud and each.is_on_turn:
            fresh_starts = sum(moment <= each.at for moment in (*each.friend.acted_at, *voids))
            pings[each.friend.name, fresh_starts].append(each.at)
    assert pings
    for unanswered in pings.values():
        assert len(unanswered) <= 3
        assert all(later - earlier > table.options.turn / 3 for earlier, later in pairwise(unanswered))


def log_of(friends, table):
    return friends.rig.store.directory.log(table.code)


def check_posts(friends, table, posts):
    """Every call is posted once, and those of one visit together."""
    lasting = [post for post in posts if not post.deleted and not post.text.startswith("😴")]
    news = [event for entry in log_of(friends, table) for event in entry.news]
    calls = sum(isinstance(event, AnyCall) for event in news)
    assert sum(post.text.count(" calls Liar!") for post in lasting) == calls
    for visit in friends.visits:
        during = [post for post in lasting if visit.began <= post.sent_at <= visit.ended]
        assert sum(f"{visit.friend.name} calls Liar!" in post.text for post in during) <= 1
    rounds = sum(game.round for game in table.cups.games)
    round_posts = len(lasting) - len(["card", "recap"])
    assert round_posts < rounds if table.has_several_cups else round_posts == rounds


FIVE = Company((NEW_YORK, BERLIN, BERLIN, NEW_YORK, BERLIN), last_goes_silent=True)
THREE = Company((BERLIN, NEW_YORK, BERLIN))
FOUR_QUICK_NEIGHBOURS = Company((BERLIN,) * 4, usual_delay=5 * MINUTE)
SEVEN = Company((BERLIN, NEW_YORK, *FIVE.nights), last_goes_silent=True)
ESTIMATED = [
    (FIVE, "mia"),
    (FIVE, "liars"),
    (FIVE, "mia quick"),
    (FIVE, "mia lives=2"),
    (FIVE, "liars lives=1 dice=2"),
    (FIVE, "mia lives=1 turn=2h"),
    (FIVE, "mia lives=1 german slow"),
    (FIVE._replace(usual_delay=30 * MINUTE), "mia cups=each"),
    (THREE, "mia cups=each"),
    (THREE, "liars cups=2"),
    (FOUR_QUICK_NEIGHBOURS, "mia cups=2"),
    (FOUR_QUICK_NEIGHBOURS, "liars cups=each"),
    (SEVEN, "mia cups=each"),
]


@pytest.mark.parametrize(("company", "options"), ESTIMATED)
def test_the_lobbys_estimate_is_within_a_factor_of_two(company, options):
    """It was fitted to the five friends, on seeds up to 60."""
    assert 0.5 <= estimate_against_length(company, options, seeds=range(2001, 2016)) <= 2
