"""Prints TypeScript declarations of all that the server gives the page: JSON, words and elements.

`check` runs this before `tsc`, so a script that uses a renamed field, route, word or id fails there.
"""

import json
import re
from collections.abc import Iterable
from importlib.resources import files
from typing import get_type_hints

from msgspec import inspect

from service.channels.browser.events import Update
from service.channels.browser.inbound import Posted
from service.channels.browser.page import GameOffer
from service.channels.browser.push_routes import PushSetup
from service.channels.browser.push_sender import Push
from service.channels.browser.screens import SCREENS
from service.channels.browser.sharing import OwnAddress
from service.channels.browser.wire import PageButton
from service.channels.browser.words import IN_SCRIPTS
from service.chat.buttons import Button
from service.table.history import Proof

ROUTES = {
    "/browser/address": OwnAddress,
    "/browser/push": PushSetup,
    **{re.sub(r":\w+", "", path): get_type_hints(screen)["return"] for path, screen in SCREENS.items()},
}
"""What each route answers to a GET."""
OTHER_STRUCTS = (Update, Posted, GameOffer, Proof, Push)


class Declarations:
    """Collects a declaration for each struct that `type_of` meets."""

    def __init__(self) -> None:
        self.by_struct: dict[type, str] = {}

    def type_of(self, info: inspect.Type) -> str:
        """The TypeScript for the JSON that msgspec writes for that type."""
        match info:
            case inspect.StrType():
                return "string"
            case inspect.IntType() | inspect.FloatType():
                return "number"
            case inspect.BoolType():
                return "boolean"
            case inspect.NoneType():
                return "null"
            case inspect.LiteralType(values=values):
                return union(map(json.dumps, values))
            case inspect.UnionType(types=types):
                return union(map(self.type_of, types))
            case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
                return f"Array<{self.type_of(item)}>"
            case inspect.TupleType(item_types=items):
                return f"[{', '.join(map(self.type_of, items))}]"
            case inspect.StructType(cls=struct) if struct is Button:
                return self.type_of(inspect.type_info(PageButton))
            case inspect.StructType(cls=struct):
                if struct not in self.by_struct:
                    self.by_struct[struct] = f"type {struct.__name__} = {self._shape(info)};"
                return struct.__name__
        raise NotImplementedError(f"write_types.py has no TypeScript for {info}")

    def _shape(self, info: inspect.StructType) -> str:
        may_omit = info.cls.__struct_config__.omit_defaults
        members = [
            f"{field.encode_name}{'?' if may_omit and not field.required else ''}: {self.type_of(field.type)}"
            for field in info.fields
        ]
        return f"[{', '.join(members)}]" if info.array_like else block(members)


def union(members: Iterable[str]) -> str:
    return " | ".join(members)


def block(members: Iterable[str]) -> str:
    return "{\n" + "".join(f"  {member};\n" for member in members) + "}"


def tags_by_id() -> list[str]:
    page = (files("service.channels.browser") / "page.html").read_text("utf-8")
    found = re.findall(r'<(\w+)[^>]* id="([\w-]+)"', page)
    return [f'"{name}": "{tag}"' for tag, name in found]


def main() -> None:
    declared = Declarations()
    routes = [f'"{path}": {declared.type_of(inspect.type_info(answer))}' for path, answer in ROUTES.items()]
    for struct in OTHER_STRUCTS:
        declared.type_of(inspect.type_info(struct))
    print(
        "// Written by write_types.py.\ndeclare namespace Server {",
        *declared.by_struct.values(),
        f"type Routes = {block(routes)};",
        f"type Word = {union(map(json.dumps, IN_SCRIPTS))};",
        f"type TagOfId = {block(tags_by_id())};",
        "}",
        sep="\n",
    )


if __name__ == "__main__":
    main()
