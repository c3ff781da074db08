"""The whole table as one seat sees it, for channels that draw it. It holds that seat's hidden dice."""

from dataclasses import replace
from itertools import groupby

from engine.events import BidPlaced, Claimed, CupLifted, CupsLifted, RolledForMia
from engine.liars import LiarsRules, LiarsView
from engine.mia import MiaView, rank_of
from engine.moves import Claim
from service.chat.buttons import Button, Keyboard, read_button
from service.chat.messages import Board, BoardClaim, BoardCup, BoardReveal, BoardSeat, Pick, PickRow
from service.chat.readers import Venue
from service.chat.text import Text, lines, sentences
from service.chat.views import card, liars, lobby, mia, private
from service.chat.views.games import claim_label, title, views_of
from service.chat.views.recap import recap, recap_keyboard
from service.chat.views.scene import Scene
from service.chat.views.story import ends_round, story_line
from service.table import clocks
from service.table.events import News

_PICKED = ("say", "truth", "qty", "face")
"""The commands of the buttons whose place `Board.picks` takes."""


def board(scene: Scene, venue: Venue, player: str) -> Board:
    voice, table = scene.voice, scene.table
    seat, turn = table.seat_of(player), table.turn
    away = seat is not None and table.seats[seat].away
    mover = seat if table.status == "playing" and table.waits_for(player) and not away else None
    picks = [] if mover is None else _picks(scene, mover)
    if table.ending:
        text, buttons = recap(scene), recap_keyboard(scene)
    elif table.game is None:
        # The page shows its own link, at the address by which it was reached.
        text = lines(lobby.estimate(scene), lobby.invitations(scene, replace(venue, browser_url=None)))
        buttons = lobby.lobby_keyboard(scene, venue, in_group=False)
    elif mover is not None:
        views = views_of(scene)
        situation = views.situation(scene, not scene.hides_claims)
        text = lines(*card.notes(scene), sentences(situation, views.choices(scene)))
        buttons = _unpicked(private.prompt_keyboard(scene))
    else:
        text = lines(*card.notes(scene), _waiting(scene))
        buttons = [] if seat is None else card.table_buttons(scene, anyone_away=away, with_dice=False)
    claims = scene.public.claims if turn and not scene.hides_claims else ()
    return Board(
        to=player,
        table=table.code,
        turn=table.turn_number,
        text=text,
        buttons=buttons,
        game=table.options.rules.name,
        title=title(voice, table.options.rules),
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
        claims=[_claim(scene, claim) for claim in claims],
        picks=picks,
        reveal=_last_reveal(scene, seat),
        deadline=clocks.move_by(table) if turn and turn.seat in table.present_humans() else None,
        dice=scene.view(seat).dice if turn else (),
        rules=lobby.rules_in_force(voice, table.options),
        winners=table.winners,
    )


def _waiting(scene: Scene) -> Text:
    """Without the time left, which would go stale beside a screen's own countdown."""
    on_turn = scene.public.turn
    if scene.table.status != "playing" or on_turn not in scene.table.present_humans():
        return card.state_of_play(scene)
    situation = views_of(scene).situation(scene, not scene.hides_claims)
    return lines(situation, scene.voice.say("{name} is on turn.", name=scene.name(on_turn)))


def _claim(scene: Scene, claim: Claimed | BidPlaced) -> BoardClaim:
    label = claim_label(scene.voice, claim)
    if isinstance(claim, Claimed):
        return BoardClaim(claim.seat, label, divmod(claim.rank, 10))
    return BoardClaim(claim.seat, label, (claim.bid.face,), claim.bid.quantity)


def _picks(scene: Scene, seat: int) -> list[PickRow]:
    voice, view = scene.voice, scene.view(seat)
    if isinstance(view, LiarsView):
        rows = []
        for quantity, bids in groupby(view.raises(), key=lambda bid: bid.quantity):
            rows.append(row := PickRow(str(quantity), []))
            for bid in bids:
                label = voice.words("Bid {bid}", bid=liars.bid_label(voice, bid))
                button = scene.button(label, f"bid {quantity} {bid.face}", "primary")
                row.picks.append(Pick(str(bid.face), button, face=bid.face))
        return rows
    assert isinstance(view, MiaView)
    ranks = [move.rank for move in view.legal_moves() if isinstance(move, Claim)]
    if not ranks:
        return []
    row = PickRow("", [])
    # With `norepeat`, offering only the legal ranks would repeat the claim.
    for rank in view.rules.ranks if scene.hides_claims else ranks:
        label = mia.rank_label(voice, rank)
        button = scene.button(voice.words("Claim {rank}", rank=label), f"say {rank}", "primary")
        row.picks.append(Pick(mia.key_label(voice, rank), button, is_held=rank == rank_of(view.dice)))
    return [row]


def _unpicked(keyboard: Keyboard) -> Keyboard:
    def is_needed(button: Button) -> bool:
        _, command = read_button(button.data) or (None, "")
        return command.partition(" ")[0] not in _PICKED

    return [kept for row in keyboard if (kept := list(filter(is_needed, row)))]


def _last_reveal(scene: Scene, seat: int | None) -> BoardReveal | None:
    """How the last round ended. Computers move fast, so it stays until this seat has moved again."""
    view = scene.view(seat) if scene.table.turn else None
    if isinstance(view, MiaView) and view.claims and view.dice:
        return None
    for event in reversed(scene.table.telling.story):
        if isinstance(event, Claimed | BidPlaced) and event.seat == seat:
            return None
        if ends_round(event) or isinstance(event, RolledForMia):
            heading, *others = _split_lines(story_line(scene, event) or [])
            # Between the call and its last two lines stand the cups, which are drawn instead.
            return BoardReveal(heading, _cups(scene, event), lines(*others[-2:]))
    return None


def _cups(scene: Scene, event: News) -> list[BoardCup]:
    rules = scene.table.options.rules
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
