"""A circle's standings, one player's record, and two players head to head."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from service.app.records import Player
from service.chat.pictures import Ranked, StandingsPicture
from service.chat.text import Text, bold, flat, joined, lines, paragraphs
from service.chat.translator import Translator
from service.table.score import Score

SHOWN = 20
NAMED_IN_A_TITLE = 3
_GAMES_WHILE_NEW = 2
_PODIUM, _SHOWN_IN_A_PICTURE = 3, 10


class Lists(NamedTuple):
    """A circle's best scores, by player and the best first."""

    month: str
    last_month: str
    season: dict[str, Score]
    last_season: dict[str, Score]
    all_time: dict[str, Score]

    @property
    def season_differs(self) -> bool:
        """Whether the season is worth a list of its own. In a circle's first month it repeats all time."""
        season, ever = ([(s.name, s.games) for s in each.values()] for each in (self.season, self.all_time))
        return bool(season) and season != ever

    @property
    def first(self) -> list[Score]:
        """The list that the standings open with."""
        return list((self.season if self.season_differs else self.all_time).values())


def ranks(scores: Sequence[Score]) -> list[int]:
    """The rank of each score. Level ones share theirs, as in 1, 1, 3."""
    ratings = [score.rating for score in scores]
    return [1 + sum(other > rating for other in ratings) for rating in ratings]


def circle_title(tr: Translator, names: Sequence[str]) -> str:
    """A name for a circle: the first few of those members."""
    if len(names) > NAMED_IN_A_TITLE:
        return ", ".join(names[:NAMED_IN_A_TITLE]) + "…"
    return flat(tr.listed([[name] for name in names]))


def other_circles(tr: Translator, titles: Mapping[int, str]) -> Text:
    """A line for each circle, for a reader with no buttons. `titles` is by the circle's number."""
    return lines(*(tr.say("/stats {n}: with {names}", n=n, names=title) for n, title in titles.items()))


def champion_line(tr: Translator, lists: Lists) -> Text:
    """Who won last month. All who are level at the top share the title."""
    best = list(lists.last_season.values())
    names: list[Text] = [[bold(score.name)] for score in best if score.rating == best[0].rating]
    if not names:
        return []
    return tr.count(
        "👑 Champion of {month}: {names}",
        "👑 Champions of {month}: {names}",
        len(names),
        month=tr.month(lists.last_month),
        names=tr.listed(names),
    )


def standings(tr: Translator, lists: Lists) -> Text:
    if not (all_time := list(lists.all_time.values())):
        return tr.say("No game has been finished here yet.")
    crown, ever = champion_line(tr, lists), _ranked(tr, all_time, not tr.can.metered)
    title, note = _title(tr, lists), _rating_explained(tr, lists)
    if not lists.season_differs:
        return paragraphs(crown, lines(title, ever), note)
    return paragraphs(
        lines(title, _ranked(tr, lists.first, in_full=False), crown),
        lines(tr.say("🏆 Standings of all time"), ever),
        None if tr.can.metered else note,
    )


def _title(tr: Translator, lists: Lists) -> Text:
    """The first list's heading. It names the month if that has a game, as a game's result does."""
    if lists.season:
        return tr.say("📅 {month}'s season", month=tr.month(lists.month))
    return tr.say("🏆 Standings of all time")


def _rating_explained(tr: Translator, lists: Lists) -> Text:
    """How ratings work, for as long as someone in the list is new."""
    if all(score.games > _GAMES_WHILE_NEW for score in lists.all_time.values()):
        return []
    return tr.say("A rating starts at 1000, and rises when you place above others.")


def caption(tr: Translator, lists: Lists) -> Text:
    """What `standings_picture` shows: the best three with their ratings, and the others by name."""
    scores = lists.first[:_SHOWN_IN_A_PICTURE]
    rows: list[Text] = [[f"{n}. ", bold(s.name)] for n, s in zip(ranks(scores), scores, strict=True)]
    podium = zip(rows[:_PODIUM], scores, strict=False)
    return lines(
        _title(tr, lists),
        *([*row, f" {score.rating}"] for row, score in podium),
        joined(" · ", rows[_PODIUM:]),
        champion_line(tr, lists),
        _rating_explained(tr, lists),
    )


def standings_picture(tr: Translator, lists: Lists) -> StandingsPicture | None:
    """The picture of the list that `standings` opens with. None if that is empty."""
    scores = lists.first[:_SHOWN_IN_A_PICTURE]
    rows = [
        Ranked(score.name, rank, score.rating, flat(games_record(tr, score, in_full=False)))
        for rank, score in zip(ranks(scores), scores, strict=True)
    ]
    period = tr.month(lists.month) if lists.season else tr.words("All time")
    return StandingsPicture(tr.words("Standings"), period, tr.words("In the lead"), rows) if rows else None


def _ranked(tr: Translator, scores: Sequence[Score], in_full: bool) -> Text:
    shown = zip(ranks(scores), scores[:_PODIUM] if tr.can.metered else scores, strict=False)
    return lines(*([f"{n}. ", bold(score.name), ": ", *_record(tr, score, in_full)] for n, score in shown))


def own_record(tr: Translator, player: Player) -> Text:
    score, solo = player.score, player.solo_score
    return lines(
        tr.say("Your record: {record}.", record=_record(tr, score)) if score and score.games else None,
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
    return joined(", ", [tr.say("rating {n}", n=score.rating), games_record(tr, score, in_full)])


def games_record(tr: Translator, score: Score, in_full: bool) -> Text:
    tally, parts = score.tally, [tr.say("won {wins} of {games}", wins=score.wins, games=score.games)]
    if tally.claims and in_full:
        parts.append(tr.say("bluffs in {share} of claims", share=tr.percent(tally.bluffs / tally.claims)))
    if tally.calls and in_full:
        parts.append(tr.say("right calls {share}", share=tr.percent(tally.catches / tally.calls)))
    return joined(", ", parts)
