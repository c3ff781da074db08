"""The long chaos run: every set-up, as figures."""

import math
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable
from multiprocessing.synchronize import Event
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
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class EvenPacer:
    """Spreads a set-up's faults evenly over its inputs."""

    def __init__(self, setup: Setup, scale: float, stop: Event) -> None:
        self._setup, self._scale, self._stop, self._parent = setup, scale, stop, os.getppid()
        self._inputs, self._last_input_at = 0, time.time()

    def pause(self, inputs: int) -> float:
        if inputs > self._inputs:
            self._inputs, self._last_input_at = inputs, time.time()
        return _QUICK if self._setup.has_redis else _SLOW

    def await_next_strike(self, faults: int, sleep: Callable[[float], None]) -> bool:
        setup = self._setup
        progress = min(faults / setup.quota, self._scale)
        while self._inputs < setup.inputs * progress and not self._must_end:
            sleep(0.2)
        print(f"{setup.name}: {self._inputs:,} inputs, {faults} faults", file=sys.stderr, flush=True)
        return progress < self._scale and not self._must_end

    @property
    def _must_end(self) -> bool:
        is_stalled = time.time() - self._last_input_at > _STALLED_AFTER
        return is_stalled or self._stop.is_set() or os.getppid() != self._parent


def measure(
    folder: Path, scale: float, seed: int = 1, only: tuple[str, ...] = (), minutes: float | None = None
) -> list[Figure]:
    """A `folder` that holds a run already is only checked."""
    if not any((folder / setup.name).exists() for setup in SETUPS):
        setups = [setup for setup in SETUPS if not only or setup.name in only]
        _run_all(setups, folder, scale, seed, time.time() + 60 * (minutes or math.inf))
    return _figures(folder, scale, only)


def _run_all(waiting: list[Setup], folder: Path, scale: float, seed: int, ends_at: float) -> None:
    """At `ends_at` or a signal the faults stop, and the games are played out. A second signal drops them."""
    context, signals, running = multiprocessing.get_context("fork"), list[float](), []
    stop = context.Event()
    handlers = {each: signal.signal(each, lambda *_: signals.append(time.time())) for each in _SIGNALS}
    while running or waiting:
        if not stop.is_set() and (signals or time.time() > ends_at):
            print("Stopping: the games are played out. Ctrl-C drops them.", file=sys.stderr, flush=True)
            stop.set()
            waiting, stopped_at = [], time.time()
        if stop.is_set() and any(at > stopped_at + 1 for at in signals):
            for process in running:
                process.terminate()
            signals.clear()
        while waiting and len(running) < AT_ONCE:
            running.append(context.Process(target=_run_one, args=(waiting.pop(0), folder, scale, seed, stop)))
            running[-1].start()
        time.sleep(0.2)
        running = [process for process in running if process.is_alive()]
    for each, handler in handlers.items():
        signal.signal(each, handler)


def _run_one(setup: Setup, folder: Path, scale: float, seed: int, stop: Event) -> None:
    os.setsid()  # Or the terminal's Ctrl-C would end the service too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    (folder / setup.name).mkdir(parents=True)
    try:
        run(setup, folder / setup.name, EvenPacer(setup, scale, stop), seed)
    except Exception:  # It leaves no evidence, which the figures count.
        traceback.print_exc()


def _figures(folder: Path, scale: float, only: tuple[str, ...]) -> list[Figure]:
    shown, problems, broken, cpu = [], [], 0, []
    counts, faults, waits = Counter[str](), Counter[str](), defaultdict(list)
    setups = [setup for setup in SETUPS if not only or setup.name in only]
    places = [folder / setup.name for setup in setups if (folder / setup.name).is_dir()]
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
        cpu.append(evidence.cpu)
        for strike, seconds in verdict.recoveries:
            waits[strike.is_ours, strike.what].append(seconds)
        sizes = f"{verdict.counts['acknowledged inputs']:,} / {sum(evidence.faults.values())}"
        shown.append(Figure(f"{place.name}: inputs / faults", sizes))
        problems += [(place.name, *violation) for violation in verdict.violations]
        (place / "violations.txt").write_text("".join(f"{k}: {detail}\n" for k, detail in verdict.violations))
    inputs, set_aside = counts.pop("acknowledged inputs", 0), counts.pop("inputs set aside", 0)
    crashes, by_kind = counts.pop("processes that ended by themselves", 0), defaultdict(list)
    cpu_each = " / ".join(f"{1000 * sum(part) / max(inputs, 1):.1f}" for part in zip(*cpu, strict=True))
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
        Figure("CPU an input: the service / the run itself", f"{cpu_each} ms"),
        none_of("processes that ended by themselves", crashes),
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
