"""The last release, unpacked from git, so that a benchmark can run it beside the working tree.

Both run on this Python and its libraries. A `tree` is the folder whose `dicecup` a process imports.
"""

import atexit
import compileall
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

RELEASE = "efa82bd"
OURS = Path(__file__).parents[2]


@cache
def both_trees() -> tuple[Path, Path]:
    """Ours, and the release's. Both are compiled, so that no start pays for that."""
    release = Path(tempfile.mkdtemp(prefix="dicecup-release-"))
    atexit.register(shutil.rmtree, release)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=OURS, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"This benchmark needs commit {RELEASE}, so run it in a full clone.")
    subprocess.run(["tar", "-x"], cwd=release, input=archive.stdout, check=True)
    for tree in (OURS, release):
        for package in ("engine", "service", "workers"):
            compileall.compile_dir(tree / package, quiet=1)
    return OURS, release
