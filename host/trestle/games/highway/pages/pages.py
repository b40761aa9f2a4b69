"""The regions of each page.

A fall must reach the screen at once, so everything that it leaves unchanged comes from a cache,
and the alarm is a small region of its own that lies over the rest.
"""

from collections.abc import Callable, Iterable
from functools import partial
from operator import itemgetter
from pathlib import Path

from markupsafe import Markup

from trestle.sdk import Cue, GameView, Json, Pages, Regions, Templates, remembered, to_json

from .. import rules
from ..referee.report import HighwayReport
from ..rules import City, Road
from . import camera, desk, diorama, marks, plan, tally, trace
from .cues import standing_cues
from .layout import Layout

_FOLDER = Path(__file__).parent


def _absence(city: City, seat: int) -> str:
    # With missions, a player who can build no more may still win.
    return "" if seat not in city.out else "Done" if city.settings.missions else "Out"


_TEMPLATES = Templates(
    _FOLDER / "templates",
    rules=rules,
    camera=camera,
    plot=trace.plot,
    to_json=to_json,
    absence=_absence,
)
_render = _TEMPLATES.render
_NOTHING = Markup()


class _View:
    """Each method is a region."""

    def __init__(self, game: GameView[City, HighwayReport]) -> None:
        self.game, self.city, self.report = game, game.state, game.report or HighwayReport()
        fresh = Layout(self.city, marks.not_yet_rebuilt(self.report))
        # The first equal layout, which has already worked out its sizes.
        self.layout = remembered((game.id, "layout"), fresh, lambda: fresh)
        self.standing = Layout(self.city), game.players, self.city.awards, self.city.supplies

    def diorama(self) -> Markup:
        return self._kept("diorama", self.layout, lambda: {"solids": self._solids()})

    def plan(self) -> Markup:
        def drawn() -> dict[str, object]:
            return {"shapes": plan.shapes(self.layout), "signs": plan.signs(self.layout)}

        return self._kept("plan", self.layout, drawn)

    def panel(self, name: str) -> Markup:
        return self._kept(name, self.standing)

    def story(self) -> Markup:
        roads = self.city.roads
        return self._kept(
            "phone/story", self.standing, lambda: {"entries": list(map(self._entry, roads))}
        )

    def facts(self) -> Markup:
        return self._kept(
            "phone/facts", self.standing, lambda: {"facts": desk.facts(self.game, self.layout)}
        )

    def desk(self) -> Markup:
        return self._kept("phone/desk", None)

    def forewarning(self) -> Markup:
        deaf = self.city.collapse or self.game.finished
        return _NOTHING if deaf else self._kept("tv/forewarning", None)

    def shapes(self, seat: int) -> Markup:
        cars = desk.untyped_cars(self.game, seat)
        return _render("phone/shapes.html", game=self.game, cars=cars) if cars else _NOTHING

    def referee(self, page: str) -> Markup:
        """The alarm, the rebuilding guide, or whatever the referee has to say during play."""
        if self.game.stopped:
            return _NOTHING
        # Compiling a template takes longer than all the rest, and must not wait for the first fall.
        _TEMPLATES.jinja.get_template(f"{page}/alarm.html")
        collapse, layout, report = self.city.collapse, self.layout, self.report

        def drawn() -> dict[str, object]:
            pointers = (
                marks.in_collapse(layout, collapse, report)
                if collapse
                else marks.in_play(layout, report)
            )
            return {"report": report, "every_piece": desk.every_piece, "marks": list(pointers)}

        return self._kept(f"{page}/{collapse.stage if collapse else 'referee'}", self.game, drawn)

    def _solids(self) -> Markup:
        """A new road leaves nearly all the slices as they were."""
        layout = self.layout
        solid = vars(_TEMPLATES.jinja.get_template("art.html").module)["solid"]

        def draw(slices: Iterable[diorama.Slice]) -> list[tuple[float, Markup]]:
            return [(each.depth, solid(each, layout, camera.turntable)) for each in slices]

        drawn = []
        for name, made_from, slices in diorama.groups(layout):
            shown = made_from, layout.city.sizes, layout.ghosts
            drawn += remembered((self.game.id, "solids", name), shown, partial(draw, slices))
        return Markup("".join(map(itemgetter(1), sorted(drawn, key=itemgetter(0)))))

    def _entry(self, road: Road) -> Markup:
        game, city = self.game, self.city
        shown = (
            road,
            [city.roads[crossing.road] for crossing in road.crossings],
            [claim for claim in city.claims if claim.road == road.id],
            [rules.was_overruled(city, road, fault) for fault in road.faults],
            [player.name for player in game.players],
        )
        draw = partial(_render, "phone/road.html", game=game, city=city, road=road)
        return remembered((game.id, "entry", road.id), shown, draw)

    def _kept(self, name: str, shown: object, more: Callable[[], Json] = dict) -> Markup:
        known = {"game": self.game, "city": self.city, "layout": self.layout}
        return remembered(
            (self.game.id, name), shown, lambda: _render(f"{name}.html", **known, **more())
        )


def _tally_phone(game: GameView[City], seat: int) -> Regions:
    city = game.state
    shown = {"game": game, "city": city, "seat": seat, "tally": tally}
    if game.stopped:
        names = ["phone/supplies"]
    elif city.collapse:
        names = [f"tally/{city.collapse.stage}", "phone/supplies"]
    else:
        names = ["tally/turn", "phone/fall", "phone/supplies", "tally/story", "phone/missions"]
    return {name.partition("/")[2]: _render(f"{name}.html", **shown) for name in names}


class HighwayPages(Pages):
    slug = "highway"
    static = _FOLDER / "static"

    def how_to_play(self) -> Markup:
        return _render("rules.html")

    def tv(self, game: GameView) -> Regions:
        if not game.state.settings.has_map:
            return {"tally": _render("tally/tv.html", game=game, city=game.state)}
        view = _View(game)
        return {
            "diorama": view.diorama(),
            "plan": view.plan(),
            "story": view.panel("tv/story"),
            "missions": view.panel("tv/missions"),
            "referee": view.referee("tv"),
            "forewarning": view.forewarning(),
        }

    def phone(self, game: GameView, seat: int) -> Regions:
        if not game.state.settings.has_map:
            return _tally_phone(game, seat)
        view = _View(game)
        if game.stopped:
            return {"plan": view.plan()}
        return {
            "referee": view.referee("phone"),
            "plan": view.plan(),
            "facts": view.facts(),
            "shapes": view.shapes(seat),
            "desk": view.desk(),
            "fall": _NOTHING if game.state.collapse else view.panel("phone/fall"),
            "supplies": view.panel("phone/supplies"),
            "story": view.story(),
            "missions": view.panel("phone/missions"),
        }

    def badge(self, game: GameView, seat: int) -> Markup:
        shown = {"supply": game.state.supplies[seat], "out": self.absence(game, seat)}
        return remembered((game.id, "badge", seat), shown, lambda: _render("badge.html", **shown))

    def absence(self, game: GameView, seat: int) -> str:
        return _absence(game.state, seat)

    def cues(self, game: GameView) -> Iterable[Cue]:
        return standing_cues(game)

    def picture(self, game: GameView) -> str:
        if not game.state.settings.has_map:
            return super().picture(game)
        layout = Layout(game.state)
        slices, shapes = diorama.slices(layout), plan.shapes(layout)
        return str(_render("picture.svg", game=game, layout=layout, slices=slices, shapes=shapes))
