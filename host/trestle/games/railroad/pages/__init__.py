"""Railroad Ink on the TV and on phones."""

from .pages import RailroadPages

PAGES = RailroadPages()
