"""Draws a `Picture` as a JPEG, in the page's look.

One thread draws them all. That keeps the work off the event loops, bounds its memory, and lets the fonts be
shared. Pillow is imported with the first picture, as many processes never draw one.
"""

from concurrent.futures import Future, ThreadPoolExecutor

from service.chat.pictures import Picture

_painter = ThreadPoolExecutor(1, thread_name_prefix="pictures")


def draw(picture: Picture) -> Future[bytes]:
    """The JPEG, once the pictures that were asked for earlier are done."""
    return _painter.submit(_jpeg, picture)


def _jpeg(picture: Picture) -> bytes:
    from service.pictures.layouts import painted

    return painted(picture).jpeg()
