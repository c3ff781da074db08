"""Every key of ours. The Lua scripts get the prefixes from here too."""

PREFIX = "dc:"

FORMAT = "dc:format"
TABLE = "dc:table:"
PLAYER = "dc:player:"
GROUP = "dc:group:"
"""Records are hashes: `f` format, `v` version, `d` JSON.

A table's also has `turns`, the open ones as in `,7,9,`. Each may have `sent:7`, when its first notice was
handed to a sender; `told:7`, the number of the last one delivered and when; and `capped:7`, while the host's
daily limit holds it up. Format 1 had `turn` and `told`.
"""
LOG = "dc:log:"
TABLES = "dc:tables"
"""Every table's code, in alphabetical order."""
BLOCKED = "dc:blocked"

INBOX = "dc:inbox:"
READY = "dc:ready"
"""Inboxes that hold input, by its oldest arrival."""
TIMERS = "dc:timers"
"""Tables, by when to look at the time again."""
LEASES = "dc:leases"
SEEN = "dc:seen:"
RATE = "dc:rate:"
SET_ASIDE = "dc:aside"

OUTBOX = "dc:outbox:"
LANE = "dc:lane:"
"""A channel's chats that hold messages, by when each may next be taken. A lease is a time in the future."""
PACE = "dc:pace:"
AWAITED = "dc:pace:awaited:"
"""Those of a lane's chats in which someone waits for the outcome of their input. They are taken first."""
MEMO = "dc:memo:"
SPENT = "dc:spent:"
FEED = "dc:feed:"

WAKE_UP = "dc:bell:"
"""A list that an idle job blocks on, and that new work pushes to."""
JOB_ACTIVE = "dc:awake:"
"""Set while a queue has a job, running or enqueued, that will see new work."""
CLAIM = "dc:duty:"
"""The one process that has a task such as polling."""
HEARTBEAT = "dc:heartbeat"
OUTAGES = "dc:outages"
METRICS = "dc:metrics"
