"""Rendering pieces of pages, inside a request or outside any."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache

import segno
from flask import Flask, current_app
from jinja2 import StrictUndefined
from markupsafe import Markup, escape

from trestle.sdk.seats import SEAT_SHAPES, seat_fill

_LONG_NAME_CHARS = 16


def configure_templates(app: Flask) -> None:
    app.jinja_options = {
        "autoescape": True,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
        "cache_size": -1,  # a plain dict: the default cache has a lock, on which streams queue up
    }
    app.jinja_env.globals.update(SEAT_SHAPES=SEAT_SHAPES, seat_fill=seat_fill, qr_code=qr_code)
    app.jinja_env.filters.update(moment=_moment, isolating=isolating)


def render(template: str, /, **context: object) -> Markup:
    """Skips Flask's signals and context processors, since every live update comes this way."""
    return Markup(current_app.jinja_env.get_template(template).render(context))


@lru_cache(maxsize=256)
def qr_code(url: str) -> Markup:
    code = segno.make(url, error="m", micro=False)
    drawing = code.svg_inline(omitsize=True, border=3, dark="#101828", light="#fff", svgclass=None)
    return Markup('<span class="qr" role="img" aria-label="QR code for {}">{}</span>').format(
        url, Markup(drawing)
    )


def isolating(sentence: str, names: Iterable[str]) -> Markup:
    """The sentence with each name set apart, so that no name can reorder or crowd out the rest."""
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pieces = re.split(rf"(?<!\w)({longest_first})(?!\w)", sentence)
    return Markup().join(
        _isolated(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces)
    )


def _isolated(name: str) -> Markup:
    tag = '<bdi class="clipped">{}</bdi>' if len(name) > _LONG_NAME_CHARS else "<bdi>{}</bdi>"
    return Markup(tag).format(name)


def _moment(epoch_s: float) -> Markup:
    """In UTC, which the page's script turns into the reader's own time."""
    at = datetime.fromtimestamp(epoch_s, UTC)
    return Markup('<time data-when datetime="{}">{}</time>').format(
        at.isoformat(timespec="seconds"), f"{at:%Y-%m-%d %H:%M} UTC"
    )
