"""The live card of a game in progress. Everything here is public."""

import math
from collections.abc import Mapping

from msgspec import Struct

from service.chat.buttons import Keyboard, in_rows
from service.chat.text import Span, Text, bold, joined, lines, paragraphs, sentences
from service.chat.view_context import ViewContext
from service.chat.views import cups, teaching
from service.chat.views.story import claim_chain, lives_of, story_line
from service.chat.views.votes import vote_buttons, vote_line
from service.games import game_of
from service.table import clocks
from service.table.events import AskedAgain, FellAsleep, LastRound, Nudge, OutOfReach, Paused
from service.table.model import Turn

EARLIER_CLAIMS_SHOWN = 2


class CardPing(Struct, frozen=True):
    """How a card calls on a player who has no private chat."""

    mention: str | None = None
    """Their address, to ping them."""
    nudge: Nudge | None = None


_NO_PING = CardPing()


def heading(ctx: ViewContext, seat: int | None = None) -> Text:
    """The game's name. Its table and company follow for a reader with several, and in a group for a duel."""
    tr, table = ctx.tr, ctx.table
    game = bold(tr.words(game_of(table).title))
    if not (ctx.names_table or table.is_side_table):
        return ["🎲 ", game]
    title = tr.say("🎲 {game} · table {code}", game=game, code=Span(table.code, "code"))
    return joined(" · ", [title, ctx.company(seat) if ctx.names_table else None])


def card_text(ctx: ViewContext, pings: Mapping[int, CardPing] | None = None) -> Text:
    """Who is on turn, with what, and then everyone else. `pings` is by seat."""
    table, pings = ctx.table, pings or {}
    if table.ending:
        return sentences(heading(ctx), ["·"], ctx.tr.say("finished"))
    if table.has_several_cups:
        on_turn = _turns_among_cups(ctx, pings)
    else:
        on_turn = [state_of_play(ctx, pings.get(turn.seat, _NO_PING)) for turn in table.turns]
    waiting = [turn.seat for turn in table.turns]
    others = [_standing(ctx, seat) for seat in range(len(table.seats)) if seat not in waiting]
    text = lines(heading(ctx), _stop_line(ctx), *on_turn, joined(" · ", others))
    below = notes(ctx) if table.moves else [*notes(ctx), cups.explanation(ctx), _typing_hint(ctx)]
    return paragraphs(text, lines(*below)) if below else text


def _turns_among_cups(ctx: ViewContext, pings: Mapping[int, CardPing]) -> list[Text]:
    """Only one has its deadline given: that of whoever the card calls on, or else the earliest."""
    table, served = ctx.table, _served(ctx)

    def lateness(turn: Turn) -> tuple[bool, bool, float]:
        return turn.seat not in pings, turn not in served, clocks.move_by(table, turn) or math.inf

    present = table.present_humans() if table.status == "playing" else []
    timed = min((turn for turn in table.turns if turn.seat in present), key=lateness, default=None)
    return [
        *(state_of_play(ctx.for_cup(t.cup), pings.get(t.seat, _NO_PING), t is timed) for t in served),
        *(_turn_line(ctx.for_cup(t.cup), t.seat, t is timed) for t in table.turns if t not in served),
    ]


def _typing_hint(ctx: ViewContext) -> Text:
    """A group's bare words never reach us."""
    if ctx.is_inline or not (ctx.table.group and ctx.tr.can.edits):
        return []
    word, numbers = game_of(ctx.table).example_move
    move = f"{ctx.tr.command(word)} {numbers}"
    return ctx.tr.say("To type a move here: {move}", move=move)


def _served(ctx: ViewContext) -> list[Turn]:
    """The turns that the card spells out and has buttons for. Of several, most are told in private."""
    table = ctx.table
    if not table.has_several_cups:
        return table.turns
    present = table.present_humans() if table.status == "playing" else []
    return [t for t in table.turns if t.seat in present and table.seats[t.seat].player in ctx.card_users]


