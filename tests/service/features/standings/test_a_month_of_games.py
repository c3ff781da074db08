"""A game a day in one group, on a real Redis, from 17 January to 15 February."""

import re
from itertools import permutations, takewhile
from random import Random
from statistics import fmean, median

import pytest
from openskill.models import PlackettLuce

from tests.support.circle import FRIENDS, circle_of_friends
from tests.support.redis_server import running_redis

DAYS_IN_JANUARY = 15


@pytest.fixture(scope="module")
def month(tmp_path_factory):
    """The circle, each game's rated places by name, and its costs. On odd days somebody stays away."""
    with (
        running_redis(tmp_path_factory.mktemp("redis")) as url,
        circle_of_friends(url, "2027-01-17", "mia lives=1 cups=2") as circle,
    ):
        games, costs, chance = [], [], Random(3)
        for day in range(30):
            table, of_moves = circle.play_a_day(chance.sample(list(FRIENDS), 4 - day % 2))
            placed = zip(table.seats, table.places, strict=True)
            moved = {seat.name: place for seat, place in placed if seat.own_turns}
            games.append(moved if len(moved) > 1 else {})
            costs.append(of_moves)
            streaks = re.findall(r"🔥 (\w+) has won (\d+) in a row", circle.posted)
            expected = {name: streak(games, name) for name in games[-1]}
            longest = max(expected.values(), default=0)
            assert [(expected[name], int(n)) for name, n in streaks] == [(longest, longest)] * (longest > 1)
        yield circle, games, costs


def streak(games, name):
    places = [game[name] for game in reversed(games) if name in game]
    return len(list(takewhile(lambda place: place == 1, places)))


def counted(games):
    """Each player's name, rating, wins and games, best first."""
    model = PlackettLuce()
    skills = {name: model.rating() for name in FRIENDS}
    for game in filter(None, games):
        # A shared place counts as the mean of every order of finishing that fits it.
        orders = [each for each in permutations(game) if sorted(each, key=game.get) == list(each)]
        rated = [
            dict(zip(each, model.rate([[skills[name]] for name in each]), strict=True)) for each in orders
        ]
        for name in game:
            own = [outcome[name][0] for outcome in rated]
            skills[name] = model.rating(fmean(each.mu for each in own), fmean(each.sigma for each in own))
    rows = [
        (
            name,
            1000 + 24 * (skill.mu - 3 * skill.sigma),
            sum(game.get(name) == 1 for game in games),
            sum(name in game for game in games),
        )
        for name, skill in skills.items()
    ]
    rows.sort(key=lambda row: -row[1])
    return [(name, pytest.approx(rating, abs=1), *record) for name, rating, *record in rows]


def listed(text):
    rows = re.findall(r"^\d\. (\w+): rating (\d+), won (\d+) of (\d+)", text, re.MULTILINE)
    return [(name, *map(int, numbers)) for name, *numbers in rows]


def test_the_standings_are_those_of_an_independent_count(month):
    circle, games, _ = month
    season, all_time = circle.say(FRIENDS["Ben"], "/stats #all").split("\n\n")
    assert "February" in season and listed(season) == counted(games[DAYS_IN_JANUARY:])
    assert season.endswith(f"Champion of January: {counted(games[:DAYS_IN_JANUARY])[0][0]}")
    assert listed(all_time) == counted(games)
    assert any(streak(games[:day], name) > 1 for day in range(30) for name in FRIENDS)


def test_head_to_head_is_that_of_an_independent_count(month):
    circle, games, _ = month
    for name, rival in permutations(FRIENDS, 2):
        leads = [game[rival] - game[name] for game in games if name in game and rival in game]
        score = f"{name} {sum(lead > 0 for lead in leads)} : {sum(lead < 0 for lead in leads)} {rival}"
        assert score in circle.say(FRIENDS[name], f"/stats {rival}")


def test_a_move_costs_no_more_as_the_circles_history_grows(month):
    """A player's record names their tables that are still stored, so it is full after two weeks."""
    with_all_four = month[2][::2]
    openings, endings = ([costs[move] for costs in with_all_four] for move in (0, -1))
    assert openings[-1].bytes_read <= openings[0].bytes_read + len(FRIENDS) * 500
    assert openings[-1].bytes_read <= openings[8].bytes_read + 50
    for costs in (openings, endings):
        early, late = costs[1:6], costs[-5:]
        assert median(cost.commands for cost in late) <= 1.1 * median(cost.commands for cost in early)


def test_a_move_costs_no_more_as_its_own_game_grows_long(redis_url):
    """A table keeps its latest news, which is full after some 70 moves with two cups."""
    with circle_of_friends(redis_url, "2027-01-17", "mia lives=10 cups=2") as circle:
        table, costs = circle.play_a_day(FRIENDS)
        history = circle.service.store.directory.records().history(table.code)
    early, late = costs[70:100], costs[-31:-1]
    assert len(costs) > 150 and len(history) > 300
    for measure in ("bytes_read", "commands"):
        before, after = (median(getattr(cost, measure) for cost in part) for part in (early, late))
        assert after <= 1.1 * before, measure
