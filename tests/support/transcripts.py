"""Transcripts that are checked in, so that a change of wording is a readable diff."""

import os
from pathlib import Path

FOLDER = Path(__file__).parent.with_name("transcripts")
REWRITE = bool(os.environ.get("REWRITE_TRANSCRIPTS"))


def compare(name, transcript):
    file = FOLDER / f"{name}.txt"
    if REWRITE:
        file.write_text(transcript, encoding="utf-8")
    expected = file.read_text(encoding="utf-8")
    assert transcript.splitlines() == expected.splitlines(), "if this is meant, run `make transcripts`"
