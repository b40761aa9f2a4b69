"""Rendering the shared pages and their pieces, inside a request or outside any."""

from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import segno
from markupsafe import Markup

from trestle.sdk import Pages, Templates
from trestle.sdk.checks import MAX_NAME_CHARS, MAX_OPTION_CHARS


@lru_cache(maxsize=256)
def qr_code(url: str) -> Markup:
    code = segno.make(url, error="m", micro=False)
    drawing = code.svg_inline(omitsize=True, border=3, dark="#101828", light="#fff", svgclass=None)
    return Markup('<span class="qr" role="img" aria-label="QR code for {}">{}</span>').format(
        url, Markup(drawing)
    )


def game_file(pages: Pages, name: str) -> Markup:
    """The tag that loads a game's style sheet or script, if it has one."""
    if not (pages.static and (pages.static / name).exists()):
        return Markup()
    css, js = '<link rel="stylesheet" href="{}">', '<script type="module" src="{}"></script>'
    return Markup(css if name.endswith(".css") else js).format(f"/static/{pages.slug}/{name}")


def _moment(epoch_s: float) -> Markup:
    """In UTC, which the page's script turns into the reader's own time."""
    at = datetime.fromtimestamp(epoch_s, UTC)
    return Markup('<time data-when datetime="{}">{}</time>').format(
        at.isoformat(timespec="seconds"), f"{at:%Y-%m-%d %H:%M} UTC"
    )


TEMPLATES = Templates(
    Path(__file__).with_name("templates"),
    MAX_NAME_CHARS=MAX_NAME_CHARS,
    MAX_OPTION_CHARS=MAX_OPTION_CHARS,
    NEEDED_BROWSERS="Chrome 123, Firefox 125, Safari 17.5 or later",
    qr_code=qr_code,
    game_file=game_file,
)
TEMPLATES.jinja.filters.update(moment=_moment)
render = TEMPLATES.render
