"""JSON for the page. Each button gains its table and its command here, so no script takes its data apart."""

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace
from starlette.responses import Response

from service.channels.browser.headers import PRIVATE
from service.chat.buttons import Button, read_button
from service.table.marks import unmarked


class PageButton(Button, frozen=True):
    """A button as the page gets it. It is never stored."""

    table: str | None = None
    command: tuple[str, ...] = ()
    """Its words, as in `("bid", "3", "5")`. Empty for a link."""


def encode(value: object) -> bytes:
    return unmarked(msgspec.json.encode(_with_page_buttons(value)).decode()).encode()


def response(value: object) -> Response:
    return Response(encode(value), headers=PRIVATE, media_type="application/json")


def _with_page_buttons(value: object) -> object:
    """A copy of `value` in which every button, however deep, is a `PageButton`."""
    match value:
        case list() | tuple():
            return [_with_page_buttons(item) for item in value]
        case Button():
            target, command = read_button(value.data) or (None, "")
            table = target.code if target else None
            return PageButton(**asdict(value), table=table, command=tuple(command.split()))
        case Struct():
            return replace(value, **{name: _with_page_buttons(item) for name, item in asdict(value).items()})
    return value
