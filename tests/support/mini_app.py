"""The Mini App as Telegram opens it."""

import hashlib
import hmac
import json
from urllib.parse import quote, urlencode

from service.channels.browser.visitors import browser_id
from tests.support.browser import Visitor


def init_data(user, signed_at, token=None, **more):
    fields = {"user": json.dumps(user.to_json()), "auth_date": int(signed_at), "signature": "c2ln", **more}
    key = hmac.new(b"WebAppData", (token or user.fake.token).encode(), hashlib.sha256).digest()
    checked = "\n".join(sorted(f"{name}={value}" for name, value in fields.items()))
    return urlencode(
        fields | {"hash": hmac.new(key, checked.encode(), hashlib.sha256).hexdigest()}, quote_via=quote
    )


class MiniApp(Visitor):
    def __init__(self, rig, user, data=None):
        super().__init__(rig)
        self.player = f"web:app-{browser_id(f'tg:{user.id}')}"
        data = init_data(user, rig.clock.now) if data is None else data
        self.headers = {"host": "localhost:8000", "authorization": f"tma {data}"}

    def open(self):
        return self.post()
