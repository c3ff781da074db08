"""Replays the tables' logs against what was acknowledged and what the players saw."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from benchmarks.chaos.evidence import Entry, Evidence, Sent, StoredTable, Strike
from benchmarks.chaos.model import BrokenRule, Model, require
from benchmarks.chaos.timeouts import first_notice, outages_in, time_given

RESUME_WITHIN = 10.0

Kind = Literal[
    "lost",
    "doubled",
    "invented",
    "reordered",
    "rules",
    "dice",
    "stuck",
    "untold",
    "slow",
    "leak",
    "unwarned",
    "hurried",
]

_PLAYERS_INPUTS = ("tg:", "sms:", "web:")
_OPENING = re.compile(r"(mia|liars) lives=(\d+) turn=(\d+)s timeout=(\w+) quiet=off cups=(\d)")
_ANNOUNCEMENT = re.compile("[🔔🏆]|for Mia,|time and loses")
_TOO_EARLY = ("SENT_TOO_EARLY", "NOT_TOLD")
"""A typed move names no turn, so one that is legal may still be refused as meant for an earlier one."""


class Violation(NamedTuple):
    kind: Kind
    detail: str


@dataclass
class Verdict:
    violations: list[Violation] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    """How much was checked."""
    recoveries: list[tuple[Strike, float]] = field(default_factory=list)
    """Each strike, and the seconds until the last party was playing again."""


def check(evidence: Evidence, resume_within: float = RESUME_WITHIN) -> Verdict:
    return _Checker(evidence).verdict(resume_within)


class _Checker:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._verdict = evidence, Verdict()
        self._sent = {each.id: each for each in evidence.sent}
        self._models: dict[str, Model] = {}
        self._openings: dict[str, Sent] = {}
        self._entries = [
            entry
            for code, table in evidence.tables.items()
            for entry in table.log
            if self._command_of(code, entry) or entry.input not in self._sent
        ]

    def verdict(self, resume_within: float) -> Verdict:
        self._verdict.violations += [
            *self._exactly_once(),
            *self._in_order(),
            *self._replayed(),
            *self._same_dice(),
            *self._groups_told(),
            *self._parties_done(),
            *self._secrets_kept(),
            *self._timeouts_fair(),
            *self._resumed(resume_within),
        ]
        return self._verdict

    def _command_of(self, code: str, entry: Entry) -> Sent | None:
        """A move at one table also tells its player's other tables that they are back, under its own id."""
        sent = self._sent.get(entry.input)
        return sent if sent and sent.table in (None, code) else None

    def _exactly_once(self) -> Iterator[Violation]:
        logged = Counter(entry.input for entry in self._entries if entry.input.startswith(_PLAYERS_INPUTS))
        acknowledged = set(self._evidence.acknowledged)
        for input_id in acknowledged & self._sent.keys():
            channel = self._evidence.channels[self._sent[input_id].player]
            self._verdict.counts.update(("acknowledged inputs", f"inputs by {channel}"))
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
        """In one chat, an input precedes another in its lane, or one sent after it was acknowledged."""
        sent_as = {each.id: n for n, each in enumerate(self._evidence.sent)}
        acknowledged_as = {each: n for n, each in reversed(list(enumerate(self._evidence.acknowledged)))}
        for code, table in self._evidence.tables.items():
            applied = [sent for entry in table.log if (sent := self._command_of(code, entry))]
            for n, second in enumerate(applied):
                for first in (each for each in applied[:n] if each.chat == second.chat):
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
            self._verdict.counts["games with several cups"] += len(model.cups) > 1
            if not model.is_over:
                yield Violation("stuck", f"{code} stands still after {model.moves} moves")

    def _replay(self, code: str, table: StoredTable) -> Model:
        opening = self._sent.get(table.log[0].input) if table.log else None
        found = opening and _OPENING.fullmatch(opening.command)
        require(found, "the log does not begin with the table's opening")
        model, self._openings[code] = (
            Model(found[1], int(found[2]), found[4], int(found[5]), opening.player),
            opening,
        )
        for entry in table.log[1:]:
            model.now = entry.at
            if sent := self._command_of(code, entry):
                self._judge(model, sent, entry)
            else:
                model.follow(entry.news)
            require(entry.moves == model.moves, f"{entry.moves} moves are counted, not {model.moves}")
        require(not model.lives or table.lives == model.lives, f"lives are {table.lives}, not {model.lives}")
        return model

    def _judge(self, model: Model, sent: Sent, entry: Entry) -> None:
        if not model.allows(sent.player, sent.command, sent.turn):
            require(entry.refused, f"{sent.id}: an illegal {sent.command!r} was obeyed")
            self._verdict.counts["rightly refused"] += 1
        elif entry.refused in _TOO_EARLY and sent.turn is None:
            self._verdict.counts["typed moves refused as too early"] += 1
        elif entry.refused == "REPEATED_CALL" and model.may_repeat_a_call(sent.player, sent.at):
            self._verdict.counts["calls refused as repeats"] += 1
        else:
            require(not entry.refused, f"{sent.id}: a legal {sent.command!r} was refused: {entry.refused}")
            model.obey(sent.player, sent.command, entry.news)
            return
        # Even a refused move brings its player back.
        model.follow(entry.news)

    def _same_dice(self) -> Iterator[Violation]:
        """In a round, a seat is shown no more different hands than it rolled, the reveal included."""
        shown, written_to = defaultdict(list), set()
        for each in self._evidence.sightings:
            model = self._models.get(each.table)
            cup, number = (model.rounds_of_turns if model else {}).get(each.turn, (each.cup, each.round))
            shown[each.table, cup, number, each.player].append(each.dice)
            if each.by_message:
                written_to.add((each.table, number, each.player))
        for code, model in self._models.items():
            for cup, number, seat, dice in model.revealed:
                shown[code, cup, number, model.seats[seat]].append(dice)
            # While a computer or a stand-in moves, a message is held back, and the round may end before it
            # goes. Of several cups, only the one that waits is shown.
            is_plain = all(model.seats) and not model.timeouts and len(model.cups) == 1
            for _, number, seat in model.holdings if is_plain else ():
                player = model.seats[seat]
                if player in self._evidence.reachable and (code, number, player) not in written_to:
                    yield Violation("untold", f"{code}: {player} was not sent the dice of round {number}")
        for (code, cup, number, player), hands in shown.items():
            if player and (model := self._models.get(code)):
                rolled = model.holdings[cup, number, model.seats.index(player)]
                self._verdict.counts["hands compared"] += rolled == 1 and len(hands) > 1
                if len(set(hands)) > rolled:
                    yield Violation("dice", f"{code}, round {number}: {player} had {sorted(set(hands))}")

    def _groups_told(self) -> Iterator[Violation]:
        """Every reveal and recap reaches the group, in order. A crash may repeat one."""
        owed, unreadable, may_share = defaultdict(list), set(), set()
        for code in sorted(self._evidence.tables, key=lambda code: _opened_at(self._evidence.tables[code])):
            party = self._openings[code].party if code in self._openings else None
            if model := self._models.get(code):
                owed[party] += model.announcements + [["🏆"]] * model.is_over
                may_share.update([party] * (len(model.cups) > 1))
            else:
                unreadable.add(party)
        for party in owed.keys() - unreadable:
            if (all_posts := self._evidence.parties[party].posts) is None:
                continue
            posts, place, used = list(filter(_ANNOUNCEMENT.search, all_posts)), 0, set()
            for phrases in owed[party]:
                place = next((n for n in range(place, len(posts)) if _holds(posts[n], phrases)), None)
                if place is None:
                    yield Violation("untold", f"group {party} did not see {phrases} in its place")
                    break
                used.add(place)
                place += party not in may_share  # The reveals of one visit to several cups are one post.
            for post in (post for n, post in enumerate(posts) if n not in used):
                if not any(_holds(post, phrases) for phrases in owed[party]):
                    yield Violation("invented", f"group {party} saw what no log holds: {post!r}")
            self._verdict.counts["reveals and recaps"] += len(owed[party])
            self._verdict.counts["reveals and recaps sent twice"] += len(posts) - len(used)

    def _parties_done(self) -> Iterator[Violation]:
        for party, view in self._evidence.parties.items():
            if view.is_waiting:
                yield Violation("stuck", f"party {party} still waits to hear how its game ends")

    def _secrets_kept(self) -> Iterator[Violation]:
        for kind in self._evidence.leaks:
            yield Violation("leak", f"the service's logs hold {kind}")
        for party, view in self._evidence.parties.items():
            for post in (post for post in view.posts or () if "Your dice:" in post):
                yield Violation("leak", f"group {party} saw {post!r}")

    def _timeouts_fair(self) -> Iterator[Violation]:
        notices, outages, counts = defaultdict(list), self._evidence.outages, self._verdict.counts
        for notice in self._evidence.notices:
            notices[notice.table, notice.player].append(notice)
        for code, model in self._models.items():
            length = int(_OPENING.fullmatch(self._openings[code].command)[3])
            for timeout in model.timeouts:
                channel = self._evidence.channels[timeout.player]
                counts.update(("timeouts", f"timeouts by {channel}", f"timeouts with a {model.on_timeout}"))
                counts["timeouts among several cups"] += len(model.cups) > 1
                counts.update(
                    {
                        f"timeouts across an outage: {each.cause}"
                        for each in outages_in(timeout, channel, outages)
                    }
                )
                what = f"{code}: {timeout.player} ({channel}) lost turn {timeout.turn} at {timeout.at:.1f}"
                if (notice := first_notice(timeout, notices[code, timeout.player])) is None:
                    yield Violation("unwarned", f"{what}, with no notice")
                elif (given := time_given(timeout, notice, channel, outages)) < length:
                    yield Violation("hurried", f"{what}, after at most {given:.1f} s of {length}")

    def _resumed(self, within: float) -> Iterator[Violation]:
        """A party plays again once an input sent after the strike is committed and the bot has answered."""
        committed_at = {entry.input: entry.at for entry in self._entries if not entry.refused}
        obeyed = defaultdict(list)
        for each in self._evidence.sent:
            if each.id in committed_at:
                obeyed[each.party].append((each.at, committed_at[each.id]))
        steady = {party: view for party, view in self._evidence.parties.items() if view.is_steady}
        for strike in self._evidence.strikes:
            waits = {}
            for party, view in steady.items():
                committed = next((done for sent, done in obeyed[party] if sent > strike.at), math.inf)
                seen = [*view.changed_at, math.inf][bisect_left(view.changed_at, committed)]
                hung = sum(max(0, min(end, seen) - max(start, strike.at)) for start, end in view.hangs)
                waits[party] = seen - strike.at - hung
            slowest = max(waits, key=waits.get)
            self._verdict.recoveries.append((strike, waits[slowest]))
            if strike.is_ours and waits[slowest] > within:
                detail = f"party {slowest} took {waits[slowest]:.1f} s after {strike.what} at {strike.at:.1f}"
                yield Violation("slow", detail)


def _opened_at(table: StoredTable) -> float:
    return table.log[0].at if table.log else 0


def _holds(post: str, phrases: list[str]) -> bool:
    return all(phrase in post for phrase in phrases)
