"""The Lua scripts. Each takes one JSON argument, and is atomic because it checks before it writes.

A line `-- uses NAME.lua` puts that file's functions in front of a script.
"""

import re
from importlib.resources import files
from typing import Any

import redis
from redis.commands.core import Script

from service.store import keys
from service.store.codec import encode

_FOLDER = files("service.store") / "lua"
_KEYS = ", ".join(f"{name}='{key}'" for name, key in vars(keys).items() if name.isupper())


def _source(name: str) -> str:
    return (_FOLDER / f"{name}.lua").read_text()


class Scripts:
    def __init__(self, client: redis.Redis) -> None:
        self._client = client
        self._loaded: dict[str, Script] = {}

    def run(self, name: str, /, **arguments: Any) -> Any:
        if name not in self._loaded:
            script = _source(name)
            shared = ("common", *re.findall(r"^-- uses (\w+)\.lua$", script, re.MULTILINE))
            parts = (f"local K = {{{_KEYS}}}", *map(_source, shared), script)
            self._loaded[name] = self._client.register_script("\n".join(parts))
        return self._loaded[name](args=[encode(arguments)])
