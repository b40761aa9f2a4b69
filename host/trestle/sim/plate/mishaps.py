"""The ways in which pieces come down, or nearly do, as forces on a surface."""

from dataclasses import dataclass, field

import numpy as np

from trestle.sensing.observation import Point
from trestle.sim.plate import forces
from trestle.sim.plate.forces import GRAVITY_MM_PER_S2, TICK_S, log_uniform
from trestle.sim.plate.plate import Push

KINDS = ("car", "stick", "column", "overboard")


def near(random: np.random.Generator, at_mm: Point, distance_mm: float) -> Point:
    angle = random.uniform(0, 2 * np.pi)
    return at_mm[0] + distance_mm * np.cos(angle), at_mm[1] + distance_mm * np.sin(angle)


@dataclass
class Tumble:
    """Times count from the moment when the first piece begins to go."""

    random: np.random.Generator
    lands: bool  # on the surface; what falls from a pad does not
    softness_s: float  # how long a landing is spread out, as by felt
    pushes: list[Push] = field(default_factory=list)
    fallen_s: list[float] = field(default_factory=list)  # when each piece had dropped 4 mm
    blows_s: list[float] = field(default_factory=list)  # when each landed, or left for good

    def drop(
        self, after_s: float, mass_g: float, from_mm: Point, height_mm: float, slip_s: float
    ) -> None:
        random = self.random
        flight = forces.Flight(slip_s, height_mm)
        self.fallen_s.append(after_s + flight.fallen_s)
        self.pushes.append((forces.delayed(-mass_g * flight.unsupported, after_s), from_mm))
        if not self.lands:
            self.blows_s.append(after_s + slip_s / 2)
            return
        self.blows_s.append(after_s + flight.duration_s)
        to_mm = near(random, from_mm, random.uniform(5, 45))
        # One edge strikes first, and the rest falls on a little further.
        first, late_s = random.uniform(0.4, 1.0), log_uniform(random, 0.002, 0.05)
        for share, extra_s in ((first, 0.0), (1 - first, late_s)):
            speed_mm_per_s = flight.speed_mm_per_s + GRAVITY_MM_PER_S2 * extra_s
            blow_g = forces.landing(random, share * mass_g, speed_mm_per_s, springiest=0.55)
            blow_g = forces.softened(blow_g, self.softness_s)
            self.pushes.append(
                (
                    forces.delayed(blow_g, after_s + flight.duration_s + extra_s),
                    near(random, to_mm, random.uniform(0, 12 * mass_g**0.5)),
                )
            )

    def lean(self, at_mm: Point, mass_g: float) -> None:
        """The column under the fall is pushed over by some millimetres, and may come back."""
        random = self.random
        leaning_g = mass_g * forces.ramp(random.uniform(0.02, 0.12))
        if random.random() < 0.5:
            leaning_g = np.concatenate([leaning_g, leaning_g[::-1]])
        edge_mm = near(random, at_mm, random.uniform(5, 40))
        self.pushes += [(leaning_g, edge_mm), (-leaning_g, at_mm)]


def collapse(
    random: np.random.Generator, kind: str, at_mm: Point, lands: bool, softness_s: float = 0.0
) -> Tumble:
    """A fall of one of `KINDS`, with pieces of any likely set."""
    fall = Tumble(random, lands and kind != "overboard", softness_s)
    disc_g, stick_g = random.uniform(1.2, 2.6), random.uniform(1.4, 3.4)
    car_g, discs = random.uniform(0.28, 0.6), int(random.choice([1, 1, 2, 2, 3, 3, 4, 5, 6]))
    height_mm = random.uniform(7, 11) * discs
    if random.random() < 0.25:  # from part of the way up a ramp
        height_mm = max(4.5, height_mm * random.uniform(0.3, 1))
    tips = fall.lands and random.random() < 0.5  # over an edge, which is slower than a slip
    slip_s = random.uniform(0.04, 0.16) if tips else random.uniform(0.005, 0.04)
    if kind == "car":
        fall.drop(0, car_g, at_mm, height_mm + 2.5, slip_s)
        return fall
    if fall.lands and random.random() < 0.3:
        fall.lean(at_mm, disc_g * discs)
    if kind == "column":
        slip_s *= 1.6
        for below in range(1, max(discs, 2) + 1):
            fall.drop(random.uniform(0, 0.06), disc_g, at_mm, 9 * below, slip_s)
        at_mm = near(random, at_mm, 65)
    one_end = kind != "overboard" and random.random() < 0.35
    share = random.uniform(0.4, 0.75) if one_end else 1.0
    first_s = random.uniform(0, 0.1) if kind == "column" else 0.0
    if fall.lands and random.random() < 0.3:  # it glances off something on the way down
        fall.drop(first_s, stick_g * random.uniform(0.5, 1.5), at_mm, random.uniform(4, 9), 0.01)
        first_s = fall.blows_s[-1] + random.uniform(0, 0.1)
        share *= random.uniform(0.1, 1)
    # A stick that pivots on one end brings the other down faster than a free fall would.
    fall.drop(first_s, share * stick_g, at_mm, height_mm * (2 / 3 if one_end else 1), slip_s)
    if one_end and random.random() < 0.5:
        fall.drop(random.uniform(0.05, 0.3), (1 - share) * stick_g, at_mm, height_mm, slip_s)
    for _ in range(int(random.integers(0, 3))):
        fall.drop(random.uniform(0, 0.06), car_g, near(random, at_mm, 30), height_mm + 2.5, slip_s)
    return fall


def rocking(random: np.random.Generator, at_mm: Point) -> list[Push]:
    """A column is shoved onto its edge, and clatters back upright."""
    mass_g, tilted_s = random.uniform(3, 14), random.uniform(0.12, 0.7)
    edge_mm = near(random, at_mm, random.uniform(5, 22))
    leaning_g = mass_g * np.concatenate(
        [forces.ramp(tilted_s / 3), np.ones(forces.ticks(tilted_s * 2 / 3)), [0.0]]
    )
    pushes: list[Push] = [(leaning_g, edge_mm), (-leaning_g, at_mm)]
    # Its middle sinks by a millimetre or so, and is stopped as a falling piece is.
    sinking_s = random.uniform(0.03, 0.09)
    impulse_g_s = mass_g * log_uniform(random, 0.02, 0.08) * sinking_s / 2
    blow_s = tilted_s
    for _ in range(int(random.integers(1, 4))):
        lacking_g = forces.ramp(sinking_s)
        lacking_g *= -impulse_g_s / TICK_S / lacking_g.sum()
        force_g = np.concatenate([lacking_g, [impulse_g_s / TICK_S / 2] * 2, [0.0]])
        pushes.append((forces.delayed(force_g, blow_s - sinking_s), at_mm))
        blow_s += random.uniform(0.02, 0.07)
        impulse_g_s *= random.uniform(0.3, 0.8)
    return pushes
