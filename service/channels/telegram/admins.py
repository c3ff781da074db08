"""Who is a group's admin. Asked only where it matters; if Telegram does not say, the command is a vote."""

import asyncio

from telegram import Bot
from telegram.error import ChatMigrated, TelegramError

from service.app.records import Group
from service.app.storage import person_at
from service.channels.telegram import INLINE, TELEGRAM
from service.channels.telegram.client import SHORT_TIMEOUT, call
from service.chat.addresses import address, local_id
from service.chat.parser import parse
from service.features import FEATURES
from service.store.codec import NewerFormat
from service.store.directory import Directory
from service.table.commands import Abandon, Kick


class Admins:
    def __init__(self, bot: Bot, directory: Directory) -> None:
        self._bot, self._directory = bot, directory

    async def is_admin(self, user_id: int, text: str, group: str) -> bool:
        """Whether a command sent in that group has an admin's weight."""
        spec = FEATURES.specs.get(type(parse(text).command))
        return spec is not None and spec.heeds_admins and await self._is_listed(user_id, group)

    async def admin_of(self, user_id: int, text: str) -> tuple[str, ...]:
        """For a command sent in private: the ids of the sender's groups in which it has an admin's weight."""
        if not isinstance(parse(text).command, Kick | Abandon):
            return ()
        try:
            groups = await asyncio.to_thread(self._groups_at_play, address(TELEGRAM, user_id))
        except NewerFormat:
            return ()
        answers = await asyncio.gather(*(self._is_listed(user_id, group.address) for group in groups))
        return tuple(group.id for group, is_listed in zip(groups, answers, strict=True) if is_listed)

    def _groups_at_play(self, player_id: str) -> list[Group]:
        records = self._directory.records()
        player = person_at(records, player_id)
        return [
            group
            for group in filter(None, map(records.group, player.groups if player else ()))
            if not group.id.startswith(INLINE)
            and any(table and not table.ending for table in map(records.table, group.tables.values()))
        ]

    async def _is_listed(self, user_id: int, group: str) -> bool:
        try:
            async with asyncio.timeout(SHORT_TIMEOUT):
                try:
                    return user_id in await self._admins(int(local_id(group)))
                except ChatMigrated as moved:
                    return user_id in await self._admins(moved.new_chat_id)
        except (TelegramError, TimeoutError):
            return False

    async def _admins(self, chat_id: int) -> set[int]:
        # `getChatMember` is promised only to a bot that is an admin itself.
        members = await call(self._bot, "getChatAdministrators", chat_id=chat_id)
        return {member["user"]["id"] for member in members}
