"""A push service on loopback, with one browser's keys. It checks each push's signature, and decrypts it."""

import json
import secrets
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid


class Push(NamedTuple):
    path: str
    headers: dict
    signed_by: str
    claims: dict
    content: dict


def _text(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


class FakePushService:
    """`answers` holds the next statuses with their headers. While `is_open` is clear, it keeps silent."""

    def __init__(self):
        self.pushes, self.answers, self.is_open = [], [], threading.Event()
        self.is_open.set()
        self._key, self._secret = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        handler = type("Handler", (BaseHTTPRequestHandler,), {"do_POST": lambda request: self._take(request)})
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.subscription = {
            "endpoint": f"{self.url}/browser-1",
            "expirationTime": None,
            "keys": {"p256dh": _text(point), "auth": _text(self._secret)},
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.is_open.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def bodies(self):
        return [push.content["body"] for push in self.pushes]

    def _take(self, request):
        body, signature = (
            request.rfile.read(int(request.headers["Content-Length"])),
            request.headers["Authorization"],
        )
        assert Vapid.verify(signature)
        token, _, key = signature.partition(",k=")
        claims = json.loads(urlsafe_b64decode(token.split(".")[1] + "=="))
        content = json.loads(http_ece.decrypt(body, private_key=self._key, auth_secret=self._secret))
        self.pushes.append(Push(request.path, dict(request.headers), key, claims, content))
        self.is_open.wait()
        status, headers = self.answers.pop(0) if self.answers else (201, {})
        request.send_response_only(status)
        for name, value in {"Content-Length": "0", **headers}.items():
            request.send_header(name, value)
        request.end_headers()
