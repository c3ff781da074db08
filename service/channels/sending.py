"""What the `deliver` job needs of a channel."""

from dataclasses import dataclass
from typing import Literal

from service.app.inputs import GroupChange, ReachChange
from service.chat.messages import Message
from service.store.memos import MemoStore
from service.store.outboxes import UNPACED, Pace


@dataclass(frozen=True, slots=True)
class Outcome:
    kind: Literal["sent", "dropped", "retry"]
    wait: float | None = None
    """Seconds until a retry; None backs off."""
    failure: str = ""
    """Why the send failed. It is logged, so it names no person."""
    news: ReachChange | GroupChange | None = None
    is_capped: bool = False
    """Whether the message waits for the host's daily limit, and not for the provider."""
    arrives_within: float = 0.0
    """Seconds that a sent message may yet take to reach a screen. A turn's clock waits that long."""


SENT = Outcome("sent")
NEEDLESS = Outcome("dropped")


class Sender:
    """Made on, and used from, one long-lived event loop. A chat has one message in flight at most.

    All senders share that loop, so one that must call the store does it through `asyncio.to_thread`.
    """

    in_flight = 16
    pace = UNPACED
    """The flood limit for all chats together."""
    memo_names: tuple[str, ...] = ()
    """The channel state that `send_with` reads. `{chat}` and `{table}` stand for those of the message."""

    takes_names: Literal["plain", "marked", "referred"] = "plain"
    """How players' names and words come: as text, still marked, or as references for storing elsewhere."""

    def chat_pace(self, chat: str) -> Pace:
        return UNPACED

    async def send(self, message: Message) -> Outcome:
        """Send one message. Return an expected failure as an outcome: raising drops the message."""
        raise NotImplementedError

    async def send_with(self, message: Message, memos: MemoStore) -> Outcome:
        """The job calls this. Override it to use `memos`, which are saved as the message is settled."""
        return await self.send(message)

    async def close(self) -> None:
        pass
