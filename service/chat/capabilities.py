"""What a channel can do. Shared code asks this, and never which channel it is."""

from msgspec import Struct


class Capabilities(Struct, frozen=True, kw_only=True, cache_hash=True):
    buttons: bool = False
    edits: bool = False
    """It has cards: messages that are changed in place, and that a whole group may share."""
    pop_ups: bool = False
    """A tap is answered with a few words that only the tapper sees."""
    metered: bool = False
    """Each message costs money, is short plain text, and may arrive late."""
    notifies: bool = False
    """A message makes a sound, so it keeps to quiet hours."""
    draws_board: bool = False
    """It gets the whole table after every step, and shows news as it happens."""
    draws_lobby: bool = False
    """It shows the lobby, and its own invitation, from the board alone."""
    shows_local_times: bool = False
    """Each reader's device shows a time in its own zone."""
    links_commands: bool = False
    """A `/command` in a message can be tapped, if it is ASCII."""
    sends_files: bool = False
    shows_pictures: bool = False
