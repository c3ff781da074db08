"""Inline queries, their feedback, guest mentions, and taps on the messages that come of them."""

import asyncio
import re
from random import Random
from typing import NamedTuple

from msgspec.structs import replace
from telegram import Bot, CallbackQuery, ChosenInlineResult, InlineQuery, Message, Update, User

from service.app import access
from service.app.context import Context
from service.app.inputs import PlayerInput
from service.app.people import TABLES_PER_PLAYER
from service.app.records import Player, person_at
from service.channels.telegram import TELEGRAM
from service.channels.telegram.client import SHORT_TIMEOUT, call
from service.channels.telegram.inline import circle_id, inline_address, signing
from service.channels.telegram.inline.limit import MinuteLimit
from service.channels.telegram.inline.offers import Offer, article, content, offers
from service.chat.addresses import address
from service.chat.deployment import Deployment
from service.chat.text import Span, Text, plain
from service.chat.translator import ENGLISH, Translator, supported_language
from service.features import FEATURES
from service.intake import Intake
from service.store.inboxes import Arrival
from service.store.store import Store
from service.table.names import clean_name

QUERIES_A_MINUTE = 120
"""For one person. A client sends one for nearly every letter typed."""
_LONGEST_QUERY = 256
_LONGEST_ID = 128


class _Answer(NamedTuple):
    tr: Translator
    name: str
    offers: list[Offer]
    refusal: Text
    """Why there are no offers."""


class InlineMode:
    def __init__(self, bot: Bot, intake: Intake, store: Store, deployment: Deployment, secret: str) -> None:
        self._bot, self._intake, self._store = bot, intake, store
        self._deployment, self._secret = deployment, secret
        self._limit = MinuteLimit(QUERIES_A_MINUTE, store.clock)

    async def read(self, update: Update) -> list[Arrival]:
        if update.inline_query:
            await self._answer_query(update.inline_query)
        elif update.chosen_inline_result:
            return await self._read_feedback(update.chosen_inline_result)
        elif update.guest_message:
            return await self._answer_guest(update.guest_message)
        return []

    async def read_tap(self, tap: CallbackQuery, said: PlayerInput) -> list[Arrival]:
        """`said` is the tap as any other would be read. A first lobby's Join opens its table beforehand."""
        message_id, data, opening = tap.inline_message_id, tap.data or "", []
        if not message_id or max(len(message_id), len(tap.chat_instance)) > _LONGEST_ID:
            return []
        said = replace(said, group=inline_address(message_id), circle=circle_id(tap.chat_instance))
        if data.startswith(signing.OPENS):
            said, opening = replace(said, text="join"), await self._open(message_id, data)
        return [*opening, self._intake.of_player(f"tg:tap:{tap.id}", said)]

    async def _read_feedback(self, chosen: ChosenInlineResult) -> list[Arrival]:
        if not chosen.inline_message_id or len(chosen.inline_message_id) > _LONGEST_ID:
            return []
        return await self._open(chosen.inline_message_id, chosen.result_id)

    async def _open(self, message_id: str, data: str) -> list[Arrival]:
        """The sender's command. Its id is the message's, so it counts once, however often it is read."""
        if (opening := signing.read_opening(self._secret, data, self._store.clock())) is None:
            return []
        sender, group = address(TELEGRAM, opening.user_id), inline_address(message_id)
        known = await asyncio.to_thread(person_at, self._store.directory.records(), sender)
        said = PlayerInput(sender=sender, text=f"/new {opening.command}", group=group, is_button=True)
        if not (known and known.name):  # The button's name may be cut short, so it replaces none.
            said = replace(said, name=opening.name, language=opening.language)
        return [self._intake.of_player(group, said)]

    async def _answer_query(self, query: InlineQuery) -> None:
        if not self._limit.allows(query.from_user.id):
            return
        tr, name, found, refusal = await asyncio.to_thread(self._answer, query.from_user, query.query)
        await call(
            self._bot,
            "answerInlineQuery",
            SHORT_TIMEOUT,
            inline_query_id=query.id,
            results=[article(tr, offer, name) for offer in found],
            button={"text": plain(refusal), "start_parameter": "dice"} if refusal else None,
            # Each result is signed for its asker, and by default Telegram would show it to others too.
            is_personal=True,
            cache_time=0,
        )

    async def _answer_guest(self, message: Message) -> list[Arrival]:
        """A mention has no list to choose from, so it opens the first offer, or says why not."""
        user, text = message.from_user, message.text or ""
        mention = re.match(rf"\s*@{re.escape(self._bot.username)}\b[,:]?", text, re.IGNORECASE)
        if not (user and mention) or user.is_bot or message.forward_origin or not self._limit.allows(user.id):
            return []
        tr, name, found, refusal = await asyncio.to_thread(self._answer, user, text[mention.end() :])
        if problem := refusal or found[0].problem:
            words = content([Span(plain(problem), "talk")])  # It quotes what they typed.
            result = {"type": "article", "id": "no", "title": "dicecup", "input_message_content": words}
        else:
            result = article(tr, found[0], name)
        sent = await call(
            self._bot, "answerGuestQuery", SHORT_TIMEOUT, guest_query_id=message.guest_query_id, result=result
        )
        return [] if problem else await self._open(sent["inline_message_id"], found[0].data)

    def _answer(self, user: User, query: str) -> _Answer:
        """It reads the store, and changes nothing there."""
        sender, now = address(TELEGRAM, user.id), self._store.clock()
        context = Context(self._store.directory.records(), self._deployment, FEATURES, Random(), now)
        player = context.known_player_at(sender) or Player(sender)
        language = player.chosen_language or supported_language(user.language_code) or ENGLISH
        tr = Translator(language, self._deployment.channels[TELEGRAM].capabilities)
        name = player.chosen_name or clean_name(user.full_name)
        if not access.is_allowed(context, player, [sender]):
            return _Answer(tr, name, [], access.not_allowed(tr))
        if len(context.tables_of(player)) >= TABLES_PER_PLAYER:
            return _Answer(tr, name, [], tr.say("You are at too many tables. Leave one first."))

        def sign(command: str) -> str | None:
            return signing.opening_data(self._secret, signing.Opening(user.id, language, command, name), now)

        typed = query[:_LONGEST_QUERY].encode(errors="replace").decode()
        return _Answer(tr, name, offers(tr, typed, sign), [])
