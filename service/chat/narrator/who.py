"""Step one, who: the seats that an event concerns, and how urgent it is for them."""

from enum import IntEnum


class Urgency(IntEnum):
    STORY = 0
    """The table's news. A member of its group reads it there, and a phone gets it with its next text."""
    QUIET = 1
    """The reader's own news, with no sound: by an edit, or with their next message."""
    NOW = 2
    """At once, and with no sound where a device can do that. It is worth a text."""
    RING = 3
    """A Telegram sound, a text or a push. Quiet hours hold it back."""
