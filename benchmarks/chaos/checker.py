"""Replays the tables' logs against what was acknowledged and what Telegram saw."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from benchmarks.chaos.evidence import Entry, Evidence, Sent, StoredTable
from benchmarks.chaos.model import BrokenRule, Model, require

RESUME_WITHIN = 10.0

Kind = Literal["lost", "doubled", "invented", "reordered", "rules", "dice", "stuck", "untold", "slow"]


class Violation(NamedTuple):
    kind: Kind
    detail: str


@dataclass
class Verdict:
    violations: list[Violation] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    """How much was checked."""
    recoveries: list[tuple[str, float]] = field(default_factory=list)
    """Each strike, and the seconds until the last group was playing again."""


def check(evidence: Evidence, resume_within: float = RESUME_WITHIN) -> Verdict:
    return _Checker(evidence).verdict(resume_within)


class _Checker:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._verdict = evidence, Verdict()
        self._sent = {each.id: each for each in evidence.sent}
        self._models: dict[str, Model] = {}
        self._entries = [entry for table in evidence.tables.values() for entry in table.log]

    def verdict(self, resume_within: float) -> Verdict:
        self._verdict.violations += [
            *self._exactly_once(),
            *self._in_order(),
            *self._replayed(),
            *self._same_dice(),
            *self._groups_told(),
            *self._resumed(resume_within),
        ]
        return self._verdict

    def _exactly_once(self) -> Iterator[Violation]:
        logged = Counter(entry.input for entry in self._entries if entry.input.startswith("tg:"))
        acknowledged = set(self._evidence.acknowledged)
        self._verdict.counts["acknowledged inputs"] = len(acknowledged & self._sent.keys())
        for each in self._evidence.sent:
            if each.id not in acknowledged:
                yield Violation("stuck", f"{each.id} was never acknowledged")
            elif not logged[each.id]:
                yield Violation("lost", f"{each.id} ({each.command}) is in no log")
            elif logged[each.id] > 1:
                yield Violation("doubled", f"{each.id} ({each.command}) is logged {logged[each.id]} times")
        for input_id in logged.keys() - self._sent.keys():
            yield Violation("invented", f"{input_id} is logged, but was never sent")

    def _in_order(self) -> Iterator[Violation]:
        """One input precedes another in the same lane, or if it was acknowledged before that was sent."""
        sent_as = {each.id: n for n, each in enumerate(self._evidence.sent)}
        acknowledged_as = {each: n for n, each in reversed(list(enumerate(self._evidence.acknowledged)))}
        for code, table in self._evidence.tables.items():
            applied = [self._sent[entry.input] for entry in table.log if entry.input in self._sent]
            for n, second in enumerate(applied):
                for first in applied[:n]:
                    shares_lane = first.lane == second.lane and sent_as[second.id] < sent_as[first.id]
                    if shares_lane or acknowledged_as.get(second.id, math.inf) < first.acknowledged_before:
                        yield Violation("reordered", f"{code}: {first.command!r} overtook {second.command!r}")

    def _replayed(self) -> Iterator[Violation]:
        for code, table in self._evidence.tables.items():
            try:
                self._models[code] = model = self._replay(code, table)
            except BrokenRule as broken:
                yield Violation("rules", f"{code}: {broken}")
                continue
            self._verdict.counts.update(games=1, moves=model.moves)
            if not model.is_over:
                yield Violation("stuck", f"{code} stands still in round {model.round}")

    def _replay(self, code: str, table: StoredTable) -> Model:
        opening = self._sent.get(table.log[0].input) if table.log else None
        found = opening and re.fullmatch(r"(mia|liars) lives=(\d+)", opening.command)
        require(found, "the log does not begin with the table's opening")
        model = Model(found[1], int(found[2]), opening.player)
        for entry in table.log[1:]:
            if sent := self._sent.get(entry.input):
                self._judge(model, code, sent, entry)
            else:
                model.follow(entry.news)
            require(entry.moves == model.moves, f"{entry.moves} moves are counted, not {model.moves}")
        require(not model.round or table.lives == model.lives, f"lives are {table.lives}, not {model.lives}")
        return model

    def _judge(self, model: Model, code: str, sent: Sent, entry: Entry) -> None:
        require(sent.table in (None, code), f"{sent.id} was meant for table {sent.table}")
        if model.allows(sent.player, sent.command, sent.turn):
            require(not entry.refused, f"a legal {sent.command!r} was refused: {entry.refused}")
            model.obey(sent.player, sent.command, entry.news)
        else:
            require(entry.refused and not entry.news, f"an illegal {sent.command!r} was obeyed")
            self._verdict.counts["rightly refused"] += 1

    def _same_dice(self) -> Iterator[Violation]:
        """In a round, a seat is shown no more different cups than it rolled, the reveal included."""
        shown, written_to = defaultdict(list), set()
        for each in self._evidence.sightings:
            shown[each.table, each.round, each.player].append(each.dice)
            if each.by_message:
                written_to.add((each.table, each.round, each.player))
        for code, model in self._models.items():
            for number, seat, dice in model.revealed:
                shown[code, number, model.seats[seat]].append(dice)
            # While a computer player moves, a letter is held back, and the round may end before it goes.
            for number, seat in model.holdings if all(model.seats) else ():
                player = model.seats[seat]
                if player in self._evidence.reachable and (code, number, player) not in written_to:
                    yield Violation("untold", f"{code}: {player} was not sent the dice of round {number}")
        for (code, number, player), cups in shown.items():
            if player and (model := self._models.get(code)):
                rolled = model.holdings[number, model.seats.index(player)]
                self._verdict.counts["cups compared"] += rolled == 1 and len(cups) > 1
                if len(set(cups)) > rolled:
                    yield Violation("dice", f"{code}, round {number}: {player} had {sorted(set(cups))}")

    def _groups_told(self) -> Iterator[Violation]:
        """Every reveal and recap reaches the group, in order. A crash may repeat one."""
        owed, unreadable = defaultdict(list), set()
        for code, table in sorted(self._evidence.tables.items(), key=lambda item: _opened_at(item[1])):
            if model := self._models.get(code):
                owed[table.group] += model.announcements + [["🏆", f"at table {code}!"]] * model.is_over
            else:
                unreadable.add(table.group)
        for group in owed.keys() - unreadable:
            posts = [
                post for post in self._evidence.groups[group].posts if re.search("[🔔🏆]|for Mia,", post)
            ]
            remaining = iter(posts)
            for phrases in owed[group]:
                if not any(_holds(post, phrases) for post in remaining):
                    yield Violation("untold", f"group {group} did not see {phrases} in its place")
                    break
            for post in posts:
                if not any(_holds(post, phrases) for phrases in owed[group]):
                    yield Violation("invented", f"group {group} saw what no log holds: {post!r}")
            self._verdict.counts["reveals and recaps"] += len(owed[group])
            self._verdict.counts["of them sent twice"] += max(0, len(posts) - len(owed[group]))

    def _resumed(self, within: float) -> Iterator[Violation]:
        """A group plays again once an input sent after the strike is committed and the bot has answered."""
        committed_at = {entry.input: entry.at for entry in self._entries if not entry.refused}
        for strike in self._evidence.strikes:
            waits = {}
            for group, view in self._evidence.groups.items():
                later = (each for each in self._evidence.sent if each.group == group and each.at > strike.at)
                committed = next(
                    (committed_at[each.id] for each in later if each.id in committed_at), math.inf
                )
                seen = [*view.changed_at, math.inf][bisect_left(view.changed_at, committed)]
                hung = sum(max(0, min(end, seen) - max(start, strike.at)) for start, end in view.hangs)
                waits[group] = seen - strike.at - hung
            slowest = max(waits, key=waits.get)
            self._verdict.recoveries.append((strike.what, waits[slowest]))
            if waits[slowest] > within:
                detail = f"group {slowest} took {waits[slowest]:.1f} s after {strike.what} at {strike.at:.1f}"
                yield Violation("slow", detail)


def _opened_at(table: StoredTable) -> float:
    return table.log[0].at if table.log else 0


def _holds(post: str, phrases: list[str]) -> bool:
    return all(phrase in post for phrase in phrases)
