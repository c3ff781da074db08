"""The whole table as one seat sees it, for channels that draw it. It holds that seat's hidden dice."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec.structs import replace

from engine.cups import COLOURS
from engine.events import AnyClaim, Rolled, ShowsDice
from service.chat.buttons import Keyboard
from service.chat.messages import Board, BoardCupState, BoardReveal, BoardSeat
from service.chat.text import Text, joined, lines, sentences
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views import card, cups, lobby, private
from service.chat.views.game_length import estimate, pace_note
from service.chat.views.proof import dice_promise
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.story import story_line
from service.chat.views.talk import reaction_buttons
from service.games import game_of
from service.table import clocks, history
from service.table.events import News, ends_round
from service.table.model import Table

MOST_PLAYED_BACK = 12


def board(ctx: ViewContext, player: str, address: str) -> Board:
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    seat = table.seat_of(player)
    ctx = ctx.for_seat(seat)
    turn, present = ctx.turn, table.present_humans()
    mover = seat if table.status == "playing" and table.waits_for(player) and seat in present else None
    picks = [] if mover is None else private.picks(ctx, mover)
    if table.ending:
        text, buttons = recap(ctx), recap_keyboard(ctx)
    elif table.game is None:
        start = lobby.next_step(ctx) if table.duel or table.begins_at or table.asked else None
        about = lines(
            tr.say(game.pitch), lobby.local_rules_offer(ctx), sentences(estimate(ctx), pace_note(ctx))
        )
        text = lines(start, about, lobby.invitations(ctx, on_board=True), dice_promise(ctx))
        is_asked = table.is_asked(player)
        buttons = lobby.rematch_answers(ctx) if is_asked else lobby.lobby_keyboard(ctx, in_group=False)
    elif mover is not None:
        situation = game.situation(ctx, not ctx.hides_claims)
        # A ranking is drawn.
        reminder = None if game.ranks(tr, table.options.rules) else game.reminder(ctx)
        demand = cups.in_cup(ctx, ctx.cup, sentences(situation, game.choices(ctx), reminder))
        text = lines(demand, joined(" · ", game.conditions(ctx)), *card.notes(ctx))
        buttons = private.prompt_keyboard(ctx, mover, with_claims=False)
    else:
        text = lines(*card.notes(ctx), _waiting(ctx))
        buttons = _onlookers_buttons(ctx, player, seat)
    claims = ctx.public.claims if turn and not ctx.hides_claims else ()
    asleep = {t.seat: clocks.asleep_until(table, t, ctx.now) for t in table.turns if t.seat in present}
    is_timed = turn and turn.seat in present and (mover is not None or not asleep[turn.seat])
    return Board(
        to=address,
        table=table.code,
        turn=ctx.turn_number,
        text=text,
        buttons=buttons,
        game=game.name,
        title=tr.words(game.title),
        status=table.status,
        round=ctx.public.round if table.game else 0,
        seats=[
            BoardSeat(
                each.marked_name, lives, each.away, each.level is not None, each.left, place, asleep.get(n)
            )
            for n, (each, lives, place) in enumerate(zip_longest(table.seats, table.lives, table.places))
        ],
        full_lives=table.options.rules.starting_lives,
        me=seat,
        is_booked=table.is_booked(player),
        on_turn=turn.seat if turn else None,
        is_my_turn=mover is not None,
        claims=[game.drawn_claim(tr, claim) for claim in claims],
        picks=picks,
        reveal=_last_reveal(ctx, seat),
        deadline=clocks.move_by(table, turn) if is_timed else None,
        dice=private.own_dice(ctx, seat) if turn else (),
        rules=lobby.rules_in_force(tr, table.options),
        winners=table.winners,
        cups=[_cup_state(ctx, cup, seat) for cup in sorted(table.waiting) if table.has_several_cups],
        commitment=table.seeds[-1].commitment if history.is_recorded(table) else None,
        has_proof=history.is_disclosed(table),
        cups_waiting=0 if mover is None else len(table.cups_waiting_for(mover)) - 1,
        company=ctx.company(seat),
        house_rules=named_house_rules(tr, table),
        ranks=game.ranks(tr, table.options.rules),
        latecomers=[each.marked_name for each in table.booked if table.game],
        last_reveal=next((n for n, event in _numbered(ctx, ctx.read_state.story) if _is_reveal(event)), 0),
        chat_link=next(filter(None, (c.private_chat_link() for c in ctx.deployment.channels.values())), None),
    )


def named_house_rules(tr: Translator, table: Table) -> list[tuple[str, str]]:
    """The house rules in force, each as its name and its meaning."""
    return [(tr.words(rule.name), tr.words(rule.meaning)) for rule in lobby.house_rules(table.options)]


def reveals_after(
    ctx: ViewContext, entries: Sequence[history.Entry], seen: int, seat: int | None
) -> list[BoardReveal]:
    """How rounds have ended since the news numbered `seen` and the seat's own last claim, oldest first."""
    missed = []
    for number, event in _numbered(ctx, entries):
        if number <= seen or (isinstance(event, AnyClaim) and event.seat == seat and not event.by_stand_in):
            break
        missed += [(number, event)] if _is_reveal(event) else []
    return [_reveal(ctx, event, n) for n, event in reversed(missed[:MOST_PLAYED_BACK])]


