"""Searching all that a rig has stored, and putting it back."""

from contextlib import contextmanager

from service.store.export import take_export


def keys_holding(rig, *words):
    items = take_export(rig.store).items
    stored = {item.key: repr(item.rows) for item in items}
    stored |= {key.decode(): "" for key in rig.store.redis.keys("*") if key.decode() not in stored}
    return [key for key, value in stored.items() if any(word in key + value for word in words)]


@contextmanager
def undone_afterwards(rig):
    """For trying many inputs in one situation. Only the store goes back: the fakes keep what they got."""
    redis = rig.store.redis
    saved = [(key, max(0, redis.pttl(key)), redis.dump(key)) for key in redis.keys("*")]
    yield
    redis.flushall()
    for key, lifetime, value in saved:
        if value:  # Or it ran out while it was being read.
            redis.restore(key, lifetime, value)
