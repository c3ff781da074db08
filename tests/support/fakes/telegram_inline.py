"""Inline and guest mode: messages in chats that the bot is not in, and whose ids it never learns."""

import base64
import hashlib
from dataclasses import dataclass, field

from tests.support.fakes.telegram_chats import Chat, action
from tests.support.fakes.telegram_content import Content, bad_request, check_keyboard, read_content

QUERY_SECONDS = 10
_TOO_OLD = "query is too old and response timeout expired or query ID is invalid"


def _opaque(*parts):
    return hashlib.sha256(repr(parts).encode()).digest()


@dataclass(frozen=True)
class Result:
    id: str
    title: str
    description: str
    content: Content


@dataclass(eq=False)
class Query:
    id: str
    user: object
    chat: "OtherChat"
    text: str
    time: float
    results: list | None = None  # None until it is answered.
    button: str | None = None
    sent: object = field(default=None, repr=False)  # A guest's answer.

    fake = property(lambda self: self.chat.fake)

    @action
    def send(self, title=""):
        """Pick the first result whose title holds this. A client may send it any number of times."""
        result = next(each for each in self.results if title in each.title)
        message = self.chat.post_inline(self.user.to_json(), result, via_bot=self.fake.me)
        if self.fake.inline.gives_feedback:
            self.fake.inline.feed_back(self, message)
        return message


class OtherChat(Chat):
    """Any chat without the bot. No method takes its id, and nothing typed there reaches the bot."""

    def __init__(self, fake, number, title):
        super().__init__(fake, -number, title)
        del fake.chats[self.id]
        self.instance = str(int.from_bytes(_opaque("chat", number)[:8], signed=True))

    def to_json(self):
        return {"id": self.id, "type": "group", "title": self.title}

    def post_inline(self, sender, result, **fields):
        message = self.post(sender, result.content, **fields)
        message.result_id = result.id
        if result.content.buttons:  # Without them it has no id, and can never be edited.
            message.inline_id = base64.urlsafe_b64encode(_opaque(self.id, message.id)[:21]).decode()
            self.fake.inline.messages[message.inline_id] = message
        return message


class Inline:
    """Feedback is off, as it is until a host turns it on. `feed_back` gives it late."""

    def __init__(self, fake):
        self.fake = fake
        self.is_on = self.takes_guests = True
        self.gives_feedback = False
        self.queries, self.messages, self._cache = {}, {}, {}

    def _new_query(self, user, chat, text):
        query = Query(str(6_000_000_000 + len(self.queries)), user, chat, text, self.fake.clock())
        self.queries[query.id] = query
        return query

    @action
    def ask(self, user, chat, text=""):
        """Type `@bot` and this. An answer that may be cached is shown again, to anyone unless personal."""
        query = self._new_query(user, chat, text[:256])
        cached = self._cache.get((user.id, query.text)) or self._cache.get((None, query.text))
        if cached and cached[0] > query.time:
            query.results = cached[1]
        elif self.is_on:
            fields = {"id": query.id, "from": user.to_json(), "query": query.text, "offset": ""}
            self.fake.courier.make("inline_query", fields | {"chat_type": "group"})
        return query

    @action
    def mention(self, user, chat, text=""):
        """Send a message that begins with the bot's name. Its answer, if any, is the query's `sent`."""
        query = self._new_query(user, chat, text)
        message = chat.post(user.to_json(), Content(f"@{self.fake.username} {text}".strip()))
        if self.takes_guests:
            self.fake.courier.make("guest_message", message.to_json() | {"guest_query_id": query.id})
        return query

    @action
    def feed_back_late(self, query, message):
        self.feed_back(query, message)

    def feed_back(self, query, message):
        chosen = {"result_id": message.result_id, "from": query.user.to_json(), "query": query.text}
        chosen |= {"inline_message_id": message.inline_id} if message.inline_id else {}
        self.fake.courier.make("chosen_inline_result", chosen)

    def _open_query(self, query_id):
        query = self.queries.get(query_id)
        if not query or query.results is not None or self.fake.clock() - query.time > QUERY_SECONDS:
            raise bad_request(_TOO_OLD)
        return query

    def answer_query(self, params):
        query, results = self._open_query(params.get("inline_query_id")), params.get("results", [])
        if len(results) > 50:
            raise bad_request("RESULTS_TOO_MUCH")
        if len({each.get("id") for each in results}) < len(results):
            raise bad_request("RESULT_ID_DUPLICATE")
        query.results, query.button = list(map(_read_result, results)), params.get("button", {}).get("text")
        owner = query.user.id if params.get("is_personal") else None
        self._cache[owner, query.text] = (query.time + params.get("cache_time", 300), query.results)
        return True

    def answer_guest(self, params):
        query = self._open_query(params.get("guest_query_id"))
        query.results = [_read_result(params.get("result", {}))]
        query.sent = query.chat.post_inline(self.fake.me, query.results[0])
        return {"inline_message_id": query.sent.inline_id or "none"}

    def message(self, params):
        message = self.messages.get(params["inline_message_id"])
        if message is None or message.deleted:
            raise bad_request("MESSAGE_ID_INVALID")
        return message


def _read_result(fields):
    """Only articles: no other kind could hold an upload either."""
    if not 1 <= len(fields.get("id", "").encode()) <= 64:
        raise bad_request("RESULT_ID_INVALID")
    if fields.get("type") != "article" or not fields.get("title"):
        raise bad_request("can't parse inline query result")
    said = fields.get("input_message_content", {})
    keyboard = {"reply_markup": fields.get("reply_markup", {})}
    content = read_content(said | keyboard | {"text": said.get("message_text", "")})
    check_keyboard(content, is_private=False)
    return Result(fields["id"], fields["title"], fields.get("description", ""), content)
