"""What players did and saw, on any channel, as text to check in."""

import itertools
from dataclasses import dataclass, field

# Shared by all fakes, so that entries keep their order when an injected clock stands still.
_order = itertools.count()


@dataclass(frozen=True)
class Entry:
    time: float
    where: str
    who: str
    action: str
    text: str = ""
    order: int = field(default_factory=_order.__next__)


def _in_a_fixed_order(entries):
    """What the bot sends to several chats at once arrives in any order. Pop-ups go first."""
    for is_output, run in itertools.groupby(entries, lambda each: each.who == "Bot" or "sees" in each.action):
        key = (lambda each: (each.time, each.who == "Bot", each.where)) if is_output else (lambda each: 0)
        yield from sorted(run, key=key)


def render(*entry_lists, times=True):
    """Merge lists of entries. Times count from the first entry, so the date of a run changes nothing."""
    entries = sorted(itertools.chain(*entry_lists), key=lambda entry: (entry.time, entry.order))
    blocks = []
    for entry in _in_a_fixed_order(entries):
        minutes, seconds = divmod(int(entry.time - entries[0].time), 60)
        stamp = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02} " if times else ""
        head = f"{stamp}[{entry.where}] {entry.who} {entry.action}"
        if "\n" in entry.text:
            lines = [f"{head}:", *(f"    {line}".rstrip() for line in entry.text.split("\n"))]
            blocks.append("\n".join(lines))
        else:
            blocks.append(f"{head}: {entry.text}" if entry.text else head)
    return "".join(f"{block}\n" for block in blocks)
