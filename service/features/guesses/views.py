"""Guesses in a table's messages: two buttons, a line in a reveal, and a line in the result."""

from service.chat.buttons import Keyboard
from service.chat.text import Text, bold, flat, joined
from service.chat.view_context import ViewContext
from service.chat.views import cups
from service.features.guesses.claims import OpenClaim, called_at, newest_for
from service.features.guesses.records import Guesser, Guesses
from service.games import game_of
from service.table.marks import handle_of, marked, unmarked
from service.table.names import distinct_name

_NAMED_IN_A_REVEAL, _NAMED_IN_A_RESULT = 3, 5


def claim_name(ctx: ViewContext, open_claim: OpenClaim) -> Text:
    """As in `Ben 62`. With `norepeat`, naming the claim would be a second hearing."""
    claim = open_claim.claim
    said = ctx.tr.words("(last claim)") if ctx.hides_claims else game_of(ctx.table).claim_label(ctx.tr, claim)
    name: Text = [ctx.name(claim.seat), " ", bold(said)]
    return name if ctx.tr.can.draws_board or ctx.tr.can.metered else cups.signed(ctx, claim.cup, name)


def offered(ctx: ViewContext, seat: int | None) -> Keyboard:
    """The buttons for the newest claim that the seat may still guess at, if there is one.

    A shared card has them only if someone at the table could use them, so a game for two has none.
    """
    table = ctx.table
    if table.status != "playing" or not (newest := newest_for(ctx, seat)):
        return []
    if seat is None:
        involved = {table.seats[each].player for each in (newest.claim.seat, newest.on_turn)}
        return [] if involved.issuperset(table.players()) else buttons(ctx, newest)
    own = (Guesses.at(ctx.read_state) or Guesses()).of([handle_of(table.seats[seat].uid)])
    return [] if own and own.guess_at(newest.number) is not None else buttons(ctx, newest)


def buttons(ctx: ViewContext, about: OpenClaim) -> Keyboard:
    tr, claim = ctx.tr, flat(claim_name(ctx, about))
    if tr.can.draws_board and not (ctx.table.has_several_cups or ctx.hides_claims):
        claim = game_of(ctx.table).claim_label(tr, about.claim)  # Its maker is named just above.
    lie, true = tr.words("🔮 Lie: {claim}", claim=claim), tr.words("🔮 True: {claim}", claim=claim)
    return [
        [ctx.button(lie, f"guess lie {about.reference}"), ctx.button(true, f"guess true {about.reference}")]
    ]


def reveal_line(ctx: ViewContext, number: int) -> Text:
    """Who guessed right. Wrong guesses stay secret."""
    guesses = Guesses.at(ctx.read_state)
    if guesses is None or (called := called_at(ctx, number)) is None:
        return []
    claim, was_true = called
    right = [_name(ctx, each) for each in guesses.guessers if each.guess_at(claim) == was_true]
    if len(right) > _NAMED_IN_A_REVEAL:
        names = ctx.tr.say("{n} people", n=len(right))
    elif right:
        names = ctx.tr.listed(right)
    else:
        return []
    if was_true:
        return ctx.tr.count(
            "🔮 {names} guessed it was true.", "🔮 {names} guessed it was true.", len(right), names=names
        )
    return ctx.tr.count(
        "🔮 {names} guessed it was a lie.", "🔮 {names} guessed it was a lie.", len(right), names=names
    )


def how_to_guess(ctx: ViewContext, seat: int) -> Text:
    """A hint for a seat that called out of turn. The call is no guess: it may be for an earlier claim."""
    return ctx.tr.say("To guess in secret, just for fun: /guess lie.") if offered(ctx, seat) else []


def result_line(ctx: ViewContext) -> Text:
    """The best guessers, each with how many were right of how many."""
    guesses = Guesses.at(ctx.read_state) or Guesses()
    scored = [(each.score, each) for each in guesses.guessers if each.score and each.score[1]]
    scored.sort(key=lambda each: (each[0][1] - 2 * each[0][0], -each[0][0]))  # Right less wrong.
    best = scored[: _NAMED_IN_A_REVEAL if ctx.is_brief else _NAMED_IN_A_RESULT]
    scores = joined(", ", ([*_name(ctx, each), f" {right}/{made}"] for (right, made), each in best))
    return ctx.tr.say("🔮 Right guesses at others' claims: {scores}.", scores=scores) if scores else []


def _name(ctx: ViewContext, guesser: Guesser) -> Text:
    seat = next((n for n, each in enumerate(ctx.table.seats) if each.uid == guesser.uid), None)
    if seat is not None:
        return [ctx.name(seat)]
    return [bold(marked(distinct_name(guesser.name, map(unmarked, ctx.names)), guesser.uid))]
