"""Observations from a plate, tiles or pads, as changes on one map."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from trestle.sdk import Observation
from trestle.sensing.observation import Part
from trestle.sensing.rig import Rig

from .following.estimates import Load, WeightChange, place

_TOGETHER_S = 0.4
_MOST_WAITING = 200
_PAD_SD_MM = 3.0
_FINEST_G, _FINEST_G_MM = 0.01, 1.0


@dataclass(frozen=True)
class Felt:
    """A stick rests on two pads at once, so a change grows as each of them reports."""

    share: WeightChange  # this surface's
    parts: tuple[WeightChange, ...]  # all of it so far, cut wherever the hands paused
    again: bool  # these replace the ones before


class Surfaces:
    def __init__(self) -> None:
        self.places: dict[str, complex] = {}  # of pads
        self._waiting: list[Observation] = []  # behind a pad that is not on the map yet
        self._together: list[Observation] = []
        self._quiet_since_s = -math.inf  # before those

    def learn_places(self, rig: Rig) -> None:
        """A rig file may fix where its pads stand."""
        for surface in rig.surfaces:
            if len(surface.cells) == 1 and any(surface.cells[0].at_mm):
                self.places.setdefault(surface.name, place(surface.cells[0].at_mm))

    def take(self, change: Observation) -> None:
        if change.moment_g_mm is None and change.kind == "moved":
            return
        self._waiting = [*self._waiting[-_MOST_WAITING:], change]
        if self._unplaced(change):
            own = [seen for seen in self._waiting if seen.surface == change.surface]
            net = sum(map(self._load, own), Load())
            if net.g <= 3 * net.var_g**0.5:  # empty again, so there is nothing to ask
                self._waiting = [seen for seen in self._waiting if seen not in own]

    def release(self) -> Iterator[Felt]:
        while self._waiting and not self._unplaced(self._waiting[0]):
            change = self._waiting.pop(0)
            again = bool(self._together) and self._joins(change)
            if self._together and not again:
                self._quiet_since_s = max(map(_until_s, self._together))
            self._together = [*self._together, change] if again else [change]
            whole = self._step(self._together)
            parts = (whole,) if again else tuple(_parts(whole, change))
            yield Felt(self._step([change]), parts, again)

    def start_afresh(self) -> None:
        """The next change is a change of its own."""
        self._together = []

    def drop_waiting(self) -> None:
        self._waiting = []

    def loaded_pads(self) -> dict[str, float]:
        """The grams on each pad that is not on the map yet, in the order that they came."""
        loads: dict[str, float] = {}
        for seen in filter(self._unplaced, self._waiting):
            loads[seen.surface] = loads.get(seen.surface, 0.0) + (seen.change_g or 0.0)
        return loads

    def place_of(self, seen: Observation) -> complex | None:
        return place(seen.at_mm) if seen.at_mm else self.places.get(seen.surface)

    def _unplaced(self, change: Observation) -> bool:
        return change.moment_g_mm is None and change.surface not in self.places

    def _joins(self, change: Observation) -> bool:
        if any(seen.surface == change.surface for seen in self._together):
            return False
        return any(
            change.at_s <= _until_s(seen) + _TOGETHER_S
            and seen.at_s <= _until_s(change) + _TOGETHER_S
            for seen in self._together
        )

    def _step(self, changes: list[Observation]) -> WeightChange:
        pads = tuple(self.places[seen.surface] for seen in changes if seen.moment_g_mm is None)
        causes, start_s = {seen.after for seen in changes}, min(seen.at_s for seen in changes)
        return WeightChange(
            sum(map(self._load, changes), Load()),
            pads,
            unwatched="gap" in causes,
            alarming=bool(causes & {"fall", "check", "bump"}),
            lasted_s=max(map(_until_s, changes)) - start_s,
            waited_s=start_s - self._quiet_since_s,
            rested_s=changes[-1].rested_s or math.inf,
            tremor=changes[-1].tremor,
        )

    def _load(self, change: Observation) -> Load:
        g, var_g = change.change_g or 0.0, max(change.sd_g or 0.0, _FINEST_G) ** 2
        if change.moment_g_mm is None:
            at = self.places.get(change.surface, 0j)
            return Load(g, g * at, var_g, var_g * abs(at) ** 2 + (_PAD_SD_MM * g) ** 2 + 1)
        sd_g_mm = max(change.sd_g_mm or 0.0, _FINEST_G_MM)
        return Load(g, place(change.moment_g_mm), var_g, sd_g_mm**2)


def _until_s(change: Observation) -> float:
    return change.until_s or change.at_s


def _parts(whole: WeightChange, seen: Observation) -> Iterator[WeightChange]:
    if not seen.parts:
        yield whole
        return
    moving_s = max(whole.lasted_s - sum(part.rested_s for part in seen.parts[:-1]), 0.0)
    change = replace(whole, lasted_s=moving_s / math.sqrt(len(seen.parts)))
    pending: Load | None = None
    loads = [(_part_load(part), part) for part in seen.parts]
    while len(loads) > 1 and _is_slight(loads[-1][0]):
        last, part = loads.pop()
        loads[-1] = loads[-1][0].then(last), part
    for index, (load, part) in enumerate(loads, 1):
        pending = pending.then(load) if pending else load
        if index == len(loads) or not _is_slight(pending):
            yield replace(change, load=pending, rested_s=part.rested_s, tremor=part.tremor)
            change, pending = replace(change, waited_s=part.rested_s), None


def _part_load(part: Part) -> Load:
    sd_g, sd_g_mm = max(part.sd_g, _FINEST_G), max(part.sd_g_mm, _FINEST_G_MM)
    return Load(part.change_g, place(part.moment_g_mm), sd_g**2, sd_g_mm**2)


def _is_slight(load: Load) -> bool:
    return load.g**2 < 9 * load.var_g and abs(load.g_mm) ** 2 < 12 * load.var_g_mm
