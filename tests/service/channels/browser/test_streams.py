import asyncio
import threading

import pytest

from service.channels.browser import streams
from service.chat.messages import Post
from service.store.connection import throwaway_backend
from service.store.store import Store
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
        async for event in open_streams.follow("web:anna", "home"):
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


def test_streams_are_limited_by_player_and_by_network(hub, monkeypatch):
    monkeypatch.setattr(streams, "MOST_A_NETWORK", streams.MOST_A_PLAYER + 1)
    *_, open_streams = hub

    async def crowd():
        tabs = [open_streams.follow("web:anna", "home") for _ in range(streams.MOST_A_PLAYER + 1)]
        for tab in tabs:
            await anext(tab)
        assert not open_streams.has_room("home") and open_streams.has_room("elsewhere")
        assert [event async for event in tabs[0]] == [b"event: superseded\ndata: {}\n\n"]
        assert open_streams.has_room("home")

    asyncio.run(asyncio.wait_for(crowd(), PATIENCE))
