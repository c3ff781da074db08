"""Chats and messages: what Telegram stores, and what a player sees."""

import functools
import itertools
from dataclasses import dataclass, field

from tests.support.fakes.base import Refused
from tests.support.fakes.telegram_content import Content, bad_request, detected, mentioned

ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}


def action(method):
    """Run a player's action under the lock, then feed the sink outside it, as the sink may call the bot."""

    @functools.wraps(method)
    def act(self, *args, **kwargs):
        with self.fake.lock:
            result = method(self, *args, **kwargs)
        self.fake.courier.feed_sink()
        return result

    return act


@dataclass(eq=False)
class Message:
    id: int
    content: Content
    sent_at: float
    chat: "Chat" = field(repr=False)
    envelope: dict = field(repr=False)  # The JSON fields that an edit leaves alone.
    from_bot: bool = False
    silent: bool = False
    topic: int | None = None
    reply_to: "Message | None" = field(default=None, repr=False)
    edited_at: float | None = None
    deleted: bool = False
    update: dict | None = field(default=None, repr=False)  # None if the bot was not told.
    inline_id: str | None = None
    result_id: str | None = None  # Of the inline result that it was sent as.

    text = property(lambda self: self.content.text)
    html = property(lambda self: self.content.html)
    mentions = property(lambda self: mentioned(self.content))
    detected = property(lambda self: detected(self.content))
    file = property(lambda self: self.content.file)
    photo = property(lambda self: self.content.file[1] if self.content.is_photo else None)
    buttons = property(lambda self: [list(row) for row in self.content.buttons])
    labels = property(lambda self: [button.label for row in self.content.buttons for button in row])

    def to_json(self, nested=False):
        fields = {"message_id": self.id, "date": int(self.sent_at), **self.envelope}
        if self.content.is_photo:
            fields["photo"] = [{"file_id": "file", "file_unique_id": "file", "width": 90, "height": 90}]
        elif self.file:
            fields["document"] = {"file_id": "file", "file_unique_id": "file", "file_name": self.file[0]}
        if self.text:
            fields["caption" if self.file else "text"] = self.text
        if self.content.entities:
            fields["caption_entities" if self.file else "entities"] = list(self.content.entities)
        if self.buttons:
            rows = [[button.to_json() for button in row] for row in self.buttons]
            fields["reply_markup"] = {"inline_keyboard": rows}
        if self.edited_at is not None:
            fields["edit_date"] = int(self.edited_at)
        if not nested and self.reply_to:
            fields["reply_to_message"] = self.reply_to.to_json(nested=True)
        elif not nested and self.topic:
            # A plain post in a topic comes as a reply to the topic's opening.
            opening = {"forum_topic_created": {"name": f"Topic {self.topic}", "icon_color": 7322096}}
            fields["reply_to_message"] = {"message_id": self.topic, "date": 1, **self.envelope, **opening}
        return fields


@dataclass(frozen=True)
class Change:
    """One line of a chat's history, with the text and buttons as they were then."""

    time: float
    kind: str  # "send", "edit" or "delete"
    message: Message = field(repr=False)
    text: str
    labels: list
    buttons: list = field(default_factory=list, repr=False)


