"""The whole table as one seat sees it, for channels that draw it. It holds that seat's hidden dice."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec.structs import replace

from engine.cups import COLOURS
from engine.events import AnyClaim, Rolled, ShowsDice
from service.chat.buttons import Keyboard
from service.chat.messages import Board, BoardCupState, BoardReveal, BoardSeat, BoardVote
from service.chat.text import Text, joined, lines, sentences
from service.chat.translator import Translator
from service.chat.view_context import ViewContext
from service.chat.views import board_lobby, card, cups, lobby, private
from service.chat.views.options import house_rules, rules_in_force
from service.chat.views.recap import recap_keyboard, under_the_trophy
from service.chat.views.story import story_line
from service.chat.views.talk import reaction_buttons
from service.chat.views.votes import vote_buttons, vote_line
from service.games import game_of
from service.table import clocks, history
from service.table.events import AskedAgain, LastRound, News, OutOfReach, Repeated, ends_round
from service.table.model import Table, Vote


def board(ctx: ViewContext, player: str, address: str) -> Board:
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    seat = table.seat_of(player)
    ctx = ctx.for_seat(seat)
    turn, present = ctx.turn, table.present_humans()
    mover = seat if table.status == "playing" and table.waits_for(player) and seat in present else None
    picks = [] if mover is None else private.picks(ctx, mover)
    asleep = {t.seat: clocks.asleep_until(table, t, ctx.now) for t in table.turns if t.seat in present}
    is_timed = turn is not None and turn.seat in present and (mover is not None or not asleep[turn.seat])
    if table.ending:
        text, buttons = under_the_trophy(ctx), recap_keyboard(ctx)
    elif table.game is None:
        text = lines(ctx.additions.to_lobby(ctx), board_lobby.next_step(ctx, seat))
        buttons = board_lobby.buttons(ctx, seat)
    elif mover is not None:
        situation = game.situation(ctx, not ctx.hides_claims)
        demand = cups.in_cup(ctx, ctx.cup, sentences(situation, game.choices(ctx)))
        text = lines(demand, joined(" · ", game.conditions(ctx)), *_notes(ctx, is_timed))
        buttons = private.prompt_keyboard(ctx, mover, with_claims=False)
    else:
        text = lines(*_notes(ctx, is_timed), _waiting(ctx))
        buttons = [*ctx.additions.to_card(ctx, seat), *_onlookers_buttons(ctx, player, seat)]
    claims = ctx.public.claims if turn and not ctx.hides_claims else ()
    votes = [_vote(ctx, vote, seat) for vote in table.votes]
    is_lobby = table.status == "lobby"
    return Board(
        to=address,
        table=table.code,
        turn=ctx.turn_number,
        text=text,
        buttons=[row for row in buttons if not any(row == vote.buttons for vote in votes)],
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
        rules=rules_in_force(tr, table.options),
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
        votes=votes,
        host=table.asker if is_lobby else None,
        asked=[each.marked_name for each in table.asked],
        has_room=is_lobby and table.has_room,
        ways_to_join=lobby.invitations(ctx, on_board=True) if is_lobby else [],
        shaken_with=list(table.marked_words),
        lives_are_dice=game.lives_are_dice(table.options.rules),
    )


def _notes(ctx: ViewContext, is_timed: bool) -> list[Text | None]:
    """What a player must know that the felt does not show."""
    latest = ctx.read_state.story[-1] if ctx.read_state.story else None
    return [
        story_line(ctx, LastRound()) if ctx.table.last_round else None,
        story_line(ctx, latest) if isinstance(latest, AskedAgain | Repeated | OutOfReach) else None,
        _why_so_long(ctx) if is_timed else None,
    ]


def _why_so_long(ctx: ViewContext) -> Text | None:
    """For a countdown that reads more than a turn's length, as it runs through the player's quiet hours."""
    table, turn = ctx.table, ctx.turn
    if not (turn and turn.quiet and (deadline := clocks.deadline(table, turn))):
        return None
    length = clocks.length_of(table, turn)
    if deadline - max(ctx.now, turn.counting_from) <= length + 1:
        return None
    return ctx.tr.say("{duration} a turn, plus quiet hours", duration=ctx.tr.duration(length))


def _vote(ctx: ViewContext, vote: Vote, seat: int | None) -> BoardVote:
    about_it_alone = replace(ctx, table=replace(ctx.table, votes=[vote]))
    rows = [] if seat is None else vote_buttons(about_it_alone, seat)
    return BoardVote(vote.target, vote_line(ctx, vote), [button for row in rows for button in row])


def named_house_rules(tr: Translator, table: Table) -> list[tuple[str, str]]:
    """The house rules in force, each as its name and its meaning."""
    return [(tr.words(rule.name), tr.words(rule.meaning)) for rule in house_rules(table.options)]


def reveals_after(ctx: ViewContext, entries: Sequence[history.Entry], seen: int) -> list[BoardReveal]:
    """How rounds have ended since the news numbered `seen`, oldest first."""
    missed = [(n, event) for n, event in _numbered(ctx, entries) if n > seen and _is_reveal(event)]
    return [_reveal(ctx, event, n) for n, event in reversed(missed)]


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
    is_awaited = table.status == "playing" and any(table.is_present(turn.seat) for turn in table.turns)
    return [[ctx.button(ctx.tr.words("Poke"), "poke")]] if is_awaited else []


def _waiting(ctx: ViewContext) -> Text:
    """Without the time left, which would go stale beside a screen's own countdown."""
    on_turn = ctx.public.turn
    if ctx.table.status != "playing":
        return _why_stopped(ctx)
    if ctx.table.has_several_cups:
        return private.waiting_line(ctx)
    if not ctx.table.is_present(on_turn):
        return card.summary(ctx)
    situation = game_of(ctx.table).situation(ctx, not ctx.hides_claims)
    conditions = joined(" · ", game_of(ctx.table).conditions(ctx))
    return lines(situation, ctx.tr.say("{name} is on turn.", name=ctx.name(on_turn)), conditions)


def _why_stopped(ctx: ViewContext) -> Text:
    tr, table = ctx.tr, ctx.table
    if not table.paused:
        return tr.say("Everyone is away")
    if table.resume_at is None:
        return tr.say("Paused")
    return tr.say("Paused until {time}", time=tr.moment(table.resume_at, ctx.now))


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
        reveal = replace(reveal, outcome=lines(reveal.outcome, ctx.additions.to_reveal(ctx, number)))
        return replace(reveal, colour=colour, reactions=reactions, number=number, chosen_reactions=chosen)
    return BoardReveal(story_line(ctx, event) or [], [], [], number=number)
