"""The live regions of a table's pages, rendered once for each version and shared by all viewers."""

import logging
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar
from zlib import crc32

from markupsafe import Markup

from trestle.play.table import Table
from trestle.play.table_view import TableView
from trestle.sdk import GameView, Pages, Regions, remembered
from trestle.sdk.cache import forget
from trestle.sdk.game import Catalogue
from trestle.web.cues import cue_sheet
from trestle.web.frames import GONE, PageFrame
from trestle.web.markup import render

Made = TypeVar("Made")
log = logging.getLogger(__name__)


class Lost(NamedTuple):
    """The viewer's seat, which somebody else has freed."""

    seat: int
    name: str
    may_return: bool


class Screens:
    def __init__(self, games: Catalogue) -> None:
        self._games = games
        self._game_ids: dict[str, str | None] = {}  # by table

    def watch(self, view: TableView, _news: object) -> None:
        """A game that leaves its table takes its drawings along."""
        before, now = self._game_ids.get(view.id), view.game.id if view.game else None
        self._game_ids[view.id] = now
        if before and before != now:
            forget(before)

    def tv(self, table: Table) -> PageFrame:
        return self._shared(table, "tv", self._tv)

    def plain_tv(self, table: Table, origin: str) -> PageFrame:
        """For a browser that is too old for the TV page."""
        return self._shared(table, ("plain", origin), lambda view: _plain_tv(view, origin))

    def overlay(self, table: Table) -> PageFrame:
        return self._shared(table, "overlay", self._overlay)

    def phone(
        self, table: Table, seat: int, seats: frozenset[int], owner: bool = False
    ) -> PageFrame:
        """`seats` are all that the viewer may play."""
        viewer = seat, seats, owner
        return self._shared(table, ("phone", *viewer), lambda view: self._phone(view, *viewer))

    def join(self, table: Table, seats: frozenset[int], lost: Lost | None) -> PageFrame:
        return self._shared(table, ("join", seats, lost), lambda view: _join(view, seats, lost))

    def card(self, table: Table, template: str, **viewer: Hashable) -> Markup:
        """The table's tile in the lobby or on the wall."""
        return self._shared(
            table, (template, *viewer.values()), lambda view: _card(view, template, viewer)
        )

    def picture(self, table: Table) -> str | None:
        return self._shared(
            table, "picture", lambda v: self.of(v.game).picture(v.game) if v.game else None
        )

    def of(self, game: GameView) -> Pages:
        return self._games[game.rules.id].pages

    def _shared(self, table: Table, what: Hashable, make: Callable[[TableView], Made]) -> Made:
        view = table.view
        return remembered((self, view.id, what), view.version, lambda: make(view))

    def _tv(self, view: TableView) -> PageFrame:
        game = view.game
        regions = {
            "title": _title(view.name),
            "table": _part("table-name", name=view.name),
            "notices": _part("notices", notices=view.notices),
        }
        if game is None:
            return PageFrame("idle", regions)
        free = any(player.open for player in game.players)
        invitation = _part("invitation", finished=game.finished, free=free)
        pages = self.of(game)
        cues = cue_sheet(game, _unless_broken(lambda: list(pages.cues(game))) or ())
        # A reload would leave full screen, so a rematch needs none.
        return PageFrame(
            game.rules.id, {**regions, **stage(game, pages), "invitation": invitation, "cues": cues}
        )

    def _overlay(self, view: TableView) -> PageFrame:
        if (game := view.game) is None:
            return PageFrame("idle")
        return PageFrame(
            game.id, {"status": _status(game), "scores": _scores(game), "news": _news(game)}
        )

    def _phone(self, view: TableView, seat: int, seats: frozenset[int], owner: bool) -> PageFrame:
        game = view.game
        if game is None or seat not in seats or seat >= len(game.players):
            return GONE
        players, ending = game.players, (game.finished, game.stopped)
        # Without the scores, which change more often and which the menu does not show.
        roster = tuple((p.seat, p.name, p.colour, p.claimed, p.computer) for p in players)
        pages = self.of(game)
        absences = _unless_broken(lambda: tuple(pages.absence(game, p.seat) for p in players))
        coached = self._games[game.rules.id].coach is not None
        at = {"table_id": view.id, "game_id": game.id, "seat": seat}
        regions = {
            "title": _title(f"{players[seat].name} at {view.name}"),
            "table": _part("table-name", name=view.name),
            "heading": _part("heading", player=players[seat]),
            "status": _status(game),
            "undo": _undo(game, seats),
            "scores": _part("strip", **at, players=players, seats=seats, absences=absences),
            "notices": _part("notices", notices=view.notices),
            "result": _part(
                "result",
                **at,
                ending=ending,
                players=players,
                winners=game.winners,
                game=game.rules.id,
                code=game.code,
                day=game.challenge_day,
                coached=coached,
            ),
            **_staged(lambda: pages.phone(game, seat)),
            "news": _news(game),
            "vacancy": _part("vacancy", roster=roster, finished=game.finished),
            "measured-set": _measured_set(view) if owner else Markup(),
            "menu": _part(
                "menu",
                **at,
                roster=roster,
                finished=game.finished,
                recorded=game.finished and not game.stopped,
            ),
        }
        return PageFrame(game.id, regions, {"version": view.version, "revision": game.revision})


