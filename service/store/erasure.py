"""Erasing a forgotten player from what no record holds: feeds, unsent messages, inputs set aside, memos.

It looks through every feed, which is why it runs beside the senders and not in a move's commit.
"""

import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import msgspec

from service.app.inputs import SeatSignal
from service.chat.erasing import NameEraser
from service.chat.messages import ERASURES, Erasure, Message
from service.chat.text import plain
from service.store import keys, words
from service.store.codec import NewerFormat, encode, read_envelope, read_message, write_message
from service.store.outboxes import LEASE
from service.store.scripts import Scripts
from service.store.store import Store
from service.table.commands import Signal


def erase(store: Store, erasure: Erasure, lanes: list[str]) -> bool:
    """Erase a player from outboxes and feeds. False if a table or a sender may yet bring the name back."""
    if _is_still_seated(store, erasure):
        return False
    for handle in erasure.handles:
        if store.redis.delete(*words.hashes_of(handle, store.clock())):
            store.feeds.announce_erasure(handle)
    quoted = encode(erasure.address)
    for entry in store.redis.lrange(keys.SET_ASIDE, 0, -1):
        if isinstance(entry, bytes) and quoted in entry:
            store.redis.execute_command("LREM", keys.SET_ASIDE, 0, entry)  # type: ignore[no-untyped-call]
    own_memo = re.compile(b":%b(:|$)" % re.escape(erasure.address.encode()))
    for key in filter(own_memo.search, store.redis.scan_iter(f"{keys.MEMO}*{erasure.address}*", 1000)):
        store.redis.delete(key)
    mentions = _Mentions(store, erasure)
    # Outboxes first: what leaves one meanwhile is in a feed by the time that we look there.
    is_done = not erasure.names or _erase_in_outboxes(store, mentions, lanes)
    if erasure.names:
        _erase_in_feeds(store, mentions)
    store.backend.save()
    return is_done


def _is_still_seated(store: Store, erasure: Erasure) -> bool:
    waiting = chain.from_iterable(_entries(store, keys.INBOX + code) for code in erasure.names)
    inputs = (read_envelope(entry).input for entry in waiting)
    return any(isinstance(what, SeatSignal) and what.signal is Signal.FORGOTTEN for what in inputs)


def _entries(store: Store, key: str) -> list[bytes]:
    return [entry for entry in store.redis.lrange(key, 0, -1) if isinstance(entry, bytes)]


class _Mentions:
    """Names are plain words in a message, so one counts only where it can be this player's."""

    def __init__(self, store: Store, erasure: Erasure) -> None:
        self.names = set(chain.from_iterable(erasure.names.values()))
        self.chats = {erasure.address, *erasure.groups}
        self._at_table: dict[str, NameEraser] = {}
        records, everyone = store.directory.records(), set[str]()
        for code, names in erasure.names.items():
            table = records.table(code)
            others = {seat.name for seat in (*table.seats, *table.booked)} if table else set()
            self._at_table[code] = NameEraser(erasure.address, names, others)
            everyone |= others
        self._elsewhere = NameEraser(erasure.address, self.names, everyone - self.names)

    def erased(self, messages: list[Message]) -> Iterator[Message | None]:
        """One reader's messages, erased. One of no table is changed if it can be about the player."""
        knows_player = any(each.table in self._at_table or each.to in self.chats for each in messages)
        for message in messages:
            if message.table:
                eraser = self._at_table.get(message.table)
            else:
                names_table = not self._at_table.keys().isdisjoint(re.findall(r"\w+", plain(message.text)))
                eraser = self._elsewhere if knows_player or names_table else None
            yield eraser(message) if eraser else message


def _erase_in_outboxes(store: Store, mentions: _Mentions, lanes: list[str]) -> bool:
    scripts, is_done = Scripts(store.redis), True
    for lane in set(lanes) - {ERASURES}:
        for raw_chat, _ in list(store.redis.zscan_iter(keys.LANE + lane)):
            chat, unsent = raw_chat.decode(), {}
            for entry in _entries(store, keys.OUTBOX + chat):
                with suppress(msgspec.DecodeError, NewerFormat):
                    unsent[entry] = read_message(entry)
            changes = [
                (entry.decode(), write_message(erased, secrets.token_hex(4)) if erased else "")
                for entry, erased in zip(unsent, mentions.erased(list(unsent.values())), strict=True)
                if erased != unsent[entry]
            ]
            if changes:
                where = {"lane": lane, "chat": chat, "now": store.clock(), "lease": LEASE}
                is_done &= bool(scripts.run("rewrite_outbox", changes=changes, **where))
    return is_done


def _erase_in_feeds(store: Store, mentions: _Mentions) -> None:
    for player, entries in store.feeds.holding(mentions.names):
        erased = mentions.erased([entry.message for entry in entries])
        for entry, message in zip(entries, erased, strict=True):
            if message != entry.message:
                store.feeds.rewrite(player, entry.number, message)
