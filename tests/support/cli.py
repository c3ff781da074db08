"""Running a `dicecup` command in the test's own process, which saves a second of imports each time."""

import contextlib
import io
from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner

from service.store.export_file import reading
from workers.cli import main

FIXTURE = Path(__file__).parent.parent / "fixtures" / "format-1.jsonl"


def dicecup(folder, *words, input=None, **settings):
    """In `folder`, so that no developer's .env or data is met. `settings` are environment variables."""
    env = {"DICECUP_DATA_DIR": str(folder / "data")} | settings
    with contextlib.chdir(folder):
        return CliRunner().invoke(main, list(map(str, words)), input, env, catch_exceptions=False)


def read(content):
    with reading(io.BufferedReader(io.BytesIO(content))) as export:
        return replace(export, items=list(export.items))


def records(export):
    return {item.key for item in export.items if item.is_record}
