"""The end of a table. Bluffs are named at last, with their dice unless the table is sealed."""

from service.chat.buttons import Button, Keyboard, loose_button
from service.chat.parser.vocabulary import word_for
from service.chat.sms import room_left
from service.chat.text import Text, bold, joined, lines, paragraphs, sentences
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.chat.views.game_list import game_commands
from service.chat.views.menus import on_offer
from service.chat.views.story import lives_of
from service.games import GAMES, game_of
from service.table.history import is_disclosed
from service.table.model import Bluff, Table
from service.table.places import merits, quitters

_CUT_SHORT = {
    "abandoned": later("Table {code} was abandoned."),
    "expired": later("Table {code} lay idle for too long, and is closed."),
    "unattended": later("Too few came to table {code}, so it is closed."),
    "closed": later("Table {code} was closed by the host."),
}


def is_called_off(table: Table) -> bool:
    """Whether this is a duel that was withdrawn before it began."""
    return table.duel is not None and table.game is None and table.ending == "abandoned"


_ROOM_FOR_OWN_PLACE = 70
"""In a text, `own_place` follows the result."""


def recap(ctx: ViewContext) -> Text:
    """In a chat it is a few lines, with the rest behind its buttons. A board has room for ratings too."""
    tr, table, added = ctx.tr, ctx.table, ctx.additions.to_result(ctx)
    if is_called_off(table):
        return tr.say("⚔️ The duel is off.")
    if table.ending in _CUT_SHORT:
        new = tr.say("{games} opens a new one.", games=game_commands(tr))
        again = tr.say("/rematch deals again.") if table.game and ctx.read_state.practice is None else new
        ending = sentences(
            tr.say(_CUT_SHORT[table.ending], code=table.code),
            _walked_out(ctx),
            None if tr.can.draws_board or (tr.can.buttons and table.game) else again,
        )
        return lines(ending, added)
    winners = tr.listed([[ctx.name(seat)] for seat in table.winners])
    result = tr.count("🏆 {names} wins!", "🏆 {names} share the win!", len(table.winners), names=winners)
    result = sentences(result, [f"({table.code})"] if ctx.names_table else None)
    if ctx.read_state.practice is not None and (tr.can.buttons or tr.can.draws_board):
        return lines(result, tr.say("🎓 That was practice. Ready for a real game?"))
    if ctx.read_state.practice is not None:
        offer = tr.say(
            "🎓 That was practice. Ready for a real game? {command} opens a table for your friends.",
            command=tr.command(game_of(table).name),
        )
        return lines(result, offer)
    if tr.can.metered:
        hint = short_hint = tr.say("/rematch deals again.")
        if is_disclosed(table) and not ctx.is_terse and word_for("replay"):
            hint = tr.say("/replay shows the bluffs, /rematch deals again.")
        result = sentences(result, *_reasons(ctx))
        full = lines(sentences(result, None if ctx.is_terse else _season(ctx), hint), added)
        return full if room_left(full) >= _ROOM_FOR_OWN_PLACE else lines(sentences(result, short_hint), added)
    if not tr.can.draws_board:
        return lines(
            result, _all_lives(ctx), *_reasons(ctx), _boldest(ctx), _streak(ctx), _season(ctx), added
        )
    return paragraphs(
        lines(result, added, _places(ctx), *_reasons(ctx)),
        lines(_boldest(ctx), *_highlights(ctx)),
        _season(ctx),
    )


def under_the_trophy(ctx: ViewContext) -> Text:
    """For a board, which draws the winners itself. The whole recap is among its news."""
    if ctx.table.ending in _CUT_SHORT or ctx.read_state.practice is not None:
        return recap(ctx)
    return lines(ctx.additions.to_result(ctx), _places(ctx), *_reasons(ctx.briefly()))


def _all_lives(ctx: ViewContext) -> Text:
    """Everyone's lives by place or, in a game that was finished before there were places, by seat."""
    table = ctx.table
    seats = [n for n, seat in enumerate(table.seats) if not seat.left]
    seats.sort(key=lambda seat: table.places[seat] if table.places else 0)
    return joined(" · ", ([ctx.name(n), " ", lives_of(ctx, n)] for n in seats))


def _places(ctx: ViewContext) -> Text:
    placed = sorted((place, seat) for seat, place in enumerate(ctx.table.places))
    return lines(*(_place_line(ctx, place, seat) for place, seat in placed)) or _all_lives(ctx)


