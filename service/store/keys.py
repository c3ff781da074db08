"""Every key of ours. The Lua scripts get the prefixes from here too."""

PREFIX = "dc:"

FORMAT = "dc:format"
STORE_ID = "dc:store-id"
"""Random, and new after a wipe or an import. It tells an export whether it follows on from an earlier one."""
TABLE = "dc:table:"
PLAYER = "dc:player:"
GROUP = "dc:group:"
"""Records are hashes: `f` format, `v` version, `d` JSON. Every other kind is under `dc:KIND:` too.

A table's also has `turns`, the open ones as in `,7,9,`. Each may have `sent:7`, when its first notice was
handed to a sender; `told:7`, the number of the last one delivered and when; and `capped:7`, while the host's
daily limit holds it up. Format 1 had `turn` and `told`.
"""
RANKING = "dc:ranking:"
"""The records that have a `rank` in that ranking, such as a circle's standings by rating."""
HISTORY = "dc:history:"
"""All that happened at a table, with the hidden dice unless it is sealed."""
LOG = "dc:log:"
TABLES = "dc:tables"
"""Every table's code, in alphabetical order."""
BLOCKED = "dc:blocked"
WITHDRAWALS = "dc:withdrawals"
"""Every withdrawal that stands, by its moment. They name people by hashes only."""
OWED = "dc:withdrawals-owed"
"""Those that a loss of data has undone, until they are put in the inbox named next."""
WITHDRAWALS_INBOX = "withdrawals:"

INBOX = "dc:inbox:"
READY = "dc:ready"
"""Inboxes that hold input, by its oldest arrival. A postponed one is at +inf, and holds up no timer."""
TIMERS = "dc:timers"
"""Tables, and records that have a timer set, by when to look at the time again."""
LEASES = "dc:leases"
"""Inboxes that a worker has in hand or has postponed, by until when."""
SEEN = "dc:seen:"
RATE = "dc:rate:"
SET_ASIDE = "dc:aside"
SET_ASIDE_NOTES = "dc:aside-notes"
"""What went wrong with each input that was set aside."""

OUTBOX = "dc:outbox:"
LANE = "dc:lane:"
"""A channel's chats that hold messages, by when each may next be taken. A lease is a time in the future."""
PACE = "dc:pace:"
AWAITED = "dc:pace:awaited:"
"""A lane's chats in which someone waits for the outcome of their input. They are taken first."""
FAILING = "dc:pace:failing"
"""By lane, the sends that have failed since one last went: `count moment cause`."""
LAST_TICK = "dc:pace:tick"
"""The clock's last reading, which shows when it has stepped back."""
MEMO = "dc:memo:"
MEMO_TABLES = "dc:memo-tables:"
"""By private chat, the tables of its memos from before an upgrade or an import, which no record may list."""
SPENT = "dc:spent:"
WORDS = "dc:words:"
"""The names and words that stored messages refer to, by player and month."""
FEED = "dc:feed:"
OLD_FEEDS = "dc:old-feeds:"
"""By table, the browsers whose feeds have entries of it in format 1 or 2; and by browser, those tables."""
WATCHING = "dc:watching:"
"""The pages of a browser that are open and in view. It expires unless they keep saying so."""
PUSH = "dc:push:"
"""A browser's push subscription."""
PUSH_KEY = "dc:push-key"
"""The private key that every subscription is tied to."""

WAKE_UP = "dc:bell:"
"""A list that an idle job blocks on, and that new work pushes to."""
JOB_ACTIVE = "dc:awake:"
"""Set while a queue has a job, running or enqueued, that will see new work."""
CLAIM = "dc:duty:"
"""The one process that has a task such as polling."""
HEARTBEAT = "dc:pulse"
"""The last beat of each role; `up_until`, the last moment at which the whole service was running; and
`outages`, which changes with the lists of them."""
PROVEN = "dc:pulse:proven"
"""By channel prefix, up to when its players' input is known to have been stored: see lua/proofs.lua."""
PROOF_WANTED = "dc:duty:proof-wanted"
"""Set when a timeout waits for a channel's proof, so that the channels are checked at once."""
OUTAGES = "dc:outages"
"""Of the whole service, each as `start end`."""
CHANNEL_OUTAGES = "dc:outages:channels"
"""Each as `start end prefix`."""
CUT_OFF = "dc:outages:open"
"""By channel prefix, an outage that is not over, as `start reason`."""
TO_REDRAW = "dc:pace:redraw"
"""Tables whose timers are to be brought forward, as an outage has moved their deadlines."""
WRITERS = "dc:duty:writers"
"""Running processes, by the moment of their last write in microseconds."""
RESTORING = "dc:duty:restoring"
"""During a recovery: `at` what moment the store is, which `step` is next, and `after` which table's code."""
SERVER = "dc:duty:server"
"""The `name` of the server that last held the store, and whether it `keeps_all` that it acknowledges."""
EXPORTING = "dc:duty:exporting"
"""While an export runs: its `id`, and each key that has changed since it began, as it was then."""
IMPORTING = "dc:duty:importing"
"""Holds the workers while a store is saved and replaced."""
METRICS = "dc:metrics"
USAGE = "dc:usage:"
"""A day's counts, by the day's number."""
PLAYED = "dc:played:"
"""Digests of the players who have been counted on a day."""

OF_THE_PROCESSES = (
    FORMAT,
    STORE_ID,
    LEASES,
    RATE,
    PACE,
    WAKE_UP,
    JOB_ACTIVE,
    CLAIM,
    HEARTBEAT,
    METRICS,
    WATCHING,
)
"""These belong to the processes that run on a store, and are in no export."""
