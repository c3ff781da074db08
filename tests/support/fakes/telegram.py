"""A Bot API server that refuses what the real one refuses.

Point the real client at it with `Bot(fake.token, base_url=fake.url + "/bot")`.
"""

import contextlib
import io
import itertools
import json
import math
import re
import time
from collections import defaultdict, deque
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import unquote

from tests.support.fakes.base import FakeServer, Hang, Refused, utf16_length
from tests.support.fakes.telegram_chats import Group, PrivateChat
from tests.support.fakes.telegram_content import (
    Content,
    bad_request,
    check_keyboard,
    read_content,
    read_keyboard,
)
from tests.support.fakes.telegram_courier import Courier
from tests.support.fakes.telegram_inline import Inline, OtherChat
from tests.support.fakes.telegram_users import Answer, User, typed

TOKEN = "123456789:fake-token-for-tests-on-loopback-00"
ANSWER_SECONDS = 10
DELETE_SECONDS = 48 * 3600
PHOTO_BYTES, PHOTO_SIDES, PHOTO_RATIO = 10 * 2**20, 10_000, 20
# A form carries everything as text. These fields are read as JSON.
JSON_FIELDS = {
    **dict.fromkeys(("chat_id", "user_id", "message_id", "message_thread_id"), int),
    **dict.fromkeys(("offset", "limit", "timeout", "cache_time"), int | float),
    **dict.fromkeys(("disable_notification", "show_alert", "drop_pending_updates", "is_personal"), bool),
    **dict.fromkeys(("reply_markup", "reply_parameters", "link_preview_options", "scope"), dict),
    **dict.fromkeys(("button", "result"), dict),
    **dict.fromkeys(("allowed_updates", "commands", "results"), list),
}
ADMIN_RIGHTS = (
    *("can_be_edited", "can_manage_chat", "can_delete_messages", "can_manage_video_chats"),
    *("can_restrict_members", "can_promote_members", "can_change_info", "can_invite_users"),
    *("can_post_stories", "can_edit_stories", "can_delete_stories"),
)


def _check_photo(data):
    from PIL import Image

    if len(data) > PHOTO_BYTES:
        raise bad_request("file is too big for a photo")
    try:
        short, long = sorted(Image.open(io.BytesIO(data), formats=("JPEG", "PNG")).size)
    except OSError:
        raise bad_request("IMAGE_PROCESS_FAILED") from None
    if short + long > PHOTO_SIDES or long > short * PHOTO_RATIO:
        raise bad_request("PHOTO_INVALID_DIMENSIONS")


