"""A live page at one moment, and the difference between two such moments."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from markupsafe import Markup

from trestle.sdk import Json


@dataclass(frozen=True)
class PageFrame:
    key: str  # a page that was loaded with another key must load again
    regions: Mapping[str, Markup] = field(default_factory=dict)
    counters: Mapping[str, int] = field(default_factory=dict)  # for a page whose taps name them

    def update_from(self, shown: "PageFrame | None") -> Json | None:
        """What turns a page that shows `shown` into this; None if nothing needs to."""
        if shown is self:
            return None
        if shown is None or shown.key != self.key:
            shown = PageFrame("")
            update: Json = {"key": self.key}
        else:
            update = {}
        if list(shown.regions) != list(self.regions):
            update["order"] = list(self.regions)
        if shown.counters != self.counters:
            update["counters"] = self.counters
        changed = {
            name: str(html)
            for name, html in self.regions.items()
            if shown.regions.get(name) != html
        }
        return {**update, "regions": changed} if update or changed else None


# For a page whose table or seat is no longer there.
GONE = PageFrame("gone")
