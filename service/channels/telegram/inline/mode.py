"""Inline queries, their feedback, guest mentions, and taps on the messages that come of them."""

import asyncio
import re
from random import Random
from typing import NamedTuple

from msgspec.structs import replace
from telegram import Bot

from service.app import access
from service.app.context import Context
from service.app.inputs import PlayerInput
from service.app.people import TABLES_PER_PLAYER
from service.app.records import Player
from service.channels.telegram import TELEGRAM
from service.channels.telegram.client import SHORT_TIMEOUT, call
from service.channels.telegram.inline import circle_id, inline_address
from service.channels.telegram.inline.limit import MinuteLimit
from service.channels.telegram.inline.offers import Offer, article, content, offers
from service.channels.telegram.updates import (
    CallbackQuery,
    ChosenInlineResult,
    InlineQuery,
    Message,
    Update,
    User,
)
from service.chat.addresses import address
from service.chat.buttons import read_button
from service.chat.deployment import Deployment
from service.chat.text import Span, Text, plain
from service.chat.translator import ENGLISH, Translator, supported_language
from service.features import FEATURES
from service.intake import Intake
from service.store.inboxes import Arrival
from service.store.store import Store

QUERIES_A_MINUTE = 120
"""For one person. A client sends one for nearly every letter typed."""
_LONGEST_QUERY = 256
_LONGEST_ID = 128


class _Answer(NamedTuple):
    tr: Translator
    offers: list[Offer]
    refusal: Text
    """Why there are no offers."""


class InlineMode:
    def __init__(self, bot: Bot, intake: Intake, store: Store, deployment: Deployment) -> None:
        self._bot, self._intake, self._store = bot, intake, store
        self._deployment = deployment
        self._limit = MinuteLimit(QUERIES_A_MINUTE, store.clock)

    async def read(self, update: Update) -> Arrival | None:
        if update.inline_query:
            await self._answer_query(update.inline_query)
        elif update.chosen_inline_result:
            return self._read_feedback(update.chosen_inline_result)
        elif update.guest_message:
            return await self._answer_guest(update.guest_message)
        return None

    def read_tap(self, tap: CallbackQuery, said: PlayerInput) -> Arrival | None:
        """`said` is the tap as any other would be read."""
        message_id = tap.inline_message_id
        if not message_id or max(len(message_id), len(tap.chat_instance)) > _LONGEST_ID:
            return None
        said = replace(said, group=inline_address(message_id), circle=circle_id(tap.chat_instance))
        return self._intake.of_player(f"tg:tap:{tap.id}", said)

    def _read_feedback(self, chosen: ChosenInlineResult) -> Arrival | None:
        if not chosen.inline_message_id or len(chosen.inline_message_id) > _LONGEST_ID:
            return None
        return self._join_as_sender(chosen.from_user, chosen.inline_message_id, chosen.result_id)

    def _join_as_sender(self, user: User, message_id: str, data: str) -> Arrival | None:
        """What their own tap on Join would say. Its id is the message's, so it counts once."""
        if not (button := read_button(data)):
            return None
        group = inline_address(message_id)
        said = PlayerInput(
            sender=address(TELEGRAM, user.id),
            text=button[1],
            name=user.full_name,
            username=user.username or "",
            language=user.language_code,
            group=group,
            is_button=True,
        )
        return self._intake.of_player(group, said)

    async def _answer_query(self, query: InlineQuery) -> None:
        if not self._limit.allows(query.from_user.id):
            return
        tr, found, refusal = await asyncio.to_thread(self._answer, query.from_user, query.query)
        await call(
            self._bot,
            "answerInlineQuery",
            SHORT_TIMEOUT,
            inline_query_id=query.id,
            results=[article(tr, offer) for offer in found],
            button={"text": plain(refusal), "start_parameter": "dice"} if refusal else None,
            # The answer follows its asker's language and rights, and by default others would get it too.
            is_personal=True,
            cache_time=0,
        )

    async def _answer_guest(self, message: Message) -> Arrival | None:
        """A mention has no list to choose from, so it opens the first offer, or says why not."""
        user, text = message.from_user, message.text
        mention = re.match(rf"\s*@{re.escape(self._bot.username)}\b[,:]?", text, re.IGNORECASE)
        if not (user and mention) or user.is_bot or message.forward_origin or not self._limit.allows(user.id):
            return None
        tr, found, refusal = await asyncio.to_thread(self._answer, user, text[mention.end() :])
        if problem := refusal or found[0].problem:
            words = content([Span(plain(problem), "talk")])  # It quotes what they typed.
            result = {"type": "article", "id": "no", "title": "dicecup", "input_message_content": words}
        else:
            result = article(tr, found[0])
        sent = await call(
            self._bot, "answerGuestQuery", SHORT_TIMEOUT, guest_query_id=message.guest_query_id, result=result
        )
        return None if problem else self._join_as_sender(user, sent["inline_message_id"], found[0].join.data)

    def _answer(self, user: User, query: str) -> _Answer:
        """It reads the store, and changes nothing there."""
        sender, now = address(TELEGRAM, user.id), self._store.clock()
        context = Context(self._store.directory.records(), self._deployment, FEATURES, Random(), now)
        player = context.known_player_at(sender) or Player(sender)
        language = player.chosen_language or supported_language(user.language_code) or ENGLISH
        tr = Translator(language, self._deployment.channels[TELEGRAM].capabilities)
        if not access.is_allowed(context, player, [sender]):
            return _Answer(tr, [], access.not_allowed(tr))
        if len(context.tables_of(player)) >= TABLES_PER_PLAYER:
            return _Answer(tr, [], tr.say("You are at too many tables. Leave one first."))
        typed = query[:_LONGEST_QUERY].encode(errors="replace").decode()
        return _Answer(tr, offers(tr, typed), [])
