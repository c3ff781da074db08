"""What a person can do in Telegram's apps."""

import re
from dataclasses import dataclass, field

from tests.support.fakes.base import utf16_length
from tests.support.fakes.telegram_chats import Group, Message, PrivateChat, action
from tests.support.fakes.telegram_content import Content

COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")
_BARE_COMMAND = re.compile(r"^/[A-Za-z]+(?=\s|$)")


@dataclass(frozen=True)
class Answer:
    text: str
    alert: bool
    time: float
    url: str | None = None


@dataclass(eq=False)
class Tap:
    id: str
    user: "User"
    message: Message = field(repr=False)
    data: str
    time: float
    answer: Answer | None = None
    update: dict | None = field(default=None, repr=False)


def typed(text, mention=None):
    """A player's text as the apps send it: trimmed, with its commands and any user it mentions marked."""
    text = text.strip()
    entities = [
        {"type": "bot_command", "offset": utf16_length(text[: found.start()]), "length": len(found[0])}
        for found in COMMAND.finditer(text)
    ]
    if mention:
        offset, length = utf16_length(text[: text.index(mention.name)]), utf16_length(mention.name)
        entities.append(
            {"type": "text_mention", "offset": offset, "length": length, "user": mention.to_json()}
        )
    return Content(text, tuple(entities))


class User:
    def __init__(self, fake, user_id, first_name, last_name, language, username):
        self.fake, self.id = fake, user_id
        self.first_name, self.last_name = first_name, last_name
        self.language, self.username = language, username
        self.chat = PrivateChat(self)

    def __repr__(self):
        return f"User({self.name!r}, id={self.id})"

    @property
    def name(self):
        return f"{self.first_name} {self.last_name}".strip()

    def to_json(self):
        optional = {"last_name": self.last_name, "username": self.username, "language_code": self.language}
        given = {key: value for key, value in optional.items() if value}
        return {"id": self.id, "is_bot": False, "first_name": self.first_name, **given}

    def start(self, payload=""):
        """Press Start, or follow a deep link. That also lifts a block."""
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,64}", payload):
            raise ValueError(f"A deep link cannot carry {payload!r}")
        if self.chat.blocked:
            self.unblock()
        return self.say(f"/start {payload}")

    @action
    def block(self):
        self.chat.blocked = True
        self.fake.note(self.chat.title, self.name, "blocks the bot")
        self.chat.tell_bot_status(self.to_json(), "member", "kicked")

    @action
    def unblock(self):
        self.chat.blocked = False
        self.fake.note(self.chat.title, self.name, "unblocks the bot")
        self.chat.tell_bot_status(self.to_json(), "kicked", "member")

    def deactivate(self):
        self.chat.deactivated = True

    @action
    def say(self, text, chat=None, topic=None, reply_to=None, date=None, bare=False, **fields):
        """In a group a command names the bot, as when it is picked from the menu, unless it is `bare`."""
        chat = chat or (reply_to.chat if reply_to else self.chat)
        chat.admit(self, topic)
        if isinstance(chat, Group) and not bare:
            text = _BARE_COMMAND.sub(rf"\g<0>@{self.fake.username}", text)
        return self.fake.hear(chat, self.to_json(), text, topic=topic, reply_to=reply_to, date=date, **fields)

    @action
    def edit(self, message, text):
        if message.envelope["from"]["id"] != self.id:
            raise ValueError(f"{self.name} did not write {message}")
        message.chat.change(message, typed(text), self.name)
        if message.chat.reaches_bot(message):
            self.fake.courier.make("edited_message", message.to_json())

    def tap(self, message, label):
        """Tap the button with this label, or else the only one whose label contains it."""
        buttons = [button for row in message.buttons for button in row if button.data]
        found = [button for button in buttons if button.label == label]
        found = found or [button for button in buttons if label in button.label]
        if len(found) != 1:
            raise LookupError(f"{len(found)} buttons with data match {label!r} among {message.labels}")
        return self.tap_data(message, found[0].data)

    @action
    def tap_data(self, message, data):
        """Send any data from a message, as a stale or a modified client can."""
        fake, chat = self.fake, message.envelope["chat"]
        tap = Tap(str(4_000_000_000 + len(fake.taps)), self, message, data, fake.clock())
        fake.taps[tap.id] = tap
        labels = (f"[{button.label}]" for row in message.buttons for button in row if button.data == data)
        verb = f"taps {next(labels, repr(data))} on #{message.id}"
        fake.note(message.chat.where(message.topic), self.name, verb)
        inaccessible = {"message_id": message.id, "date": 0, "chat": chat}
        query = {"id": tap.id, "from": self.to_json(), "chat_instance": str(chat["id"]), "data": data}
        if message.inline_id:
            query |= {"inline_message_id": message.inline_id, "chat_instance": message.chat.instance}
        else:
            query["message"] = inaccessible if message.deleted else message.to_json()
        tap.update = fake.courier.make("callback_query", query)
        return tap

    @action
    def join(self, group):
        group.members.append(self)
        self.fake.note(group.title, self.name, "joins the group")
        group.announce(self.to_json(), new_chat_members=[self.to_json()])

    @action
    def leave(self, group):
        group.members.remove(self)
        self.fake.note(group.title, self.name, "leaves the group")
        group.announce(self.to_json(), left_chat_member=self.to_json())
