"""Finding the settings' text in the environment and in a `.env` file, however it was saved.

pydantic-settings' sources would expand a `${...}` in a secret, skip a broken line, and take a desktop's
BROWSER for a field of that name.
"""

import io
import json
import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from dotenv.parser import parse_stream

_PREFIX = "DICECUP_"
PREFIXED = {"data_dir", "timezone", "rate_limits", "invite_only"}
"""The fields whose names take the prefix. A channel adds its own."""
_LARGEST_FILE = 256 * 1024
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_QUOTED = re.compile("[\"'`‘’‚“”„](.*)[\"'`‘’“”]")
_NAME = re.compile(r"[A-Za-z_][\w.-]{0,63}", re.ASCII)
# Kubernetes sets these for a service that is itself called dicecup.
_SERVICE_LINK = re.compile(r"_SERVICE_(HOST|PORT)|_PORT_\d+_")


class SettingsError(Exception):
    """One line that names the setting and holds no secret."""


def env_name(field: str) -> str:
    return (_PREFIX if field in PREFIXED else "") + field.upper()


def from_environment(environ: Mapping[str, str], fields: Collection[str]) -> dict[str, str]:
    """The settings' text in the environment, by field. Empty values are left out."""
    known = {env_name(field): field for field in fields}
    found = {}
    # Upper case sorts first and so, read last, wins.
    for given in sorted(environ, reverse=True):
        name, value = given.upper(), _bare(environ[given])
        if value and name in known:
            found[known[name]] = value
        elif (
            value
            and name.startswith(_PREFIX)
            and not (_SERVICE_LINK.search(name) or value.startswith("tcp:"))
        ):
            raise _unknown(name, known)
    return found


def from_file(path: Path, fields: Collection[str]) -> dict[str, str]:
    """The settings' text in a file, by field. Other programs may share it: only near misses are refused."""
    known = {env_name(field): field for field in fields}
    values = {name: value for name, value in _assignments(path) if value}
    unset = [name for name in known if name not in values]
    for name, value in values.items():
        missed = _PREFIX + name in unset or get_close_matches(name, unset, cutoff=0.85)
        if name not in known and (name.startswith(_PREFIX) or missed):
            raise _unknown(name, known)
        if name in known and "\N{REPLACEMENT CHARACTER}" in value:
            raise SettingsError(f"{name} has a character that cannot be read. Save {path} as UTF-8.")
    return {known[name]: value for name, value in values.items() if name in known}


def _unknown(name: str, known: Collection[str]) -> SettingsError:
    rest = name.removeprefix(_PREFIX)
    stems = {each.removeprefix(_PREFIX): each for each in known}
    near = get_close_matches(rest, stems, n=1)
    advice = f"Did you mean {stems[near[0]]}?" if near else "Remove it or mend its name."
    return SettingsError(f"{name if _NAME.fullmatch(name) else ascii(name)} is not a setting. {advice}")


def _bare(value: str) -> str:
    """The value without quotes and spaces kept by a dashboard, `docker --env-file` or a word processor."""
    value = _INVISIBLE.sub("", value).strip()
    return quoted[1].strip() if (quoted := _QUOTED.fullmatch(value)) else value


def _assignments(path: Path) -> Iterator[tuple[str, str]]:
    text = _INVISIBLE.sub("", _read(path))
    # The parser would take the comment in `NAME= # comment` for a value.
    text = re.sub(r"(?m)^([^=\n]*=)[^\S\n]+#.*", r"\1", text)
    for binding in parse_stream(io.StringIO(text)):
        if binding.key is None and not binding.error:
            continue
        if binding.key is None or binding.value is None or not _NAME.fullmatch(binding.key):
            source = binding.original.string
            line = binding.original.line + source[: len(source) - len(source.lstrip())].count("\n")
            # The line may be a pasted token, so it is not quoted.
            raise SettingsError(f"Line {line} of {path} must read NAME=value, or start with #.")
        yield re.sub(r"[.-]", "_", binding.key.upper()), _bare(binding.value)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(_LARGEST_FILE + 1)
    except (FileNotFoundError, IsADirectoryError):  # A virtual environment may be called .env too.
        return ""
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
    if len(raw) > _LARGEST_FILE:
        raise SettingsError(f"{path} is larger than {_LARGEST_FILE // 1024} KB, so it is no settings file.")
    text = raw.decode(json.detect_encoding(raw), errors="replace")
    return re.sub(r"\r+\n?", "\n", text).removesuffix("\x1a")
