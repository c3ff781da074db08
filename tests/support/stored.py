"""Searching what a rig has stored, and comparing it with an older format."""

from dataclasses import replace

from service.store.export import exporting


def take_export(store):
    """The whole store in memory, in the order of its keys."""
    with exporting(store) as export:
        return replace(export, items=sorted(export.items, key=lambda item: item.key))


def keys_holding(rig, *words):
    items = take_export(rig.store).items
    stored = {item.key: repr(item.rows) for item in items}
    stored |= {key.decode(): "" for key in rig.store.redis.keys("*") if key.decode() not in stored}
    return [key for key, value in stored.items() if any(word in key + value for word in words)]


def lasting_keys_holding(rig, *words):
    """As `keys_holding`, but for keys that Redis, on its own clock, is about to expire."""
    return [key for key in keys_holding(rig, *words) if not 0 <= rig.store.redis.ttl(key) <= 120]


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
