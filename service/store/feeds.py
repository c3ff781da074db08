"""What each browser player has been told lately, for any web process to show."""

from collections.abc import Callable, Collection, Generator, Iterator
from typing import NamedTuple, cast

import msgspec
import redis

from service.chat.addresses import digest
from service.chat.messages import Board, Message, Post, is_talk
from service.store import keys, words
from service.store.backend import Backend
from service.store.codec import as_text, decoder
from service.store.scripts import Scripts

LENGTH = 200
FINISHED_KEPT = 10
"""Boards of finished games that newer entries do not push out, while their tables are kept."""
LASTING_KEPT = 30
"""Each table's latest talk and alerts, which other lines do not push out, up to half of the feed in all."""
KEPT = 30 * 24 * 3600
"""Longer than a table may lie idle."""
WATCHED_FOR = 35
"""A page that is in view says so every 15 seconds."""
RECEIPT_WITHIN = 4
"""It also says so for each message that rings. This is just short of when a turn's clock starts."""
_MOST_WATCHING = 8

_StoredEntry = tuple[int, str, bool, Message]


class Entry(NamedTuple):
    number: int
    """Rises with every entry, and is about the Unix time in milliseconds."""
    message: Message


class Excerpt(NamedTuple):
    entries: list[Entry]
    is_whole: bool
    """Whatever the reader had before is no longer in the feed."""
    named: Collection[str] = ()
    """The handles of the players whose names or words are in the entries, and the reader's digest."""


class Feeds:
    def __init__(
        self, backend: Backend, client: redis.Redis, scripts: Scripts, clock: Callable[[], float]
    ) -> None:
        self._backend, self._redis, self._scripts, self._clock = backend, client, scripts, clock

    def append(self, message: Message) -> None:
        """Add a message to its feed. A board replaces its table's last one, and no talk pushes it out."""
        board = message if isinstance(message, Board) else None
        self._scripts.run(
            "feed",
            player=message.to,
            message=as_text(message),
            board_of=board.table if board else "",
            lasts_at=(message.table or "") if _lasts(message) else "",
            is_pinned=bool(board and board.status != "finished" and board.me is not None),
            now_ms=int(self._clock() * 1000),
            length=LENGTH,
            finished_kept=FINISHED_KEPT,
            lasting_kept=LASTING_KEPT,
            kept=KEPT,
        )

    def clear(self, player: str) -> None:
        """Empty a player's feed, and wake its open streams so that they tell their pages."""
        self._scripts.run("clear_feed", player=player)

    def announce_erasure(self, handle: str) -> None:
        """Restart every open stream that has shown that player's words, or whose reader has that digest."""
        self._redis.publish(keys.FEED, handle)

    def watch(self, player: str, stream: str) -> None:
        """Note that a stream's page is in view. The note soon lapses, as a page may vanish unannounced."""
        key, now = keys.WATCHING + player, self._clock()
        with self._redis.pipeline() as pipe:
            pipe.zadd(key, {stream: now + WATCHED_FOR})
            pipe.zremrangebyrank(key, 0, -_MOST_WATCHING - 1)
            pipe.expire(key, WATCHED_FOR)
            pipe.execute()

    def unwatch(self, player: str, stream: str) -> None:
        self._redis.zrem(keys.WATCHING + player, stream)

    def ask_for_receipt(self, player: str) -> None:
        """A page that has lost its network cannot say so. Its note now lapses unless it answers at once."""
        key = keys.WATCHING + player
        if streams := cast(list[bytes], self._redis.zrange(key, 0, -1)):
            self._redis.zadd(key, dict.fromkeys(streams, self._clock() + RECEIPT_WITHIN), xx=True, lt=True)

    def watched_for(self, player: str) -> float:
        """The seconds until the last of the player's pages stops counting as in view, or 0."""
        last = self._redis.zrange(keys.WATCHING + player, -1, -1, withscores=True)
        return max([0.0, *(until - self._clock() for _, until in cast(list[tuple[bytes, float]], last))])

    def is_watched(self, player: str) -> bool:
        return self.watched_for(player) > 0

    def exists(self, player: str) -> bool:
        return bool(self._redis.exists(keys.FEED + player))

    def read(self, player: str, after: int = 0) -> Excerpt:
        key = keys.FEED + player
        with self._redis.pipeline() as pipe:
            pipe.zcount(key, "-inf", after)
            pipe.zrangebyscore(key, f"({after}", "+inf")
            earlier, stored = pipe.execute()
        if stored:
            self._backend.save()
        said = words.look_up(self._redis, stored)
        return Excerpt(list(_readable(stored, said)), not earlier, {digest(player), *words.owners(said)})

    def changes(self, patience: float) -> Generator[str | None, None, None]:
        """On a connection of its own, the players whose feeds grow, the handles of those who are erased,
        and None after `patience` seconds of quiet. It starts with an empty string, once it is listening."""
        with self._backend.connect(1) as client, client.pubsub() as listener:
            listener.subscribe(keys.FEED)
            while True:
                news = listener.get_message(timeout=patience)
                if news is None:
                    yield None
                else:
                    yield cast(bytes, news["data"]).decode() if news["type"] == "message" else ""


def _lasts(message: Message) -> bool:
    """Whether it is talk, an alert other than a lesson, or what takes an alert back."""
    return bool(message.subject or (isinstance(message, Post) and (message.speaker or message.is_alert)))


def _readable(stored: list[bytes], said: words.Words) -> Iterator[Entry]:
    for raw in stored:
        json, has_erased = words.resolved(raw, said)
        try:
            number, _, _, message = decoder(_StoredEntry).decode(json)
        except msgspec.DecodeError:
            # `clear` left it, or another version wrote it. The table's next step draws its board afresh.
            continue
        if not (has_erased and is_talk(message)):
            yield Entry(number, message)
