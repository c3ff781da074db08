"""The daily bluff in words. A cup's roll is worded only by `lifted`, for a reader who has judged it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from service.app.context import Context
from service.chat.buttons import Button, Keyboard, in_rows
from service.chat.text import Span, Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import Translator, later
from service.features.today import people, rules
from service.features.today.commands import Aim, claim_button, play_button, verdict_button
from service.features.today.cups import NOBODY, RULES, Cup
from service.features.today.people import Place
from service.features.today.records import Visit
from service.features.today.regulars import REGULARS
from service.games.mia_help import rank_label, short_ranking
from service.table.marks import MARK, marked, unmarked
from service.table.names import MAX_NAME, clean_name

LONGEST_LINE = 40
_NAMED = 3
_IN_A_GROUPS_POST = 10
_OUTCOMES = {
    (True, True): later("🟩 Right: {name} had {dice}."),
    (True, False): later("🟩 Caught! {name} had {dice}."),
    (False, True): later("🟥 Wrong: {name} really had {dice}."),
    (False, False): later("🟥 Fooled! {name} had {dice}."),
}
"""By whether the verdict was right, and whether the claim was true."""


@dataclass
class Wording:
    """For one reader: the player at `place`, or their group."""

    context: Context
    place: Place
    tr: Translator

    @property
    def visit(self) -> Visit:
        assert self.place.visit
        return self.place.visit

    def cups(self, numbers: Iterable[int]) -> list[Cup]:
        return [self.place.circle.cups[number] for number in numbers]

    def names(self, ids: Iterable[str]) -> dict[str, str]:
        return people.names_of(self.context, self.place.circle, ids)

    def claimant(self, cup: Cup, length: int = MAX_NAME) -> str:
        """The name of whoever left the cup. A player's is cut to that length, and stays marked as theirs."""
        name = self._claimants[cup.by]
        found = MARK.fullmatch(name)
        return marked(clean_name(unmarked(name), length), found[2]) if found else name

    @cached_property
    def _claimants(self) -> dict[str, str]:
        """The names of all who left a cup of the hand."""
        others = {name: _regular(name) for name in REGULARS} | {NOBODY: self.tr.words("Someone")}
        return others | self.names(cup.by for cup in self.cups(self.visit.hand) if cup.by not in others)


def step(w: Wording, just_lifted: int = 0, is_new_player: bool = False) -> tuple[Text, Keyboard]:
    """What an open visit asks for now, after the cups that have just been lifted."""
    tr, visit = w.tr, w.visit
    aim = Aim(w.place.key, visit.day, len(visit.verdicts))
    head = lines(
        lifted(w, just_lifted) or title(w, visit.day),
        [progress(w)] if visit.verdicts else _news(w, visit.fooled, visit.read_by),
    )
    if not visit.to_judge:
        return paragraphs(head, own_roll(w)), _claim_keys(w, aim)
    cup = w.cups(visit.to_judge)[0]
    lesson = _lesson(tr) if is_new_player and not visit.verdicts else None
    keys = [verdict_button(tr.words("True"), aim, True), verdict_button(tr.words("Liar!"), aim, False)]
    return paragraphs(head, lesson, lines(_claim(w, cup), _past_lies(tr, cup))), [keys]


def progress(w: Wording) -> str:
    return _squares(rules.marks(w.place.circle, w.visit)) + "⬜" * len(w.visit.to_judge)


def result(w: Wording, may_type_line: bool = False) -> Text:
    """It can be forwarded to friends who have yet to play: it holds no roll and no verdict."""
    member, week = w.place.circle.members[w.place.player.id], rules.week_of(w.place.today)
    is_brief = w.tr.can.metered
    flame = w.tr.say("🔥 counts your days in a row.") if w.visit.streak == 1 and not is_brief else None
    return (lines if is_brief else paragraphs)(
        lines(share_line(w), flame, _news(w, member.fooled, member.read_by)),
        _fate_of_claim(w, may_type_line),
        lines(_last_week(w, week) if w.visit.opens_week else None, _week(w, week, w.place.player.id)),
    )


