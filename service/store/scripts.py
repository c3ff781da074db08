"""The Lua scripts. Each takes one JSON argument, and is atomic because it checks before it writes.

A line `-- uses NAME.lua` puts that file's functions in front of a script.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import redis
from redis.commands.core import Script
from redis.exceptions import NoScriptError

from service.store import keys
from service.store.codec import encode

SHORTEST_WAIT = 0.01
"""Redis takes a wait that rounds to 0 for an endless one."""
_FOLDER = files("service.store") / "lua"
_READS = (
    "EXISTS GET HGET HGETALL HMGET KEYS LINDEX LLEN LPOS LRANGE SISMEMBER TTL TYPE "
    "ZCARD ZCOUNT ZRANGE ZRANGEBYSCORE ZSCORE"
)
_TABLES = {
    "K": [f"{name}='{key}'" for name, key in vars(keys).items() if name.isupper() and isinstance(key, str)],
    "OF_THE_PROCESSES": [f"['{prefix}']=true" for prefix in keys.OF_THE_PROCESSES],
    "READS": [f"{verb}=true" for verb in _READS.split()],
}
_PRELUDE = "\n".join(f"local {name} = {{{', '.join(fields)}}}" for name, fields in _TABLES.items())
_FOR_EACH_ARGUMENT = """
local results = {}
for n, argument in ipairs(ARGV) do
  given = cjson.decode(argument)
  results[n] = script() or false
end
return results
"""


@cache
def _source(name: str) -> str:
    return (_FOLDER / f"{name}.lua").read_text()


class Scripts:
    def __init__(self, client: redis.Redis) -> None:
        self._client = client
        self._loaded: dict[str, Script] = {}

    def run(self, name: str, /, **arguments: Any) -> Any:
        return self.run_each(name, [arguments])[0]

    def run_each(self, name: str, arguments: Sequence[Mapping[str, Any]]) -> list[Any]:
        """Run a script once for each of these, in order, as one step and one round trip."""
        results: list[Any] = self._script(name)(args=list(map(encode, arguments)))
        return results

    def run_when_woken(self, queue: str, seconds: float, name: str, /, **arguments: Any) -> Any:
        """Run a script once the queue is woken, or after `seconds`. Waiting first would cost a round trip."""
        pipeline = self._client.pipeline(transaction=False)
        pipeline.blpop([keys.WAKE_UP + queue], max(SHORTEST_WAIT, seconds))
        # Given the `Script`, a pipeline would first ask whether Redis knows it.
        pipeline.evalsha(self._script(name).sha, 0, encode(arguments))
        try:
            return pipeline.execute()[1][0]
        except NoScriptError:
            return self.run(name, **arguments)

    def _script(self, name: str) -> Script:
        if name not in self._loaded:
            script = _source(name)
            shared = ("common", *re.findall(r"^-- uses (\w+)\.lua$", script, re.MULTILINE))
            body = f"local function script()\n{script}\nend"
            parts = (_PRELUDE, *map(_source, shared), body, _FOR_EACH_ARGUMENT)
            self._loaded[name] = self._client.register_script("\n".join(parts))
        return self._loaded[name]
