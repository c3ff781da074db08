"""Any name can be drawn, and a picture shows what the game's record says."""

import io
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFont

from service.chat.pictures import Finisher, Ranked, ResultPicture, StandingsPicture
from service.pictures import draw, lettering
from service.pictures.lettering import SANS, SERIF, fitted, initial, legible
from service.table.marks import marked


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Søren Müller", "Søren Müller"),
        ("Анастасия", "Анастасия"),
        ("ნინო", "ნინო"),
        ("李明", "LiMing"),
        ("प्रिया", "Priya"),
        ("Zoë 李", "Zoë Li"),
        ("𝓐𝓷𝓷𝓪 🦊", "Anna"),
        ("🦊", "Fox"),
        ("a\nb\u202e", "a b"),
        ("\U0010fffd", "?"),
        (marked("<b>Ben", "1"), "<b>Ben"),
    ],
)
def test_a_name_is_drawn_as_written_or_else_in_latin_letters(name, shown):
    assert legible(name, SANS)[0] == legible(name, SERIF)[0] == shown


@pytest.mark.parametrize(("can_shape", "shown"), [(True, "שרה"), (False, "Srh")])
def test_a_name_is_never_drawn_backwards(monkeypatch, can_shape, shown):
    monkeypatch.setattr(lettering, "CAN_SHAPE", can_shape)
    assert legible("שרה", SANS)[0] == shown


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(max_size=40), st.sampled_from([1, 300]), st.sampled_from([SANS, SERIF]))
def test_any_text_fits_its_room_with_no_box(text, times, face):
    line = fitted(text * times, face, 46, 270)
    plain_font = ImageFont.truetype(line.font.path, 20, layout_engine=ImageFont.Layout.BASIC)
    box = bytes(plain_font.getmask("\ue9ff"))
    assert line.text and line.width <= 270 and len(initial(text)) == 1
    assert any(box) and box not in [bytes(plain_font.getmask(char)) for char in line.text]


@pytest.mark.parametrize(
    "picture",
    [
        ResultPicture("Mia", "", "Joint winners", "", [Finisher("W" * 99, n, 1, (0,)) for n in range(12)]),
        ResultPicture("Mia", "", "Winner", "", [Finisher("", n, n + 1, (20,) * 500) for n in range(2)]),
        StandingsPicture("Standings", "May", "In the lead", [Ranked("?", 1, -5, "")]),
    ],
)
def test_the_extremes_make_a_picture_that_a_chat_does_not_crop(picture):
    image = Image.open(io.BytesIO(draw(picture).result()))
    assert image.format == "JPEG" and 0.5 < image.height / image.width < 1.6


def test_pillow_is_not_imported_until_something_is_drawn():
    check = "import sys, service.channels.registry; sys.exit('PIL' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
