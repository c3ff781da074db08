"""What the five friends may expect of the bot in any game: quiet nights, few pings and few posts."""

from collections import defaultdict
from itertools import pairwise

from engine.events import AnyCall, Voided
from tests.support.rig import posts_in


def check_manners(friends, table, since=0):
    """Of a finished game, from that place in the group's history on. Returns how many posts fell at night."""
    friends.read_on()
    assert table.ending == "played"
    posts = posts_in(friends.group, since)
    at_night = [post for post in posts if any(f.quiet.covers(post.sent_at) for f in friends.all)]
    assert all(post.silent for post in at_night)
    check_nights(friends)
    check_pings(friends, table)
    check_posts(friends, table, posts)
    return len(at_night)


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
    assert sum(post.text.count(" doubts ") for post in lasting) == calls
    for visit in friends.visits:
        during = [post for post in lasting if visit.began <= post.sent_at <= visit.ended]
        assert sum(f"{visit.friend.name} doubts " in post.text for post in during) <= 1
    rounds = sum(game.round for game in table.cups.games)
    round_posts = len(lasting) - len(["card", "recap"])
    assert round_posts < rounds if table.has_several_cups else round_posts == rounds