def stage(game: GameView, pages: Pages) -> Regions:
    """All that the TV shows of a game, live or replayed."""
    badges = _unless_broken(lambda: [pages.badge(game, p.seat) for p in game.players]) or ()
    return {
        **_staged(lambda: pages.tv(game)),
        "status": _status(game),
        "scores": _scores(game, tuple(badges), pages.slug),
        "news": _news(game),
    }


@lru_cache(maxsize=2048)
def _part(template: str, /, **context: Hashable) -> Markup:
    """Most changes leave most of the shell as it was, and then cost only this look-up."""
    return render(f"shell/regions/{template}.html", **context)


def _staged(draw: Callable[[], Regions]) -> Regions:
    if (regions := _unless_broken(draw)) is None:
        return {"stage-failed": _part("failed")}
    return {f"stage-{name}": html for name, html in regions.items()}


def _unless_broken(draw: Callable[[], Made]) -> Made | None:
    try:
        return draw()
    except Exception:  # the scores, Undo and the menu must outlive a bug in a game's pages
        log.exception("A game's stage could not be drawn.")
        return None


def _undo(game: GameView, seats: frozenset[int]) -> Markup:
    last, owner = game.last_move, ""
    if last and last.owner is not None and last.owner not in seats and not game.finished:
        owner = game.players[last.owner].name
    return _part("undo", stopped=game.stopped, last=last, owner=owner)


def _title(text: str) -> Markup:
    return Markup("{} · Trestle").format(text)


def _status(game: GameView) -> Markup:
    return _part("status", status=game.status, names=_names(game))


def _scores(game: GameView, badges: tuple[Markup, ...] = (), slug: str = "") -> Markup:
    players, winners = game.players, game.winners
    return _part("scores", key=game.id, players=players, winners=winners, badges=badges, slug=slug)


def _news(game: GameView) -> Markup:
    return _part("news", items=game.news, names=_names(game), colours=game.rules.colours)


def _measured_set(view: TableView) -> Markup:
    return render("shell/regions/measured-set.html", view=view)


def _names(game: GameView) -> tuple[str, ...]:
    return tuple(player.name for player in game.players)


def _join(view: TableView, seats: frozenset[int], lost: Lost | None) -> PageFrame:
    if (game := view.game) is None:
        return GONE
    regions = {
        "title": _title(f"Join {view.name}"),
        "table": _part("table-name", name=view.name),
        "status": _status(game),
        "seats": _part(
            "seats", table_id=view.id, game_id=game.id, players=game.players, seats=seats, lost=lost
        ),
    }
    return PageFrame(game.id, regions)


def _plain_tv(view: TableView, origin: str) -> PageFrame:
    shown = {"table": view, "game": view.game, "origin": origin}
    parts = ("heading", "picture", "side")
    return PageFrame(
        "", {part: render("shell/regions/plain-tv.html", part=part, **shown) for part in parts}
    )


def _card(view: TableView, template: str, viewer: Mapping[str, Hashable]) -> Markup:
    game = view.game
    # The picture is fetched again only when this changes: with the turn, not with every stroke.
    turn = game and crc32(repr((game.id, game.status, game.players, game.news)).encode())
    return render(f"shell/regions/{template}.html", table=view, turn=turn, **viewer)
