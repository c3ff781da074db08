"""Searching all that a rig has stored, and putting it back."""

from service.store.export import take_export


def keys_holding(rig, *words):
    items = take_export(rig.store).items
    stored = {item.key: repr(item.rows) for item in items}
    stored |= {key.decode(): "" for key in rig.store.redis.keys("*") if key.decode() not in stored}
    return [key for key, value in stored.items() if any(word in key + value for word in words)]


def snapshot(rig):
    """Returns a function that puts the store back as it is now. The fakes keep what they have been sent."""
    redis = rig.store.redis
    saved = [(key, max(0, redis.pttl(key)), redis.dump(key)) for key in redis.keys("*")]

    def go_back():
        with redis.pipeline() as pipe:
            pipe.flushall()
            for key, lifetime, value in saved:
                if value:  # Or it ran out while it was being read.
                    pipe.restore(key, lifetime, value)
            pipe.execute()

    return go_back