class FakeTelegram(FakeServer):
    username = "dicecup_bot"
    # Sliding windows, as (messages, seconds). The first is "about one a second", with room for jitter.
    chat_limit = (1, 0.75)
    group_limit = (20, 60.0)
    total_limit = (30, 1.0)

    def __init__(self, token=TOKEN, clock=time.time, flood_limits=False, delay=0.0, tls=None):
        super().__init__(clock, delay, tls)
        self.token, self.flood_limits = token, flood_limits
        self.id = int(token.partition(":")[0])
        self.me = {"id": self.id, "is_bot": True, "first_name": "dicecup", "username": self.username}
        self.users, self.chats, self.taps, self.commands = {}, {}, {}, {}
        self.updates, self.acknowledged = [], []
        self.courier, self.has_main_web_app = Courier(self), False
        self.inline = Inline(self)
        self._numbers = itertools.count(5_000_001)
        self._windows = defaultdict(deque)
        self._methods = {
            "getMe": self._get_me,
            "sendMessage": self._send_message,
            "sendDocument": self._send_document,
            "sendPhoto": self._send_photo,
            "editMessageText": self._edit_text,
            "editMessageReplyMarkup": self._edit_keyboard,
            "deleteMessage": self._delete_message,
            "answerCallbackQuery": self._answer_tap,
            "answerInlineQuery": self.inline.answer_query,
            "answerGuestQuery": self.inline.answer_guest,
            "getChatMember": self._get_chat_member,
            "getChatAdministrators": self._get_admins,
            "setMyCommands": self._set_commands,
            "setWebhook": self.courier.set_webhook,
            "deleteWebhook": self.courier.delete_webhook,
            "getWebhookInfo": self.courier.webhook_info,
            "getUpdates": self.courier.get_updates,
        }

    def close(self):
        super().close()
        self.courier.close()

    @property
    def webhook_url(self):
        return self.courier.webhook_url

    @property
    def pending(self):
        """How many updates the bot has yet to acknowledge, by webhook or by offset."""
        with self.lock:
            return self.courier.pending

    def user(self, first_name, last_name="", language="en", username=None):
        with self.lock:
            user = User(self, next(self._numbers), first_name, last_name, language, username)
            self.users[user.id] = user
            return user

    def group(self, title, *members, forum=False, admins=()):
        """A group that the bot is already in, as an ordinary member."""
        with self.lock:
            return Group(self, next(self._numbers), title, members, forum, admins)

    def other_chat(self, title):
        """A chat that the bot is not in."""
        with self.lock:
            return OtherChat(self, next(self._numbers), title)

    def redeliver(self, update):
        with self.lock:
            self.courier.send(update, repeat=True)
        self.courier.feed_sink()

    def fail_delivery(self, reason="Connection timed out"):
        """What `getWebhookInfo` shows once a call to the webhook has failed."""
        with self.lock:
            self.courier.note_error(reason)

    def deliver_backlog(self):
        """Hand the sink the updates that were made while there was none."""
        with self.lock:
            self.courier.queue_for_sink()
        self.courier.feed_sink()

    def fail_next(self, method=None, chat=None, status=500, times=1, retry_after=1, description=None):
        self._plan(self._matcher(method, chat), self._injected(status, retry_after, description), times)

    def hang_next(self, method=None, chat=None, seconds=60.0, times=1, applied=False):
        self._plan(self._matcher(method, chat), Hang(seconds, applied), times)

    def hear(self, chat, sender, text, mention=None, **options):
        """Post a player's message, and tell the bot if it may know."""
        message = chat.post(sender, typed(text, mention), **options)
        if chat.reaches_bot(message):
            message.update = self.courier.make("message", message.to_json())
        return message

    def name_of(self, sender):
        return "Bot" if sender == self.me else self.users[sender["id"]].name

    def _matcher(self, method, chat):
        if method and method not in self._methods:
            raise ValueError(f"{method!r} is not one of {list(self._methods)}")

        def matches(call):
            # An idle poller would use up a fault that names no method.
            right_method = call.method == method if method else call.method != "getUpdates"
            return right_method and (chat is None or call.params.get("chat_id") == getattr(chat, "id", chat))

        return matches

    def _injected(self, number, retry_after=1, description=None):
        if number == 429:
            return Refused(429, f"Too Many Requests: retry after {retry_after}", retry_after=retry_after)
        return Refused(number, description or HTTPStatus(number).phrase)

    def _error_body(self, refused):
        body = {"ok": False, "error_code": refused.status, "description": refused.description}
        return body | {"parameters": refused.details} if refused.details else body

    def _describe(self, request):
        params = dict(request.params)
        for name in JSON_FIELDS.keys() & params.keys():
            with contextlib.suppress(ValueError, TypeError):
                params[name] = json.loads(params[name])
        return request.path.rpartition("/")[2], params

    def _perform(self, request, call):
        prefix = unquote(request.path.rpartition("/")[0])
        if prefix != f"/bot{self.token}" and re.fullmatch(r"/bot\d+:[^/]+", prefix):
            raise Refused(401, "Unauthorized")
        if prefix != f"/bot{self.token}" or call.method not in self._methods:
            raise Refused(404, "Not Found")
        for name in JSON_FIELDS.keys() & call.params.keys():
            if not isinstance(call.params[name], JSON_FIELDS[name]):
                raise bad_request("chat not found" if name == "chat_id" else f"can't parse {name}")
        return 200, {"ok": True, "result": self._methods[call.method](call.params)}

    def _chat(self, params):
        if not (chat := self.chats.get(params.get("chat_id"))):
            raise bad_request("chat not found")
        chat.check_access(params["chat_id"])
        return chat

    def _count_against_limits(self, chat, may_burst=False):
        if not self.flood_limits:
            return
        limits = {"all": self.total_limit}
        if not may_burst:
            limits["chat", chat.id] = self.chat_limit
        if isinstance(chat, Group | OtherChat):
            limits["group", chat.id] = self.group_limit
        now, wait = self.clock(), 0
        for key, (most, seconds) in limits.items():
            window = self._windows[key]
            while window and window[0] + seconds <= now:
                window.popleft()
            if len(window) >= most:
                wait = max(wait, window[0] + seconds - now)
        if wait:
            raise self._injected(429, math.ceil(wait))
        for key in limits:
            self._windows[key].append(now)

    def _get_me(self, params):
        return {
            **self.me,
            "can_join_groups": True,
            "can_read_all_group_messages": False,
            "has_main_web_app": self.has_main_web_app,
            "supports_inline_queries": self.inline.is_on,
            "supports_guest_queries": self.inline.takes_guests,
        }

    def _send_message(self, params):
        return self._post(params, read_content(params))

    def _send_document(self, params):
        return self._send_file(params, "document")

    def _send_photo(self, params):
        if isinstance(photo := params.get("photo"), tuple):
            _check_photo(photo[1])
        return self._send_file(params, "photo")

    def _send_file(self, params, kind):
        if not isinstance(params.get(kind), tuple):
            raise bad_request(f"there is no {kind} in the request")
        content = Content("", buttons=read_keyboard(params))
        if params.get("caption"):
            content = read_content(params | {"text": params["caption"]})
        if utf16_length(content.text) > 1024:
            raise bad_request("message caption is too long")
        return self._post(params, replace(content, file=params[kind], is_photo=kind == "photo"))

    def _post(self, params, content):
        chat = self._chat(params)
        check_keyboard(content, not isinstance(chat, Group))
        reply = params.get("reply_parameters", {})
        reply_to = chat.visible.get(reply.get("message_id"))
        if reply and not reply_to and not reply.get("allow_sending_without_reply"):
            raise bad_request("message to be replied not found")
        topic = params.get("message_thread_id") or (reply_to and reply_to.topic)
        chat.check_posting(topic)
        self._count_against_limits(chat)
        silent = params.get("disable_notification", False)
        return chat.post(self.me, content, topic=topic, reply_to=reply_to, silent=silent).to_json()

    def _message(self, params, verb):
        if verb == "edit" and "inline_message_id" in params:
            return self.inline.message(params)
        if not (message := self._chat(params).visible.get(params.get("message_id"))):
            raise bad_request(f"message to {verb} not found")
        return message

    def _edit_text(self, params):
        if (message := self._message(params, "edit")).file:
            raise bad_request("there is no text in the message to edit")
        return self._edit(message, read_content(params))

    def _edit_keyboard(self, params):
        message = self._message(params, "edit")
        # Telegram lets short bursts pass its limit for one chat. Here only a change of buttons may.
        return self._edit(message, replace(message.content, buttons=read_keyboard(params)), may_burst=True)

    def _edit(self, message, content, may_burst=False):
        if not (message.from_bot or message.inline_id):
            raise bad_request("message can't be edited")
        check_keyboard(content, isinstance(message.chat, PrivateChat))
        if content == message.content:
            raise bad_request(
                "message is not modified: specified new message content and reply markup are exactly "
                "the same as a current content and reply markup of the message"
            )
        self._count_against_limits(message.chat, may_burst)
        message.chat.change(message, content, "Bot")
        return True if message.inline_id else message.to_json()

    def _delete_message(self, params):
        message = self._message(params, "delete")
        if isinstance(message.chat, Group) and not message.from_bot:
            raise bad_request("message can't be deleted")
        if self.clock() - message.sent_at > DELETE_SECONDS:
            raise bad_request("message can't be deleted for everyone")
        message.chat.remove(message, "Bot")
        return True

    def _answer_tap(self, params):
        tap, text = self.taps.get(params.get("callback_query_id")), params.get("text", "")
        if not tap or tap.answer or self.clock() - tap.time > ANSWER_SECONDS:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        if utf16_length(text) > 200:
            raise bad_request("MESSAGE_TOO_LONG")
        url = params.get("url")
        if url and not re.fullmatch(rf"(https://)?t\.me/{self.username}\?start=[A-Za-z0-9_-]{{1,64}}", url):
            raise bad_request("URL_INVALID")
        tap.answer = Answer(text, params.get("show_alert", False), self.clock(), url)
        if text:
            verb = "alone sees a pop-up" if tap.answer.alert else "alone sees a toast"
            self.note(tap.message.chat.where(tap.message.topic), tap.user.name, verb, text)
        return True

    def _get_chat_member(self, params):
        chat = self._chat(params)
        if params.get("user_id") == self.id:
            return {"user": self.me, "status": "member"}
        if not (user := self.users.get(params.get("user_id"))):
            raise bad_request("member not found")
        member = {"user": user.to_json(), "status": chat.status_of(user)}
        if member["status"] in ("creator", "administrator"):
            member["is_anonymous"] = False
        if member["status"] == "administrator":
            member |= dict.fromkeys(ADMIN_RIGHTS, True)
        return member

    def _get_admins(self, params):
        if not isinstance(chat := self._chat(params), Group):
            raise bad_request("there are no administrators in the private chat")
        present = [user for user in chat.admins if user in chat.members]
        return [self._get_chat_member(params | {"user_id": user.id}) for user in present]

    def _set_commands(self, params):
        commands = params.get("commands", [])
        if len(commands) > 100:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        for command in commands:
            if not re.fullmatch(r"[a-z0-9_]{1,32}", command["command"].removeprefix("/")):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 1 <= len(command["description"]) <= 256:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        scope = params.get("scope", {}).get("type", "default")
        self.commands[scope, params.get("language_code", "")] = commands
        return True
