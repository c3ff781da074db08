"""The page's felt, dice, hearts and avatars, for Pillow. The colours are those of its style sheets."""

import io
import math
from functools import lru_cache
from typing import Literal

from PIL import Image, ImageDraw

from engine.dice import Dice
from service.pictures import lettering
from service.pictures.lettering import SANS, SERIF

FELT, FELT_EDGE, WELL = "#1a6e51", "#0e4733", "#0b3a2a"
ON_FELT, ON_FELT_SOFT, FAINT = "#fffaf0", "#cfe6da", "#356b57"
GOLD, HEART = "#f5c451", "#ff8a7e"
CARD, INK, SOFT, RED = "#fffdf8", "#22261f", "#62655a", "#b3302a"
_HUES = (40, 200, 345, 265, 90, 18, 165, 305, 60, 225, 130, 0)
DIE_STEP = 1.14
"""From one die to the next, in dice."""

_PIPS = {
    1: [(1, 1)],
    2: [(2, 0), (0, 2)],
    3: [(2, 0), (1, 1), (0, 2)],
    4: [(0, 0), (2, 0), (0, 2), (2, 2)],
    5: [(0, 0), (2, 0), (1, 1), (0, 2), (2, 2)],
    6: [(0, 0), (2, 0), (0, 1), (2, 1), (0, 2), (2, 2)],
}
_FINER = 4
"""Pillow draws shapes with hard edges, so each is drawn this much larger and scaled down."""
_Shape = Literal["disc", "square", "heart", "crown"]


def seat_colour(seat: int, lightness: int = 80) -> str:
    return f"hsl({_HUES[seat % len(_HUES)]}, 75%, {lightness}%)"


class Canvas:
    """Places are in pixels from the top left. A `y` is the middle of what is drawn, and a `top` its top."""

    def __init__(self, width: int, height: int) -> None:
        self.image = _felt().resize((width, height), Image.Resampling.NEAREST)
        self._pen = ImageDraw.Draw(self.image)

    def jpeg(self) -> bytes:
        saved = io.BytesIO()
        self.image.save(saved, "JPEG", quality=88, subsampling=0)
        return saved.getvalue()

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int,
        colour: str,
        room: float,
        face: str = SANS,
        align: Literal["l", "m", "r"] = "l",
        smallest: float = lettering.SMALLEST,
    ) -> float:
        """Write one line of at most `room` pixels, and return its width."""
        line = lettering.fitted(text, face, size, room, smallest)
        baseline = y + 0.36 * line.font.size  # The fonts agree on the height of a capital, and on no other.
        self._pen.text((x, baseline), line.text, colour, line.font, anchor=f"{align}s")
        return line.width

    def bar(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        self.image.paste(colour, (round(left), round(top), round(right), round(bottom)))

    def panel(self, left: int, top: int, right: int, bottom: int, colour: str) -> None:
        radius = 36
        for x in (left + radius, right - radius):
            for y in (top + radius, bottom - radius):
                self.shape("disc", x, y, 2 * radius, colour)
        self.bar(left + radius, top, right - radius, bottom, colour)
        self.bar(left, top + radius, right, bottom - radius, colour)

    def shape(self, shape: _Shape, x: float, y: float, size: float, colour: str) -> None:
        """`x` is its middle."""
        mask = _mask(shape, round(size))
        self.image.paste(colour, (round(x - mask.width / 2), round(y - mask.height / 2)), mask)

    def avatar(self, x: float, y: float, size: int, name: str, seat: int) -> None:
        self.shape("disc", x, y, size, seat_colour(seat))
        self.text(x, y, lettering.initial(name), round(size * 0.54), INK, size, SERIF, "m")

    def die(self, x: float, y: float, size: float, face: int, body: str, edge: str) -> None:
        """`x` is its middle. Face 0 is a die that nobody may see."""
        self.shape("square", x, y + size * 0.03, size * 1.04, edge)
        self.shape("square", x, y, size * 0.97, body)
        if not face:
            self.text(x, y, "?", round(size * 0.6), SOFT, size, SERIF, "m")
        pip, colour = (0.28, RED) if face == 1 else (0.19, INK)
        for column, row in _PIPS.get(face, ()):
            self.shape("disc", x + (column - 1) * size / 4, y + (row - 1) * size / 4, size * pip, colour)

    def dice(self, left: float, y: float, size: float, dice: Dice, body: str, edge: str) -> None:
        for n, face in enumerate(dice):
            self.die(left + size * (0.5 + n * DIE_STEP), y, size, face, body, edge)


@lru_cache(maxsize=1)
def _felt() -> Image.Image:
    """Lit from the upper middle."""
    light = Image.radial_gradient("L").crop((0, 50, 256, 256)).point(lambda shade: shade * shade // 400)
    return Image.composite(Image.new("RGB", light.size, FELT_EDGE), Image.new("RGB", light.size, FELT), light)


@lru_cache(maxsize=128)
def _mask(shape: _Shape, size: int) -> Image.Image:
    side = size * _FINER
    mask = Image.new("L", (side, side))
    pen, box = ImageDraw.Draw(mask), (0, 0, side - 1, side - 1)
    match shape:
        case "disc":
            pen.ellipse(box, 255)
        case "square":
            pen.rounded_rectangle(box, side * 0.22, 255)
        case "heart":
            pen.polygon([(side * x, side * y) for x, y in map(_on_heart, range(0, 360, 5))], 255)
        case "crown":
            outline = [(14, 74), (6, 30), (31, 50), (50, 18), (69, 50), (94, 30), (86, 74)]
            pen.polygon([(side * x / 100, side * y / 100) for x, y in outline], 255)
            pen.rounded_rectangle((side * 0.14, side * 0.79, side * 0.86, side * 0.88), side * 0.03, 255)
            for x, y in outline[1::2]:
                pen.circle((side * x / 100, side * y / 100), side * 0.058, 255)
    return mask.reduce(_FINER)


def _on_heart(degrees: int) -> tuple[float, float]:
    t = math.radians(degrees)
    up = 13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)
    return 0.5 + math.sin(t) ** 3 / 2, 0.43 - up / 32
