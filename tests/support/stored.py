"""Searching what a rig has stored, putting it back, and comparing it with an older format."""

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


def assert_holds(new, old, path=()):
    """Format 2 may have added fields, and items at the end of an event or a bluff."""
    if isinstance(old, dict):
        for name, value in old.items():
            assert name in new, (*path, name)
            assert_holds(new[name], value, (*path, name))
    elif isinstance(old, list):
        assert len(new) == len(old) or (isinstance(old[0], str | list) and not any(new[len(old) :])), path
        for index, value in enumerate(old):
            assert_holds(new[index], value, (*path, index))
    else:
        assert new == old, path