def _place_line(ctx: ViewContext, place: int, seat: int) -> Text:
    return joined(" · ", [[f"{place}. ", ctx.name(seat), " ", lives_of(ctx, seat)], *_result(ctx, seat)])


def _result(ctx: ViewContext, seat: int) -> list[Text]:
    result = ctx.read_state.results and ctx.read_state.results.seats.get(seat)
    if not result:
        return []
    rating = ctx.tr.say("rating {n} ({change})", n=result.rating, change=format(result.change, "+"))
    return [rating, ctx.tr.say("🔥 {n} wins in a row", n=result.streak)] if result.streak > 1 else [rating]


def _streak(ctx: ViewContext) -> Text:
    results = ctx.read_state.results.seats if ctx.read_state.results else {}
    seat = max(results, key=lambda seat: results[seat].streak, default=None)
    if seat is None or results[seat].streak < 2:
        return []
    return ctx.tr.say("🔥 {name} has won {n} in a row.", name=ctx.name(seat), n=results[seat].streak)


def _season(ctx: ViewContext) -> Text:
    tr, results = ctx.tr, ctx.read_state.results
    if results is None:
        return []
    month = tr.month(results.season)
    if results.leader is None:
        # Their name is not kept with a table that they never sat at, where /forget would not find it.
        absent = tr.say("📅 {month}'s leader sat this one out. See /stats.", month=month)
        return absent if tr.can.draws_board else []
    best = results.seats[results.leader].rating
    gaps = sorted((best - result.rating, seat) for seat, result in results.seats.items())
    level, chasing = [seat for gap, seat in gaps if not gap], [(gap, seat) for gap, seat in gaps if gap]
    if len(level) > 1:
        names = tr.listed([[ctx.name(seat)] for seat in level])
        return tr.say("📅 {names} share the lead in {month}.", names=names, month=month)
    template = later("📅 {name} still leads in {month}.")
    if results.is_lead_shared:
        template = later("📅 {name} shares the lead in {month}.")
    elif results.is_new_leader:
        template = later("📅 {name} takes the lead in {month}.")
    lead = tr.say(template, name=ctx.name(results.leader), month=month)
    if not (tr.can.draws_board and chasing):
        return lead
    gap, seat = chasing[0]
    return sentences(lead, tr.say("{name} is {n} points behind.", name=ctx.name(seat), n=gap))


def _walked_out(ctx: ViewContext) -> Text:
    names: list[Text] = [[ctx.name(seat)] for seat in quitters(ctx.table) if ctx.table.seats[seat].own_turns]
    if not names:
        return []
    return ctx.tr.say(
        "Rated as having left, for ending it while behind: {names}.", names=ctx.tr.listed(names)
    )


def _reasons(ctx: ViewContext) -> list[Text]:
    """Whatever the lives alone do not explain."""
    tr, table, found = ctx.tr, ctx.table, []
    if not table.places:
        return []
    if walked_out := _walked_out(ctx):
        return [walked_out]
    all_merits = merits(table)
    is_one_out = any(not (table.lives[n] or seat.gave_up) for n, seat in enumerate(table.seats))
    could_go_on = sum(map(bool, table.lives)) > 1
    if is_one_out and could_go_on and table.options.rules.ends_with_first_out:
        found += [] if ctx.is_brief else [tr.say("The first player out ends the game.")]
    elif could_go_on and not table.live_humans():
        found.append(tr.say("Only computers were left, so the game stopped."))
    best, *others = sorted(set(all_merits), reverse=True)
    if others and others[0][:3] == best[:3]:
        if best.right_calls > others[0].right_calls:
            template = later("Level on lives, so right calls decided it, {most} to {next}.")
            found.append(tr.say(template, most=best.right_calls, next=others[0].right_calls))
        else:
            found.append(tr.say("Level on lives and calls, so the bluffs that got through decided it."))
    elif others and best.lives > others[0].lives > 0 and not ctx.is_brief:
        found.append(tr.say("Most lives left wins."))
    elif others and best.lives and sum(map(bool, table.lives)) == 1 and not ctx.is_brief:
        found.append(tr.say("The last player left wins."))
    absent: list[Text] = [
        [ctx.name(seat)]
        for seat, merit in enumerate(all_merits)
        if not (merit.played_it or table.seats[seat].gave_up)
    ]
    idle: list[Text] = [
        [ctx.name(n)] for n, seat in enumerate(table.seats) if not (seat.level or seat.own_turns)
    ]
    if absent and absent == idle:
        found.append(tr.say("{names} made no move: placed last, and not rated.", names=tr.listed(idle)))
    elif absent:
        template = later("We missed {names}: a seat that its stand-in mostly played places last.")
        found.append(tr.say(template, names=tr.listed(absent)))
    if table.won_by_removal:
        found.append(tr.say("It ended with a removal, so it does not count in the standings."))
    elif idle and idle != absent:
        found.append(tr.say("{names} made no move: not rated.", names=tr.listed(idle)))
    return found


