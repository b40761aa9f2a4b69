"""Railroad Ink on the TV and on phones."""

from trestle.web.railroad.pages import RailroadPages

PAGES = RailroadPages()
