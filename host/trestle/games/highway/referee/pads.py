"""Pads, which weigh one column each and have to be put on the map by the players."""

from collections.abc import Iterator

from trestle.sensing.rig import Rig

from ..rules import City
from .following.estimates import place, point
from .following.hypothesis import Hypothesis
from .report import PadReport
from .surfaces import Surfaces

_ON_PAD_MM = 15.0


def pad_names(rig: Rig | None, surfaces: Surfaces) -> list[str]:
    known = [surface.name for surface in rig.surfaces if len(surface.cells) == 1] if rig else []
    return list(dict.fromkeys([*known, *surfaces.loaded_pads()]))


def column_at(city: City, at: complex) -> int | None:
    columns = (road for road in city.roads if not road.is_exit)
    return next((road.id for road in columns if abs(place(road.to_mm) - at) < _ON_PAD_MM), None)


def pad_reports(rig: Rig | None, surfaces: Surfaces, hypothesis: Hypothesis) -> Iterator[PadReport]:
    loaded = surfaces.loaded_pads()
    columns = [(thing.place, thing.discs) for thing in hypothesis.loose if thing.discs]
    columns += [(span.end, span.height) for span in hypothesis.spans if span.height]
    for name in pad_names(rig, surfaces):
        at = surfaces.places.get(name)
        # Rounded down, mostly: half of a stick may be on it already.
        discs = int(loaded.get(name, 0.0) / hypothesis.masses.disc_g + 0.25)
        for place_id, height in columns:
            if at is not None and abs(hypothesis.places.at(place_id) - at) < _ON_PAD_MM:
                discs = height
        tap = {"type": "place_pad", "pad": name}
        yield PadReport(name, None if at is None else point(at), discs, tap)
