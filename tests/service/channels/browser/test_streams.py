import asyncio
import json
import threading

import pytest

from service.channels.browser import streams
from service.chat.messages import Post
from service.store.connection import throwaway_backend
from service.store.store import Store
from service.table.clocks import FINISHED_KEPT
from tests.support.browser import Visitor
from tests.support.rig import HOUR
from tests.support.waiting import PATIENCE


@pytest.fixture
def hub():
    with throwaway_backend() as backend:
        store, stopping = Store(backend, lambda: 1_800_000_000.0), threading.Event()
        yield store, stopping, streams.Streams(store, stopping)


def test_a_stream_brings_only_its_own_news_and_ends_when_the_server_stops(hub, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT", 3600)
    store, stopping, open_streams = hub

    async def listen():
        running = asyncio.create_task(open_streams.run())
        heard = b""
        async for event in open_streams.follow("web:anna"):
            if not heard:
                store.feeds.append(Post(to="web:ben", text=["for Ben"]))
                store.feeds.append(Post(to="web:anna", text=["for Anna"]))
            heard += event
            if b"for Anna" in heard:
                stopping.set()
        await running
        return heard

    heard = asyncio.run(asyncio.wait_for(listen(), PATIENCE))
    assert (heard.count(b"for Anna"), heard.count(b"for Ben")) == (1, 0)


def test_a_players_oldest_stream_gives_way(hub):
    *_, open_streams = hub

    async def crowd():
        tabs = [open_streams.follow("web:anna") for _ in range(streams.MOST_A_PLAYER + 1)]
        for tab in tabs:
            await anext(tab)
        return [event async for event in tabs[0]]

    assert asyncio.run(asyncio.wait_for(crowd(), PATIENCE)) == [b"event: superseded\ndata: {}\n\n"]


def test_a_page_is_told_when_the_workers_stop_and_start(hub, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT", 3600)
    monkeypatch.setattr(streams, "_CHECK_WORKERS_EVERY", 0.01)
    store, _, open_streams = hub

    async def listen():
        running, events = asyncio.create_task(open_streams.run()), open_streams.follow("web:anna")
        while not read(await anext(events))["is_stalled"]:
            pass
        store.heartbeat.beat("worker")
        while read(await anext(events))["is_stalled"]:
            pass
        running.cancel()
        return True

    assert asyncio.run(asyncio.wait_for(listen(), PATIENCE))


def test_a_finished_game_is_sent_for_as_long_as_its_table_is_kept(new_rig):
    with new_rig(browser=True) as rig:

        async def statuses():
            update = read(await anext(streams.Streams(rig.store, threading.Event()).follow(anna.player)))
            return [each["board"]["status"] for each in update["boards"]]

        anna, ben = Visitor(rig, "Anna"), Visitor(rig, "Ben")
        anna.say("/mia")
        ben.say(f"join {anna.board.table}")
        anna.say("begin")
        ben.say("/leave")
        rig.wait(FINISHED_KEPT - HOUR)
        assert asyncio.run(statuses()) == ["finished"]
        rig.wait(2 * HOUR)
        assert asyncio.run(statuses()) == []


def read(event):
    return json.loads(event.removeprefix(b"data: "))
