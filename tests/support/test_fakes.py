"""The fakes refuse what they claim to, as seen through the real clients."""

import asyncio
import ssl
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from telegram import (
    Bot,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InlineQueryResultArticle,
    InputTextMessageContent,
    ReplyParameters,
    Update,
)
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TimedOut,
)
from telegram.request import HTTPXRequest
from twilio.base.exceptions import TwilioRestException
from twilio.http.http_client import TwilioHttpClient
from twilio.request_validator import RequestValidator
from twilio.rest import Client

from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.twilio import FakeTwilio
from tests.support.fakes.wire import Listener
from tests.support.waiting import until

pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
NUMBER = "+12025550142"


class BlockingBot:
    """The real `Bot`, with each call awaited."""

    def __init__(self, runner, url, token):
        # Loading certificates would cost more than the test.
        self.http = HTTPXRequest(httpx_kwargs={"verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)})
        self.real = Bot(token, base_url=url + "/bot", request=self.http, get_updates_request=self.http)
        self.run = runner.run

    def __getattr__(self, name):
        return lambda *args, **kwargs: self.run(getattr(self.real, name)(*args, **kwargs))


@pytest.fixture
def clock():
    return SimpleNamespace(now=1_800_000_000.0)


@pytest.fixture
def fake(clock):
    with FakeTelegram(clock=lambda: clock.now) as fake:
        yield fake
        for update in fake.updates:
            assert Update.de_json(update).effective_chat or Update.de_json(update).effective_user


@pytest.fixture
def bot(fake):
    with asyncio.Runner() as runner:
        bot = BlockingBot(runner, fake.url, fake.token)
        yield bot
        runner.run(bot.http.shutdown())


@pytest.fixture
def anna(fake):
    return fake.user("Anna")


@pytest.fixture
def group(fake, anna):
    return fake.group("Pub", anna)


@pytest.fixture
def service():
    """A webhook that keeps its requests, and answers with `statuses` and then 200."""

    def respond(request):
        service.requests.append(request)
        return (service.statuses or [200]).pop(0), {}

    listener = Listener(respond)
    service = SimpleNamespace(url=f"http://127.0.0.1:{listener.port}", requests=[], statuses=[])
    yield service
    listener.close()


def keyboard(rows=1, columns=1, **fields):
    button = InlineKeyboardButton("Roll", **(fields or {"callback_data": "roll"}))
    return InlineKeyboardMarkup([[button] * columns] * rows)


def refused(error, words, call, *args, **kwargs):
    with pytest.raises(error, match=f"(?i){words}") as caught:
        call(*args, **kwargs)
    return caught.value


def test_html_is_shown_as_plain_text_with_mentions(bot, group, anna):
    html = f'<a href="tg://user?id={anna.id}">&lt;3</a> by <tg-time unix="5" format="t"><b>9</b></tg-time>'
    bot.send_message(group.id, html, "HTML", reply_markup=keyboard(), disable_notification=True)
    seen = group.last
    assert (seen.text, seen.html, seen.mentions, seen.silent) == ("<3 by 9", html, [anna.id], True)
    bot.send_message(group.id, f"<b>{'🎲' * 2048}</b>", "HTML", reply_markup=keyboard(12, 8))


@pytest.mark.parametrize(
    ("text", "markup", "words"),
    [
        ("I <3 you", None, 'unsupported start tag "3" at byte offset 2'),
        ("a<br>b", None, "unsupported start tag"),
        ("<b>open", None, "can't find end tag"),
        ("<b><i>x</b></i>", None, "unmatched end tag"),
        ("x</b>", None, "unexpected end tag"),
        ('<a href="x>y</a>', None, "unclosed start tag"),
        ('<tg-time unix="5" format="HH">x</tg-time>', None, "invalid date format"),
        (" ", None, "text is empty"),
        ("<b></b>", None, "non-empty"),
        pytest.param("🎲" * 2049, None, "message is too long", id="long"),
        ("x", keyboard(callback_data="é" * 33), "button_data_invalid"),
        ("x", keyboard(callback_data=""), "text buttons"),
        ("x", keyboard(callback_data="x", style="pink"), "style"),
        ("x", keyboard(1, 9), "markup is too long"),
        ("x", keyboard(13, 8), "markup is too long"),
        ("x", keyboard(url="http://localhost:8000/"), "wrong http url"),
        ("x", keyboard(url="http://127.0.0.1/"), "wrong http url"),
        ("x", keyboard(url=f"sms:{NUMBER}"), "wrong http url"),
    ],
)
def test_bad_content_is_refused(fake, bot, group, text, markup, words):
    refused(BadRequest, words, bot.send_message, group.id, text, "HTML", reply_markup=markup)
    assert [call.status for call in fake.refusals] == [400]
    assert not group.messages


def test_a_wrong_token_and_a_bad_command_menu_are_refused(fake, bot):
    assert bot.get_me().username == fake.username
    assert bot.set_my_commands([("mia", "Open a table")])
    refused(BadRequest, "command_invalid", bot.set_my_commands, [("Mia!", "Open a table")])
    fake.token = "1:other"
    refused(InvalidToken, "unauthorized", bot.get_me)


def test_a_private_chat_must_be_started_and_not_blocked(fake, bot, anna):
    refused(BadRequest, "chat not found", bot.send_message, 1, "hi")
    refused(Forbidden, "can't initiate", bot.send_message, anna.id, "hi")
    anna.start()
    anna.block()
    assert fake.updates[-1]["my_chat_member"]["new_chat_member"]["status"] == "kicked"
    refused(Forbidden, "blocked", bot.send_message, anna.id, "hi")
    anna.start("K7QM")
    bot.send_message(anna.id, "hi")
    assert [message.text for message in anna.chat.messages] == ["/start", "/start K7QM", "hi"]
    anna.deactivate()
    refused(Forbidden, "deactivated", bot.send_message, anna.id, "hi")


def test_a_group_can_be_lost_or_move(bot, group):
    card = bot.send_message(group.id, "card")
    group.remove_bot()
    refused(Forbidden, "kicked", bot.send_message, group.id, "hi")
    group.add_bot()
    group.upgrade()
    assert refused(ChatMigrated, "migrated", bot.send_message, card.chat_id, "hi").new_chat_id == group.id
    refused(BadRequest, "edit not found", bot.edit_message_text, "new", group.id, card.id)
    group.bot_may_post = False
    refused(BadRequest, "not enough rights", bot.send_message, group.id, "hi")


def test_a_topic_must_exist_and_be_open(fake, bot, anna):
    forum = fake.group("Forum", anna, forum=True)
    refused(BadRequest, "thread not found", bot.send_message, forum.id, "hi", message_thread_id=7)
    assert anna.say("/mia@dicecup_bot", forum, topic=7).update["message"]["is_topic_message"]
    forum.close_topic(7)
    refused(BadRequest, "topic_closed", bot.send_message, forum.id, "hi", message_thread_id=7)
    forum.reopen_topic(7)
    bot.send_message(forum.id, "hi", message_thread_id=7)
    assert forum.last.topic == 7


def test_edits_need_a_change_and_deletions_a_recent_message(bot, group, clock):
    card = bot.send_message(group.id, "card", reply_markup=keyboard()).id
    refused(BadRequest, "not modified", bot.edit_message_reply_markup, group.id, card, None, keyboard())
    bot.edit_message_text("card", group.id, card)
    assert group.last.labels == []
    refused(BadRequest, "not modified", bot.edit_message_text, "card", group.id, card)
    clock.now += 48 * 3600 + 1
    refused(BadRequest, "can't be deleted", bot.delete_message, group.id, card)
    group.delete(group.last)
    refused(BadRequest, "delete not found", bot.delete_message, group.id, card)
    reply = ReplyParameters(card)
    refused(BadRequest, "replied not found", bot.send_message, group.id, "hi", reply_parameters=reply)
    assert [change.kind for change in group.history] == ["send", "edit", "delete"]


def test_a_tap_takes_one_short_prompt_answer(bot, group, anna, clock):
    bot.send_message(group.id, "card", reply_markup=keyboard())
    tap, late = anna.tap(group.last, "Roll"), anna.tap_data(group.last, "forged")
    refused(BadRequest, "too_long", bot.answer_callback_query, tap.id, "x" * 201)
    bot.answer_callback_query(tap.id, "54", show_alert=True)
    assert (tap.answer.text, tap.answer.alert) == ("54", True)
    refused(BadRequest, "too old", bot.answer_callback_query, tap.id)
    clock.now += 11
    refused(BadRequest, "too old", bot.answer_callback_query, late.id)


def test_privacy_mode_hides_talk_from_the_bot(fake, bot, group, anna):
    heard = []
    fake.sink = lambda update: heard.append(update.get("message", {}).get("text"))
    for text in ("hello", "/mia", "/mia@other_bot", "/mia@dicecup_bot"):
        anna.say(text, group, bare=True)
    bot.send_message(group.id, "card")
    group.say_anonymously("/join")
    anna.say("54", group, reply_to=group.last)
    group.privacy_mode = False
    anna.edit(anna.say("talk", group), "/liar")
    assert heard == ["/mia@dicecup_bot", "/join", "54", "talk", None]
    assert fake.updates[-1]["edited_message"]["entities"] == [
        {"type": "bot_command", "offset": 0, "length": 5}
    ]


def test_members_have_their_status(fake, bot):
    owner, admin, member, leaver = people = [fake.user(name) for name in "ABCD"]
    group = fake.group("Pub", member, leaver, admins=(owner, admin))
    leaver.leave(group)
    statuses = [bot.get_chat_member(group.id, user.id).status for user in people]
    assert statuses == ["creator", "administrator", "member", "left"]


def test_the_three_flood_limits_bind(fake, bot, group, clock):
    fake.flood_limits = True
    card = bot.send_message(group.id, "card").id
    refused(RetryAfter, "in (0:00:0)?1\\b", bot.send_message, group.id, "too soon")
    for number in range(19):
        clock.now += 1
        bot.edit_message_text(str(number), group.id, card)
    clock.now += 1
    refused(RetryAfter, "in (0:00:)?40\\b", bot.send_message, group.id, "too many")
    clock.now += 40
    for _ in range(30):
        bot.send_message(fake.group("Other").id, "hi")
    refused(RetryAfter, "in (0:00:0)?1\\b", bot.send_message, group.id, "too many in all")


def test_injected_faults_are_not_refusals(fake, bot, group, anna):
    fake.fail_next(chat=anna, status=403)
    fake.fail_next("sendMessage", group, status=429, retry_after=7)
    fake.hang_next(applied=True)
    fake.fault = lambda method, params: 500 if params["text"] == "c" else None
    refused(RetryAfter, "in (0:00:0)?7\\b", bot.send_message, group.id, "a")
    refused(TimedOut, "timed out", bot.send_message, group.id, "b", read_timeout=0.05)
    refused(NetworkError, "internal server error", bot.send_message, group.id, "c")
    bot.send_message(group.id, "d")
    assert [message.text for message in group.messages] == ["b", "d"]
    assert not fake.refusals


def test_polling_repeats_updates_until_they_are_confirmed(fake, bot, anna):
    anna.start()
    (update,) = bot.get_updates(allowed_updates=["message"])
    anna.block()
    assert bot.get_updates() == (update,)
    assert bot.get_updates(update.update_id + 1) == ()
    fake.redeliver(fake.updates[0])
    assert bot.get_updates(update.update_id + 1) == (update,)


def test_a_second_poller_ends_the_first_and_an_update_wakes_it(fake, bot, anna):
    async def compete():
        first = asyncio.create_task(bot.real.get_updates(timeout=5))
        await asyncio.to_thread(until, lambda: fake.calls)
        second = asyncio.create_task(bot.real.get_updates(timeout=5))
        with pytest.raises(Conflict, match="other getUpdates"):
            await first
        anna.start()
        return await second

    assert bot.run(compete())[0].message.text == "/start"
    assert not fake.refusals


def test_a_webhook_is_retried_in_order_and_rules_out_polling(fake, bot, anna, service):
    refused(BadRequest, "https", bot.set_webhook, "http://dicecup.example/telegram")
    service.statuses.append(503)
    bot.set_webhook(service.url + "/telegram", secret_token="secret")
    refused(RetryAfter, "in (0:00:0)?1\\b", bot.set_webhook, service.url)
    refused(Conflict, "webhook is active", bot.get_updates)
    anna.say("one")
    anna.say("two")
    until(lambda: not fake.pending)
    assert [request.params["message"]["text"] for request in service.requests] == ["one", "one", "two"]
    assert service.requests[0].headers["x-telegram-bot-api-secret-token"] == "secret"
    assert "503" in bot.get_webhook_info().last_error_message
    bot.delete_webhook()
    assert bot.get_updates() == ()


@pytest.fixture
def carrier(clock):
    with FakeTwilio(clock=lambda: clock.now) as carrier:
        yield carrier


def send_text(carrier, body="hi", token=None, timeout=5, **fields):
    http = TwilioHttpClient(pool_connections=False, timeout=timeout)
    client = Client(carrier.account_sid, token or carrier.auth_token, http_client=http)
    client.api.base_url = carrier.url
    return client.messages.create(**{"to": NUMBER, "from_": carrier.number, "body": body, **fields})


def error_code(carrier, **fields):
    return refused(TwilioRestException, "unable to create", send_text, carrier, **fields).code


def test_bad_texts_are_refused(carrier):
    assert error_code(carrier, token="wrong") == 20003
    assert error_code(carrier, to="202 555 0142") == 21211
    assert error_code(carrier, from_="+12025550199") == 21606
    assert error_code(carrier, body="") == 21602
    assert error_code(carrier, body="x" * 1601) == 21617
    assert (len(carrier.refusals), carrier.texts) == (5, [])


def test_texting_a_stranger_is_recorded_as_a_refusal(carrier):
    send_text(carrier)
    assert "never texted first" in carrier.refusals[0].error


def test_carrier_keywords_stop_and_restore_texts(carrier):
    heard, phone = [], carrier.phone(NUMBER)
    carrier.sink = lambda path, form, headers: heard.append(form["Body"])
    phone.text("help")
    phone.text("Quit ")
    assert error_code(carrier) == 21610
    phone.text("START")
    phone.text("stop it")
    send_text(carrier)
    assert heard == ["Quit ", "START", "stop it"]
    assert [text.body for text in phone.inbox] == ["hi"]


def test_twilio_faults_can_be_injected(carrier):
    for code in (21211, 21408, 21608, 21612, 20429, 500):
        carrier.fail_next(code)
    assert [error_code(carrier) for _ in range(6)] == [21211, 21408, 21608, 21612, 20429, 20500]
    carrier.hang_next()
    refused(OSError, "timed out", send_text, carrier, timeout=0.05)
    assert not carrier.refusals


def test_segments_are_counted_as_carriers_do(carrier):
    bodies = ["a" * 160, "a" * 161, "[" * 81, "a" * 152 + "€" + "a" * 152, "’" * 70, "🎲" + "a" * 69]
    assert [send_text(carrier, body).num_segments for body in bodies] == list("122312")
    assert [text.is_gsm7 for text in carrier.texts] == [True] * 4 + [False] * 2


def test_requests_are_signed_for_the_public_url(carrier, service):
    carrier.webhook_base = service.url
    phone = carrier.phone(NUMBER)
    assert carrier.redeliver(phone.text("JOIN K7QM Zoë", media=1)) == 200
    send_text(carrier, status_callback=carrier.public_url + "/sms/status")
    assert carrier.report(phone.last, "undelivered", 30003).form["ErrorCode"] == "30003"
    assert [request.path for request in service.requests] == ["/sms", "/sms", "/sms/status"]
    validate = RequestValidator(carrier.auth_token).validate
    for request in service.requests:
        signature = request.headers["x-twilio-signature"]
        assert validate(carrier.public_url + request.path, request.params, signature)
        assert not validate(service.url + request.path, request.params, signature)


def test_a_delayed_answer_holds_up_no_other_call(carrier):
    carrier.delay = 60
    with ThreadPoolExecutor(16) as pool:
        sends = [pool.submit(send_text, carrier) for _ in range(16)]
        until(lambda: len(carrier.texts) == 16)
        assert not any(send.done() for send in sends)
        carrier.close()


def test_a_transcript_merges_both_channels(fake, bot, carrier, group, anna, clock):
    card = bot.send_message(group.id, "<b>Mia</b>", "HTML", reply_markup=keyboard())
    carrier.phone(NUMBER, "Dave").text("JOIN K7QM")
    clock.now += 61
    bot.answer_callback_query(anna.tap(group.last, "Roll").id, "54", show_alert=True)
    bot.delete_message(group.id, card.id)
    assert fake.transcript(carrier).splitlines() == [
        "00:00:00 [Pub] Bot sends #1:",
        "    Mia",
        "    [Roll]",
        "00:00:00 [Dave, SMS] Dave texts: JOIN K7QM",
        "00:01:01 [Pub] Anna taps [Roll] on #1",
        "00:01:01 [Pub] Anna alone sees a pop-up: 54",
        "00:01:01 [Pub] Bot deletes #1",
    ]


def test_an_inline_message_can_be_edited_and_no_more(fake, bot, anna):
    chat, keys = (
        fake.other_chat("Pub"),
        InlineKeyboardMarkup([[InlineKeyboardButton("Go", callback_data="go")]]),
    )
    query = fake.inline.ask(anna, chat)
    bot.answer_inline_query(
        query.id, [InlineQueryResultArticle("1", "Mia", InputTextMessageContent("Hi"), reply_markup=keys)]
    )
    assert fake.inline.ask(fake.user("Ben"), chat).results == query.results
    message, copy = query.send(), query.send()
    tap = Update.de_json(anna.tap(message, "Go").update).callback_query
    assert tap.message is None and tap.inline_message_id != copy.inline_id and len(fake.updates) == 2
    assert bot.edit_message_text("Bye", inline_message_id=tap.inline_message_id) is True
    assert (message.text, message.labels, copy.labels) == ("Bye", [], ["Go"])
    for chat_id in (chat.id, int(tap.chat_instance)):
        with pytest.raises(BadRequest, match="not found"):
            bot.send_message(chat_id, "Hi")
        with pytest.raises(BadRequest, match="not found"):
            bot.delete_message(chat_id, message.id)
