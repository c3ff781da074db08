from contextlib import ExitStack, closing

import pytest
from msgspec.structs import replace

from service.channels.registry import Settings
from service.chat.messages import Board, Post
from service.store import feeds, keys
from service.store.connection import open_backend, throwaway_backend
from service.store.store import Store

ME = "web:me"
BOARD = Board(
    to=ME,
    table="K7QM",
    text=[],
    game="mia",
    title="Mia",
    status="playing",
    round=1,
    seats=[],
    full_lives=6,
    me=0,
    is_booked=False,
    on_turn=None,
    is_my_turn=False,
    claims=[],
    picks=[],
    reveal=None,
    deadline=None,
    dice=(),
    rules=[],
    winners=(),
)


@pytest.fixture(params=["fakeredis", "redis"])
def store(request, monkeypatch):
    monkeypatch.setattr(feeds, "LENGTH", 5)
    with ExitStack() as stack:
        url = request.getfixturevalue("redis_url") if request.param == "redis" else None
        backend = stack.enter_context(open_backend(Settings(redis_url=url)) if url else throwaway_backend())
        yield Store(backend, lambda: 1_800_000_000.0)


def line(text):
    return Post(to=ME, text=[text])


def messages(store, after=0):
    return [entry.message for entry in store.feeds.read(ME, after).entries]


def test_a_reader_gets_what_is_new_to_them_in_order(store):
    for text in ('"one" ✓', "two", "two"):
        store.feeds.append(line(text))
    entries, is_whole, _ = store.feeds.read(ME)
    assert is_whole
    assert [entry.message for entry in entries] == [line('"one" ✓'), line("two"), line("two")]
    assert store.feeds.read(ME, entries[0].number)[:2] == (entries[1:], False)
    assert 0 < store.redis.ttl(keys.FEED + ME) <= feeds.KEPT


def test_a_board_replaces_only_that_of_its_own_table(store):
    other, later = replace(BOARD, table="X2YZ"), replace(BOARD, round=2)
    for message in (BOARD, other, line("talk"), later):
        store.feeds.append(message)
    assert messages(store) == [other, line("talk"), later]


def test_talk_pushes_out_everything_but_the_boards_of_games_in_progress_and_the_latest_results(
    store, monkeypatch
):
    monkeypatch.setattr(feeds, "FINISHED_KEPT", 1)
    for code in ("K7QM", "E2EE", "F2FF"):
        store.redis.hset(keys.TABLE + code, "v", "1")
    finished, gone = replace(BOARD, table="F2FF", status="finished"), replace(BOARD, table="G2GG")
    talk = [line(str(n)) for n in range(9)]
    for message in (BOARD, replace(finished, table="E2EE"), finished, gone, *talk):
        store.feeds.append(message)
    assert messages(store) == [BOARD, finished, *talk[-3:]]


def test_a_reader_learns_that_the_feed_was_erased(store):
    store.feeds.append(line("before"))
    seen = store.feeds.read(ME).entries[-1].number
    store.redis.delete(keys.FEED + ME)
    assert store.feeds.read(ME, seen)[:2] == ([], True)


def test_an_entry_of_another_version_is_passed_over(store):
    store.redis.zadd(keys.FEED + ME, {'[1,"",false,{"type":"Hologram"}]': 1})
    store.feeds.append(line("readable"))
    assert messages(store) == [line("readable")]


def test_a_listener_hears_whose_feed_grew(store):
    with closing(store.feeds.changes(10)) as changes:
        assert next(changes) == ""
        store.feeds.append(line("news"))
        assert next(changes) == ME


def test_a_busy_table_pushes_out_neither_the_talk_nor_the_alerts_of_another(store, monkeypatch):
    monkeypatch.setattr(feeds, "LENGTH", 12)
    monkeypatch.setattr(feeds, "LASTING_KEPT", 2)
    talk = Post(to=ME, table="K7QM", text=["Hello"], speaker="Ben")
    alert = Post(to=ME, table="K7QM", text=["You timed out."], is_alert=True)
    for message in (line("news"), talk, alert):
        store.feeds.append(message)
    for n in range(20):
        store.feeds.append(Post(to=ME, table="X2YZ", text=[f"{n}"], speaker="Robo" if n % 2 else None))
    assert messages(store)[:2] == [talk, alert] and len(messages(store)) == 12