def _numbered(ctx: ViewContext, entries: Sequence[history.Entry]) -> list[tuple[int, News]]:
    """The latest first, numbered as the read state counts news."""
    news = [each for each in entries if isinstance(each, News) and not isinstance(each, Rolled)]
    return [(ctx.read_state.total - n, event) for n, event in enumerate(reversed(news))]


def _onlookers_buttons(ctx: ViewContext, player: str, seat: int | None) -> Keyboard:
    if seat is not None:
        return [*_hearing_buttons(ctx, seat), *_poke_button(ctx), *card.table_buttons(ctx, seat)]
    return [[ctx.button(ctx.tr.words("Leave"), "leave")]] if ctx.table.is_booked(player) else []


def _hearing_buttons(ctx: ViewContext, seat: int) -> Keyboard:
    """With `norepeat`, for a seat that is not on turn."""
    if not (ctx.hides_claims and ctx.public.claims and ctx.turn):
        return []
    if ctx.public.claims[-1].seat != seat:
        return [[ctx.button(ctx.tr.words("Listen"), "listen")]]
    return [[ctx.button(ctx.tr.words("Repeat my claim"), "again", "primary")]] if ctx.turn.asked_again else []


def _poke_button(ctx: ViewContext) -> Keyboard:
    table = ctx.table
    is_awaited = table.status == "playing" and any(
        turn.seat in table.present_humans() for turn in table.turns
    )
    return [[ctx.button(ctx.tr.words("Poke"), "poke")]] if is_awaited else []


def _waiting(ctx: ViewContext) -> Text:
    """Without the time left, which would go stale beside a screen's own countdown."""
    on_turn = ctx.public.turn
    if ctx.table.has_several_cups and ctx.table.status == "playing":
        return private.waiting_line(ctx)
    if ctx.table.status != "playing" or on_turn not in ctx.table.present_humans():
        return card.summary(ctx)
    situation = game_of(ctx.table).situation(ctx, not ctx.hides_claims)
    conditions = joined(" · ", game_of(ctx.table).conditions(ctx))
    return lines(situation, ctx.tr.say("{name} is on turn.", name=ctx.name(on_turn)), conditions)


def _cup_state(ctx: ViewContext, cup: int, seat: int | None) -> BoardCupState:
    view, dice = ctx.for_cup(cup).public, private.own_dice(ctx.for_cup(cup), seat)
    claim = game_of(ctx.table).drawn_claim(ctx.tr, view.claims[-1]) if view.claims else None
    return BoardCupState(
        COLOURS[cup], cups.name(ctx, cup), view.round, view.turn, claim, dice, cup == ctx.cup
    )


def _last_reveal(ctx: ViewContext, seat: int | None) -> BoardReveal | None:
    """How the last round ended. Computers move fast, so it stays until this seat has moved again."""
    game = game_of(ctx.table)
    if ctx.table.turn and seat is not None and game.has_rolled(ctx, seat):
        return None
    for event in reversed(ctx.read_state.story):
        if isinstance(event, AnyClaim) and event.seat == seat:
            return None
        if _is_reveal(event):
            return _reveal(ctx, event, ctx.read_state.number_of(event))
    return None


def _is_reveal(event: News) -> bool:
    return isinstance(event, ShowsDice) or ends_round(event)


def _reveal(ctx: ViewContext, event: News, number: int) -> BoardReveal:
    if reveal := game_of(ctx.table).reveal(ctx, event):
        colour, reactions = cups.colour(ctx, event.cup), reaction_buttons(ctx, number)
        chosen = sorted(set(ctx.read_state.reactions.get(number, {}).values()))
        return replace(reveal, colour=colour, reactions=reactions, number=number, chosen_reactions=chosen)
    return BoardReveal(story_line(ctx, event) or [], [], [], number=number)
