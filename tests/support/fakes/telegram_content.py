"""Reads a bot message's text and keyboard as strictly as the Bot API does."""

import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tests.support.fakes.base import Refused, utf16_length

ENTITY_TYPES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    "code": "code",
    "pre": "pre",
    "a": "text_link",
    "blockquote": "blockquote",
    "tg-spoiler": "spoiler",
    "tg-time": "date_time",
}
# Telegram knows only these names, and shows any other, such as &nbsp;, as it was written.
NAMED_CHARACTERS = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
CHARACTER = re.compile(r"&(lt|gt|amp|quot|#\d{1,6}|#x[0-9a-fA-F]{1,5});")
TAG_NAME = re.compile(r"<(/?)([^\s>]*)")
ATTRIBUTE = r"""\s+([\w-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[\w.-]+))?"""
TAG_REST = re.compile(rf"(?:{ATTRIBUTE})*\s*>")
MENTION = re.compile(r"tg://user\?id=(\d+)")
DETECTED = re.compile(r"(?<!\w)[@/#]\w+|\w+://\S+|[\w@.-]+\.[a-z]{2,}\b\S*|\+\d[\d ]{6,}\d")


def bad_request(description, **details):
    return Refused(400, f"Bad Request: {description}", **details)


@dataclass(frozen=True)
class Button:
    label: str
    data: str | None = None
    url: str | None = None
    style: str | None = None
    app: str | None = None  # The address of the Mini App that it opens.

    def to_json(self):
        fields = {"text": self.label, "callback_data": self.data, "url": self.url, "style": self.style}
        fields["web_app"] = self.app and {"url": self.app}
        return {name: value for name, value in fields.items() if value is not None}


@dataclass(frozen=True)
class Content:
    """Equal contents look the same to a reader, whatever markup made them."""

    text: str
    entities: tuple = ()
    buttons: tuple = ()
    html: str = field(default="", compare=False)
    file: tuple | None = None  # Its name and its bytes. The text is then its caption.
    is_photo: bool = False
    preview: str | None = None


def read_content(params):
    source, mode = str(params.get("text", "")), params.get("parse_mode", "")
    if mode.lower() not in ("", "html"):
        raise bad_request("unsupported parse_mode")
    text, entities = _parse_html(source.strip()) if mode else (source, ())
    if not text.strip():
        raise bad_request("text must be non-empty" if source.strip() else "message text is empty")
    if utf16_length(text.strip()) > 4096:
        raise bad_request("message is too long")
    preview = params.get("link_preview_options", {}).get("url")
    if preview and not _is_public_link(preview):
        raise bad_request("WEBPAGE_URL_INVALID")
    return Content(text.strip(), entities, read_keyboard(params), source, preview=preview)


def _unescape(source):
    def character(match):
        name = match[1]
        return NAMED_CHARACTERS.get(name) or chr(int(name[2:], 16) if name[1] == "x" else int(name[1:]))

    return CHARACTER.sub(character, source)


def _unparsable(reason):
    return bad_request(f"can't parse entities: {reason}")


def _parse_html(source):
    text, entities, open_tags, position = "", [], [], 0
    while tag := TAG_NAME.search(source, position):
        text += _unescape(source[position : tag.start()])
        closing, name = tag[1], tag[2].lower()
        where = f"at byte offset {len(source[: tag.start()].encode())}"
        if not closing and name not in ENTITY_TYPES:
            raise _unparsable(f'Unsupported start tag "{name}" {where}')
        if not (rest := TAG_REST.match(source, tag.end())):
            raise _unparsable(f"Unclosed {'end' if closing else 'start'} tag {where}")
        position = rest.end()
        if not closing:
            open_tags.append((name, _entity(name, rest[0], utf16_length(text))))
            continue
        if not open_tags:
            raise _unparsable(f"Unexpected end tag {where}")
        expected, entity = open_tags.pop()
        if name != expected:
            raise _unparsable(f'Unmatched end tag {where}, expected "</{expected}>", found "</{name}>"')
        if length := utf16_length(text) - entity["offset"]:
            entities.append({**entity, "length": length})
    if open_tags:
        raise _unparsable(f'Can\'t find end tag corresponding to start tag "{open_tags[-1][0]}"')
    return text + _unescape(source[position:]), tuple(sorted(entities, key=lambda entity: entity["offset"]))


def _entity(name, rest, offset):
    attributes = {key: _unescape(value.strip("\"'")) for key, value in re.findall(ATTRIBUTE, rest)}
    entity = {"type": ENTITY_TYPES[name], "offset": offset}
    if name == "a":
        entity["url"] = attributes.get("href", "")
    if name == "tg-time":
        unix, layout = attributes.get("unix", ""), attributes.get("format", "")
        if not unix.isdecimal() or not re.fullmatch(r"r|w?[dD]?[tT]?", layout):
            raise _unparsable("Invalid date format used")
        entity |= {"unix_time": int(unix), "date_time_format": layout}
    return entity


def mentioned(content):
    links = (MENTION.fullmatch(entity.get("url", "")) for entity in content.entities)
    return [int(link[1]) for link in links if link]


def detected(content):
    """The mentions, commands, tags, links and phone numbers that Telegram finds outside code."""
    code = [
        range(entity["offset"], entity["offset"] + entity["length"])
        for entity in content.entities
        if entity["type"] in ("code", "pre")
    ]
    return [
        found[0]
        for found in DETECTED.finditer(content.text)
        if not any(utf16_length(content.text[: found.start()]) in span for span in code)
    ]


def read_keyboard(params):
    rows = [row for row in params.get("reply_markup", {}).get("inline_keyboard", []) if row]
    if any(len(row) > 8 for row in rows) or sum(map(len, rows)) > 100:
        raise bad_request("reply markup is too long")
    return tuple(tuple(map(_read_button, row)) for row in rows)


def _read_button(fields):
    app = fields.get("web_app", {}).get("url")
    button = Button(fields.get("text", ""), *map(fields.get, ("callback_data", "url", "style")), app)
    unreadable = "can't parse inline keyboard button: "
    if not button.label:
        raise bad_request(unreadable + 'Can\'t find field "text"')
    if not (button.data or button.url or app):
        raise bad_request(unreadable + "Text buttons are unallowed in the inline keyboard")
    if button.style not in (None, "primary", "success", "danger"):
        raise bad_request(unreadable + "Invalid button style specified")
    if button.data and len(button.data.encode()) > 64:
        raise bad_request("BUTTON_DATA_INVALID")
    if button.url and not _is_public_link(button.url):
        raise bad_request(f"inline keyboard button URL '{button.url}' is invalid: Wrong HTTP URL")
    if app and not (app.startswith("https://") and _is_public_link(app)):
        raise bad_request(
            f"inline keyboard button Web App URL '{app}' is invalid: Only HTTPS links are allowed"
        )
    return button


def check_keyboard(content, is_private):
    if not is_private and any(button.app for row in content.buttons for button in row):
        raise bad_request("BUTTON_TYPE_INVALID")


def _is_public_link(url):
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    if parts.scheme not in ("http", "https", "tg") or not parts.hostname or " " in url:
        return False
    try:
        return ipaddress.ip_address(parts.hostname).is_global
    except ValueError:
        return parts.scheme == "tg" or "." in parts.hostname
