"""One logfmt line per event on stderr, with no secret or phone number in it, whoever logged it."""

import logging
import re
import sys
import threading
from collections.abc import Iterable
from datetime import UTC, datetime
from types import TracebackType
from urllib.parse import quote, quote_plus

from service.config import Settings

# Below WARNING these log message bodies, phone numbers, or a line for every request and job.
_CHATTY = (
    "aiohttp",
    "aiohttp_retry",
    "asyncio",
    "fakeredis",
    "httpcore",
    "httpx",
    "redis",
    "rq",
    "telegram",
    "twilio",
    "urllib3",
    "uvicorn",
)
_SHORTEST_SECRET = 4
"""Hiding every `a` would not protect a password that short, and would ruin the log."""

_REDACTIONS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(?<!\d)\d{5,16}(?::|%3A)[\w-]{34,}", "[secret]"),
        (r"(://[^\s/:@]*:)[^\s/]+@", r"\1[secret]@"),
        (r"(password=)[^\s&,)]+", r"\1[secret]"),
        (r"(authorization\W{1,8}(?:b['\"])?(?:bearer|basic) )[^\s'\"]+", r"\1[secret]"),
        (r"(?:\+|%(?:25)?2B)[1-9](?:(?:[ ()./-]|%20){0,2}\d){6,}", "[phone]"),
        # Form decoding turns the plus into a space, and some senders leave it out.
        (r"(sms(?::|%3A)|\b(?-i:From|To)\W{1,4})[ ]?\d{7,}", r"\1[phone]"),
        (r"\(\d{3}\) ?\d{3}-\d{4}\b", "[phone]"),
    )
]
_NEEDS_QUOTES = re.compile(r'[ ="\\]|^$')


def log(
    logger: logging.Logger,
    event: str,
    /,
    level: int = logging.INFO,
    exc_info: bool | BaseException = False,
    **fields: object,
) -> None:
    logger.log(level, event, exc_info=exc_info, extra={"fields": fields}, stacklevel=2)


def set_up_logging(settings: Settings, level: int = logging.INFO) -> None:
    """May be called again. Give uvicorn `log_config=None`, or it adds handlers of its own."""
    handler = _Stderr()
    handler.setFormatter(_Line(settings.secrets()))
    # RQ and uvicorn reset their loggers' levels when they start, so the handler checks too.
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or not _is_chatty(record.name))
    root = logging.getLogger()
    root.handlers = [old for old in root.handlers if type(old) not in (_Stderr, logging.StreamHandler)]
    root.addHandler(handler)
    root.setLevel(level)
    for name in {*_CHATTY, *filter(_is_chatty, list(root.manager.loggerDict))}:
        library = logging.getLogger(name)
        library.handlers, library.propagate = [], True
        library.setLevel(max(level, logging.WARNING))
    logging.captureWarnings(True)
    sys.excepthook = _log_uncaught
    threading.excepthook = lambda crash: _log_uncaught(crash.exc_type, crash.exc_value, crash.exc_traceback)


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    for secret in secrets:
        text = text.replace(secret, "[secret]")
    for pattern, replacement in _REDACTIONS:
        text = pattern.sub(replacement, text)
    return text


def _is_chatty(logger_name: str) -> bool:
    return logger_name.partition(".")[0] in _CHATTY


def _log_uncaught(kind: type[BaseException], error: BaseException | None, _: TracebackType | None) -> None:
    if not issubclass(kind, SystemExit | KeyboardInterrupt):
        log(logging.getLogger(__name__), "uncaught exception", logging.CRITICAL, exc_info=error or False)


class _Stderr(logging.Handler):
    """Writes to whatever stderr is at the moment: a progress display replaces it for a while."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            line = self.format(record)
        except Exception as error:
            # The stock error report would print the record's arguments unredacted.
            line = f'level=error logger={record.name} event="unprintable record" error={type(error).__name__}'
        try:
            sys.stderr.write(line + "\n")
            sys.stderr.flush()
        except (OSError, ValueError):
            pass  # A closed log must not stop a game.


class _Line(logging.Formatter):
    """Redacts each value, and quotes it so that no control character gets through."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        forms = {
            form
            for secret in secrets
            if len(secret) >= _SHORTEST_SECRET
            for form in (secret, quote(secret), quote_plus(secret), repr(secret)[1:-1])
        }
        # Longest first, or a secret that contains another would be left half shown.
        self._secrets = sorted(forms, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
        head = {"time": at, "level": record.levelname.lower(), "logger": record.name}
        # A list, so that a field cannot replace one of the first four.
        pairs = [*head.items(), ("event", record.getMessage()), *getattr(record, "fields", {}).items()]
        if record.exc_info and record.exc_info[0]:
            pairs.append(("traceback", self.formatException(record.exc_info)))
        if record.stack_info:
            pairs.append(("stack", record.stack_info))
        return " ".join(f"{name}={self._value(value)}" for name, value in pairs)

    def _value(self, value: object) -> str:
        if value is None or isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, bytes):
            value = value.decode(errors="backslashreplace")
        text = redact(str(value), self._secrets)
        if text.isprintable() and not _NEEDS_QUOTES.search(text):
            return text
        text = text.replace("\\", "\\\\").replace('"', '\\"')
        return '"' + "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text) + '"'
