"""Twilio's Messages resource, with phones to text from and the carriers' keywords.

Point the real client at it with `client.api.base_url = fake.url`.
"""

import base64
import hmac
import itertools
import re
import time
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import formatdate
from urllib.parse import urlencode, urlsplit

from tests.support.fakes.base import FakeServer, Hang, Refused, utf16_length
from tests.support.fakes.wire import post

OPT_OUT = {"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"}
OPT_IN = {"START", "YES", "UNSTOP"}
HELP = {"HELP", "INFO"}
E164 = re.compile(r"\+(1[0-9]{10}|[2-9][0-9]{6,14})")
GSM_BASIC = frozenset(
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
GSM_EXTENDED = frozenset("\f^{}\\[~]|€")
ERRORS = {
    20001: (400, "Invalid parameter"),
    20003: (401, "Authenticate"),
    20005: (403, "Account not active"),
    20404: (404, "The requested resource was not found"),
    20429: (429, "Too Many Requests"),
    20500: (500, "Internal Server Error"),
    20503: (503, "Service Unavailable"),
    21211: (400, "Invalid 'To' Phone Number"),
    21266: (400, "'To' and 'From' number cannot be the same"),
    21408: (400, "Permission to send an SMS has not been enabled for the region of the 'To' number"),
    21602: (400, "Message body is required"),
    21603: (400, "A 'From' phone number is required"),
    21604: (400, "A 'To' phone number is required"),
    21606: (400, "The 'From' phone number is not a valid, SMS-capable number for this account"),
    21608: (400, "The number is unverified. Trial accounts cannot send messages to unverified numbers"),
    21609: (400, "The StatusCallback URL is not a valid URL"),
    21610: (400, "Attempt to send to unsubscribed recipient"),
    21612: (400, "Message cannot be sent with the current combination of 'To' and/or 'From' parameters"),
    21617: (400, "The concatenated message body exceeds the 1600 character limit"),
    21999: (400, "An error that is newer than dicecup"),
    572006: (400, "Trial accounts can send only templates"),
}


def is_gsm7(body):
    return set(body) <= GSM_BASIC | GSM_EXTENDED


def count_segments(body):
    if is_gsm7(body):
        alone, split, widths = 160, 153, [2 if character in GSM_EXTENDED else 1 for character in body]
    else:
        alone, split, widths = 70, 67, [utf16_length(character) for character in body]
    if sum(widths) <= alone:
        return 1
    segments, used = 1, 0
    for width in widths:  # A character of two units is never split between segments.
        if used + width > split:
            segments, used = segments + 1, 0
        used += width
    return segments


def _error(code, to=""):
    status, message = ERRORS[code]
    # The real messages often quote the number, which a careless log line would leak.
    return Refused(status, f"{message}: {to}" if to and status == 400 else message, code=code)


@dataclass(eq=False)
class Text:
    """A text that the service sent."""

    sid: str
    to: str
    body: str
    sent_at: float
    status_callback: str | None
    status: str = "queued"
    error_code: int | None = None

    segments = property(lambda self: count_segments(self.body))
    is_gsm7 = property(lambda self: is_gsm7(self.body))


@dataclass(eq=False)
class Inbound:
    """A signed request to the service. `status` is its latest answer, None if there was none."""

    path: str
    form: dict
    headers: dict = field(repr=False)
    status: int | None = None


class Phone:
    def __init__(self, fake, number, name):
        self.fake, self.number, self.name = fake, number, name
        self.inbox, self.carrier_replies = [], []
        self.has_texted = self.opted_out = False

    @property
    def last(self):
        return self.inbox[-1] if self.inbox else None

    def note(self, who, action, text):
        self.fake.note(f"{self.name}, SMS", who, action, text)

    def text(self, body, media=0):
        fake, keyword = self.fake, body.strip().upper()
        with fake.lock:
            self.has_texted = True
            self.note(self.name, f"texts {media} picture(s)" if media else "texts", body)
            own = fake.own_keywords.get(keyword)
            self._obey(own or keyword)
            form = self._form(body, media) | ({"OptOutType": own} if own else {})
            inbound = fake.signed(fake.public_url + "/sms", form)
            fake.received.append((fake.clock(), form))
            if keyword in HELP:
                return inbound
            fake.inbounds.append(inbound)
        fake.redeliver(inbound)
        return inbound

    def _obey(self, keyword):
        if keyword in OPT_OUT:
            self.opted_out, reply = True, "You have been unsubscribed. Reply START to resubscribe."
        elif keyword in OPT_IN and self.opted_out:
            self.opted_out, reply = False, "You have been resubscribed. Reply STOP to unsubscribe."
        elif keyword in HELP:
            reply = "Reply STOP to unsubscribe. Msg&Data Rates May Apply."
        else:
            return
        self.carrier_replies.append(reply)
        self.note("Twilio", "answers", reply)

    def _form(self, body, media):
        sid = self.fake.new_sid("MM" if media else "SM")
        form = {"MessageSid": sid, "SmsSid": sid, "SmsMessageSid": sid, "SmsStatus": "received"}
        form |= {"From": self.number, "To": self.fake.number, "Body": body, "NumMedia": str(media)}
        # Blank fields are signed too, which catches a form parser that drops them.
        form |= {"NumSegments": str(count_segments(body)), "FromCity": "", "FromZip": "", "ToCity": ""}
        for index in range(media):
            form[f"MediaContentType{index}"] = "image/jpeg"
            form[f"MediaUrl{index}"] = f"{self.fake.url}/Messages/{sid}/Media/{index}"
        return form


class FakeTwilio(FakeServer):
    account_sid = "AC" + "0" * 32
    auth_token = "fake-auth-token-for-tests-000000"
    number = "+12025550100"

    def __init__(self, clock=time.time, delay=0.0, public_url="https://dicecup.example"):
        super().__init__(clock, delay)
        self.public_url = public_url
        self.phones, self.texts, self.inbounds = {}, [], []
        self.received = []
        """Every text to our number, with its time, whatever became of the call to the webhook."""
        self.longest_page, self._next_pages = 1000, {}
        self.own_keywords = {}
        """Those of a Messaging Service, each with its kind: STOP, START or HELP."""
        self._sids = itertools.count(1)

    def phone(self, number, name=None):
        """The one phone with this number. `name` stands for it in transcripts."""
        with self.lock:
            phone = self.phones.setdefault(number, Phone(self, number, number))
            phone.name = name or phone.name
            return phone

    def fail_next(self, code=500, to=None, times=1):
        """Answer with a Twilio error code, or with 429, 500 or 503 in Twilio's shape."""
        self._plan(self._matcher(to), self._injected(code, getattr(to, "number", to)), times)

    def fail_lists(self, code=500, times=1):
        self._plan(lambda call: call.method == "List", self._injected(code), times)

    def hang_next(self, to=None, seconds=60.0, times=1, applied=False):
        self._plan(self._matcher(to), Hang(seconds, applied), times)

    def report(self, text, status, error_code=None):
        """Tell the text's StatusCallback what became of it. A failed text leaves the phone's inbox."""
        if not text.status_callback:
            raise ValueError(f"{text} was sent without a StatusCallback")
        form = {"MessageSid": text.sid, "SmsSid": text.sid, "MessageStatus": status, "SmsStatus": status}
        form |= {"From": self.number, "To": text.to} | ({"ErrorCode": str(error_code)} if error_code else {})
        with self.lock:
            text.status, text.error_code, phone = status, error_code, self.phones[text.to]
            if status in ("undelivered", "failed") and text in phone.inbox:
                phone.inbox.remove(text)
                phone.note("Twilio", f"reports as {status}", text.body)
        inbound = self.signed(text.status_callback, form)
        self.redeliver(inbound)
        return inbound

    def signed(self, url, form):
        url = url.partition("#")[0]
        form = {**form, "AccountSid": self.account_sid, "ApiVersion": "2010-04-01"}
        signed = url + "".join(name + form[name] for name in sorted(form))
        signature = base64.b64encode(hmac.digest(self.auth_token.encode(), signed.encode(), "sha1")).decode()
        headers = {"Content-Type": "application/x-www-form-urlencoded", "X-Twilio-Signature": signature}
        return Inbound(urlsplit(url)._replace(scheme="", netloc="").geturl(), form, headers)

    def redeliver(self, inbound):
        """Hand a request to the service, once, and return its status."""
        if self.sink:
            inbound.status = self.sink(inbound.path, dict(inbound.form), dict(inbound.headers))
        elif self.webhook_base:
            inbound.status = post(self.webhook_base + inbound.path, urlencode(inbound.form), inbound.headers)
        return inbound.status

    def new_sid(self, prefix):
        return f"{prefix}{next(self._sids):032x}"

    def _matcher(self, to):
        return lambda call: (
            call.method != "List" and getattr(to, "number", to) in (None, call.params.get("To"))
        )

    def _injected(self, number, to=""):
        return _error(20000 + number if number < 1000 else number, to)

    def _error_body(self, refused):
        code = refused.details["code"]
        more_info = f"https://www.twilio.com/docs/errors/{code}"
        return {
            "code": code,
            "message": refused.description,
            "more_info": more_info,
            "status": refused.status,
        }

    def _describe(self, request):
        name = request.path.rpartition("/")[2].removesuffix(".json")
        return "List" if request.verb == "GET" else name, request.params

    def _perform(self, request, call):
        credentials = base64.b64encode(f"{self.account_sid}:{self.auth_token}".encode()).decode()
        if request.headers.get("authorization") != f"Basic {credentials}":
            raise _error(20003)
        path = f"/2010-04-01/Accounts/{self.account_sid}/Messages.json"
        if request.path != path or request.verb not in ("GET", "POST"):
            raise _error(20404)
        if request.verb == "GET":
            return 200, self._page(path, call.params)
        to, body, callback = (call.params.get(name, "") for name in ("To", "Body", "StatusCallback"))
        self._check(to, call.params.get("From"), body, callback)
        phone = self.phone(to)
        if not phone.has_texted:
            # Twilio would send this, and the host would be the one breaking the law.
            call.error = "Texted a number that never texted first"
            self.refusals.append(call)
        text = Text(self.new_sid("SM"), to, body, self.clock(), callback or None)
        self.texts.append(text)
        phone.inbox.append(text)
        phone.note("Bot", "texts", body)
        return 201, self._resource(text)

    def _page(self, path, params):
        """The newest first. A later page is served only at the very address that the one before it gave."""
        if "Page" in params or "PageToken" in params:
            expected, rest = self._next_pages.get(params.get("PageToken"), (None, None))
            if params != expected:
                raise _error(20001)
        else:
            rest = self._listed(params)
        size, page = min(int(params.get("PageSize", 50)), self.longest_page), int(params.get("Page", 0))
        following = {**params, "Page": str(page + 1), "PageToken": self.new_sid("PA")}
        if rest[size:]:
            self._next_pages[following["PageToken"]] = following, rest[size:]
        next_page = f"{path}?{urlencode(following)}" if rest[size:] else None
        return {"messages": rest[:size], "page": page, "page_size": size, "next_page_uri": next_page}

    def _listed(self, params):
        """A text that is still queued has no date of sending, so a filter by that date leaves it out."""
        size, since = params.get("PageSize", "50"), params.get("DateSent>")
        is_known = set(params) <= {"To", "From", "DateSent>", "PageSize"}
        is_date = since is None or re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", since)
        if not (is_known and is_date and size.isdecimal() and 1 <= int(size) <= 1000):
            raise _error(20001)
        first = datetime.fromisoformat(since).timestamp() if since else 0
        sent = [text for text in self.texts if text.sent_at >= first]
        texts = [self._resource(text) for text in sent if text.status != "queued" or not since]
        if params.get("To", self.number) == self.number != params.get("From"):
            texts += [self._inbound_resource(*each) for each in self.received if each[0] >= first]
        return [
            text
            for text in sorted(texts, key=lambda text: text["sid"][2:], reverse=True)
            if params.get("To", text["to"]) == text["to"] and params.get("From", text["from"]) == text["from"]
        ]

    def _inbound_resource(self, at, form):
        text = Text(form["MessageSid"], form["To"], form["Body"], at, None, "received")
        own = {"from": form["From"], "direction": "inbound", "num_media": form["NumMedia"]}
        return self._resource(text) | own

    def _check(self, to, sender, body, callback):
        problems = {
            21604: not to,
            21211: not E164.fullmatch(to),
            21603: not sender,
            21606: sender != self.number,
            21266: to == sender,
            21602: not body.strip(),
            21617: utf16_length(body) > 1600,
            21609: callback and not re.match(r"https?://[^/\s]+", callback),
            21610: to in self.phones and self.phones[to].opted_out,
        }
        for code, found in problems.items():
            if found:
                raise _error(code, to)

    def _resource(self, text):
        return {
            "sid": text.sid,
            "account_sid": self.account_sid,
            "from": self.number,
            "to": text.to,
            "body": text.body,
            "status": text.status,
            "direction": "outbound-api",
            "num_segments": str(text.segments),
            "num_media": "0",
            "error_code": text.error_code,
            "date_sent": None if text.status == "queued" else formatdate(text.sent_at),
            "date_created": formatdate(text.sent_at),
        }
