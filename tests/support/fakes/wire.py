"""The least HTTP/1.1 that the real clients need. `http.server` is slower per call and slow to stop."""

import contextlib
import email.policy
import http.client
import json
import socket
import ssl
import threading
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import parse_qsl, urlsplit

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HUNG_UP = (ConnectionError, ssl.SSLError)


@dataclass
class Request:
    verb: str
    path: str
    headers: dict  # Names are in lower case.
    params: dict  # The query string and the form or JSON body together.


class Listener:
    """Serves `respond(request) -> (status, JSON value)`, a thread a connection. None drops the connection.

    With `tls`, a server's SSL context, it speaks HTTPS.
    """

    def __init__(self, respond, tls=None):
        self._respond, self._tls = respond, tls
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=256)
        self._connections = set()
        self._closing = False
        self.port = self._socket.getsockname()[1]
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def close(self):
        self._closing = True
        # Closing a socket does not wake `accept` on every system; a connection does.
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._acceptor.join()
        self._socket.close()
        for connection in list(self._connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while True:
            connection, _ = self._socket.accept()
            if self._closing:
                connection.close()
                return
            if self._tls:  # The first read shakes hands.
                connection = self._tls.wrap_socket(
                    connection, server_side=True, do_handshake_on_connect=False
                )
            self._connections.add(connection)
            threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection):
        try:
            with connection, connection.makefile("rb") as stream, contextlib.suppress(*_HUNG_UP):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while (request := _read(stream)) and (response := self._respond(request)):
                    connection.sendall(_encode(*response))
                    if request.headers.get("connection", "").lower() == "close":
                        break
        finally:
            self._connections.discard(connection)


def _read(stream):
    """The next request, or None if the client went away before it was whole."""
    lines = []
    while (line := stream.readline()) != b"\r\n":
        if not line:
            return None
        lines.append(line.decode("latin-1"))
    verb, target, _ = lines[0].split()
    headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines[1:])}
    length = int(headers.get("content-length", 0))
    body = stream.read(length)
    if len(body) < length:
        return None
    path, _, query = target.partition("?")
    params = dict(parse_qsl(query, keep_blank_values=True))
    if body and "json" in headers.get("content-type", ""):
        params.update(json.loads(body))
    elif headers.get("content-type", "").startswith("multipart/form-data"):
        params.update(_parts(headers["content-type"], body))
    else:
        params.update(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
    return Request(verb, path, headers, params)


def _parts(content_type, body):
    """A file is its name and its bytes."""
    head = f"Content-Type: {content_type}\r\n\r\n".encode()
    for part in email.message_from_bytes(head + body, policy=email.policy.HTTP).iter_parts():
        name, data = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
        yield name, (part.get_filename(), data) if part.get_filename() else data.decode()


def _encode(status, value):
    body = json.dumps(value).encode()
    head = f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def is_local(url):
    parts = urlsplit(url)
    return parts.scheme == "http" and parts.hostname in LOOPBACK


def post(url, body, headers, timeout=15):
    """POST to a service under test. Returns the status, or None if no answer came."""
    if not is_local(url):
        raise ValueError(f"The fakes post only to http:// on loopback, not to {url}")
    parts = urlsplit(url)
    target = f"{parts.path}?{parts.query}" if parts.query else parts.path
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=timeout)) as connection:
        try:
            connection.request("POST", target, body.encode(), headers)
            response = connection.getresponse()
            response.read()
        except (OSError, http.client.HTTPException):
            return None
        return response.status
