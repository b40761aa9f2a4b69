"""The virtual rig, and what can be done to it."""

from dataclasses import dataclass
from math import inf
from typing import get_args

import numpy as np

from trestle.sensing.observation import Point
from trestle.sensing.recording import Floats, Integers, Samples
from trestle.sensing.rig import Rig, channel_of
from trestle.sim.plate import forces
from trestle.sim.plate.electronics import CellFault, Electronics, FaultName
from trestle.sim.plate.forces import TICK_S, log_uniform
from trestle.sim.plate.mechanics import DAMPING, Body, convert, resonate
from trestle.sim.plate.playback import Backlog
from trestle.sim.plate.room import ROOMS, Room

DROP_SHARE = 0.3  # of pieces are let go just above the plate; the others are pressed down
HYSTERESIS_COUNTS = 10.0
TAP_G_S = 0.3
SETTLE_PERIODS = 4
CREEP_S = 20.0
ROCKING_MM = 30.0

Push = tuple[Floats, Point | Floats]  # a force, and where it acts


@dataclass(frozen=True)
class _Response:
    start_s: float
    load_g: Floats  # a row for each cell of the rig

    @property
    def end_s(self) -> float:
        return self.start_s + int(self.load_g.shape[1]) * TICK_S


class VirtualPlate:
    """Every verb schedules something at `at_s`, not before `now_s`, and returns when it ends.

    The plate keeps no list of pieces: the caller remembers what stands where.
    """

    def __init__(
        self,
        rig: Rig,
        seed: int = 0,
        room: str | Room = "nominal",
        corrupt_share: float = 0.0,
        gain_error: float = 0.003,
        resonance_hz: float | None = None,
        rates_hz: tuple[float, float] = (78.0, 93.0),
        creep_share: float = 0.0,
        warming_g: float = 0.0,
        damping: float = DAMPING,
        table_g: tuple[float, float] = (8_000, 25_000),
    ) -> None:
        """A cell goes on yielding by `creep_share` of each load, and its zero moves by about
        `warming_g` in its first minutes. A rough plate has both, and rings below 25 Hz."""
        self.rig = rig
        self.now_s = 0.0
        self.falls_s: list[float] = []  # when each falling piece had dropped 4 mm
        build, self._random = np.random.default_rng(seed).spawn(2)
        self._bodies = {s.name: Body(build, s, resonance_hz, damping) for s in rig.surfaces}
        self._table_g, self._table_hz = build.uniform(*table_g), build.uniform(8, 25)
        self._reference_hz = build.uniform(30, 50)
        bodies = list(self._bodies.values())
        room = ROOMS[room] if isinstance(room, str) else room
        self._electronics = Electronics(
            build, rig, bodies, room, corrupt_share, gain_error, rates_hz, warming_g
        )
        self._index = {cell.cell: index for index, cell in enumerate(rig.cells)}
        self._resting_g = np.zeros(len(rig.cells))
        self._responses: list[_Response] = []
        self._creep_share = creep_share
        self._creeping: list[tuple[float, Floats]] = []  # since when, and how far each cell will go
        self._nodes: dict[str | None, NodeWiring] = {}

    def samples(self, until_s: float) -> Samples:
        """The conversions not yet returned, in time order."""
        due = self._electronics.due(until_s)
        index = due.converter.astype(np.int64)
        load_g = self._resting_g[index]
        for response in self._responses:
            if response.start_s < until_s:
                load_g += _interpolate(response, due.time_s, index)
                if response.end_s < until_s:
                    self._resting_g += response.load_g[:, -1]
        self._responses = [response for response in self._responses if response.end_s >= until_s]
        load_g += self._crept_g(due.time_s, index, until_s)
        self.now_s = max(self.now_s, until_s)
        samples = self._electronics.read(due, load_g)
        for node in self._nodes.values():
            node.receive(samples)
        return samples

    def wired_to(self, node: str | None) -> "NodeWiring":
        """The cells of one node, numbered by channel. Ask for every node's before time starts."""
        if node not in self._nodes:
            self._nodes[node] = NodeWiring(self, node)
        return self._nodes[node]

    def put_down(
        self,
        at_s: float,
        mass_g: float,
        at_mm: Point = (0.0, 0.0),
        press_g: float | None = None,
        surface: str | None = None,
    ) -> float:
        return self.push(at_s, surface, *self._placing(mass_g, at_mm, at_mm, press_g))

    def lay(
        self, at_s: float, mass_g: float, from_mm: Point, to_mm: Point, surface: str | None = None
    ) -> float:
        """Rest one end of a stick, and then the other."""
        middle_mm = (from_mm[0] + to_mm[0]) / 2, (from_mm[1] + to_mm[1]) / 2
        self.push(at_s, surface, (mass_g / 2 * self._ramp(0.03, 0.08), from_mm))
        second_s = at_s + self._random.uniform(0.05, 0.4)
        return self.push(second_s, surface, *self._placing(mass_g / 2, to_mm, middle_mm, None))

    def lift(
        self, at_s: float, mass_g: float, at_mm: Point = (0.0, 0.0), surface: str | None = None
    ) -> float:
        return self.push(at_s, surface, (-mass_g * self._ramp(0.06, 0.16), at_mm))

    def slide(
        self, at_s: float, mass_g: float, from_mm: Point, to_mm: Point, surface: str | None = None
    ) -> float:
        random = self._random
        finger_g = forces.finger(random, log_uniform(random, 0.5, 8), random.uniform(0.4, 0.8))
        along = forces.extended(
            forces.delayed(forces.ramp((len(finger_g) - 200) * TICK_S), 0.1), len(finger_g)
        )
        path_mm = from_mm + along[:, None] * np.subtract(to_mm, from_mm)
        return self.push(
            at_s, surface, (finger_g + mass_g, path_mm), (np.array([-mass_g]), from_mm)
        )

    def press(
        self,
        at_s: float,
        force_g: float,
        at_mm: Point = (0.0, 0.0),
        duration_s: float = 0.5,
        surface: str | None = None,
    ) -> float:
        """Touch, lean, or rest a wrist."""
        return self.push(at_s, surface, (forces.finger(self._random, force_g, duration_s), at_mm))

    def tap(self, at_s: float, at_mm: Point = (0.0, 0.0), surface: str | None = None) -> float:
        """Flick the surface with a fingernail, which makes it ring."""
        return self.push(at_s, surface, (np.array([0.5, 0.5, 0.0]) * TAP_G_S / TICK_S, at_mm))

    def fall(
        self,
        at_s: float,
        mass_g: float,
        from_mm: Point,
        to_mm: Point | None,
        height_mm: float,
        surface: str | None = None,
    ) -> float:
        """A piece slips at `at_s`. With no `to_mm`, or from a pad, it lands off the surface."""
        flight = forces.Flight(self._random.uniform(0.005, 0.04), height_mm)
        self.falls_s.append(at_s + flight.fallen_s)
        pushes: list[Push] = [(-mass_g * flight.unsupported, from_mm)]
        if to_mm is not None and len(self._body(surface).cells) > 1:
            # It seldom lands flat: one edge strikes, and then the rest.
            first = self._random.uniform(0.5, 1.0)
            for share, late_s in ((first, 0.0), (1 - first, self._random.uniform(0.002, 0.02))):
                blow_g = forces.landing(self._random, share * mass_g, flight.speed_mm_per_s)
                pushes.append((forces.delayed(blow_g, flight.duration_s + late_s), to_mm))
        return self.push(at_s, surface, *pushes)

    def bump(self, at_s: float, m_s2: float | None = None) -> float:
        """Knock the table."""
        random = self._random
        peak = log_uniform(random, 0.1, 3) if m_s2 is None else m_s2
        shudder = forces.shudder(peak, random.uniform(8, 30), random.uniform(0.04, 0.12))
        return self.shake(at_s, shudder)

    def footsteps(self, at_s: float, strides: int = 4, m_s2: float | None = None) -> float:
        random = self._random
        peak = log_uniform(random, 0.005, 0.1) if m_s2 is None else m_s2
        shudder = forces.shudder(peak, random.uniform(5, 14), random.uniform(0.08, 0.15))
        stride_s = random.uniform(0.5, 0.6)
        ends_s = [self.shake(at_s + stride * stride_s, shudder) for stride in range(strides)]
        return max(ends_s, default=at_s)

    def music(self, at_s: float, duration_s: float, m_s2: float | None = None) -> float:
        """A bass drum comes through the table, on every beat and on some half beats."""
        random = self._random
        peak = log_uniform(random, 0.005, 0.08) if m_s2 is None else m_s2
        kick = forces.shudder(peak, random.uniform(25, 70), random.uniform(0.03, 0.1))
        half_beat_s, off_beat_share = 30 / random.uniform(80, 140), random.uniform(0, 0.3)
        rocking_mm = random.normal(0, ROCKING_MM, 2)
        # Bar by bar, so that reading the plate costs no more for a long piece.
        for bar_s in np.arange(0, duration_s, 8 * half_beat_s).tolist():
            bar = np.zeros(forces.ticks(8 * half_beat_s) + len(kick))
            for half in range(8):
                played = half % 2 == 0 or random.random() < off_beat_share
                if played and bar_s + half * half_beat_s < duration_s:
                    first = round(half * half_beat_s / TICK_S)
                    bar[first : first + len(kick)] += random.uniform(0.8, 1.0) * kick
            self.shake(at_s + bar_s, bar, rocking_mm)
        return at_s + duration_s

    def drum(
        self,
        at_s: float,
        at_mm: Point = (0.0, 0.0),
        taps: int | None = None,
        force_g: float | None = None,
        surface: str | None = None,
    ) -> float:
        """Fingertips drum on the rim, one after another. The table feels them as well."""
        random = self._random
        peak_g = log_uniform(random, 1, 40) if force_g is None else force_g
        apart_s, contact_s = random.uniform(0.07, 0.25), log_uniform(random, 0.004, 0.04)
        pushes: list[Push] = []
        for tap in range(int(random.integers(3, 13)) if taps is None else taps):
            blow_g = peak_g * random.uniform(0.5, 1.0) * forces.pulse(contact_s)
            pushes.append((forces.delayed(blow_g, (tap + random.uniform(0, 0.3)) * apart_s), at_mm))
        return self.push(at_s, surface, *pushes) if pushes else at_s

    def gust(
        self, at_s: float, force_g: float, at_mm: Point = (0.0, 0.0), surface: str | None = None
    ) -> float:
        """Someone breathes out, laughs or waves a sleeve. Air can also lift: `force_g` below 0."""
        blown_g = forces.gust(self._random, force_g, self._random.uniform(0.3, 1.5))
        return self.push(at_s, surface, (blown_g, at_mm))

    def plant(self, fault: FaultName, cell: int, at_s: float = 0.0, until_s: float = inf) -> None:
        if fault not in get_args(FaultName):
            raise ValueError(f"There is no fault called {fault!r}.")
        self._electronics.faults.append(CellFault(fault, self._index[cell], at_s, until_s))

    def swap(self, cell_a: int, cell_b: int) -> None:
        """Plug two cells into each other's sockets."""
        pair = [self._index[cell_a], self._index[cell_b]]
        self._electronics.labels[pair] = self._electronics.labels[pair[::-1]]

    def push(self, at_s: float, surface: str | None, *pushes: Push) -> float:
        """Apply any forces at once. The verbs above are made of this and `shake`."""
        body = self._body(surface)
        length = max(len(force_g) for force_g, _ in pushes)
        loads = sum(
            (body.loads(forces.extended(force_g, length), at_mm) for force_g, at_mm in pushes),
            np.zeros((3, length)),
        )
        loads = np.pad(loads, ((0, 0), (0, self._tail(at_s))), "edge")
        rows = [self._index[cell] for cell in body.cells]
        springs_g = np.zeros((len(self._index), loads.shape[1]))
        springs_g[rows] = body.respond(loads)

        # The table gives way a little under the force, and the reference cell feels that.
        total_g = springs_g.sum(axis=0)
        recoil = (resonate(total_g, self._table_hz, damping=0.2) - total_g) / self._table_g
        self._feel_table(springs_g, recoil)

        hysteresis_g = (
            self._random.normal(0, HYSTERESIS_COUNTS, len(rows)) / self._electronics.gains[rows]
        )
        springs_g[rows, length:] += hysteresis_g[:, None]
        self._schedule(at_s, springs_g)
        if self._creep_share:
            self._creeping.append((at_s, self._creep_share * springs_g[:, -1]))
        return at_s + length * TICK_S

    def shake(self, at_s: float, acceleration: Floats, rocking_mm: Floats | None = None) -> float:
        """Move the table. `acceleration` is a share of gravity."""
        padded = np.pad(acceleration, (0, self._tail(at_s)))
        springs_g = np.zeros((len(self._index), len(padded)))
        for body in self._bodies.values():
            rows = [self._index[cell] for cell in body.cells]
            mass_g = body.mass_g + self._load_g(at_s)[rows].sum()
            # A table also rocks, so the force does not act through the middle.
            off_mm = self._random.normal(0, ROCKING_MM, 2) if rocking_mm is None else rocking_mm
            arm_mm = np.array([1.0, *off_mm])
            springs_g[rows] = body.respond(arm_mm[:, None] * mass_g * padded)
        self._feel_table(springs_g, padded)
        self._schedule(at_s, springs_g)
        return at_s + len(acceleration) * TICK_S

    def _ramp(self, shortest_s: float, longest_s: float) -> Floats:
        return forces.ramp(self._random.uniform(shortest_s, longest_s))

    def _placing(
        self, mass_g: float, at_mm: Point, finger_mm: Point, press_g: float | None
    ) -> list[Push]:
        random = self._random
        if press_g is None:
            if random.random() < DROP_SHARE:
                return [(forces.dropped(random, mass_g), at_mm)]
            press_g = log_uniform(random, 0.5, 20)
        pushes: list[Push] = [(mass_g * self._ramp(0.005, 0.06), at_mm)]
        if press_g:
            pushes.append((forces.finger(random, press_g, random.uniform(0.2, 0.8)), finger_mm))
        return pushes

    def _body(self, surface: str | None) -> Body:
        return self._bodies[surface or self.rig.surfaces[0].name]

    def _crept_g(self, times_s: Floats, index: Integers, until_s: float) -> Floats:
        crept_g = np.zeros(len(index))
        for since_s, whole_g in self._creeping:
            if since_s < until_s:
                crept_g -= whole_g[index] * np.expm1(np.minimum(since_s - times_s, 0) / CREEP_S)
        return crept_g

    def _load_g(self, at_s: float) -> Floats:
        begun = (r.load_g[:, -1] for r in self._responses if r.start_s < at_s)
        return sum(begun, self._resting_g)

    def _feel_table(self, springs_g: Floats, acceleration: Floats) -> None:
        if reference := self.rig.reference:
            springs_g[-1] = resonate(reference.mass_g * acceleration, self._reference_hz)

    def _tail(self, at_s: float) -> int:
        ringing_s = max(body.ringing_s for body in self._bodies.values())
        period_s = max(self._electronics.period_s(row, at_s) for row in self._index.values())
        return forces.ticks(max(ringing_s, 0.8) + SETTLE_PERIODS * period_s)

    def _schedule(self, at_s: float, springs_g: Floats) -> None:
        if at_s < self.now_s:
            raise ValueError(f"{at_s} s is past: the plate has been read up to {self.now_s} s.")
        for row in np.flatnonzero(springs_g.any(axis=1)).tolist():
            springs_g[row] = convert(springs_g[row], self._electronics.period_s(row, at_s))
        self._responses.append(_Response(at_s, springs_g))


def _interpolate(response: _Response, times_s: Floats, index: Integers) -> Floats:
    load_g = response.load_g
    position = np.clip((times_s - response.start_s) / TICK_S, 0, load_g.shape[1] - 1)
    left = np.minimum(position.astype(np.int64), load_g.shape[1] - 2)
    between = load_g[index, left] + (position - left) * (
        load_g[index, left + 1] - load_g[index, left]
    )
    return np.where(times_s > response.start_s, between, 0.0)


class NodeWiring:
    """The cells that are plugged into one node."""

    def __init__(self, plate: VirtualPlate, node: str | None) -> None:
        self._plate = plate
        self._backlog = Backlog()
        self._channels = np.full(max(cell.cell for cell in plate.rig.cells) + 1, -1)
        for cell in plate.rig.cells:
            if cell.node in (node, None):
                self._channels[cell.cell] = channel_of(cell)

    def receive(self, samples: Samples) -> None:
        channels = self._channels[samples.cell]
        own = channels >= 0
        self._backlog.add(Samples(samples.time_s[own], channels[own], samples.counts[own]))

    def samples(self, until_s: float) -> Samples:
        if until_s > self._plate.now_s:
            self._plate.samples(until_s)
        return self._backlog.take(until_s)
