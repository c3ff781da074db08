"""The Lua scripts. Each takes one JSON argument, and is atomic because it checks before it writes."""

from importlib.resources import files
from typing import Any

import redis
from redis.commands.core import Script

from service.store import keys
from service.store.codec import encode

_FOLDER = files("service.store") / "lua"
_KEYS = ", ".join(f"{name}='{key}'" for name, key in vars(keys).items() if name.isupper())


class Scripts:
    def __init__(self, client: redis.Redis) -> None:
        self._client = client
        self._loaded: dict[str, Script] = {}

    def run(self, name: str, /, **arguments: Any) -> Any:
        if name not in self._loaded:
            parts = (
                f"local K = {{{_KEYS}}}",
                *((_FOLDER / f"{each}.lua").read_text() for each in ("common", name)),
            )
            self._loaded[name] = self._client.register_script("\n".join(parts))
        return self._loaded[name](args=[encode(arguments)])
