"""Takes updates to the bot: to a sink in the same process, to a webhook, or to a long poll."""

import itertools
import json
import re
import threading
import time
from collections import deque
from dataclasses import dataclass
from urllib.parse import urlsplit

from tests.support.fakes.base import Interrupted, Refused
from tests.support.fakes.telegram_content import bad_request
from tests.support.fakes.wire import is_local, post

WEBHOOK_CONNECTIONS = 4
RETRY_SECONDS = 0.1
TAP_RETENTION, MESSAGE_RETENTION = 150, 24 * 3600
BY_USER = {"callback_query": TAP_RETENTION, "inline_query": 30, "chosen_inline_result": 600}
"""The kinds of update that are queued for each user and apart from one another, with their retention."""


@dataclass
class _Parcel:
    update: dict
    expires: float
    repeat: bool  # A redelivery, which the poller's offset must not drop unseen.


class Courier:
    """Every method but `feed_sink` and `close` expects the fake's lock to be held."""

    def __init__(self, fake):
        self._fake = fake
        self._changed = threading.Condition(fake.lock)
        self._update_ids = itertools.count(700_000_001)
        self._for_sink = deque()
        self._queues = {}  # In order per chat for messages, and per user for taps.
        self._busy = set()
        self._threads = []
        self._poller = None
        self._allowed = []
        self._secret = ""
        self._set_at = float("-inf")
        self._last_error = {}
        self.webhook_url = ""

    @property
    def pending(self):
        now = self._fake.clock()
        return sum(parcel.expires >= now for queue in list(self._queues.values()) for parcel in list(queue))

    def close(self):
        with self._changed:
            self._changed.notify_all()

    def make(self, kind, payload):
        update = {"update_id": next(self._update_ids), kind: payload}
        self._fake.updates.append(update)
        if not self._allowed or kind in self._allowed:
            self.send(update)
        return update

    def send(self, update, repeat=False):
        if self._fake.sink:
            self._for_sink.append(update)
            return
        kind, payload = next(each for each in update.items() if each[0] != "update_id")
        if kind in BY_USER:
            key, retention = (kind, payload["from"]["id"]), BY_USER[kind]
        else:
            key, retention = ("chat", payload["chat"]["id"]), MESSAGE_RETENTION
        self._queues.setdefault(key, deque()).append(_Parcel(update, self._fake.clock() + retention, repeat))
        self._changed.notify_all()

    def queue_for_sink(self):
        self._for_sink.extend(parcel.update for parcel in self._unconfirmed(0))
        self._queues.clear()

    def note_error(self, reason):
        self._last_error = {"last_error_date": int(self._fake.clock()), "last_error_message": reason}

    def feed_sink(self):
        while True:
            try:
                update = self._for_sink.popleft()
            except IndexError:
                return
            self._fake.sink(json.loads(json.dumps(update)))

    def set_webhook(self, params):
        url, secret = params.get("url", ""), params.get("secret_token", "")
        if not url:
            return self.delete_webhook(params)
        if self._fake.clock() - self._set_at < 1:
            raise Refused(429, "Too Many Requests: retry after 1", retry_after=1)
        if not url.startswith("https://") and not is_local(url):
            raise bad_request("bad webhook: An HTTPS URL must be provided for webhook")
        if urlsplit(url).port not in (None, 80, 88, 443, 8443) and not is_local(url):
            raise bad_request("bad webhook: Webhook can be set up only on ports 80, 88, 443 or 8443")
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret):
            raise bad_request("secret token contains unallowed characters")
        self._set_at, self._secret = self._fake.clock(), secret
        self._switch(url, params)
        while len(self._threads) < WEBHOOK_CONNECTIONS:
            self._threads.append(threading.Thread(target=self._run_webhook, daemon=True))
            self._threads[-1].start()
        return True

    def delete_webhook(self, params):
        self._switch("", params)
        return True

    def _switch(self, url, params):
        self.webhook_url = url
        self._allowed = params.get("allowed_updates", self._allowed)
        if params.get("drop_pending_updates"):
            self._queues.clear()
        self._changed.notify_all()

    def webhook_info(self, params):
        info = {"url": self.webhook_url, "has_custom_certificate": False, **self._last_error}
        allowed = {"allowed_updates": self._allowed} if self._allowed else {}
        return {**info, **allowed, "pending_update_count": self.pending}

    def _target(self):
        """Where to post. A public webhook is never called: its updates wait for `webhook_base`."""
        if self.webhook_url and self._fake.webhook_base:
            return self._fake.webhook_base + urlsplit(self.webhook_url).path
        return self.webhook_url if is_local(self.webhook_url) else None

    def _run_webhook(self):
        while not self._fake.closed.is_set():
            with self._changed:
                key = next((key for key in self._queues if key not in self._busy), None)
                if not key or not (url := self._target()):
                    self._changed.wait(0.25)
                    continue
                self._busy.add(key)
                parcel = self._queues[key][0]
            done = parcel.expires < self._fake.clock() or self._post(url, parcel.update)
            if not done:
                self._fake.closed.wait(RETRY_SECONDS)
            with self._changed:
                self._busy.remove(key)
                queue = self._queues.pop(key, None)
                if done and queue and queue[0] is parcel:
                    queue.popleft()
                if queue:
                    self._queues[key] = queue  # To the back, so that other chats get their turn.

    def _post(self, url, update):
        secret = {"X-Telegram-Bot-Api-Secret-Token": self._secret} if self._secret else {}
        status = post(url, json.dumps(update), {"Content-Type": "application/json", **secret})
        if status and 200 <= status < 300:
            self._fake.acknowledged.append(update)
            return True
        self.note_error(f"Wrong response from the webhook: {status}" if status else "Connection refused")
        return False

    def get_updates(self, params):
        if self.webhook_url:
            advice = "use deleteWebhook to delete the webhook first"
            raise Refused(409, f"Conflict: can't use getUpdates method while webhook is active; {advice}")
        self._allowed = params.get("allowed_updates", self._allowed)
        self._poller = me = object()
        self._changed.notify_all()
        deadline = time.monotonic() + params.get("timeout", 0)
        while not (parcels := self._unconfirmed(params.get("offset", 0))[: params.get("limit") or 100]):
            if self._fake.closed.is_set() or time.monotonic() >= deadline:
                break
            self._changed.wait(deadline - time.monotonic())
            if self.webhook_url:
                raise Interrupted(409, "Conflict: terminated by setWebhook request")
            if self._poller is not me:
                advice = "make sure that only one bot instance is running"
                raise Interrupted(409, f"Conflict: terminated by other getUpdates request; {advice}")
        for parcel in parcels:
            parcel.repeat = False
        return [parcel.update for parcel in parcels]

    def _unconfirmed(self, offset):
        now, waiting = self._fake.clock(), []
        for key in list(self._queues):
            for parcel in self._queues.pop(key):
                if parcel.update["update_id"] < offset and not parcel.repeat:
                    self._fake.acknowledged.append(parcel.update)
                elif parcel.expires >= now:
                    self._queues.setdefault(key, deque()).append(parcel)
                    waiting.append(parcel)
        return sorted(waiting, key=lambda parcel: parcel.update["update_id"])
