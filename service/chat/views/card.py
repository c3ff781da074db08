"""The live card of a game in progress. Everything here is public."""

from collections.abc import Mapping

from msgspec import Struct

from service.chat.buttons import Keyboard, in_rows
from service.chat.text import Span, Text, bold, joined, lines, paragraphs, sentences
from service.chat.view_context import ViewContext
from service.chat.views import cups, teaching
from service.chat.views.lobby import seat_label
from service.chat.views.proof import dice_promise
from service.chat.views.story import claim_chain, story_line
from service.chat.views.votes import vote_buttons, vote_line
from service.games import game_of
from service.table import clocks
from service.table.events import AskedAgain, FellAsleep, LastRound, Nudge, OutOfReach, Paused
from service.table.model import Turn


class CardPing(Struct, frozen=True):
    """How a card calls on a player who has no private chat."""

    mention: str | None = None
    """Their address, to ping them."""
    nudge: Nudge | None = None


def heading(ctx: ViewContext, seat: int | None = None) -> Text:
    tr, table = ctx.tr, ctx.table
    game, code = bold(tr.words(game_of(table).title)), Span(table.code, "code")
    if table.game is None or table.ending or table.has_several_cups:
        title = tr.say("🎲 {game} · table {code}", game=game, code=code)
    else:
        title = tr.say("🎲 {game} · table {code} · round {n}", game=game, code=code, n=table.game.round)
    return joined(" · ", [title, ctx.company(seat) if ctx.group_name or seat is not None else None])


def card_text(ctx: ViewContext, pings: Mapping[int, CardPing] | None = None) -> Text:
    """`pings` is by seat."""
    table = ctx.table
    if table.ending:
        return sentences(heading(ctx), ["·"], ctx.tr.say("finished"))
    seats = lines(*(_seat_line(ctx, seat) for seat in range(len(table.seats))))
    states = [
        state_of_play(ctx.for_cup(turn.cup), (pings or {}).get(turn.seat, CardPing()))
        for turn in _served(ctx)
    ]
    progress = cup_lines(ctx) if table.has_several_cups else claims_so_far(ctx)
    state = lines(*notes(ctx), paragraphs(*states), _stop_line(ctx), _typing_hint(ctx))
    # A rematch has no lobby to show it, and a restored game has a new seed.
    is_new = (table.moves == 0 and not ctx.read_state.seal_shown) or (
        len(table.seeds) > 1 and table.seeds[-1].from_move == table.moves
    )
    return paragraphs(heading(ctx), seats, progress, state, dice_promise(ctx) if is_new else None)


def _typing_hint(ctx: ViewContext) -> Text:
    """At each player's first turn, as a group's bare words never reach us."""
    table = ctx.table
    seats = (table.seats[turn.seat] for turn in table.turns)
    is_first = any(not (seat.own_turns or seat.is_automatic or seat.by_sms) for seat in seats)
    if not (is_first and table.group and ctx.tr.can.edits):
        return []
    word, numbers = next(move for move in game_of(table).example_moves if " " in move).split(" ", 1)
    move = f"{ctx.tr.command(word)} {numbers}"
    return ctx.tr.say("To type a move in the group, reply to the card or write {move}.", move=move)


def _served(ctx: ViewContext) -> list[Turn]:
    """The turns that the card spells out and has buttons for. Of several, most are told in private."""
    table = ctx.table
    if not table.has_several_cups:
        return table.turns
    present = table.present_humans() if table.status == "playing" else []
    return [t for t in table.turns if t.seat in present and table.seats[t.seat].player in ctx.card_users]


def claims_so_far(ctx: ViewContext) -> Text:
    claims = ctx.public.claims
    return claim_chain(ctx, claims) if len(claims) > 1 and not ctx.hides_claims else []


def cup_lines(ctx: ViewContext) -> Text:
    """Where each of several cups is."""
    tr, found = ctx.tr, []
    for cup in sorted(ctx.table.waiting):
        view = ctx.for_cup(cup).public
        if view.claims:
            claim = claim_chain(ctx, view.claims[-1:])
            state = tr.say("{claim}, now with {name}", claim=claim, name=ctx.name(view.turn))
        else:
            state = tr.say("{name} opens", name=ctx.name(view.turn))
        found.append(cups.in_cup(ctx, cup, state))
    is_new = all(not seat.own_turns for seat in ctx.table.seats) and not ctx.is_brief
    return lines(*found, cups.explanation(ctx) if is_new else None)


def _seat_line(ctx: ViewContext, seat: int) -> Text:
    table = ctx.table
    lives, turn = table.lives[seat], table.turn_of(seat)
    mark = "👉" if turn else "▫️" if lives else "💀"
    line: Text = [f"{mark} {seat_label(ctx, seat)}" + (f" ♥{lives}" if lives else "")]
    is_timed = (
        turn and turn not in _served(ctx) and table.status == "playing" and seat in table.present_humans()
    )
    if not (turn and is_timed):
        return line
    is_one_of_several = len(table.cups_waiting_for(seat)) > 1
    first = ctx.tr.say("{cup} first", cup=cups.name(ctx, turn.cup)) if is_one_of_several else None
    return joined(" · ", [line, first, time_left(ctx.for_cup(turn.cup))])