def earlier_claims(ctx: ViewContext) -> Text:
    """The last few that led up to the standing claim."""
    view = ctx.public
    claims = () if view.hides_claims else view.claims[-EARLIER_CLAIMS_SHOWN - 1 : -1]
    return ctx.tr.say("Before: {claims}", claims=claim_chain(ctx, claims)) if claims else []


def _standing(ctx: ViewContext, seat: int, name: Span | None = None) -> Text:
    """A seat's name and lives: `Anna ♥6`."""
    each, lives = ctx.table.seats[seat], ctx.table.lives[seat]
    who: Text = [name or ctx.name(seat)]
    if each.level:
        who.append(" 🤖")
    if not lives:
        return [*who, " 🚪" if each.left else " 💀"]
    return [*(ctx.tr.say("{name} (away)", name=who) if each.absence else who), f" {lives_of(ctx, seat)}"]


def _turn_line(ctx: ViewContext, seat: int, with_time: bool) -> Text:
    """For a seat that is told of its turn elsewhere: `👉 Anna ♥6 · 🟢 Dave's 62  🔵 55`.

    A claim with no name is by the same player as the one before it.
    """
    waiting, named = [], None
    for cup in ctx.table.cups_waiting_for(seat):
        claims = ctx.for_cup(cup).public.claims
        label = game_of(ctx.table).claim_label(ctx.tr, claims[-1]) if claims else ctx.tr.words("opens")
        text: Text = [label]
        if claims and claims[-1].seat != named:
            named = claims[-1].seat
            text = ctx.tr.say("{name}'s {claim}", name=ctx.names[named], claim=label)
        waiting.append(cups.signed(ctx, cup, text))
    return joined(" · ", [["👉 ", *_standing(ctx, seat)], joined("  ", waiting), _time(ctx, with_time)])


def _time(ctx: ViewContext, with_time: bool) -> Text:
    """For the others at the table, to whom a deadline in the middle of tomorrow would say little."""
    if not (with_time and (turn := ctx.turn)):
        return []
    if turn.quiet and (wakes_at := clocks.asleep_until(ctx.table, turn, ctx.now)):
        return ctx.tr.say("asleep until {time}", time=ctx.tr.moment(wakes_at, ctx.now, with_day=False))
    return ctx.deadline()


def _stop_line(ctx: ViewContext) -> Text | None:
    tr, table = ctx.tr, ctx.table
    if table.paused and table.resume_at is not None:
        until = tr.say("⏸ Paused until {time}.", time=tr.moment(table.resume_at, ctx.now))
        return sentences(until, None if tr.can.buttons else tr.say("/resume carries on."))
    if table.status == "playing":
        return None
    return story_line(ctx, Paused(None) if table.paused else FellAsleep())


def summary(ctx: ViewContext) -> Text:
    """Where the game stands, in sentences and without the seats: for a text, or beside a board."""
    tr, table = ctx.tr, ctx.table
    if table.has_several_cups:
        return lines(*(_cup_line(ctx.for_cup(cup)) for cup in sorted(table.waiting)), _stop_line(ctx))
    situation, name = game_of(table).situation(ctx, not ctx.hides_claims), ctx.name(ctx.public.turn)
    if table.status != "playing":
        return lines(situation, _stop_line(ctx))
    if not table.is_present(ctx.public.turn):
        return lines(situation, tr.say("{name} is thinking…", name=name))
    time = _time(ctx, with_time=True)
    return lines(situation, sentences(tr.say("{name} is on turn.", name=name), time and ["(", *time, ")"]))


def _cup_line(ctx: ViewContext) -> Text:
    claims, name = ctx.public.claims, ctx.name(ctx.public.turn)
    if not claims:
        return cups.in_cup(ctx, ctx.cup, ctx.tr.say("{name} opens", name=name))
    state = ctx.tr.say("{claim}, now with {name}", claim=claim_chain(ctx, claims[-1:]), name=name)
    return cups.in_cup(ctx, ctx.cup, state)