def share_line(w: Wording) -> Text:
    marks, name = rules.marks(w.place.circle, w.visit), title(w, w.visit.day)
    if w.tr.can.metered:
        return w.tr.say("{title}: {n}/5, streak {days}.", title=name, n=sum(marks), days=w.visit.streak)
    return sentences(name, [f"{_squares(marks)} 🔥{w.visit.streak}"])


def group_post(w: Wording) -> tuple[Text, Keyboard]:
    """Who has played today, the best first, and the week so far. Until someone has, what it is."""
    tr, circle, today = w.tr, w.place.circle, w.place.today
    visits = {who: each.visit for who, each in circle.members.items() if each.visit.day == today}
    played = {who: rules.marks(circle, visit) for who, visit in visits.items() if visit.is_over}
    best = sorted(played, key=lambda who: -sum(played[who]))[:_IN_A_GROUPS_POST]
    names, week, more = w.names(best), rules.week_of(today), len(played) - len(best)
    rows: list[Text] = [[f"{_squares(played[who])} {names[who]} 🔥{visits[who].streak}"] for who in best]
    rows = rows or [tr.say("Five claims, one minute. Who is lying? Play in our private chat.")]
    text = paragraphs(
        lines(title(w, today), *rows, tr.say("and {n} more", n=more) if more else None),
        lines(_last_week(w, week) if circle.opens_week else None, _week(w, week)),
    )
    link = w.context.deployment.channel(circle.id).private_chat_link()
    chat = [Button(tr.words("Private chat"), url=link)] if link else []
    return text, [[play_button(tr.words("Play")), *chat]]


def allowed_claims(tr: Translator, visit: Visit) -> Text:
    return tr.say("Claim one of {ranks}.", ranks=" ".join(map(str, RULES.claims_after(visit.to_match))))


def _regular(name: str) -> str:
    return f"🤖 {name}"


def title(w: Wording, day: int) -> Text:
    return [bold(w.tr.words("Daily bluff #{n}", n=max(1, day - w.place.circle.first_day + 1)))]


def _squares(marks: Iterable[bool]) -> str:
    return "".join("🟩" if is_right else "🟥" for is_right in marks)


def _dice(rank: int, label: str = "") -> Span:
    """A screen draws the faces beside the label."""
    return Span(label or str(rank), "bold", f"dice:{rank}:{label or rank}")


def _roll(tr: Translator, rank: int) -> Span:
    """The best roll looks like the worst, so it has its name."""
    return _dice(rank, f"{rank} ({rank_label(tr, rank)})" if rank == RULES.ranks[-1] else "")


def _lesson(tr: Translator) -> Text:
    lesson = tr.say("Two secret dice: 53 is 5 and 3. Whoever rolled too low lies.")
    return lines(lesson, short_ranking(tr, RULES))


def talk_with(w: Wording, cup: Cup, length: int = LONGEST_LINE) -> Text:
    """The claimant's talk in quotes, unless the reader has muted them. A regular's is part of its tell."""
    reader, line = w.place.player, ""
    if cup.by in REGULARS:
        line = cup.line and w.tr.words(cup.line)
    elif cup.line and (speaker := w.context.records.player(cup.by)):
        is_heard = speaker is reader or reader.hears(w.context.voice_of(speaker))
        line = speaker.marked(clean_name(cup.line, length)) if is_heard else ""
    return w.tr.say("“{words}”", words=Span(line, "talk")) if line and length else []


def _claim(w: Wording, cup: Cup) -> Text:
    claim = w.tr.say(
        "{name} needed {rank} or higher, says {claim}.",
        name=bold(w.claimant(cup)),
        rank=cup.to_match,
        claim=_dice(cup.claim, rank_label(w.tr, cup.claim)),
    )
    return sentences(claim, talk_with(w, cup))


def _past_lies(tr: Translator, cup: Cup) -> Text:
    """The claimant's latest lies, with 💬 where they talked. True claims show no habit, so are left out."""
    ranks = [f"{rank}💬" if talked else str(rank) for rank, talked in cup.past_lies]
    return tr.say("Past lies: {ranks}", ranks=" ".join(ranks)) if ranks else []


