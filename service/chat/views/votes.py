"""An open vote: who is for and against it, and its buttons."""

from service.chat.buttons import Keyboard
from service.chat.text import Text, joined, sentences
from service.chat.view_context import ViewContext
from service.table.model import Vote
from service.table.votes import votes_for, votes_needed


def vote_line(ctx: ViewContext, vote: Vote) -> Text:
    tr, votes, needed = ctx.tr, votes_for(ctx.table, vote), votes_needed(ctx.table, vote)
    if vote.target is None:
        question = tr.say("🗳 End the game? {n} of {needed} votes.", n=votes, needed=needed)
    else:
        name = ctx.name(vote.target)
        question = tr.say("🗳 Remove {name}? {n} of {needed} votes.", name=name, n=votes, needed=needed)
    yes, no = (joined(", ", ([ctx.name(seat)] for seat in seats)) for seats in (vote.voters, vote.against))
    return sentences(
        question, tr.say("For: {names}.", names=yes), tr.say("Against: {names}.", names=no) if no else None
    )


def vote_buttons(ctx: ViewContext, seat: int | None) -> Keyboard:
    """What that seat can do; with None, what anyone might."""
    tr, rows = ctx.tr, []
    for vote in ctx.table.votes:
        if vote.target is None:
            about, yes, no = 0, tr.words("Yes, end the game"), tr.words("No, play on")
        else:
            about, yes = vote.target + 1, tr.words("Yes, remove {name}", name=ctx.names[vote.target])
            no = tr.words("No, keep {name}", name=ctx.names[vote.target])
        offered = {
            "askfirst vote yes": seat not in vote.voters and yes,
            "vote no": seat not in vote.against and no,
            "vote withdraw": seat in (None, *vote.voters, *vote.against) and tr.words("Withdraw my vote"),
        }
        if seat is None or seat != vote.target:
            rows.append(
                [ctx.button(label, f"{choice} {about}") for choice, label in offered.items() if label]
            )
    return rows
