"""The whole table as one seat sees it, for channels that draw it. It holds that seat's hidden dice."""

from engine.events import AnyClaim, ShowsDice
from service.chat.messages import Board, BoardReveal, BoardSeat
from service.chat.text import Text, lines, sentences
from service.chat.view_context import ViewContext
from service.chat.views import card, lobby, private
from service.chat.views.estimate import estimate
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.story import story_line
from service.games import game_of
from service.table import clocks
from service.table.events import ends_round


def board(ctx: ViewContext, player: str, address: str) -> Board:
    tr, table, game = ctx.tr, ctx.table, game_of(ctx.table)
    seat, turn = table.seat_of(player), table.turn
    away = seat is not None and table.seats[seat].away
    mover = seat if table.status == "playing" and table.waits_for(player) and not away else None
    picks = [] if mover is None else game.picks(ctx, ctx.view(mover))
    if table.ending:
        text, buttons = recap(ctx), recap_keyboard(ctx)
    elif table.game is None:
        text = lines(estimate(ctx), lobby.invitations(ctx, on_board=True))
        buttons = lobby.lobby_keyboard(ctx, in_group=False)
    elif mover is not None:
        situation = game.situation(ctx, not ctx.hides_claims)
        text = lines(*card.notes(ctx), sentences(situation, game.choices(ctx)))
        buttons = private.prompt_keyboard(ctx, with_claims=False)
    else:
        text = lines(*card.notes(ctx), _waiting(ctx))
        buttons = [] if seat is None else card.table_buttons(ctx, anyone_away=away, with_dice=False)
    claims = ctx.public.claims if turn and not ctx.hides_claims else ()
    return Board(
        to=address,
        table=table.code,
        turn=table.turn_number,
        text=text,
        buttons=buttons,
        game=game.name,
        title=tr.words(game.title),
        status=table.status,
        round=table.game.round if table.game else 0,
        seats=[
            BoardSeat(each.name, lives, each.away, each.level is not None, each.left)
            for each, lives in zip(table.seats, table.lives, strict=True)
        ],
        full_lives=table.options.rules.starting_lives,
        me=seat,
        is_booked=table.is_booked(player),
        on_turn=turn.seat if turn else None,
        is_my_turn=mover is not None,
        claims=[game.drawn_claim(tr, claim) for claim in claims],
        picks=picks,
        reveal=_last_reveal(ctx, seat),
        deadline=clocks.move_by(table) if turn and turn.seat in table.present_humans() else None,
        dice=ctx.view(seat).dice if turn else (),
        rules=lobby.rules_in_force(tr, table.options),
        winners=table.winners,
    )


def _waiting(ctx: ViewContext) -> Text:
    """Without the time left, which would go stale beside a screen's own countdown."""
    on_turn = ctx.public.turn
    if ctx.table.status != "playing" or on_turn not in ctx.table.present_humans():
        return card.state_of_play(ctx)
    situation = game_of(ctx.table).situation(ctx, not ctx.hides_claims)
    return lines(situation, ctx.tr.say("{name} is on turn.", name=ctx.name(on_turn)))


def _last_reveal(ctx: ViewContext, seat: int | None) -> BoardReveal | None:
    """How the last round ended. Computers move fast, so it stays until this seat has moved again."""
    game = game_of(ctx.table)
    if ctx.table.turn and game.has_rolled(ctx.view(seat)):
        return None
    for event in reversed(ctx.read_state.story):
        if isinstance(event, AnyClaim) and event.seat == seat:
            return None
        if isinstance(event, ShowsDice) or ends_round(event):
            return game.reveal(ctx, event) or BoardReveal(story_line(ctx, event) or [], [], [])
    return None
