"""Observations from a plate, tiles or pads, as steps on one map."""

from collections.abc import Iterator
from dataclasses import dataclass

from trestle.referee.highway.estimates import Load, Step, place
from trestle.sensing.observation import Observation
from trestle.sensing.rig import Rig

_TOGETHER_S = 0.4
_MOST_WAITING = 200
_PAD_SD_MM = 3.0
_FINEST_G, _FINEST_G_MM = 0.01, 1.0


@dataclass(frozen=True)
class Felt:
    """A stick rests on two pads at once, so a step grows as each of them reports."""

    part: Step
    whole: Step
    again: bool  # `whole` replaces the one before
    alarming: bool


class Surfaces:
    def __init__(self) -> None:
        self.places: dict[str, complex] = {}  # of pads
        self._waiting: list[Observation] = []  # behind a pad that is not on the map yet
        self._together: list[Observation] = []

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
            self._together = [*self._together, change] if again else [change]
            alarming = any(seen.after in ("fall", "check") for seen in self._together)
            yield Felt(self._step([change]), self._step(self._together), again, alarming)

    def start_afresh(self) -> None:
        """The next change is a step of its own."""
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
            change.at_s <= (seen.until_s or seen.at_s) + _TOGETHER_S
            and seen.at_s <= (change.until_s or change.at_s) + _TOGETHER_S
            for seen in self._together
        )

    def _step(self, changes: list[Observation]) -> Step:
        pads = tuple(self.places[seen.surface] for seen in changes if seen.moment_g_mm is None)
        unwatched = any(seen.after == "gap" for seen in changes)
        return Step(sum(map(self._load, changes), Load()), pads, unwatched)

    def _load(self, change: Observation) -> Load:
        g, var_g = change.change_g or 0.0, max(change.sd_g or 0.0, _FINEST_G) ** 2
        if change.moment_g_mm is None:
            at = self.places.get(change.surface, 0j)
            return Load(g, g * at, var_g, var_g * abs(at) ** 2 + (_PAD_SD_MM * g) ** 2 + 1)
        sd_g_mm = max(change.sd_g_mm or 0.0, _FINEST_G_MM)
        return Load(g, place(change.moment_g_mm), var_g, sd_g_mm**2)
