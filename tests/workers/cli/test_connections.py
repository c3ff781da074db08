"""Connections that make no request must not use up the web process's file descriptors."""

import asyncio

import uvicorn
from starlette.responses import PlainTextResponse
from uvicorn.server import ServerState

from workers.cli import processes


def test_a_connection_is_closed_unless_it_makes_a_request(monkeypatch):
    request = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"
    config = uvicorn.Config(PlainTextResponse("hello"), log_config=None, timeout_keep_alive=600)

    async def answers():
        loop, state = asyncio.get_running_loop(), ServerState()
        async with await loop.create_server(
            lambda: processes._Http(config, state, {}), "127.0.0.1", 0
        ) as server:
            address = server.sockets[0].getsockname()
            silent, halting, talking = clients = [await asyncio.open_connection(*address) for _ in range(3)]
            halting[1].write(request[:10])
            talking[1].write(request)
            await talking[0].readuntil(b"hello")
            monkeypatch.setattr(
                loop, "time", lambda now=loop.time: now() + processes._FIRST_REQUEST_WITHIN + 1
            )
            heard = [await asyncio.wait_for(reader.read(), 10) for reader, _ in (silent, halting)]
            talking[1].write(request)
            heard.append((await talking[0].readuntil(b"hello"))[:12])
            for _, writer in clients:
                writer.close()
            return heard

    assert asyncio.run(answers()) == [b"", b"", b"HTTP/1.1 200"]
