"""A notice: a message of its own for one person, such as a vote or an invitation, which can be taken back."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from service.chat.buttons import Button, Keyboard, Target, button_data
from service.chat.messages import Message, Post, Ring, TakeBack
from service.chat.narrator.audience import Audience, Reader, Recipient
from service.chat.narrator.share import Share
from service.chat.narrator.who import Urgency, urgency
from service.chat.text import Span, Text, joined, sentences
from service.chat.translator import Translator
from service.chat.views import alerts
from service.chat.views.story import story_line
from service.chat.views.votes import vote_buttons
from service.table.events import Voted
from service.table.model import Table

AWAY = "away"
_VOTE = "vote-"


class Notice(Struct, frozen=True):
    text: Text
    buttons: Keyboard = []
    headline: Text = []
    """For a push, which may show on a locked screen and so holds no names. If empty, `text` is pushed."""


Words = Callable[[Translator], Notice]
"""Words a notice for one device."""


def invitation(tr: Translator, table: Table, text: Text, headline: Text | None = None) -> Notice:
    """A notice that asks its reader to a lobby, with the way to sit down."""
    if not tr.can.buttons:
        return Notice(sentences(text, tr.say("/join {code} accepts.", code=table.code)))
    join = Button(tr.words("Join"), button_data(Target(table.code, table.stamp, 0), "join"), "success")
    return Notice(text, [[join]], headline or [])


def notice_messages(
    reader: Reader, words: Words, how: Urgency, now: float, code: str | None, subject: str = ""
) -> list[Message]:
    """The notice for every screen of the reader's, and for their chat. At most one of them rings."""
    messages: list[Message] = []
    for to in reader.devices:
        can, rings = to.tr.can, how is Urgency.RING and to is reader.rung_at
        if not (to.reachable and (can.draws_board or to is reader.told_at)):
            continue
        if can.metered and how < Urgency.NOW:
            continue
        notice, quiet = words(to.tr), to.quiet_from(now)
        post = Post(to=to.address, table=code, text=notice.text, buttons=notice.buttons, subject=subject)
        post.is_alert, post.silent = True, not rings or (to.is_awake and to.is_at_night(now))
        if not can.draws_board:
            post.quiet = quiet if rings or can.metered else None
        elif rings:
            post.ring = Ring(notice.headline or notice.text, quiet, post.silent)
        messages.append(post)
    return messages


def taken_back(devices: Sequence[Recipient], code: str | None, subject: str) -> list[Message]:
    return [TakeBack(to=to.address, table=code, subject=subject, text=[]) for to in devices if to.reachable]


def mention(members: Sequence[tuple[str, str]], text: Text) -> Text:
    """The text, addressed to members of a group by their names and addresses. That rings for them there."""
    names = joined(", ", ([Span(name, "mention", address)] for name, address in members))
    return sentences([*names, ":"], text)


def vote_subject(target: int | None) -> str:
    return f"{_VOTE}{0 if target is None else target + 1}"


def new_votes(to: Share) -> list[Voted]:
    """The votes that have just been opened, and that want the seat's answer or would remove it."""
    if not to.table.votes:
        return []
    votes = (event for event in to.events if isinstance(event, Voted))
    return [vote for vote in votes if urgency(vote, to.table, to.seat) is Urgency.RING]


def about_votes(to: Share) -> list[Message]:
    messages: list[Message] = []
    for vote in new_votes(to):
        words, subject = partial(_vote, to, vote), vote_subject(vote.target)
        messages += notice_messages(to.reader, words, Urgency.RING, to.audience.now, to.table.code, subject)
        to.read_state.note_notice(to.seat, subject)
    return messages


def _vote(to: Share, vote: Voted, tr: Translator) -> Notice:
    ctx, headline = to.audience.view_context(tr), alerts.headline(tr, to.table, vote)
    if own := alerts.own_news(ctx, to.seat, vote):
        return Notice(own, [], headline)
    return Notice(story_line(ctx, vote) or [], vote_buttons(ctx, to.seat), headline)


def outdated(to: Share) -> list[Message]:
    """Take back the seat's notices that are no longer true. A vote's may have gone to any of its devices."""
    messages: list[Message] = []
    for subject in to.read_state.notices.pop(to.seat, ()):
        if _is_true(to, subject):
            to.read_state.note_notice(to.seat, subject)
        else:
            devices = to.reader.devices if subject.startswith(_VOTE) else to.reader.screens
            messages += taken_back(devices, to.table.code, subject)
    return messages


def _is_true(to: Share, subject: str) -> bool:
    if to.table.ending or to.table.seats[to.seat].left:
        return False
    if subject.startswith(_VOTE):
        unanswered = (vote for vote in to.table.votes if to.seat not in (*vote.voters, *vote.against))
        return subject in (vote_subject(vote.target) for vote in unanswered)
    return subject != AWAY or to.is_away


def removal(audience: Audience, reader: Reader) -> list[Message]:
    table = audience.table
    return notice_messages(
        reader, lambda tr: Notice(alerts.removed(tr, table)), Urgency.RING, audience.now, table.code
    )
