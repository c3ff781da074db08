"""The whole table as one seat sees it, for channels that draw it. It holds that seat's hidden dice."""

from itertools import groupby

from engine.events import BidPlaced, Claimed, CupLifted, CupsLifted, RolledForMia
from engine.liars import LiarsRules, LiarsView
from engine.mia import MiaView, rank_of
from engine.moves import Claim
from service.chat.buttons import Button, Keyboard, read_button
from service.chat.deployment import Deployment
from service.chat.messages import Board, BoardClaim, BoardCup, BoardReveal, BoardSeat, Pick, PickRow
from service.chat.text import Text, lines, sentences
from service.chat.view_context import ViewContext
from service.chat.views import card, lobby, private
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.story import ends_round, story_line
from service.games import claim_label, liars, mia, title, views_of
from service.table import clocks
from service.table.events import News

_PICKED = ("say", "truth", "qty", "face")
"""The commands of the buttons whose place `Board.picks` takes."""


def board(ctx: ViewContext, deployment: Deployment, player: str) -> Board:
    tr, table = ctx.tr, ctx.table
    seat, turn = table.seat_of(player), table.turn
    away = seat is not None and table.seats[seat].away
    mover = seat if table.status == "playing" and table.waits_for(player) and not away else None
    picks = [] if mover is None else _picks(ctx, mover)
    if table.ending:
        text, buttons = recap(ctx), recap_keyboard(ctx)
    elif table.game is None:
        text = lines(lobby.estimate(ctx), lobby.invitations(ctx, deployment, on_board=True))
        buttons = lobby.lobby_keyboard(ctx, deployment, in_group=False)
    elif mover is not None:
        views = views_of(ctx)
        situation = views.situation(ctx, not ctx.hides_claims)
        text = lines(*card.notes(ctx), sentences(situation, views.choices(ctx)))
        buttons = _unpicked(private.prompt_keyboard(ctx))
    else:
        text = lines(*card.notes(ctx), _waiting(ctx))
        buttons = [] if seat is None else card.table_buttons(ctx, anyone_away=away, with_dice=False)
    claims = ctx.public.claims if turn and not ctx.hides_claims else ()
    return Board(
        to=player,
        table=table.code,
        turn=table.turn_number,
        text=text,
        buttons=buttons,
        game=table.options.rules.name,
        title=title(tr, table.options.rules),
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
        claims=[_claim(ctx, claim) for claim in claims],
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
    situation = views_of(ctx).situation(ctx, not ctx.hides_claims)
    return lines(situation, ctx.tr.say("{name} is on turn.", name=ctx.name(on_turn)))


def _claim(ctx: ViewContext, claim: Claimed | BidPlaced) -> BoardClaim:
    label = claim_label(ctx.tr, claim)
    if isinstance(claim, Claimed):
        return BoardClaim(claim.seat, label, divmod(claim.rank, 10))
    return BoardClaim(claim.seat, label, (claim.bid.face,), claim.bid.quantity)


def _picks(ctx: ViewContext, seat: int) -> list[PickRow]:
    tr, view = ctx.tr, ctx.view(seat)
    if isinstance(view, LiarsView):
        rows = []
        for quantity, bids in groupby(view.raises(), key=lambda bid: bid.quantity):
            rows.append(row := PickRow(str(quantity), []))
            for bid in bids:
                label = tr.words("Bid {bid}", bid=liars.bid_label(tr, bid))
                button = ctx.button(label, f"bid {quantity} {bid.face}", "primary")
                row.picks.append(Pick(str(bid.face), button, face=bid.face))
        return rows
    assert isinstance(view, MiaView)
    ranks = [move.rank for move in view.legal_moves() if isinstance(move, Claim)]
    if not ranks:
        return []
    row = PickRow("", [])
    # With `norepeat`, offering only the legal ranks would repeat the claim.
    for rank in view.rules.ranks if ctx.hides_claims else ranks:
        label = mia.rank_label(tr, rank)
        button = ctx.button(tr.words("Claim {rank}", rank=label), f"say {rank}", "primary")
        row.picks.append(Pick(mia.key_label(tr, rank), button, is_held=rank == rank_of(view.dice)))
    return [row]


def _unpicked(keyboard: Keyboard) -> Keyboard:
    def is_needed(button: Button) -> bool:
        _, command = read_button(button.data) or (None, "")
        return command.partition(" ")[0] not in _PICKED

    return [kept for row in keyboard if (kept := list(filter(is_needed, row)))]


def _last_reveal(ctx: ViewContext, seat: int | None) -> BoardReveal | None:
    """How the last round ended. Computers move fast, so it stays until this seat has moved again."""
    view = ctx.view(seat) if ctx.table.turn else None
    if isinstance(view, MiaView) and view.claims and view.dice:
        return None
    for event in reversed(ctx.table.telling.story):
        if isinstance(event, Claimed | BidPlaced) and event.seat == seat:
            return None
        if ends_round(event) or isinstance(event, RolledForMia):
            heading, *others = _split_lines(story_line(ctx, event) or [])
            # Between the call and its last two lines stand the cups, which are drawn instead.
            return BoardReveal(heading, _cups(ctx, event), lines(*others[-2:]))
    return None


def _cups(ctx: ViewContext, event: News) -> list[BoardCup]:
    rules = ctx.table.options.rules
    match event:
        case CupLifted():
            return [BoardCup(event.claim.seat, divmod(event.shown, 10))]
        case RolledForMia():
            return [BoardCup(event.seat, divmod(event.shown, 10))]
        case CupsLifted() if isinstance(rules, LiarsRules):
            face = event.claim.bid.face
            return [
                BoardCup(seat, cup, tuple(bool(rules.count((die,), face)) for die in cup))
                for seat, cup in enumerate(event.cups)
                if cup
            ]
    return []


def _split_lines(text: Text) -> list[Text]:
    found: list[Text] = [[]]
    for piece in text:
        if piece == "\n":
            found.append([])
        else:
            found[-1].append(piece)
    return found
