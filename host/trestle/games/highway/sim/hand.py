"""The single things that a hand does to a rig, and the log of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Literal

from trestle.sensing.observation import Point
from trestle.sim.plate import VirtualPlate

from .box import Placed
from .habits import CALM, Range

Verb = Literal["put", "lift", "slide", "fall", "press", "disturb"]


@dataclass(frozen=True)
class Deed:
    """What really happened. The weight left `from_mm` and arrived at `to_mm`, where given."""

    at_s: float
    end_s: float
    verb: Verb
    what: str
    g: float = 0.0
    from_mm: Point | None = None
    to_mm: Point | None = None
    road: int | None = None

    @property
    def loads(self) -> list[tuple[float, Point]]:
        """The lasting change, as signed grams at places."""
        ends = ((-self.g, self.from_mm), (self.g, self.to_mm))
        return [(g, at_mm) for g, at_mm in ends if at_mm is not None]


class Hand:
    """Each verb that handles a thing begins at `time_s`, and moves it past a pause."""

    def __init__(self, plate: VirtualPlate, random: Random) -> None:
        self.plate = plate
        self.random = random
        self.pace = CALM
        self.time_s = plate.now_s
        self.let_go_s = plate.now_s  # of the thing that was scheduled last
        self.all_still_s = plate.now_s  # several people may be at work
        self.actions: list[Deed] = []

    def put(self, thing: Placed) -> None:
        ends_s = [
            self.plate.put_down(self.time_s, share * thing.g, xy(thing.at), surface=surface)
            for surface, share in thing.carriers
        ]
        self._done(max(ends_s, default=self.time_s), "put", thing, None, thing.at)

    def lay(self, stick: Placed, span: complex) -> None:
        """One end and then the other. `span` runs from the first to the second."""
        if stick.carriers[0][0] is not None:
            self.put(stick)
            return
        ends = xy(stick.at - span / 2), xy(stick.at + span / 2)
        self._done(self.plate.lay(self.time_s, stick.g, *ends), "put", stick, None, stick.at)

    def lift(self, thing: Placed) -> None:
        ends_s = [
            self.plate.lift(self.time_s, share * thing.g, xy(thing.at), surface)
            for surface, share in thing.carriers
        ]
        self._done(max(ends_s, default=self.time_s), "lift", thing, thing.at, None)

    def slide(self, thing: Placed, to: complex) -> None:
        end_s = self.plate.slide(self.time_s, thing.g, xy(thing.at), xy(to))
        self._done(end_s, "slide", thing, thing.at, to)

    def knock_over(self, at_s: float, thing: Placed, lands: complex | None) -> None:
        """With no place to land, it leaves the plate."""
        drop_mm = max(thing.height_mm * (0.5 if thing.name == "column" else 1), 6)
        to_mm = None if lands is None else xy(lands)
        end_s = max(
            self.plate.fall(at_s, share * thing.g, xy(thing.at), to_mm, drop_mm, surface)
            for surface, share in thing.carriers
        )
        self._log(Deed(at_s, end_s, "fall", thing.name, thing.g, xy(thing.at), to_mm, thing.road))

    def press(self, what: str, force_g: float, on: Placed, during_s: Range) -> None:
        """Alongside whatever else is going on."""
        at_s = max(during_s[0], self.plate.now_s)
        end_s = self.plate.press(at_s, force_g, xy(on.at), during_s[1] - at_s, on.carriers[0][0])
        self._log(Deed(at_s, end_s, "press", what, force_g, xy(on.at), xy(on.at)))

    def disturbed(self, what: str, at_s: float, end_s: float) -> None:
        """Log something that was done to the room. Nobody waits for it."""
        self.actions.append(Deed(at_s, end_s, "disturb", what))

    @contextmanager
    def meanwhile(self, at_s: float) -> Iterator[None]:
        """Another hand works from `at_s`. Afterwards, time is where the later of the two is."""
        time_s, let_go_s = self.time_s, self.let_go_s
        self.time_s = max(at_s, self.plate.now_s)
        yield
        self.time_s, self.let_go_s = max(time_s, self.time_s), max(let_go_s, self.let_go_s)

    def pause(self, shortest_s: float, longest_s: float) -> None:
        self.time_s += self.random.uniform(shortest_s, longest_s)

    def wait_for_the_others(self) -> None:
        self.time_s = max(self.time_s, self.all_still_s + self.pace.within_turn_s[0])

    def does(self, chance: float) -> bool:
        return self.random.random() < chance

    def off_by(self, sd_mm: float) -> complex:
        return complex(self.random.gauss(0, sd_mm), self.random.gauss(0, sd_mm))

    def force_g(self, least_g: float, most_g: float) -> float:
        """As likely to be in one decade as in the next."""
        return float(least_g * (most_g / least_g) ** self.random.random())

    def on_plate(self, at: complex, margin_mm: float = 10.0) -> complex:
        """The nearest place that is."""
        x_mm, y_mm = (side_mm / 2 - margin_mm for side_mm in self.plate.rig.surfaces[0].size_mm)
        return complex(min(max(at.real, -x_mm), x_mm), min(max(at.imag, -y_mm), y_mm))

    def near_the_edge(self) -> complex:
        towards = self.off_by(1)
        half_mm = max(self.plate.rig.surfaces[0].size_mm) / 2
        edge = towards * half_mm / max(abs(towards.real), abs(towards.imag))
        return self.on_plate(edge, self.random.uniform(15, 50))

    def _done(
        self, end_s: float, verb: Verb, thing: Placed, start: complex | None, end: complex | None
    ) -> None:
        from_mm, to_mm = (None if at is None else xy(at) for at in (start, end))
        self._log(Deed(self.time_s, end_s, verb, thing.name, thing.g, from_mm, to_mm, thing.road))
        self.time_s = self.let_go_s = end_s
        self.pause(*self.pace.within_turn_s)

    def _log(self, action: Deed) -> None:
        self.actions.append(action)
        self.all_still_s = max(self.all_still_s, action.end_s)


def xy(at: complex) -> Point:
    return at.real, at.imag
