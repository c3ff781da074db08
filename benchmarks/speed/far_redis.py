"""A forwarder on loopback that makes a Redis seem far away, in a process of its own.

Run as `python -m benchmarks.speed.far_redis REDIS_PORT`. It prints its URL, and then reads a round trip's
seconds from each line of its input.
"""

import socket
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue


class FarAway:
    def __init__(self, target: int) -> None:
        self.round_trip, self._target = 0.0, target
        self.listener = socket.create_server(("127.0.0.1", 0))
        _in_background(self._accept)

    def _accept(self) -> None:
        while True:
            client, server = self.listener.accept()[0], socket.create_connection(("127.0.0.1", self._target))
            for source, sink in ((client, server), (server, client)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                on_the_way = SimpleQueue[tuple[float, bytes]]()
                _in_background(self._read, source, on_the_way)
                _in_background(self._write, sink, on_the_way)

    def _read(self, source: socket.socket, on_the_way: SimpleQueue) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 18):
                on_the_way.put((time.monotonic() + self.round_trip / 2, data))
        on_the_way.put((0.0, b""))

    def _write(self, sink: socket.socket, on_the_way: SimpleQueue) -> None:
        with suppress(OSError):
            for due, data in iter(on_the_way.get, (0.0, b"")):
                time.sleep(max(0.0, due - time.monotonic()))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


def _in_background(function, *arguments) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


if __name__ == "__main__":
    forwarder = FarAway(int(sys.argv[1]))
    print(f"redis://127.0.0.1:{forwarder.listener.getsockname()[1]}", flush=True)
    for line in sys.stdin:
        forwarder.round_trip = float(line)
