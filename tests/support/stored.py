"""Searching all that a rig has stored."""

from service.store.export import take_export


def keys_holding(rig, *words):
    items = take_export(rig.store).items
    stored = {item.key: repr(item.rows) for item in items}
    stored |= {key.decode(): "" for key in rig.store.redis.keys("*") if key.decode() not in stored}
    return [key for key, value in stored.items() if any(word in key + value for word in words)]
