"""The Lua scripts. Each takes one JSON argument, and is atomic because it checks before it writes.

A line `-- uses NAME.lua` puts that file's functions in front of a script, and `K.NAME` is a key of keys.py.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha1
from importlib.resources import files
from typing import Any

import redis
from redis.exceptions import NoScriptError

from service.store import keys
from service.store.codec import encode

SHORTEST_WAIT = 0.01
"""Redis takes a wait that rounds to 0 for an endless one."""
_FILES = {
    file.name: file.read_text()
    for file in (files("service.store") / "lua").iterdir()
    if file.name.endswith(".lua")
}
"""Read at the start, as a crowd of connections may later leave no file descriptor."""
_PRELUDE = f"local OF_THE_PROCESSES = ' {' '.join(keys.OF_THE_PROCESSES)} '"
# With two scripts, the second is run for the last argument.
_FOR_EACH_ARGUMENT = """
local results = {}
for n, argument in ipairs(ARGV) do
  given = cjson.decode(argument)
  results[n] = scripts[n == #ARGV and #scripts or 1]() or false
end
return results
"""


@dataclass(slots=True)
class FollowUp:
    """A script that runs in the same step as another. That spares a round trip and a synced write."""

    name: str
    arguments: Mapping[str, Any]
    answer: Any = None


@cache
def _source(name: str) -> str:
    lua = _FILES[f"{name}.lua"]
    return re.sub(r"\bK\.([A-Z_]+)", lambda found: f"('{getattr(keys, found[1])}')", lua)


@cache
def _whole(names: tuple[str, ...]) -> str:
    scripts = list(map(_source, names))
    used = re.findall(r"^-- uses (\w+)\.lua$", "\n".join(scripts), re.MULTILINE)
    shared = map(_source, dict.fromkeys(["common", *used]))
    functions = ", ".join(f"function()\n{script}\nend" for script in scripts)
    return "\n".join((_PRELUDE, *shared, f"local scripts = {{{functions}}}", _FOR_EACH_ARGUMENT))


@cache
def _digest(names: tuple[str, ...]) -> str:
    return sha1(_whole(names).encode()).hexdigest()


class Scripts:
    def __init__(self, client: redis.Redis) -> None:
        self._client = client
        self._loaded: dict[tuple[str, ...], str] = {}
        """The digests that the store gave for the scripts that it lacked. The in-process one has its own."""

    def run(self, name: str, /, **arguments: Any) -> Any:
        return self.run_each(name, [arguments])[0]

    def run_each(
        self, name: str, arguments: Sequence[Mapping[str, Any]], then: FollowUp | None = None
    ) -> list[Any]:
        """Run a script once for each of these, in order, as one step and one round trip."""
        if then is None:
            return self._run((name,), arguments)
        *results, then.answer = self._run((name, then.name), [*arguments, then.arguments])
        return results

    def run_when_woken(self, queue: str, seconds: float, name: str, /, **arguments: Any) -> Any:
        """Run a script once the queue is woken, or after `seconds`. Waiting first would cost a round trip."""
        wait = ("BLPOP", keys.WAKE_UP + queue, max(SHORTEST_WAIT, seconds))
        return self._run((name,), [arguments], wait)[0]

    def _run(self, names: tuple[str, ...], arguments: Sequence[Any], *first: Sequence[Any]) -> list[Any]:
        words = [0, *map(encode, arguments)]
        try:
            return self._last_answer([*first, ("EVALSHA", self._loaded.get(names) or _digest(names), *words)])
        except NoScriptError:
            self._loaded[names] = str(self._client.script_load(_whole(names)))
            return self._last_answer([("EVALSHA", self._loaded[names], *words)])

    def _last_answer(self, commands: Sequence[Sequence[Any]]) -> list[Any]:
        """Sends them on a bare connection. The client's pipelines and tracing cost more than the script."""
        pool = self._client.connection_pool
        connection: Any = pool.get_connection()
        try:
            connection.send_packed_command(connection.pack_commands(commands))
            try:
                for _ in commands[1:]:
                    connection.read_response()
            except redis.ResponseError:
                connection.disconnect()  # The last answer is still unread.
                raise
            answer: list[Any] = connection.read_response()
            return answer
        finally:
            pool.release(connection)
