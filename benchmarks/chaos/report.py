"""The long chaos run: every set-up, as figures."""

import multiprocessing
import sys
import time
import traceback
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

import msgspec

from benchmarks.chaos.checker import RESUME_WITHIN, check
from benchmarks.chaos.evidence import Evidence
from benchmarks.chaos.run import EVIDENCE, run
from benchmarks.chaos.setups import SETUPS, Setup
from benchmarks.figures import Figure, none_of

AT_ONCE = 3
"""More set-ups than this starve two cores, and a process then takes a minute to start."""
_QUICK, _SLOW = 0.1, 0.3
_STALLED_AFTER = 180.0
_VIOLATIONS_SHOWN = 10


class EvenPacer:
    """Spreads a set-up's faults evenly over its inputs."""

    def __init__(self, setup: Setup, scale: float) -> None:
        self._setup, self._scale = setup, scale
        self._inputs, self._last_input_at = 0, time.time()

    def pause(self, inputs: int) -> float:
        if inputs > self._inputs:
            self._inputs, self._last_input_at = inputs, time.time()
        return _QUICK if self._setup.has_redis else _SLOW

    def await_next_strike(self, faults: int) -> bool:
        setup = self._setup
        progress = min(faults / setup.quota, self._scale)
        while self._inputs < setup.inputs * progress and not self._is_stalled:
            time.sleep(0.2)
        print(f"{setup.name}: {self._inputs:,} inputs, {faults} faults", file=sys.stderr, flush=True)
        return progress < self._scale and not self._is_stalled

    @property
    def _is_stalled(self) -> bool:
        return time.time() - self._last_input_at > _STALLED_AFTER


def measure(folder: Path, scale: float, seed: int = 1, only: tuple[str, ...] = ()) -> list[Figure]:
    """A `folder` that holds a run already is only checked."""
    if not any((folder / setup.name).exists() for setup in SETUPS):
        _run_all(folder, scale, seed, only)
    return _figures(folder, scale)


def _run_all(folder: Path, scale: float, seed: int, only: tuple[str, ...]) -> None:
    setups = [(setup, folder, scale, seed) for setup in SETUPS if not only or setup.name in only]
    with multiprocessing.get_context("fork").Pool(AT_ONCE, maxtasksperchild=1) as pool:
        pool.starmap(_run_one, setups, chunksize=1)


def _run_one(setup: Setup, folder: Path, scale: float, seed: int) -> None:
    (folder / setup.name).mkdir(parents=True)
    try:
        run(setup, folder / setup.name, EvenPacer(setup, scale), seed)
    except Exception:  # It leaves no evidence, which the figures count.
        traceback.print_exc()


def _figures(folder: Path, scale: float) -> list[Figure]:
    shown, problems, broken = [], [], 0
    counts, faults, waits = Counter[str](), Counter[str](), defaultdict(list)
    setups = [setup for setup in SETUPS if (folder / setup.name).is_dir()]
    places = [folder / setup.name for setup in setups]
    # Several set-ups keep both cores busy, and a process then takes as long to start as they let it.
    is_alone = len(places) == 1
    for place in places:
        if not (place / EVIDENCE).exists():
            broken += 1
            continue
        evidence = msgspec.json.decode((place / EVIDENCE).read_bytes(), type=Evidence)
        verdict = check(evidence, resume_within=float("inf"))
        counts.update(verdict.counts)
        counts.update(evidence.counts)
        faults.update(evidence.faults)
        for strike, seconds in verdict.recoveries:
            waits[strike.is_ours, strike.what].append(seconds)
        sizes = f"{verdict.counts['acknowledged inputs']:,} / {sum(evidence.faults.values())}"
        shown.append(Figure(f"{place.name}: inputs / faults", sizes))
        problems += [(place.name, *violation) for violation in verdict.violations]
        (place / "violations.txt").write_text("".join(f"{k}: {detail}\n" for k, detail in verdict.violations))
    inputs, set_aside = counts.pop("acknowledged inputs", 0), counts.pop("inputs set aside", 0)
    by_kind = defaultdict(list)
    for name, kind, detail in problems:
        by_kind[kind].append(Figure(f"{kind}, {name}: {detail}", ""))
    return [
        _at_least("acknowledged inputs", inputs, round(sum(each.inputs for each in setups) * scale)),
        _at_least("faults", faults.total(), round(sum(each.quota for each in setups) * scale)),
        *shown,
        *(Figure(what, f"{count:,}") for what, count in [*sorted(faults.items()), *sorted(counts.items())]),
        *(
            _recovery(what, seconds, is_ours and is_alone)
            for (is_ours, what), seconds in sorted(waits.items())
        ),
        none_of("set-ups that broke off", broken),
        none_of("inputs set aside", set_aside),
        none_of("violations", len(problems)),
        *(figure for some in by_kind.values() for figure in some[:_VIOLATIONS_SHOWN]),
    ]


def _at_least(what: str, count: int, least: int) -> Figure:
    return Figure(what, f"{count:,}", f"at least {least:,}", count >= least)


def _recovery(what: str, seconds: list[float], has_target: bool) -> Figure:
    return Figure(
        f"after {what}, median / worst of {len(seconds)}",
        f"{median(seconds):.1f} / {max(seconds):.1f} s",
        f"{RESUME_WITHIN:.0f} s" if has_target else "",
        max(seconds) <= RESUME_WITHIN or not has_target,
    )
