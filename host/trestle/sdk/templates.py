"""Jinja, set up alike for the shared pages and for each game's."""

import re
from collections.abc import Iterable
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup, escape

from trestle.sdk.seats import SEAT_SHAPES, seat_fill

_LONG_NAME_CHARS = 16


class Templates:
    """Those in `folders`, escaped. They may import the macros in "trestle/parts.html"."""

    def __init__(self, *folders: Path, **names: object) -> None:
        """Every template knows `names`."""
        shared = PrefixLoader({"trestle": FileSystemLoader(Path(__file__).with_name("macros"))})
        self.jinja = Environment(
            loader=ChoiceLoader([FileSystemLoader(folders), shared]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            cache_size=-1,  # a plain dict: the default cache has a lock, on which streams queue up
        )
        self.jinja.globals.update(names, SEAT_SHAPES=SEAT_SHAPES, seat_fill=seat_fill)
        self.jinja.filters.update(isolating=isolating)

    def render(self, template: str, /, **context: object) -> Markup:
        return Markup(self.jinja.get_template(template).render(context))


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


render = Templates().render
