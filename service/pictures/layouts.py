"""Where things stand in each picture. A phone shows it at under a third of its size, so no text is small."""

from collections.abc import Sequence
from typing import assert_never

from service.chat.pictures import (
    Finisher,
    InvitationPicture,
    Picture,
    Ranked,
    ResultPicture,
    ShownBluff,
    StandingsPicture,
)
from service.pictures import lettering
from service.pictures.canvas import (
    CARD,
    DIE_STEP,
    FAINT,
    FELT_EDGE,
    GOLD,
    HEART,
    INK,
    ON_FELT,
    ON_FELT_SOFT,
    RED,
    SOFT,
    WELL,
    Canvas,
    seat_colour,
)
from service.pictures.lettering import SANS, SERIF

_BRAND = "dicecup"
_WIDTH, _MARGIN, _GAP = 1080, 36, 24
_LEFT, _NAMES, _RIGHT = 72, 204, _WIDTH - 72
_BLUFF_HEIGHT, _FOOT_HEIGHT = 300, 84
_LEADERS_NAMED = 3
"""More than these share a place only in the list."""
_NAME_SHRINKS_TO = 0.8


def painted(picture: Picture) -> Canvas:
    match picture:
        case ResultPicture():
            return _result(picture)
        case StandingsPicture():
            return _standings(picture)
        case InvitationPicture():
            return _invitation(picture)
    assert_never(picture)


def _result(picture: ResultPicture) -> Canvas:
    finishers, top = picture.finishers, _head_height(picture.finishers)
    row = 116 if len(finishers) <= 4 else 96 if len(finishers) <= 6 else 80
    bottom = top + 84 + row * len(finishers) + 16
    height = bottom + (_GAP + _BLUFF_HEIGHT if picture.bluff else 0) + _FOOT_HEIGHT
    canvas = Canvas(_WIDTH, height)
    _frame(canvas, picture, finishers)
    canvas.panel(_MARGIN, top, _WIDTH - _MARGIN, bottom, WELL)
    canvas.text(_RIGHT, top + 48, picture.heading, 36, ON_FELT_SOFT, _RIGHT - _LEFT, align="r")
    most = max(1, *(max(each.lives) for each in finishers))
    for n, each in enumerate(finishers):
        y = top + 84 + row * (n + 0.5)
        _player(canvas, y, each, each.seat, room=270, name_y=y)
        if len(each.lives) > 1:
            _lives(canvas, each, most, 490, 880, y - row * 0.39, y + row * 0.39)
        left = each.lives[-1]
        if picture.counts_dice:
            canvas.die(924, y, 40, 5, ON_FELT if left else FAINT, FELT_EDGE)
        else:
            canvas.shape("heart", 924, y, 42, HEART if left else FAINT)
        canvas.text(984, y, str(left), 48, ON_FELT if left else ON_FELT_SOFT, 60, align="m")
    if picture.bluff:
        _bluff(canvas, picture.bluff, bottom + _GAP)
    return canvas


def _lives(
    canvas: Canvas, finisher: Finisher, most: int, left: float, right: float, top: float, bottom: float
) -> None:
    """A bar for each round, as high as the lives that were left after it."""
    after_rounds = finisher.lives[1:]
    step = (right - left) / len(after_rounds)
    gap = 4 if step > 16 else 2 if step > 7 else 0
    for n, lives in enumerate(after_rounds):
        x, height = left + n * step, max(3, (bottom - top) * lives / most)
        colour = seat_colour(finisher.seat, 72) if lives else FAINT
        canvas.bar(x, bottom - height, x + step - gap, bottom, colour)


def _bluff(canvas: Canvas, bluff: ShownBluff, top: int) -> None:
    canvas.panel(_MARGIN, top, _WIDTH - _MARGIN, top + _BLUFF_HEIGHT, CARD)
    used = canvas.text(_LEFT, top + 54, bluff.heading, 40, RED, 480) + 20
    canvas.text(_LEFT + used, top + 52, bluff.name, 48, INK, _RIGHT - _LEFT - used, SERIF)
    second, size = (440, 100) if bluff.times else (600, 124)
    label_y, y = top + 118, top + 212
    canvas.text(_LEFT, label_y, bluff.said, 36, SOFT, second - _LEFT - _GAP)
    times = canvas.text(_LEFT, y, f"{bluff.times}×", 92, INK, 200, SERIF) + 14 if bluff.times else 0
    canvas.dice(_LEFT + times, y, size, bluff.claimed, GOLD, "#c7962b")
    used = canvas.text(second, label_y, bluff.had, 36, SOFT, _RIGHT - second) + _GAP
    if bluff.note:
        canvas.text(_RIGHT, label_y, bluff.note, 36, RED, _RIGHT - second - used, align="r")
    held = bluff.held or (0, 0)
    canvas.dice(second, y, min(size, (_RIGHT - second) / len(held) / DIE_STEP), held, "#ffffff", "#b9af99")