class Chat:
    def __init__(self, fake, chat_id, title):
        self.fake, self.id, self.title = fake, chat_id, title
        self.history = []
        self.visible = {}
        self._message_ids = itertools.count(1)
        fake.chats[chat_id] = self

    @property
    def messages(self):
        with self.fake.lock:
            return list(self.visible.values())

    @property
    def bot_messages(self):
        return [message for message in self.messages if message.from_bot]

    @property
    def last(self):
        """The bot's newest visible message, or None."""
        with self.fake.lock:
            return next((message for message in reversed(self.visible.values()) if message.from_bot), None)

    def where(self, topic=None):
        return f"{self.title}, topic {topic}" if topic else self.title

    def post(self, sender, content, *, topic=None, reply_to=None, date=None, silent=False, **extra):
        envelope = {"from": sender, "chat": self.to_json(), **extra}
        if topic := topic or (reply_to and reply_to.topic):
            envelope |= {"message_thread_id": topic, "is_topic_message": True}
        elif reply_to and envelope["chat"]["type"] == "supergroup":
            envelope["message_thread_id"] = reply_to.envelope.get("message_thread_id", reply_to.id)
        sent_at = self.fake.clock() if date is None else date
        from_bot = sender == self.fake.me
        message = Message(
            next(self._message_ids), content, sent_at, self, envelope, from_bot, silent, topic, reply_to
        )
        self.visible[message.id] = message
        name = "Anonymous admin" if "sender_chat" in extra else self.fake.name_of(sender)
        verb = f"sends #{message.id}{' silently' if silent else ''}" if from_bot else "types"
        self._record("send", message, name, f"{verb} (reply to #{reply_to.id})" if reply_to else verb)
        return message

    def change(self, message, content, name):
        message.content, message.edited_at = content, self.fake.clock()
        self._record("edit", message, name, f"edits #{message.id}")

    def remove(self, message, name):
        del self.visible[message.id]
        message.deleted = True
        self._record("delete", message, name, f"deletes #{message.id}")

    def _record(self, kind, message, name, verb):
        self.history.append(
            Change(self.fake.clock(), kind, message, message.text, message.labels, message.buttons)
        )
        rows = (" ".join(f"[{button.label}]" for button in row) for row in message.buttons)
        file = ["(picture)" if message.photo else f"(file {message.file[0]})"] if message.file else []
        shown = "" if kind == "delete" else "\n".join([*file, message.text, *rows])
        self.fake.note(self.where(message.topic), name, verb, shown)

    def tell_bot_status(self, by, old, new):
        def member(status):
            return {"user": self.fake.me, "status": status} | (
                {"until_date": 0} if status == "kicked" else {}
            )

        change = {"chat": self.to_json(), "from": by, "date": int(self.fake.clock())}
        change |= {"old_chat_member": member(old), "new_chat_member": member(new)}
        self.fake.courier.make("my_chat_member", change)


class PrivateChat(Chat):
    def __init__(self, user):
        super().__init__(user.fake, user.id, f"{user.name}, private")
        self.user = user
        self.started = self.blocked = self.deactivated = False

    def to_json(self):
        names = {key: value for key, value in self.user.to_json().items() if key.endswith("name")}
        return {"id": self.id, "type": "private", **names}

    def check_access(self, chat_id):
        if self.deactivated:
            raise Refused(403, "Forbidden: user is deactivated")
        if self.blocked:
            raise Refused(403, "Forbidden: bot was blocked by the user")
        if not self.started:
            raise Refused(403, "Forbidden: bot can't initiate conversation with a user")

    def check_posting(self, topic):
        if topic:
            raise bad_request("message thread not found")

    def admit(self, user, topic):
        if user is not self.user or self.blocked or topic:
            raise ValueError(f"{user.name} cannot write in {self.where(topic)} now")
        self.started = True

    def reaches_bot(self, message):
        return True

    def status_of(self, user):
        return "member" if user is self.user else "left"


