"""The end of a table. Bluffs are named at last, but dice that nobody called stay hidden."""

from engine.events import AnyClaim
from service.chat.buttons import Keyboard, loose_button
from service.chat.text import Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.chat.views import cups
from service.chat.views.standings import month_name
from service.games import game_of
from service.table.places import merits

_CUT_SHORT = {
    "abandoned": later("Table {code} was abandoned."),
    "expired": later("Table {code} lay idle for too long, and is closed."),
    "unattended": later("Too few came to table {code}, so it is closed."),
    "closed": later("Table {code} was closed by the host."),
}


def recap(ctx: ViewContext) -> Text:
    tr, table = ctx.tr, ctx.table
    if table.ending in _CUT_SHORT:
        again = tr.say("/rematch deals again.") if table.game else tr.say("/mia or /liars opens a new one.")
        return sentences(tr.say(_CUT_SHORT[table.ending], code=table.code), again)
    winners = tr.listed([[ctx.name(seat)] for seat in table.winners])
    result = tr.count(
        "🏆 {names} wins at table {code}!",
        "🏆 {names} share the win at table {code}!",
        len(table.winners),
        names=winners,
        code=table.code,
    )
    if tr.can.metered:
        return sentences(
            result, *_reasons(ctx), _season(ctx), tr.say("/replay shows the bluffs, /rematch deals again.")
        )
    return paragraphs(
        lines(result, _places(ctx) or ctx.lives_line(), *_reasons(ctx)),
        lines(*_highlights(ctx)),
        _season(ctx),
    )


def _places(ctx: ViewContext) -> Text:
    placed = sorted((place, seat) for seat, place in enumerate(ctx.table.places))
    return lines(*(_place_line(ctx, place, seat) for place, seat in placed))


def _place_line(ctx: ViewContext, place: int, seat: int) -> Text:
    parts: list[Text] = [[f"{place}. {ctx.names[seat]} ♥{ctx.table.lives[seat]}"]]
    if result := ctx.read_state.results and ctx.read_state.results.seats.get(seat):
        parts.append(ctx.tr.say("rating {n} ({change})", n=result.rating, change=f"{result.change:+}"))
        if result.streak > 1:
            parts.append(ctx.tr.say("🔥 {n} wins in a row", n=result.streak))
    return joined(" · ", parts)


def _season(ctx: ViewContext) -> Text:
    results = ctx.read_state.results
    if results is None or results.leader is None:
        return []
    name, month = ctx.name(results.leader), month_name(ctx.tr, results.season)
    if results.is_new_leader:
        return ctx.tr.say("📅 {name} takes the lead in {month}.", name=name, month=month)
    return ctx.tr.say("📅 {name} still leads in {month}.", name=name, month=month)


def _reasons(ctx: ViewContext) -> list[Text]:
    """Whatever the lives alone do not explain."""
    tr, table, found = ctx.tr, ctx.table, []
    if not table.places:
        return []
    all_merits = merits(table)
    best, *others = sorted(set(all_merits), reverse=True)
    if others and others[0][:3] == best[:3]:
        if best.right_calls > others[0].right_calls:
            found.append(tr.say("Level on lives, so right calls decided it."))
        else:
            found.append(tr.say("Level on lives and calls, so the bluffs that got through decided it."))
    elif others and best.lives > others[0].lives > 0 and not ctx.is_brief:
        found.append(tr.say("Most lives left wins."))
    absent: list[Text] = [
        [ctx.name(seat)]
        for seat, merit in enumerate(all_merits)
        if not (merit.played_it or table.seats[seat].gave_up)
    ]
    if absent:
        template = later("We missed {names}: a seat that its stand-in mostly played places last.")
        found.append(tr.say(template, names=tr.listed(absent)))
    if table.won_by_removal:
        found.append(tr.say("It ended with a removal, so it does not count in the standings."))
    return found


def _highlights(ctx: ViewContext) -> list[Text]:
    tr, table, found = ctx.tr, ctx.table, []
    if bluff := table.boldest:
        found.append(
            tr.say(
                "🎭 Boldest bluff: {name}, with {claim} in round {n}.",
                name=ctx.name(bluff.claim.seat),
                claim=_claim(ctx, bluff.claim),
                n=bluff.round,
            )
        )
    if catch := table.best_catch:
        found.append(
            tr.say(
                "🔍 Best catch: {caller}, who did not buy {claim} from {name} in round {n}.",
                caller=ctx.name(catch.caller),
                name=ctx.names[catch.bluff.claim.seat],
                claim=_claim(ctx, catch.bluff.claim),
                n=catch.bluff.round,
            )
        )
    scores = sorted(
        ((seat.tally.got_through, seat.name) for seat in table.seats), key=lambda score: -score[0]
    )
    if got_through := ", ".join(f"{name} {count}" for count, name in scores if count):
        found.append(tr.say("🕶 Bluffs that got through: {counts}.", counts=got_through))
    return found


def _claim(ctx: ViewContext, claim: AnyClaim) -> Text:
    label, cup = bold(game_of(ctx.table).claim_label(ctx.tr, claim)), cups.label(ctx, claim.cup)
    return [label, " (", *cup, ")"] if cup else [label]


def own_place(ctx: ViewContext, seat: int) -> Text:
    """For a recap that has no room for everyone's."""
    places = ctx.table.places
    if not places or places[seat] == 1 or len(places) < 3:
        return []
    return ctx.tr.say("Your place: {place} of {n}.", place=places[seat], n=len(places))


def recap_keyboard(ctx: ViewContext, is_in_group: bool = False) -> Keyboard:
    if ctx.table.game is None:
        return []
    tr = ctx.tr
    first = [
        ctx.button(tr.words("Rematch"), "rematch", "success"),
        ctx.button(tr.words("Other options"), "rematch options"),
    ]
    second = [ctx.button(tr.words("Replay"), "replay"), ctx.button(tr.words("Standings"), "stats")]
    in_group = [loose_button(tr.words("Duel"), "duel"), loose_button(tr.words("Every day…"), "daily")]
    return [first, second, in_group] if ctx.table.group and is_in_group else [first, second]
