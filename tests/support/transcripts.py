"""Transcripts that are checked in, so that a change of wording is a readable diff."""

import os
from pathlib import Path

FOLDER = Path(__file__).parent.with_name("transcripts")
REWRITE = bool(os.environ.get("REWRITE_TRANSCRIPTS"))


def keep(name, transcript):
    """For a run with real dice, which cannot be repeated."""
    if REWRITE:
        (FOLDER / f"{name}.txt").write_text(transcript, encoding="utf-8")


def compare(name, transcript):
    keep(name, transcript)
    expected = (FOLDER / f"{name}.txt").read_text(encoding="utf-8")
    assert transcript.splitlines() == expected.splitlines(), "if this is meant, run `make transcripts`"