def lifted(w: Wording, count: int, name_length: int = MAX_NAME) -> Text:
    """What was under each of the last `count` cups that the reader has judged."""
    judged = list(zip(w.cups(w.visit.hand), rules.marks(w.place.circle, w.visit), strict=False))
    found = []
    for cup, is_right in judged[len(judged) - count :]:
        name, dice = w.claimant(cup, name_length), _roll(w.tr, cup.roll)
        found.append(w.tr.say(_OUTCOMES[is_right, cup.is_true], name=name, dice=dice))
    return lines(*found)


def own_roll(w: Wording) -> Text:
    tr, visit = w.tr, w.visit
    dice = _roll(tr, visit.roll)
    roll = tr.say("You rolled {dice}. Claim {rank} or higher.", rank=visit.to_match, dice=dice)
    is_enough = visit.roll in RULES.claims_after(visit.to_match)
    return sentences(roll, tr.say("Truth or bluff?") if is_enough else tr.say("Too low, so bluff!"))


def _claim_keys(w: Wording, aim: Aim) -> Keyboard:
    """Low to high, with the true roll ticked, as at a table."""
    keys = [
        claim_button(f"✓{rank}", aim, rank, "success")
        if rank == w.visit.roll
        else claim_button(str(rank), aim, rank, "")
        for rank in RULES.claims_after(w.visit.to_match)
    ]
    return in_rows(keys, 7)


def _listed(w: Wording, ids: Sequence[str]) -> Text:
    shown = ids[:_NAMED] if len(ids) <= _NAMED else ids[: _NAMED - 1]
    names: list[Text] = [[name] for name in w.names(shown).values()]
    more = len(ids) - len(shown)
    return sentences(joined(", ", names), w.tr.say("and {n} more", n=more)) if more else w.tr.listed(names)


def _news(w: Wording, fooled: Sequence[str], read_by: Sequence[str]) -> Text:
    """Whom the reader's claims have fooled or, if nobody, who saw through them."""
    if fooled:
        return w.tr.say("😈 You fooled {names}.", names=_listed(w, fooled))
    return w.tr.say("👀 You didn't fool {names}.", names=_listed(w, read_by)) if read_by else []


def _fate_of_claim(w: Wording, may_type_line: bool) -> Text:
    tr, visit = w.tr, w.visit
    claim, cup = bold(rank_label(tr, visit.claim or 0)), rules.undealt_cup(w.place.circle, visit)
    # A text has no room for this news when the visit begins.
    parts = [] if tr.can.buttons else [_news(w, visit.fooled, visit.read_by)]
    if visit.judged_by:
        name, is_fooled = _regular(visit.judged_by[0]), visit.judged_by[1]
        parts.append(
            tr.say("Your {claim} fooled {name}: +1.", claim=claim, name=name)
            if is_fooled
            else tr.say("Your {claim} didn't fool {name}.", claim=claim, name=name)
        )
    if cup:
        waits = tr.say("Friends judge your {claim} from tomorrow.", claim=claim)
        offer = tr.say("Type a line to go with it.") if may_type_line else None
        parts.append(sentences(waits, talk_with(w, cup) or offer))
    return lines(*parts)


def _week(w: Wording, week: int, reader: str | None = None) -> Text:
    """The week's best, and the reader's own points."""
    points = rules.week_points(w.place.circle, week)
    if reader and len(w.place.circle.members) == 1:
        return w.tr.count("This week: {n} point", "This week: {n} points", points.get(reader, 0))
    shown = list(points)[:_NAMED]
    if reader and reader not in shown:
        shown[_NAMED - 1 :] = [reader]
    names = w.names(shown) | ({reader: w.tr.words("You")} if reader else {})
    scores = joined(", ", ([f"{names[who]} {points.get(who, 0)}"] for who in shown))
    return w.tr.say("This week: {scores}", scores=scores) if shown else []


def _last_week(w: Wording, week: int) -> Text:
    winners = rules.winners(w.place.circle, week - 1) if len(w.place.circle.members) > 1 else []
    return w.tr.say("🏆 Last week: {names}", names=_listed(w, winners)) if winners else []