def _boldest(ctx: ViewContext) -> Text:
    if (bluff := ctx.table.boldest) is None:
        return []
    name, claim = ctx.name(bluff.claim.seat), _claim(ctx, bluff)
    return ctx.tr.say("🎭 Boldest bluff: {name}, with {claim}.", name=name, claim=claim)


def _highlights(ctx: ViewContext) -> list[Text]:
    tr, table, found = ctx.tr, ctx.table, []
    if (catch := table.best_catch) and catch.bluff == table.boldest:
        found.append(tr.say("🔍 Best catch: {caller}, who saw through it.", caller=ctx.name(catch.caller)))
    elif catch:
        found.append(
            tr.say(
                "🔍 Best catch: {caller}, who did not buy {claim} from {name} in round {n}.",
                caller=ctx.name(catch.caller),
                name=ctx.name(catch.bluff.claim.seat),
                claim=_claim(ctx, catch.bluff),
                n=catch.bluff.round,
            )
        )
    scores = sorted((-seat.tally.got_through, n) for n, seat in enumerate(table.seats))
    if got_through := joined(", ", ([ctx.name(n), f" {-count}"] for count, n in scores if count)):
        found.append(tr.say("🕶 Bluffs that got through: {counts}.", counts=got_through))
    return found


def _claim(ctx: ViewContext, bluff: Bluff) -> Text:
    game, claim = game_of(ctx.table), bluff.claim
    truth = game.truth(ctx, claim, bluff.dice)[0] if bluff.dice else []
    label = bold(game.claim_label(ctx.tr, claim))
    return [label, " (", *truth, ")"] if truth else [label]


def own_place(ctx: ViewContext, seat: int) -> Text:
    """For a recap that has no room for everyone's."""
    tr, places = ctx.tr, ctx.table.places
    place, result = None, joined(", ", _result(ctx, seat))
    if places and places[seat] > 1 and len(places) > 2:
        place = tr.say("Your place: {place} of {n}.", place=places[seat], n=len(places))
    if ctx.is_terse and place and result:
        return tr.say("You: {place} of {n}, {result}.", place=places[seat], n=len(places), result=result)
    return sentences(place, tr.say("Your season: {result}.", result=result) if result else None)


def _duel_button(ctx: ViewContext) -> Button:
    """It offers the game that has just been played, with as many lives and dice."""
    game, rules = game_of(ctx.table), ctx.table.options.rules
    counts = [f"{name}={getattr(rules, name)}" for name in game.counts(rules)]
    return loose_button(ctx.tr.words("Offer a duel"), " ".join(["duel", game.name, *counts]))


def recap_keyboard(ctx: ViewContext, is_in_group: bool = False) -> Keyboard:
    if ctx.table.game is None:
        return []
    tr = ctx.tr
    if ctx.read_state.practice is not None:
        game = game_of(ctx.table)
        others = {name: tr.words(other.title) for name, other in GAMES.items() if other is not game}
        # A page's new player has nobody to wait for in a lobby.
        play = f"new {game.name} solo" if tr.can.draws_board else f"new {game.name}"
        return [
            [loose_button(tr.words(game.play_label), play, "success")],
            [
                loose_button(tr.words("Learn {game}", game=title), f"learn {name}")
                for name, title in others.items()
            ],
        ]
    first = [
        ctx.button(tr.words("Rematch"), "rematch", "success"),
        ctx.button(tr.words("Other options"), "rematch options"),
    ]
    second = [
        ctx.button(tr.words("Replay"), "replay"),
        ctx.button(tr.words("Review"), "review"),
        ctx.button(tr.words("Standings"), "stats"),
    ]
    in_group = [_duel_button(ctx), loose_button(tr.words("Every day…"), "daily")]
    is_posted_in_group = ctx.table.group and is_in_group and not ctx.is_inline
    return on_offer([first, second, in_group if is_posted_in_group else []])
