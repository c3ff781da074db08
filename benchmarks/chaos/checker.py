"""Replays the tables' logs against what was acknowledged and what the players saw."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec.structs import replace

from benchmarks.chaos import wording
from benchmarks.chaos.evidence import Entry, Evidence, Loss, Sent, Sighting, StoredTable, Strike
from benchmarks.chaos.model import DICE_EACH, TURNS_SKIPPED, BrokenRule, Model, require
from benchmarks.chaos.perudo_model import PerudoModel
from benchmarks.chaos.timeouts import Timeout, first_notice, outages_in, time_given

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
    "overruled",
    "replayed",
]

_PLAYERS_INPUTS = ("tg:", "sms:", "web:")
_OPENING = re.compile(r"(mia|liars|perudo)(?: lives=(\d+))? turn=(\d+)s timeout=(\w+) quiet=off cups=(\d)")
_NEVER_THE_SAME = 15
"""That many dice come up the same by chance less than once in a million times."""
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
        self._undone: dict[str, list[Model]] = defaultdict(list)
        """The games as they had gone on before each loss."""
        self._behind_timeouts: dict[tuple[str, Timeout], list[Sent]] = defaultdict(list)
        """What a player sent in a turn, but its table applied only after that turn's timeout."""
        self._openings: dict[str, Sent] = {}
        self._entries = [
            entry
            for code, table in evidence.tables.items()
            for entry in table.log
            if self._command_of(code, entry) or entry.input not in self._sent
        ]
        self._acknowledged_as = {each: n for n, each in reversed(list(enumerate(evidence.acknowledged)))}
        self._taken_back = {each for loss in evidence.losses for each in self._taken_back_by(loss)}

    def verdict(self, resume_within: float) -> Verdict:
        self._verdict.violations += [
            *self._exactly_once(),
            *self._in_order(),
            *self._replayed(),
            *self._dealt_again(),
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

    def _taken_back_by(self, loss: Loss) -> Iterator[str]:
        """The inputs that may be gone. One that a provider delivers again is then applied late."""
        for code, log in loss.undone.items():
            kept = self._evidence.tables[code].log if code in self._evidence.tables else []
            yield from (entry.input for n, entry in enumerate(log) if kept[n : n + 1] != [entry])
        for each in self._evidence.sent if loss.unsafe_from is not None else ():
            is_unsafe = self._acknowledged_as.get(each.id, -1) >= loss.unsafe_from
            if is_unsafe and each.at < loss.at and not each.was_missed:
                yield each.id

    def _exactly_once(self) -> Iterator[Violation]:
        logged = Counter(entry.input for entry in self._entries if entry.input.startswith(_PLAYERS_INPUTS))
        acknowledged = set(self._evidence.acknowledged)
        for input_id in acknowledged & self._sent.keys():
            sent = self._sent[input_id]
            self._verdict.counts.update(("acknowledged inputs", f"inputs by {sent.channel}"))
            self._verdict.counts["texts that missed the webhook"] += sent.was_missed
        for each in self._evidence.sent:
            if each.id not in acknowledged:
                yield Violation("stuck", f"{each.id} was never acknowledged")
            elif not logged[each.id] and each.id in self._taken_back:
                self._verdict.counts["inputs undone by a restore or a power cut"] += 1
            elif not logged[each.id]:
                yield Violation("lost", f"{each.id} ({each.command}) is in no log")
            elif logged[each.id] > 1:
                yield Violation("doubled", f"{each.id} ({each.command}) is logged {logged[each.id]} times")
        for input_id in logged.keys() - self._sent.keys():
            yield Violation("invented", f"{input_id} is logged, but was never sent")

    def _in_order(self) -> Iterator[Violation]:
        """In one chat, an input precedes another in its lane, or one sent after it was acknowledged."""
        sent_as = {each.id: n for n, each in enumerate(self._evidence.sent)}
        acknowledged_as = self._acknowledged_as
        for code, table in self._evidence.tables.items():
            applied = [sent for entry in table.log if (sent := self._command_of(code, entry))]
            for n, second in enumerate(applied):
                if second.was_missed or second.id in self._taken_back:
                    continue
                for first in (each for each in applied[:n] if each.chat == second.chat):
                    shares_lane = first.lane == second.lane and sent_as[second.id] < sent_as[first.id]
                    if shares_lane or acknowledged_as.get(second.id, math.inf) < first.acknowledged_before:
                        yield Violation("reordered", f"{code}: {first.command!r} overtook {second.command!r}")

    def _replayed(self) -> Iterator[Violation]:
        counts = self._verdict.counts
        for code, table in self._evidence.tables.items():
            try:
                for log in (loss.undone[code] for loss in self._evidence.losses if code in loss.undone):
                    self._undone[code].append(self._replay(code, log, Counter()))
                model = self._replay(code, table.log, counts)
                require(not model.lives or table.lives == model.lives, f"lives are {table.lives}")
            except BrokenRule as broken:
                yield Violation("rules", f"{code}: {broken}")
                continue
            self._models[code] = model
            counts.update(model.seen, games=1, moves=model.moves)
            counts[f"games of {model.game}"] += 1
            counts["games with several cups"] += len(model.cups) > 1
            if not model.is_over:
                yield Violation("stuck", f"{code} stands still after {model.moves} moves")

    def _replay(self, code: str, log: list[Entry], counts: Counter[str]) -> Model:
        opening = self._sent.get(log[0].input) if log else None
        found = opening and _OPENING.fullmatch(opening.command)
        require(found, "the log does not begin with the table's opening")
        self._openings[code], kind = opening, PerudoModel if found[1] == "perudo" else Model
        first_turn = _first_turn(self._evidence.tables[code])
        model = kind(
            found[1], int(found[2] or DICE_EACH), found[4], int(found[5]), opening.player, first_turn
        )
        for entry in log[1:]:
            model.now = entry.at
            if sent := self._command_of(code, entry):
                for each in model.timeouts if sent.id not in self._taken_back else ():
                    if each.player == sent.player and each.began < sent.at < each.at:
                        self._behind_timeouts[code, each].append(sent)
                self._judge(model, sent, entry, counts)
            else:
                model.follow(entry.news)
            require(entry.moves == model.moves, f"{entry.moves} moves are counted, not {model.moves}")
        return model

    def _judge(self, model: Model, sent: Sent, entry: Entry, counts: Counter[str]) -> None:
        if not model.allows(sent.player, sent.command, sent.turn):
            require(entry.refused, f"{sent.id}: an illegal {sent.command!r} was obeyed")
            counts["rightly refused"] += 1
        elif entry.refused in _TOO_EARLY and sent.turn is None:
            counts["typed moves refused as too early"] += 1
        elif entry.refused == "REPEATED_CALL" and model.may_repeat_a_call(sent.player, sent.at):
            counts["calls refused as repeats"] += 1
        else:
            require(not entry.refused, f"{sent.id}: a legal {sent.command!r} was refused: {entry.refused}")
            model.obey(sent.player, sent.command, entry.news)
            return
        # Even a refused move brings its player back.
        model.follow(entry.news)

    def _dealt_again(self) -> Iterator[Violation]:
        """After a loss nobody moves on the dice from before it, and no dice come that have been shown."""
        for loss in self._evidence.losses:
            for code, undone in loss.undone.items():
                if (table := self._evidence.tables.get(code)) is None:
                    yield Violation("lost", f"{code} did not come back after the loss at {loss.at:.1f}")
                    continue
                for n, entry in enumerate(table.log):
                    # A store names the moment of its last write, which may be a heartbeat old.
                    if any(news[0] == "Restored" and news[1] > loss.saving_from - 2 for news in entry.news):
                        if _all_hands(table.log[n:]) & _all_hands(undone):
                            yield Violation("replayed", f"{code} dealt dice that it had shown")
                        break
                    if entry.news and (sent := self._command_of(code, entry)) and sent.at > loss.saved_at:
                        yield Violation("replayed", f"{code} obeyed {sent.id} on the dice from before a loss")
                        break

    def _histories(self, code: str) -> list[Model]:
        return [self._models[code], *self._undone[code]] if code in self._models else []

    def _at_its_table(self, seen: Sighting) -> Sighting:
        """A new game's first dice can come before any message names its table, and so seem to be the last
        game's. They are taken for the next game's if its call showed them in that cup and round, or if its
        first round was never called and the last game's call showed other dice."""
        if seen.turn is not None or seen.table not in self._openings:
            return seen
        tables, party = self._evidence.tables, self._openings[seen.table].party
        later = [
            code
            for code in self._models
            if self._openings[code].party == party
            and _opened_at(tables[code]) > _opened_at(tables[seen.table])
        ]
        following = min(later, key=lambda code: _opened_at(tables[code]), default="")
        called_here, called_next = (self._called_hands(code, seen) for code in (seen.table, following))
        is_not_from_here = bool(called_here) and seen.dice not in called_here
        if seen.dice in called_next or (
            following and seen.round == 1 and is_not_from_here and not called_next
        ):
            return replace(seen, table=following)
        return seen

    def _called_hands(self, code: str, seen: Sighting) -> set[tuple[int, ...]]:
        """What calls at that table showed of the player's dice in the sighting's cup and round."""
        return {
            dice
            for model in self._histories(code)
            for cup, number, seat, dice in model.revealed
            if (cup, number, model.seats[seat]) == (seen.cup, seen.round, seen.player)
        }

    def _same_dice(self) -> Iterator[Violation]:
        """In a round, a seat is shown no more different hands than it rolled, the reveal included."""
        shown, written_to = defaultdict(list), set()
        for each in map(self._at_its_table, self._evidence.sightings):
            rounds = (model.rounds_of_turns.get(each.turn) for model in self._histories(each.table))
            cup, number = next(filter(None, rounds), (each.cup, each.round))
            shown[each.table, cup, number, each.player].append(each.dice)
            if each.by_message:
                written_to.add((each.table, number, each.player))
        for code, model in self._models.items():
            for cup, number, seat, dice in {each for one in self._histories(code) for each in one.revealed}:
                shown[code, cup, number, model.seats[seat]].append(dice)
            # While a computer or a stand-in moves, a message is held back, and the round may end before it
            # goes, as it may by a restore. Of several cups, only the one that waits is shown.
            is_whole = not model.timeouts and self._evidence.tables[code].turn_count < TURNS_SKIPPED
            is_plain = all(model.seats) and is_whole and len(model.cups) == 1
            for _, number, seat in model.holdings if is_plain else ():
                player = model.seats[seat]
                if player in self._evidence.reachable and (code, number, player) not in written_to:
                    yield Violation("untold", f"{code}: {player} was not sent the dice of round {number}")
        for (code, cup, number, player), hands in shown.items():
            if player and (model := self._models.get(code)):
                holding = cup, number, model.seats.index(player)
                rolled = len(
                    {each for one in self._histories(code) for each in one.holdings.get(holding, ())}
                )
                self._verdict.counts["hands compared"] += rolled == 1 and len(hands) > 1
                if len(set(hands)) > rolled:
                    yield Violation("dice", f"{code}, round {number}: {player} had {sorted(set(hands))}")

    def _groups_told(self) -> Iterator[Violation]:
        """Every reveal and recap reaches the group, in order. A crash may repeat one."""
        owed, undone, unreadable, may_share = defaultdict(list), defaultdict(list), set(), set()
        for code in sorted(self._evidence.tables, key=lambda code: _opened_at(self._evidence.tables[code])):
            party = self._openings[code].party if code in self._openings else None
            if model := self._models.get(code):
                owed[party] += model.announcements + [wording.RESULT] * model.is_over
                undone[party] += [each for one in self._undone[code] for each in one.announcements]
                may_share.update([party] * (len(model.cups) > 1))
            else:
                unreadable.add(party)
        for party in owed.keys() - unreadable:
            if (all_posts := self._evidence.parties[party].posts) is None:
                continue
            posts, place, used = list(filter(wording.ANNOUNCEMENT.search, all_posts)), 0, set()
            for phrases in owed[party]:
                place = next((n for n in range(place, len(posts)) if _holds(posts[n], phrases)), None)
                if place is None:
                    yield Violation("untold", f"group {party} did not see {phrases} in its place")
                    break
                used.add(place)
                place += party not in may_share  # The reveals of one visit to several cups are one post.
            for post in (post for n, post in enumerate(posts) if n not in used):
                if not any(_holds(post, phrases) for phrases in (*owed[party], *undone[party])):
                    yield Violation("invented", f"group {party} saw what no log holds: {post!r}")
            self._verdict.counts["reveals and recaps"] += len(owed[party])
            self._verdict.counts["reveals and recaps sent twice, or undone"] += len(posts) - len(used)

    def _parties_done(self) -> Iterator[Violation]:
        for party, view in self._evidence.parties.items():
            if view.is_waiting:
                yield Violation("stuck", f"party {party} still waits to hear how its game ends")

    def _secrets_kept(self) -> Iterator[Violation]:
        for leak in self._evidence.leaks:
            yield Violation("leak", leak)
        for party, view in self._evidence.parties.items():
            for post in (post for post in view.posts or () if f"{wording.OWN_DICE}:" in post):
                yield Violation("leak", f"group {party} saw {post!r}")

    def _timeouts_fair(self) -> Iterator[Violation]:
        notices, outages, counts = defaultdict(list), self._evidence.outages, self._verdict.counts
        for notice in self._evidence.notices:
            notices[notice.table, notice.player].append(notice)
        for code, model in self._models.items():
            length = int(_OPENING.fullmatch(self._openings[code].command)[3])
            for timeout in sorted({each for one in self._histories(code) for each in one.timeouts}):
                what = f"{code}: {timeout.player} lost turn {timeout.turn} at {timeout.at:.1f}"
                if (notice := first_notice(timeout, notices[code, timeout.player])) is None:
                    yield Violation("unwarned", f"{what}, with no notice")
                    continue
                causes = {each.cause for each in outages_in(timeout, notice.channel, outages)}
                counts.update(f"timeouts across an outage: {cause}" for cause in causes)
                counts.update(("timeouts", f"timeouts by {notice.channel}"))
                counts[f"timeouts with a {model.on_timeout}"] += 1
                counts["timeouts among several cups"] += len(model.cups) > 1
                if (given := time_given(timeout, notice, outages)) < length:
                    yield Violation("hurried", f"{what}, after at most {given:.1f} s of {length}")
                for sent in self._behind_timeouts[code, timeout]:
                    if (used := time_given(timeout._replace(at=sent.at), notice, outages)) < length:
                        yield Violation("overruled", f"{what}, but had sent {sent.id} after {used:.1f} s")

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
                hung, counted_to = 0.0, strike.at
                for start, end in sorted(view.hangs):
                    hung += max(0, min(end, seen) - max(start, counted_to))
                    counted_to = max(counted_to, end)
                waits[party] = seen - strike.at - hung
            slowest = max(waits, key=waits.get)
            self._verdict.recoveries.append((strike, waits[slowest]))
            if strike.is_ours and waits[slowest] > within:
                detail = f"party {slowest} took {waits[slowest]:.1f} s after {strike.what} at {strike.at:.1f}"
                yield Violation("slow", detail)


def _first_turn(table: StoredTable) -> int:
    """A restore skips turns in a lobby too, where it leaves no news."""
    restores = sum(news[0] == "Restored" for entry in table.log for news in entry.news)
    return 1 + TURNS_SKIPPED * (table.turn_count // TURNS_SKIPPED - restores)


def _all_hands(log: list[Entry]) -> set[str]:
    """What each call laid open, if that was too many dice to come up again by chance."""
    calls = (news[3] for entry in log for news in entry.news if news[0] == "CupsLifted")
    return {str(hands) for hands in calls if sum(map(len, hands)) >= _NEVER_THE_SAME}


def _opened_at(table: StoredTable) -> float:
    return table.log[0].at if table.log else 0


def _holds(post: str, phrases: list[str]) -> bool:
    return all(phrase in post for phrase in phrases)
