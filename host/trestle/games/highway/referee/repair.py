"""The rebuild guide, and the check that the city weighs and balances as it did."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

from msgspec.structs import replace

from ..rules import City, Piece, piece_name, rebuild_order
from ..rules.phrases import count, road_name
from .following.estimates import Load, Masses, WeightChange, point
from .report import Balance

# Nobody puts a piece back exactly where it stood.
_PUT_BACK_MM = 6.0
_SIGMAS = 3.0


def guide_steps(city: City, fallen: Sequence[Piece]) -> list[tuple[str, list[str]]]:
    """What to do, and to which pieces, from the bottom up. With nothing `fallen`, to all."""
    order = Counter(rebuild_order(city))
    wanted = _disturbed(city, fallen) if fallen else order
    return [_step(city, piece, wanted[piece]) for piece in order if wanted[piece]]


def _disturbed(city: City, fallen: Sequence[Piece]) -> Counter[Piece]:
    """Whatever stood on a fallen piece has to go back too, whether or not it is paid for."""
    pieces = Counter(fallen)
    for road in city.roads:
        columns = [Piece("column", end) for end in (road.id, road.start) if end is not None]
        if any(piece in pieces for piece in (Piece("road", road.id), *columns)):
            pieces[Piece("road", road.id)] = 1
            pieces[Piece("car", road.id)] = len(road.cars)
    return pieces


def _step(city: City, piece: Piece, times: int) -> tuple[str, list[str]]:
    ids = [f"{piece.kind}-{piece.id}"]
    name = piece_name(city, piece)
    if piece.kind == "object":
        return f"Put {name} back.", ids
    road = city.roads[piece.id]
    if piece.kind == "column":
        top = ", the top one yellow" if road.junction else ""
        return f"Stand {name} here: {count(road.to_height, 'disc')}{top}.", ids
    if piece.kind == "car":
        text = f"Put {count(times, 'car')} on {road_name(road)}."
        return text, [f"{ids[0]}-{index}" for index in range(times)]
    passing = "".join(f", {side} {other}" for side, other in _passes(city, piece.id))
    return f"Lay {name}{passing}.", ids


def _passes(city: City, road_id: int) -> Iterator[tuple[str, str]]:
    for road in city.roads:
        for crossing in road.crossings:
            if road.id == road_id:
                yield crossing.side, road_name(city.roads[crossing.road])
            elif crossing.road == road_id:
                yield "under" if crossing.side == "over" else "over", road_name(road)


def as_one(changes: Sequence[WeightChange]) -> WeightChange:
    """The net change. Its moment is less sure, since the weights went back by eye."""
    loads = [change.load for change in changes]
    handled_g = max((abs(load.g) for load in loads), default=0.0)
    unevenness = Load(var_g_mm=(_PUT_BACK_MM * max(handled_g, 2.0)) ** 2)
    pads = tuple(dict.fromkeys(pad for change in changes for pad in change.pads))
    return WeightChange(reduce(Load.then, loads, Load()) + unevenness, pads, unwatched=True)


@dataclass
class Repair:
    """Judges the changes since a fall."""

    masses: Masses
    stick_mm: float
    at: complex
    unfinished: Load  # a column that was down, but no road yet
    aftermath: Load = field(default_factory=Load)  # the net change that came with the fall
    fallen_changes: int = 0  # how many changes that took
    _restored: tuple[Sequence[WeightChange], int] = ((), 0)

    def report(self, changes: Sequence[WeightChange]) -> Balance:
        check = _weight_check(self._off(changes), self.masses)
        untouched = len(changes) <= self.fallen_changes and self.aftermath.g < self.masses.car_g / 2
        if check.ok and untouched:  # it all fell straight down
            return replace(check, ok=False, text="Nothing has been put back yet.")
        return check

    def is_done(self, changes: Sequence[WeightChange], rested: bool) -> bool:
        """Whether hands have put the city back, and then left it alone or built on."""
        restored = self._restored_after(changes)
        if restored == len(changes):
            return rested and restored > 0
        return restored > 0 and as_one(changes[restored:]).load.g > 0.7 * self.masses.lightest_g

    def retold(self, changes: Sequence[WeightChange], played_on: bool) -> list[WeightChange]:
        """The repair as one change, followed by whatever was built after it."""
        count = self._restored_after(changes)
        if played_on and not count:
            counts = range(len(changes), self.fallen_changes, -1)
            count = min(counts, key=lambda n: self._misfit_g(changes[:n]), default=0)
        count = count or len(changes)
        return [as_one(changes[:count]), *changes[count:]] if changes else []

    def _misfit_g(self, changes: Sequence[WeightChange]) -> float:
        off = self._off(changes)
        return abs(off.g) + abs(off.g_mm) / self.stick_mm

    def _restored_after(self, changes: Sequence[WeightChange]) -> int:
        """The most changes after which all was as before the fall, or 0. Each tick asks."""
        if self._restored[0] is not changes:
            counts = range(len(changes), self.fallen_changes, -1)
            restored = (n for n in counts if _is_nothing(self._off(changes[:n]), self.masses))
            self._restored = changes, next(restored, 0)
        return self._restored[1]

    def _off(self, changes: Sequence[WeightChange]) -> Load:
        """The builder may clear an unfinished turn away, or leave the piece that was going down."""
        net = as_one(changes).load
        offs = [net, net + self.unfinished]
        if (placed_g := self.aftermath.g) > self.masses.car_g / 2:
            offs.append(
                net + -Load(placed_g, placed_g * self.at, 0.0, (placed_g * self.stick_mm) ** 2)
            )
        return next((off for off in offs if _is_nothing(off, self.masses)), net)


def _is_nothing(off: Load, masses: Masses) -> bool:
    return _weighs(off, masses) and _balances(off)


def _weight_check(off: Load, masses: Masses) -> Balance:
    ok, at_mm = False, None
    if not _weighs(off, masses):
        state = "is still missing" if off.g < 0 else "too much is on the plate"
        text = f"{abs(off.g):.1f} g {state}: {_about(abs(off.g), masses)}."
        at_mm = point(off.at) if math.sqrt(off.var_g_mm) < 40 * abs(off.g) else None
    elif not _balances(off):
        text = f"The weight is right, but something stands too far {_compass(off.g_mm)}."
    else:
        ok, text = True, "The weight and the balance are as they were."
    return Balance(ok, text, round(off.g, 1), round(abs(off.g_mm)), at_mm)


def _weighs(off: Load, masses: Masses) -> bool:
    return abs(off.g) < max(_SIGMAS * math.sqrt(off.var_g), masses.car_g / 2)


def _balances(off: Load) -> bool:
    return abs(off.g_mm) < _SIGMAS * math.sqrt(off.var_g_mm) + 1


def _about(g: float, masses: Masses) -> str:
    if g > 1.3 * max(masses.stick_g, masses.disc_g):
        return "several pieces"
    nouns = [
        noun
        for noun, mass in (("a disc", masses.disc_g), ("a stick", masses.stick_g))
        if abs(g / mass - 1) < 0.2
    ]
    cars = max(round(g / masses.car_g), 1)
    return "about " + (" or ".join(nouns) or ("a car" if cars == 1 else f"{cars} cars"))


def _compass(towards: complex) -> str:
    names = "east north-east north north-west west south-west south south-east"
    return names.split()[round(math.atan2(towards.imag, towards.real) / math.tau * 8) % 8]
