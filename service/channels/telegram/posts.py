"""Which of a chat's latest messages belong to a table, so that replies and reactions find them."""

from typing import Literal

from msgspec import Struct

from service.store.memos import MemoStore

_CARDS_REMEMBERED = 50
_POSTS_REMEMBERED = 100

Replies = Literal["talk", "command_or_talk"]


class TablePost(Struct, array_like=True):
    message_id: int
    table: str
    replies: Replies
    """What a reply to it is."""
    key: int | None = None


def recent_posts(memos: MemoStore, chat: str) -> list[TablePost]:
    return memos.get(f"posts:{chat}", list[TablePost]) or []


def remember_post(memos: MemoStore, chat: str, post: TablePost) -> None:
    memos.set(f"posts:{chat}", [*recent_posts(memos, chat), post][-_POSTS_REMEMBERED:])


def recent_cards(memos: MemoStore, group: str) -> list[int]:
    """The message ids of a group's latest cards. A card may stay in use after its post is forgotten."""
    return memos.get(f"cards:{group}", list[int]) or []


def remember_card(memos: MemoStore, group: str, message_id: int) -> None:
    memos.set(f"cards:{group}", [*recent_cards(memos, group), message_id][-_CARDS_REMEMBERED:])
