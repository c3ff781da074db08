"""A circle's standings, one player's record, and two players head to head."""

from collections.abc import Sequence

from msgspec import Struct

from service.chat.text import Text, bold, joined, lines, paragraphs
from service.chat.translator import Translator
from service.table.score import Score

SHOWN = 20
_SHOWN_IN_A_TEXT = 3


class StandingRow(Struct):
    name: str
    rating: int
    record: Text
    is_me: bool
    head_to_head: tuple[int, int] | None
    """How often the reader has placed above this player, and how often below."""


class DrawnStandings(Struct):
    """A circle's standings and the reader's own record, for a screen."""

    own: Text
    month: str = ""
    season: list[StandingRow] = []
    champion: Text = []
    all_time: list[StandingRow] = []


def standing_row(
    tr: Translator, score: Score, is_me: bool, head_to_head: tuple[int, int] | None
) -> StandingRow:
    return StandingRow(score.name, score.rating, _games(tr, score, in_full=True), is_me, head_to_head)


def champion_line(tr: Translator, season: str, champion: Score | None) -> Text:
    if champion is None:
        return []
    return tr.say("👑 Champion of {month}: {name}", month=tr.month(season), name=bold(champion.name))


def standings(
    tr: Translator,
    seasons: tuple[str, str],
    this_season: Sequence[Score],
    champion: Score | None,
    all_time: Sequence[Score],
) -> Text:
    """`seasons` is this month and the last. Each list comes best first."""
    if not all_time:
        return tr.say("No game has been finished here yet.")
    month, crown = tr.month(seasons[0]), champion_line(tr, seasons[1], champion)
    season = lines(tr.say("📅 {month}'s season", month=month), _ranked(tr, this_season, in_full=False))
    ever = lines(tr.say("🏆 Standings of all time"), _ranked(tr, all_time, in_full=not tr.can.metered))
    # In a circle's first month both lists hold the same games.
    repeats = [(s.name, s.games) for s in this_season] == [(s.name, s.games) for s in all_time]
    return paragraphs(lines(season if this_season and not repeats else None, crown), ever)


def _ranked(tr: Translator, scores: Sequence[Score], in_full: bool) -> Text:
    shown = enumerate(scores[:_SHOWN_IN_A_TEXT] if tr.can.metered else scores, 1)
    return lines(*([f"{n}. ", bold(score.name), ": ", *_record(tr, score, in_full)] for n, score in shown))


def own_record(tr: Translator, score: Score, solo: Score | None) -> Text:
    return lines(
        tr.say("Your record: {record}.", record=_record(tr, score)) if score.games else None,
        tr.say("Against the computer alone: {record}.", record=_record(tr, solo)) if solo else None,
    ) or tr.say("You have not finished a game yet.")


def head_to_head(tr: Translator, own: Score, rival: Score, above: int, below: int) -> Text:
    names = {"name": bold(own.name), "rival": bold(rival.name)}
    return lines(
        tr.say("⚔️ {name} {above} : {below} {rival}", above=above, below=below, **names),
        tr.say("That is how often each of you has placed above the other."),
        *([bold(score.name), ": ", *_record(tr, score, not tr.can.metered)] for score in (own, rival)),
    )


def _record(tr: Translator, score: Score, in_full: bool = True) -> Text:
    return joined(", ", [tr.say("rating {n}", n=score.rating), _games(tr, score, in_full)])


def _games(tr: Translator, score: Score, in_full: bool) -> Text:
    tally, parts = score.tally, [tr.say("won {wins} of {games}", wins=score.wins, games=score.games)]
    if tally.claims and in_full:
        parts.append(tr.say("bluffs {share}", share=tr.percent(tally.bluffs / tally.claims)))
    if tally.calls and in_full:
        parts.append(tr.say("right calls {share}", share=tr.percent(tally.catches / tally.calls)))
    return joined(", ", parts)
