"""Weeks of games among five friends in Berlin and New York, and the lobby's estimate for other company."""

import math

import pytest

from tests.support.friends import BERLIN, NEW_YORK, Friends
from tests.support.habits import Company, estimate_against_length
from tests.support.manners import check_manners
from tests.support.rig import DAY, HOUR, MINUTE, at

# The Americans change their clocks on 14 March, and the Germans on the 28th.
FIRST_EVENING, BOTH_HAVE_CHANGED = at("2027-03-08 15:00"), at("2027-03-28 03:00")
# tests/e2e/test_transcripts.py makes the same checks of `mia cups=each`.
GAMES = [
    ("mia", 1),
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
            night_posts += check_manners(friends, table, seen)
        # A short game has so few posts that none need fall in the night.
        assert night_posts or "lives=1" in options
        assert games == 1 or rig.clock.now > BOTH_HAVE_CHANGED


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