def state_of_play(ctx: ViewContext, ping: CardPing, with_time: bool = True) -> Text:
    """A turn that the card has buttons for: whose it is, and then the claim that they must answer."""
    table, game, view = ctx.table, game_of(ctx.table), ctx.public
    seat = view.turn
    is_awaited = not table.paused and table.is_present(seat)
    name = Span(table.seats[seat].marked_name, "mention", ping.mention) if ping.mention else None
    who = [["👉 ", *_standing(ctx, seat, name)], cups.in_hand(ctx, seat), *game.conditions(ctx)]
    demand, helps = game.situation(ctx, not view.hides_claims), None
    if is_awaited and table.seats[seat].player in ctx.card_users:
        demand, helps = sentences(demand, game.choices(ctx)), _help_on_card(ctx, seat)
    return lines(
        urging(ctx, ping.nudge),
        joined(" · ", [*who, _time(ctx, with_time and is_awaited)]),
        cups.signed(ctx, ctx.cup, demand),
        None if table.has_several_cups else earlier_claims(ctx),
        helps,
    )


def _help_on_card(ctx: ViewContext, seat: int) -> Text:
    """For a newcomer who has no private chat to be taught in."""
    if not teaching.is_learning(ctx, seat):
        return []
    needs_dice = not ctx.public.claims or ctx.public.takes_bids
    look = ctx.tr.say("Tap My dice to look.") if needs_dice else None
    return lines(look, game_of(ctx.table).reminder(ctx), teaching.lessons_in_view(ctx, seat))


def urging(ctx: ViewContext, nudge: Nudge | None) -> Text:
    """What a nudge or a poke says to the player on turn."""
    if nudge is None:
        return []
    if nudge.poked_by is not None:
        return ctx.tr.say("👉 {name} pokes you.", name=ctx.name(nudge.poked_by))
    return [bold(ctx.tr.words("⏰ Last call!") if nudge.last_call else ctx.tr.words("⏰ Still your turn."))]


def notes(ctx: ViewContext) -> list[Text | None]:
    tr, table = ctx.tr, ctx.table
    found: list[Text | None] = [vote_line(ctx, vote) for vote in table.votes]
    if table.last_round:
        found.append(story_line(ctx, LastRound()))
    if table.booked:
        names = ", ".join(seat.marked_name for seat in table.booked)
        found.append(tr.say("In the rematch: {names}.", names=names))
    if ctx.read_state.story and type(latest := ctx.read_state.story[-1]) in (AskedAgain, OutOfReach):
        found.append(story_line(ctx, latest))
    return found


def card_keyboard(ctx: ViewContext) -> Keyboard:
    table = ctx.table
    served = _served(ctx) if table.status == "playing" else []
    rows = [*_moves(ctx, served), *ctx.additions.to_card(ctx, None), *table_buttons(ctx, None)]
    if ctx.card_users and any(t.lacks_zone and table.seats[t.seat].player in ctx.card_users for t in served):
        rows.append([ctx.button(ctx.tr.words("🌙 Time zone"), "timezone")])
    return rows + table_link(ctx, table.group, in_group=True)


def _moves(ctx: ViewContext, served: list[Turn]) -> Keyboard:
    """Their buttons carry the number of the latest of these turns, so that a later turn refuses them."""
    game = game_of(ctx.table)
    if len(served) < 2:
        return game.keyboard(ctx.for_seat(served[0].seat), on_card=True) if served else []
    latest = ctx.for_seat(max(served, key=lambda turn: turn.number).seat)
    keyboards = [game.keyboard(latest.for_cup(turn.cup), on_card=True) for turn in served]
    fullest = max(keyboards, key=lambda keyboard: sum(map(len, keyboard)))
    # Two players on the card share its buttons, and each tap is for the tapper's own cup.
    offered = dict.fromkeys(button for each in keyboards for row in each for button in row)
    return [*in_rows([each for each in offered if not any(each in row for row in fullest)]), *fullest]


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
    if any(each.absence for each in table.seats) if seat is None else table.seats[seat].away:
        row.append(ctx.button(tr.words("I'm back"), "back"))
    row.append(ctx.button(tr.words("More…"), "plan"))
    return [row, *vote_buttons(ctx, seat)] if table.votes else [row]