def _standings(picture: StandingsPicture) -> Canvas:
    top, row = _head_height(picture.rows), 124 if len(picture.rows) <= 5 else 108
    bottom = top + row * len(picture.rows) + 32
    canvas = Canvas(_WIDTH, bottom + _FOOT_HEIGHT)
    _frame(canvas, picture, picture.rows)
    canvas.panel(_MARGIN, top, _WIDTH - _MARGIN, bottom, WELL)
    for n, each in enumerate(picture.rows):
        y = top + 16 + row * (n + 0.5)
        if n:
            canvas.bar(_LEFT, y - row / 2 - 1, _RIGHT, y - row / 2 + 1, FAINT)
        _player(canvas, y, each, n, room=620, name_y=y - 21)
        canvas.text(_NAMES, y + 27, each.record, 34, ON_FELT_SOFT, 620)
        canvas.text(_RIGHT, y, str(each.rating), 56, GOLD if each.place == 1 else ON_FELT, 150, SERIF, "r")
    return canvas


def _player(canvas: Canvas, y: float, player: Finisher | Ranked, seat: int, room: int, name_y: float) -> None:
    is_first = player.place == 1
    canvas.text(_LEFT + 14, y, str(player.place), 44, GOLD if is_first else ON_FELT_SOFT, 52, SERIF, "m")
    canvas.avatar(_LEFT + 84, y, 64, player.name, seat)
    colour = GOLD if is_first else ON_FELT
    canvas.text(_NAMES, name_y, player.name, 46, colour, room, smallest=_NAME_SHRINKS_TO)


def _leaders(players: Sequence[Finisher | Ranked]) -> list[str]:
    names = [each.name for each in players if each.place == 1]
    return names if len(names) <= _LEADERS_NAMED else []


def _leader_height(leaders: Sequence[str]) -> int:
    return 150 if len(leaders) == 1 else 100


def _head_height(players: Sequence[Finisher | Ranked]) -> int:
    leaders = _leaders(players)
    return 236 + _leader_height(leaders) * len(leaders) + _GAP


def _frame(
    canvas: Canvas, picture: ResultPicture | StandingsPicture, players: Sequence[Finisher | Ranked]
) -> None:
    """The title, the crown over those who came first, and our name at the foot."""
    middle, leaders = _WIDTH / 2, _leaders(players)
    canvas.text(_LEFT, 76, picture.title, 52, ON_FELT, 380, SERIF)
    canvas.text(_RIGHT, 78, picture.subtitle, 38, ON_FELT_SOFT, 380, align="r")
    canvas.shape("crown", middle, 104, 132, GOLD)
    canvas.text(middle, 204, picture.verdict, 42, ON_FELT_SOFT, _RIGHT - _LEFT, align="m")
    step = _leader_height(leaders)
    for n, name in enumerate(leaders):
        canvas.text(
            middle, 232 + step * (n + 0.5), name, int(step * 0.84), GOLD, _RIGHT - _LEFT, SERIF, "m", 0.45
        )
    canvas.text(middle, canvas.image.height - _FOOT_HEIGHT / 2 - 4, _BRAND, 36, ON_FELT_SOFT, 300, SERIF, "m")


def _invitation(picture: InvitationPicture) -> Canvas:
    """Of the size that link previews ask for. Some apps crop it to a square, so it is all in the middle."""
    canvas, middle = Canvas(1200, 630), 600
    size = min(170.0, 600 / len(picture.dice) / DIE_STEP)
    width = size * (DIE_STEP * (len(picture.dice) - 1) + 1)
    canvas.dice(middle - width / 2, 170, size, picture.dice, ON_FELT, FELT_EDGE)
    canvas.text(middle, 350, picture.title, 120, GOLD, 600, SERIF, "m")
    for n, line in enumerate(lettering.wrapped(picture.pitch, SANS, 42, 900)):
        canvas.text(middle, 476 + 56 * n, line, 42, ON_FELT, 900, align="m")
    return canvas
