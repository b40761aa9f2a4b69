"""The regions of each page.

A fall must reach the screen at once, so everything that it leaves unchanged comes from a cache,
and the alarm is a small region of its own that lies over the rest.
"""

from dataclasses import dataclass, field
from functools import lru_cache

from flask import current_app
from markupsafe import Markup

from .. import rules as highway
from ..rules import City, Supply
from trestle.sdk.views import GameView, Player
from trestle.sdk.pages import Regions
from . import camera, desk, diorama, marks, plan, trace
from .layout import Layout
from trestle.sdk.templates import render

_CACHED_TABLES = 64
_NOTHING = Markup()


def _render(template: str, **context: object) -> Markup:
    return render(f"highway/{template}", rules=highway, camera=camera, plot=trace.plot, **context)


@dataclass(frozen=True)
class _Standing:
    """A cache key for what shows names and scores as well as the city."""

    layout: Layout
    players: tuple[Player, ...]
    awards: int
    supplies: tuple[Supply, ...]
    game: GameView = field(compare=False)

    @classmethod
    def of(cls, game: GameView) -> "_Standing":
        city: City = game.state
        return cls(Layout(city), game.players, id(city.awards), city.supplies, game)


@dataclass(frozen=True)
class _Moment:
    """A cache key for what every phone shows of one version of a game."""

    identity: int
    game: GameView = field(compare=False)


@lru_cache(_CACHED_TABLES)
def _drawn(layout: Layout) -> Layout:
    """The first equal layout, which has already worked out its sizes."""
    return layout


@lru_cache(_CACHED_TABLES)
def _diorama(layout: Layout) -> Markup:
    return _render("diorama.html", layout=layout, slices=diorama.slices(layout))


@lru_cache(_CACHED_TABLES)
def _plan(layout: Layout) -> Markup:
    return _render("plan.html", layout=layout, shapes=plan.shapes(layout), signs=plan.signs(layout))


@lru_cache(4 * _CACHED_TABLES)
def _panel(template: str, standing: _Standing) -> Markup:
    return _render(template, game=standing.game, city=standing.game.state)


@lru_cache(_CACHED_TABLES)
def _facts(standing: _Standing) -> Markup:
    return _render("phone/facts.html", facts=desk.facts(standing.game))


@lru_cache(4 * _CACHED_TABLES)
def _shape_picker(standing: _Standing, seat: int) -> Markup:
    car = desk.untyped_car(standing.game, seat)
    return _render("phone/shapes.html", game=standing.game, car=car) if car else _NOTHING


@lru_cache(1)
def _desk() -> Markup:
    return _render("phone/desk.html")


@lru_cache(16 * _CACHED_TABLES)
def _supplies(supply: Supply, out: str) -> Markup:
    return _render("badge.html", supply=supply, out=out)


def _layout(game: GameView) -> Layout:
    return _drawn(Layout(game.state, marks.not_yet_rebuilt(game.referee)))


@lru_cache(2 * _CACHED_TABLES)
def _referee(page: str, moment: _Moment) -> Markup:
    """The alarm, the rebuilding guide, or whatever the referee has to say during play."""
    game, layout = moment.game, _layout(moment.game)
    city: City = game.state
    if game.stopped:
        return _NOTHING
    # Compiling a template takes longer than all the rest, and must not wait for the first fall.
    current_app.jinja_env.get_template(f"highway/{page}/alarm.html")
    stage, pointers = "referee", marks.in_play(layout, game.referee)
    if city.collapse:
        stage = city.collapse.stage
        pointers = marks.in_collapse(layout, city.collapse, game.referee)
    return _render(
        f"{page}/{stage}.html",
        game=game,
        city=city,
        report=game.referee,
        every_piece=desk.every_piece,
        layout=layout,
        marks=list(pointers),
    )


class HighwayPages:
    slug = "highway"
    rules_template = "highway/rules.html"

    def tv(self, game: GameView) -> Regions:
        layout, standing = _layout(game), _Standing.of(game)
        return {
            "diorama": _diorama(layout),
            "plan": _plan(layout),
            "story": _panel("tv/story.html", standing),
            "missions": _panel("tv/missions.html", standing),
            "referee": _referee("tv", _Moment(id(game), game)),
        }

    def phone(self, game: GameView, seat: int) -> Regions:
        layout, standing = _layout(game), _Standing.of(game)
        if game.stopped:
            return {"plan": _plan(layout)}
        return {
            "referee": _referee("phone", _Moment(id(game), game)),
            "plan": _plan(layout),
            "facts": _facts(standing),
            "desk": _desk(),
            "shapes": _shape_picker(standing, seat),
            "story": _panel("phone/story.html", standing),
            "missions": _panel("phone/missions.html", standing),
        }

    def badge(self, game: GameView, seat: int) -> Markup:
        city: City = game.state
        # With missions, a player who can build no more may still win.
        out = "Done" if city.settings.missions else "Out"
        return _supplies(city.supplies[seat], out if seat in city.out else "")

    def picture(self, game: GameView) -> str:
        layout = Layout(game.state)
        slices, shapes = diorama.slices(layout), plan.shapes(layout)
        return str(_render("picture.svg", game=game, layout=layout, slices=slices, shapes=shapes))


PAGES = HighwayPages()