def time_left(ctx: ViewContext) -> Text:
    """For the others at the table, to whom a deadline in the middle of tomorrow would say little."""
    if ctx.turn and (wakes_at := clocks.asleep_until(ctx.table, ctx.turn, ctx.now)):
        return ctx.tr.say("💤 Asleep until {time}.", time=ctx.tr.moment(wakes_at, ctx.now, with_day=False))
    return ctx.deadline()


def _stop_line(ctx: ViewContext) -> Text | None:
    tr, table = ctx.tr, ctx.table
    if table.paused and table.resume_at is not None:
        time = tr.moment(table.resume_at, ctx.now)
        return tr.say("⏸ Paused until {time}. /resume carries on sooner.", time=time)
    if table.status == "playing":
        return None
    return story_line(ctx, Paused(None) if table.paused else FellAsleep())


def summary(ctx: ViewContext) -> Text:
    """Where the game stands, without the seats."""
    return lines(
        cup_lines(ctx) if ctx.table.has_several_cups else state_of_play(ctx, CardPing()), _stop_line(ctx)
    )


def state_of_play(ctx: ViewContext, ping: CardPing) -> Text:
    """The cup's standing claim, who must answer it, and by when."""
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    situation, on_turn = game.situation(ctx, not ctx.hides_claims), ctx.public.turn
    if table.status != "playing":
        return situation
    if on_turn not in table.present_humans():
        return lines(situation, tr.say("{name} is thinking…", name=ctx.name(on_turn)))
    name = (
        Span(table.seats[on_turn].marked_name, "mention", ping.mention) if ping.mention else ctx.name(on_turn)
    )
    if ping.nudge is None:
        summons = tr.say("{name} is on turn.", name=name)
    elif ping.nudge.poked_by is not None:
        summons = tr.say("👉 {name}, {poker} pokes you.", name=name, poker=ctx.name(ping.nudge.poked_by))
    elif ping.nudge.last_call:
        summons = tr.say("⏰ Last call, {name}!", name=name)
    else:
        summons = tr.say("⏰ {name}, the table is waiting for you.", name=name)
    # Without cards a message is one reader's own, and "Roll, or call" would read as if meant for them.
    choices = game.choices(ctx) if tr.can.edits else None
    needs_dice = ping.mention and (not ctx.public.claims or ctx.public.takes_bids)
    look = tr.say("My dice shows what you hold.") if needs_dice else None
    demand = sentences(summons, look, choices, cups.more_waiting(ctx, on_turn), time_left(ctx))
    lessons = (
        teaching.lessons_in_view(ctx, on_turn) if table.seats[on_turn].player in ctx.card_users else None
    )
    aids = lines(game.reminder(ctx), lessons) if tr.can.edits else None
    return cups.in_cup(ctx, ctx.cup, lines(situation, demand, aids))


def notes(ctx: ViewContext) -> list[Text | None]:
    tr, table = ctx.tr, ctx.table
    found: list[Text | None] = [vote_line(ctx, vote) for vote in table.votes]
    if table.last_round:
        found.append(story_line(ctx, LastRound()))
    if table.booked and not tr.can.metered:
        found.append(
            tr.say("In the rematch: {names}.", names=", ".join(seat.marked_name for seat in table.booked))
        )
    if ctx.read_state.story and isinstance(latest := ctx.read_state.story[-1], AskedAgain | OutOfReach):
        found.append(story_line(ctx, latest))
    return found


def card_keyboard(ctx: ViewContext) -> Keyboard:
    table = ctx.table
    if table.ending:
        return []
    served = _served(ctx) if table.status == "playing" else []
    keyboards = [game_of(table).keyboard(ctx.for_cup(turn.cup), whole_turn=True) for turn in served]
    moves = max(keyboards, key=lambda keyboard: sum(map(len, keyboard)), default=[])
    # Two players on the card share its buttons, and each tap is for the tapper's own cup.
    others = dict.fromkeys(
        button for each in keyboards if each is not moves for row in each for button in row
    )
    missing = in_rows([button for button in others if not any(button in row for row in moves)])
    return [*missing, *moves, *table_buttons(ctx, None), *table_link(ctx, table.group, in_group=True)]


def table_link(ctx: ViewContext, reader: str | None, in_group: bool) -> Keyboard:
    link = ctx.deployment.channel(reader).table_link(ctx.tr, ctx.table, in_group) if reader else None
    return [[link]] if link else []


def table_buttons(ctx: ViewContext, seat: int | None) -> Keyboard:
    """All but the moves, for that seat or else for a group."""
    tr, table = ctx.tr, ctx.table
    row = [ctx.button(tr.words("My dice"), "dice")] if seat is None else []
    if seat is None or table.turn_of(seat):
        row.append(ctx.button(tr.words("Odds"), "odds"))
    if table.paused:
        row.append(ctx.button(tr.words("Resume"), "resume", "success"))
    if any(each.away for n, each in enumerate(table.seats) if seat in (None, n)):
        row.append(ctx.button(tr.words("I'm back"), "back"))
    row.append(ctx.button(tr.words("More…"), "plan"))
    return [row, *vote_buttons(ctx, seat)]
