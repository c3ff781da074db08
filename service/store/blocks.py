"""The players whom the host has blocked. accept.lua drops their input."""

import redis

from service.app.storage import person_at
from service.store import keys
from service.store.directory import Directory
from service.store.withdrawals import new_version


class Blocks:
    def __init__(self, client: redis.Redis, directory: Directory) -> None:
        self._redis, self._directory = client, directory

    def block(self, sender: str) -> bool:
        """Block the player at that address, on all their devices. False if they already were."""
        was_blocked = self.is_blocked(sender)
        with self._redis.pipeline() as pipe:
            pipe.sadd(keys.BLOCKED, sender)
            pipe.hset(*new_version())
            pipe.execute()
        return not was_blocked

    def unblock(self, sender: str) -> bool:
        with self._redis.pipeline() as pipe:
            pipe.srem(keys.BLOCKED, *self._addresses_with(sender))
            pipe.hset(*new_version())
            return bool(pipe.execute()[0])

    def is_blocked(self, sender: str) -> bool:
        return any(self._redis.sismember(keys.BLOCKED, each) for each in self._addresses_with(sender))

    def _addresses_with(self, address: str) -> list[str]:
        player = person_at(self._directory.records(), address)
        return [each.address for each in player.devices] if player else [address]
