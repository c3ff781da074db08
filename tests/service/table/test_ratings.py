"""Among newcomers, a better place always gives a better rating, and the same place the same."""

from itertools import combinations

import pytest

from service.table.score import Outcome, Score, add_result
from tests.support.memory_table import ANNA, BEN, CLEO, DORA, MemoryTable


@pytest.mark.parametrize("places", [(1, 2, 3, 4), (1, 1, 3, 4), (3, 1, 3, 1), (1, 4, 1, 1), (1, 2, 2, 4)])
def test_ratings_follow_the_places(places):
    table, scores = MemoryTable(players=(ANNA, BEN, CLEO, DORA)).begin().table, [Score() for _ in places]
    add_result(table, Outcome(dict(enumerate(places))), dict(enumerate(scores)))
    for (place, score), (other_place, other) in combinations(zip(places, scores, strict=True), 2):
        assert (place < other_place, place == other_place) == (
            score.rating > other.rating,
            score.rating == other.rating,
        )
