"""Which of a chat's latest messages belong to a table, so that replies and reactions find them."""

from typing import Literal

from msgspec import Struct

from service.store.channel_state import ChannelState

_CARDS_REMEMBERED = 50
_POSTS_REMEMBERED = 100

Replies = Literal["talk", "command_or_talk"]


class TablePost(Struct, array_like=True):
    message_id: int
    table: str
    replies: Replies
    """What a reply to it is."""
    key: int | None = None


def recent_posts(channel_state: ChannelState, chat: str) -> list[TablePost]:
    return channel_state.get(f"posts:{chat}", list[TablePost]) or []


def remember_post(channel_state: ChannelState, chat: str, post: TablePost) -> None:
    channel_state.set(f"posts:{chat}", [*recent_posts(channel_state, chat), post][-_POSTS_REMEMBERED:])


def recent_cards(channel_state: ChannelState, group: str) -> list[int]:
    """Kept apart, as a card may stay in use for longer than any post is remembered."""
    return channel_state.get(f"cards:{group}", list[int]) or []


def remember_card(channel_state: ChannelState, group: str, message_id: int) -> None:
    channel_state.set(
        f"cards:{group}", [*recent_cards(channel_state, group), message_id][-_CARDS_REMEMBERED:]
    )