class Group(Chat):
    def __init__(self, fake, number, title, members, forum, admins):
        self._supergroup_id = -1_001_000_000_000 - number
        super().__init__(fake, self._supergroup_id if forum else -number, title)
        self.members, self.admins, self.forum = list(dict.fromkeys([*members, *admins])), list(admins), forum
        self.privacy_mode = self.has_bot = self.bot_may_post = True
        self.bot_posted_last = False
        self.old_id = None
        self._topic_is_open = {}

    @property
    def kind(self):
        return "supergroup" if self.id == self._supergroup_id else "group"

    def to_json(self):
        return {"id": self.id, "type": self.kind, "title": self.title} | (
            {"is_forum": True} if self.forum else {}
        )

    def check_access(self, chat_id):
        if chat_id != self.id:
            raise bad_request("group chat was upgraded to a supergroup chat", migrate_to_chat_id=self.id)
        if not self.has_bot:
            raise Refused(403, f"Forbidden: bot was kicked from the {self.kind} chat")

    def check_posting(self, topic):
        if not self.bot_may_post:
            raise bad_request("not enough rights to send text messages to the chat")
        if topic and topic not in self._topic_is_open:
            raise bad_request("message thread not found")
        if topic and not self._topic_is_open[topic]:
            raise bad_request("TOPIC_CLOSED")

    def admit(self, user, topic):
        """Check that a player could write here. The first post in a topic creates it."""
        if user is not None and user not in self.members:
            raise ValueError(f"{user.name} is not in {self.title}")
        if topic and not (self.forum and self._topic_is_open.setdefault(topic, True)):
            raise ValueError(f"{self.title} has no open topic {topic}")

    def post(self, sender, content, **options):
        self.bot_posted_last |= sender == self.fake.me
        return super().post(sender, content, **options)

    def reaches_bot(self, message):
        if not self.has_bot:
            return False
        if not self.privacy_mode or (message.reply_to and message.reply_to.from_bot):
            return True
        command = next((entity for entity in message.content.entities if entity["offset"] == 0), None)
        if not command:
            return False
        _, _, addressee = message.text[: command["length"]].partition("@")
        return addressee.lower() == self.fake.username if addressee else self.bot_posted_last

    def status_of(self, user):
        if user not in self.members:
            return "left"
        if user in self.admins:
            return "creator" if user is self.admins[0] else "administrator"
        return "member"

    def announce(self, sender, **fields):
        """Send the bot a service message. These are not kept among `messages`."""
        if self.has_bot:
            head = {"message_id": next(self._message_ids), "date": int(self.fake.clock())}
            self.fake.courier.make("message", {**head, "from": sender, "chat": self.to_json(), **fields})

    def _admin_does(self, what):
        self.fake.note(self.title, "An admin", what)
        return next((user.to_json() for user in self.admins + self.members), ANONYMOUS)

    @action
    def say_anonymously(self, text, topic=None, reply_to=None):
        self.admit(None, topic)
        options = {"topic": topic, "reply_to": reply_to, "sender_chat": self.to_json()}
        return self.fake.hear(self, ANONYMOUS, text, **options)

    def another_bot_posts(self):
        """From now on bare commands go to that bot."""
        self.bot_posted_last = False

    @action
    def upgrade(self):
        if self.kind == "supergroup":
            raise ValueError(f"{self.title} is a supergroup already")
        admin = self._admin_does("upgrades the group to a supergroup")
        self.announce(admin, migrate_to_chat_id=self._supergroup_id)
        self.old_id, self.id = self.id, self._supergroup_id
        self.fake.chats[self.id] = self
        self.visible.clear()
        self.announce(ANONYMOUS, sender_chat=self.to_json(), migrate_from_chat_id=self.old_id)

    @action
    def remove_bot(self):
        self.has_bot = False
        gone = "kicked" if self.kind == "supergroup" else "left"
        self.tell_bot_status(self._admin_does("removes the bot"), "member", gone)

    @action
    def add_bot(self):
        self.has_bot = True
        admin = self._admin_does("adds the bot")
        self.tell_bot_status(admin, "left", "member")
        self.announce(admin, new_chat_members=[self.fake.me])

    @action
    def delete(self, message):
        self.remove(message, "An admin")

    @action
    def close_topic(self, topic):
        self._set_topic(topic, False, "closes", forum_topic_closed={})

    @action
    def reopen_topic(self, topic):
        self._set_topic(topic, True, "reopens", forum_topic_reopened={})

    def _set_topic(self, topic, is_open, verb, **event):
        if not self.forum:
            raise ValueError(f"{self.title} is not a forum")
        self._topic_is_open[topic] = is_open
        admin = self._admin_does(f"{verb} topic {topic}")
        self.announce(admin, message_thread_id=topic, is_topic_message=True, **event)
