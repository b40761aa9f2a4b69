"""What the pages of one app share."""

from dataclasses import dataclass

from flask import current_app, request

from trestle.history.history import History
from trestle.play.table_view import TableView
from trestle.play.venue import Venue
from trestle.web.screens import Screens
from trestle.web.streams import Streams

EXTENSION = "trestle"


@dataclass(frozen=True)
class Site:
    venue: Venue
    history: History
    screens: Screens
    streams: Streams
    base_url: str | None

    def address(self, path: str = "") -> str:
        """Where a phone on the LAN finds `path`."""
        return (self.base_url or request.host_url).rstrip("/") + path

    def free_table(self) -> TableView | None:
        views = (table.view for table in self.venue.tables())
        return next((view for view in views if not view.game or view.game.finished), None)


def site() -> Site:
    current: Site = current_app.extensions[EXTENSION]
    return current
