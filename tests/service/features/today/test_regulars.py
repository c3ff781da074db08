"""Against the regulars alone, reading them pays and a fixed answer does not."""

from collections import Counter
from random import Random

import pytest

from engine.mia import chance_of
from service.features.today import rules
from service.features.today.cups import RULES, TO_MATCH
from service.features.today.records import BluffCircle, Bluffer

DAYS = 2000


@pytest.fixture(scope="module")
def cups():
    circle, chance, lifted = BluffCircle("own-1", 1), Random(1), []
    for day in range(1, DAYS + 1):
        visit = rules.begin(circle, "me", day, chance)
        for number in visit.hand:
            lifted.append(circle.cups[number])
            rules.judge(circle, "me", True, day)
        rules.leave_claim(circle, "me", 66, day, chance)
    assert len(lifted) == 5 * DAYS
    return lifted


def test_half_of_all_claims_can_be_true():
    chances = [sum(map(chance_of, RULES.claims_after(rank))) for rank in TO_MATCH]
    assert sum(chances) / len(chances) == pytest.approx(0.5)


def test_always_true_and_always_liar_are_each_right_about_half_the_time(cups):
    assert 0.47 < sum(cup.is_true for cup in cups) / len(cups) < 0.53


def test_whoever_remembers_what_they_have_seen_is_right_three_times_in_four(cups):
    """They know nothing at first, and go by how this regular's claims that looked the same turned out."""
    truths, right, total = Counter(), Counter(), Counter()
    for cup in cups:
        looks = cup.by, cup.claim, cup.claim in RULES.claims_after(cup.to_match)[:2], bool(cup.line)
        right[cup.by] += (truths[looks] > 0) == cup.is_true
        total[cup.by] += 1
        truths[looks] += 1 if cup.is_true else -1
    assert right.total() / total.total() > 0.75
    assert all(0.7 < right[name] / total[name] < 0.9 for name in total), "each can be read, and none for sure"


def test_the_past_lies_that_are_shown_are_worth_reading(cups):
    """With no memory at all: doubt a claim that is among them, or whose talk or silence they all share."""

    def doubts(cup):
        ranks, talk = {rank for rank, _ in cup.past_lies}, {talked for _, talked in cup.past_lies}
        return cup.claim in ranks or talk == {bool(cup.line)}

    assert sum(doubts(cup) != cup.is_true for cup in cups) / len(cups) > 0.6


@pytest.mark.parametrize(
    ("days", "streak"), [([1, 2, 3], 3), ([1, 2, 4], 1), ([1, 1, 2], 2), ([1, 3, 2], 2), ([5, 6, 2], 2)]
)
def test_a_streak_counts_days_in_a_row_in_whichever_order_they_are_finished(days, streak):
    bluffer = Bluffer("me")
    for day in days:
        rules.add_days(bluffer, 1000 + day)
    assert bluffer.streak == streak
