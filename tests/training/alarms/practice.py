"""Half a minute of play on a made-up rig, with far more falls than any game.

The alarms learn from these. No two have the same plate, room or habits.
They follow no rules, since the alarms know none.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from trestle.sensing.observation import Point
from trestle.sensing.recording import Samples
from trestle.sensing.rig import LoadCell, Rig, Surface
from trestle.sensing.rig_file import default_rig, pad_rig
from trestle.sim.plate import din, forces, mishaps
from trestle.sim.plate.forces import log_uniform
from trestle.sim.plate.mishaps import near
from trestle.sim.plate.plate import Push, VirtualPlate
from trestle.sim.plate.playback import merge
from trestle.sim.plate.room import Room

LENGTH_S = 32.0
FIRST_ACTION_S = 2.0
PAD_SHARE = 0.16


@dataclass(frozen=True)
class PracticeFall:
    kind: str
    during: str  # what the hands were doing
    at_s: float  # when the first piece had dropped 4 mm
    start_s: float
    blows_s: tuple[float, ...]


def any_rig(random: np.random.Generator) -> Rig:
    """Mostly the standard plate; else one of another size or with three cells, or a pad."""
    rig, luck = default_rig(), random.random()
    gain = rig.cells[0].counts_per_g * (log_uniform(random, 0.5, 2) if luck > 0.7 else 1)
    if luck < PAD_SHARE:
        rig = replace(rig, surfaces=pad_rig([None], 1).surfaces)
    elif luck > 0.7:
        width_mm, depth_mm = random.uniform(300, 800) * random.uniform(0.8, 1.1, 2)
        corners = [(1, 1), (-1, 1), *([(0, -1)] if luck > 0.93 else [(-1, -1), (1, -1)])]
        cells = tuple(
            LoadCell(number, gain, (0.42 * width_mm * x, 0.42 * depth_mm * y))
            for number, (x, y) in enumerate(corners)
        )
        rig = replace(rig, surfaces=(Surface("plate", (width_mm, depth_mm), cells),))
    if rig.reference and random.random() < 0.3:
        rig = replace(rig, reference=replace(rig.reference, mass_g=log_uniform(random, 150, 500)))
    return (
        replace(rig, reference=None)
        if random.random() < (0.6 if luck < PAD_SHARE else 0.12)
        else rig
    )


def any_plate(random: np.random.Generator, rig: Rig) -> VirtualPlate:
    slowest_hz = random.uniform(70, 88)
    return VirtualPlate(
        rig,
        int(random.integers(2**32)),
        Room(random.uniform(40, 130), random.uniform(4, 20), log_uniform(random, 0.04, 0.22)),
        corrupt_share=float(random.choice([0, 0.002, 0.008])),
        gain_error=log_uniform(random, 0.002, 0.015),
        resonance_hz=log_uniform(random, *((16, 50) if rig.surfaces[0].locates else (35, 95))),
        rates_hz=(slowest_hz, slowest_hz + random.uniform(2, 12)),
        creep_share=random.uniform(0, 0.004),
        damping=log_uniform(random, 0.022, 0.13),
        table_g=(3_000, 22_000),
    )


class Practice:
    """People round the first surface of `plate`. Each verb returns when it ends."""

    def __init__(self, plate: VirtualPlate, random: np.random.Generator) -> None:
        self.plate, self.random = plate, random
        self.falls: list[PracticeFall] = []
        self.softness_s = log_uniform(random, 0.001, 0.012)
        surface = plate.rig.surfaces[0]
        self._half_mm = np.array(surface.size_mm) / 2
        self._is_pad = len(surface.cells) == 1
        self._pause_s = log_uniform(random, 0.25, 1.0)

    def play(self, length_s: float = LENGTH_S, fall_share: float = 0.2) -> Samples:
        """A mix of everything. `fall_share` of the actions bring something down."""
        random = self.random
        self._fill_the_room(length_s)
        verbs: dict[Callable[[float], float], float] = {
            self.place: 7,
            self.lay: 4.5,
            self.lift: 2,
            self.reseat: 1,
            self.touch: 1,
            self.steady: 8,
            self.slide: 0.7,
            self.shove: 1.2,
            self.wrist: 1.8,
            self.clutter: 0.7,
            self.sleeve: 0.5,
            self.drum: 2,
            self.knock: 0.3,
            self.bump: 2,
        }
        actions = list(verbs)
        shares = np.array(list(verbs.values())) * random.gamma(2, size=len(verbs))  # their habits
        breathy_share = float(random.choice([0, 0.1, 0.5]))
        fidgety_share = float(random.choice([0, 0, 0.25]))
        overlap_share = float(random.choice([0.1, 0.3, 0.6]))
        at_s = end_s = FIRST_ACTION_S
        while at_s < length_s - 2:
            if random.random() < fall_share:
                at_s = end_s = self.mishap(max(at_s, end_s))
            else:
                act = actions[random.choice(len(actions), p=shares / shares.sum())]
                end_s = max(end_s, act(at_s))
                if random.random() < breathy_share:
                    self.breathe(at_s + random.uniform(-0.8, 0.2))
                if random.random() < fidgety_share:
                    end_s = max(end_s, self.drum(at_s + random.uniform(-0.3, 0.6)))
                overlaps = random.random() < overlap_share
                at_s = random.uniform(at_s, end_s) if overlaps else end_s + self.pause_s()
        return self.record(length_s)

    def record(self, until_s: float) -> Samples:
        return merge(self.plate.samples(s) for s in (*np.arange(4.0, until_s, 4).tolist(), until_s))

    def pause_s(self) -> float:
        return self._pause_s * log_uniform(self.random, 0.4, 2.5)

    def mishap(self, at_s: float, kind: str | None = None, during: str | None = None) -> float:
        random = self.random
        kinds = [0.0, 0.6, 0.4, 0.0] if self._is_pad else [0.53, 0.31, 0.09, 0.07]
        kind = kind or str(random.choice(mishaps.KINDS, p=kinds))
        during = during or str(
            random.choice(
                ["nothing", "nudge", "steadying", "placing", "bump"],
                p=[0.33, 0.23, 0.24, 0.18, 0.02],
            )
        )
        at_mm = self._rim(0.65) if kind == "overboard" else self._spot()
        start_s = end_s = at_s
        if during == "nudge":
            start_s = self.touch(at_s, near(random, at_mm, 20)) + random.uniform(-0.08, 0.3)
        elif during == "steadying":
            end_s = self.steady(at_s, near(random, at_mm, random.uniform(0, 150)))
            start_s = random.uniform(at_s + 0.1, end_s - 0.1)
        elif during == "placing":
            end_s = self.lay(at_s) if random.random() < 0.7 else self.place(at_s)
            start_s = random.uniform(at_s, end_s + 0.2)
        elif during == "bump":
            end_s, start_s = self.bump(at_s), at_s + random.uniform(0.02, 0.3)
        start_s = max(start_s, at_s)
        fall = mishaps.collapse(random, kind, at_mm, not self._is_pad, self.softness_s)
        blows_s = tuple(sorted(start_s + blow_s for blow_s in fall.blows_s))
        self.falls.append(
            PracticeFall(kind, during, start_s + min(fall.fallen_s), start_s, blows_s)
        )
        return max(end_s, self._push(start_s, *fall.pushes) + 0.5) + self.pause_s()

    def place(self, at_s: float) -> float:
        random = self.random
        car_g, discs_g = random.uniform(0.25, 0.6), random.uniform(1.2, 2.6)
        mass_g = float(random.choice([car_g, car_g, discs_g, discs_g * random.integers(1, 7)]))
        return self._set_down(at_s, mass_g, self._spot())

    def lay(self, at_s: float) -> float:
        random, at_mm = self.random, self._spot()
        mass_g = random.uniform(1.4, 3.4)
        if random.random() < 0.3:
            return self._set_down(at_s, mass_g, at_mm)
        self._push(at_s, (mass_g / 2 * forces.ramp(random.uniform(0.005, 0.08)), at_mm))
        other_mm = near(random, at_mm, min(130, self._half_mm[0] / 2))
        return self._set_down(at_s + random.uniform(0.02, 0.45), mass_g / 2, other_mm)

    def lift(self, at_s: float, mass_g: float | None = None, at_mm: Point | None = None) -> float:
        random, at_mm = self.random, at_mm or self._spot()
        if random.random() < 0.4:  # the fingers bear down as they take hold
            at_s = max(at_s, self.touch(at_s, at_mm) - random.uniform(0, 0.15))
        mass_g = mass_g or log_uniform(random, 0.3, 12)
        # From a pad, whatever goes faster than this has to count as fallen.
        lifting_s = log_uniform(random, 0.06 if self._is_pad else 0.03, 0.25)
        return self._push(at_s, (-mass_g * forces.ramp(lifting_s), at_mm))

    def reseat(self, at_s: float) -> float:
        mass_g, at_mm = log_uniform(self.random, 0.3, 6), self._spot()
        back_s = self.lift(at_s, mass_g, at_mm) + log_uniform(self.random, 0.15, 1.2)
        return self._set_down(back_s, mass_g, near(self.random, at_mm, 5))

    def touch(self, at_s: float, at_mm: Point | None = None) -> float:
        force_g, duration_s = log_uniform(self.random, 0.3, 20), self.random.uniform(0.12, 0.8)
        return self._press(at_s, force_g, duration_s, at_mm or self._spot())

    def steady(self, at_s: float, at_mm: Point | None = None) -> float:
        """A finger holds a column, and often the other hand builds meanwhile."""
        random = self.random
        duration_s = random.uniform(0.8, 2.2)
        if at_mm is None:
            self._build_under_a_hand(at_s, duration_s)
        return self._press(at_s, log_uniform(random, 1.5, 25), duration_s, at_mm or self._spot())

    def slide(self, at_s: float) -> float:
        from_mm = self._spot()
        to_mm = near(self.random, from_mm, self.random.uniform(2, 40))
        return self.plate.slide(at_s, self.random.uniform(2, 12), from_mm, to_mm)

    def shove(self, at_s: float) -> float:
        return self._push(at_s, *mishaps.rocking(self.random, self._spot()))

    def wrist(self, at_s: float) -> float:
        random = self.random
        force_g, duration_s = log_uniform(random, 40, 600), random.uniform(0.8, 3)
        edge_s, tremor = log_uniform(random, 0.08, 0.4), log_uniform(random, 0.001, 0.05)
        for _ in range(int(random.integers(0, 4))):
            self._build_under_a_hand(at_s, duration_s)
        pressing_g = forces.hand(random, force_g, duration_s, edge_s, tremor)
        return self._push(at_s, (pressing_g, self._rim(0.6)))

    def sleeve(self, at_s: float) -> float:
        """Cloth drags across the city, and catches here and there."""
        random = self.random
        force_g, duration_s = log_uniform(random, 0.3, 8), random.uniform(0.3, 1.2)
        dragging_g = forces.gust(random, force_g, duration_s)
        catches = forces.softened(random.standard_normal(len(dragging_g)), 0.02)[: len(dragging_g)]
        dragging_g *= np.exp(log_uniform(random, 0.1, 1.2) * catches)
        return self._push(at_s, (dragging_g, self._spot()))

    def breathe(self, at_s: float) -> float:
        """A breath, or the draught of a quick arm."""
        random = self.random
        force_g = log_uniform(random, 0.1, 2) * (0.05 if self._is_pad else 1)
        force_g *= float(random.choice([1, 1, -1]))
        blown_g = forces.gust(random, force_g, log_uniform(random, 0.25, 1.5))
        return self._push(at_s, (blown_g, self._spot()))

    def clutter(self, at_s: float) -> float:
        """Tweezers or a phone are parked, or taken away."""
        mass_g, at_mm = log_uniform(self.random, 3, 220), self._rim(0.7)
        if self.random.random() < 0.4:
            return self.lift(at_s, mass_g, at_mm)
        return self._set_down(at_s, mass_g, at_mm)

    def drum(self, at_s: float) -> float:
        random = self.random
        at_mm, force_g = self._rim(0.8), log_uniform(random, 1, 60)
        apart_s, contact_s = log_uniform(random, 0.06, 0.4), log_uniform(random, 0.006, 0.1)
        pushes, tap_s, uneven = [], 0.0, random.uniform(0.1, 0.8)
        for _ in range(int(random.integers(2, 10))):
            blow_g = force_g * log_uniform(random, 0.2, 1) * forces.pulse(contact_s)
            pushes.append((forces.delayed(blow_g, tap_s), near(random, at_mm, 15)))
            tap_s += apart_s * random.uniform(1 - uneven, 1 + uneven)
        return self._push(at_s, *pushes)

    def knock(self, at_s: float) -> float:
        """A fingernail or the tweezers strike the city, and nothing falls."""
        contact_s = log_uniform(self.random, 0.003, 0.08)
        peak_g = 2 * log_uniform(self.random, 0.01, 0.5) / contact_s
        return self._push(at_s, (peak_g * forces.pulse(contact_s), self._spot()))

    def bump(self, at_s: float) -> float:
        random, plate, luck = self.random, self.plate, self.random.random()
        if luck < 0.3:
            return plate.bump(at_s)
        if luck < 0.5:
            plate.footsteps(at_s, int(random.integers(2, 7)))
            return at_s + 1
        if luck < 0.85:
            return plate.shake(at_s, din.thump(random, log_uniform(random, 0.01, 3)))
        sound = din.rumble if luck < 0.94 else din.hum
        m_s2, duration_s = log_uniform(random, 0.005, 0.3), random.uniform(0.2, 1.5)
        return plate.shake(at_s, sound(random, m_s2, duration_s))

    def _fill_the_room(self, length_s: float) -> None:
        random, plate = self.random, self.plate
        if not self._is_pad and random.random() < 0.5:  # a city
            plate.put_down(0, random.uniform(0, 500), press_g=0)
        luck = random.random()
        if luck < 0.3:
            plate.music(random.uniform(0, 4), length_s, log_uniform(random, 0.005, 0.12))
        elif luck < 0.36:
            sound = din.rumble if luck < 0.33 else din.hum
            plate.shake(0, sound(random, log_uniform(random, 0.002, 0.04), length_s))
        if random.random() < 0.25:  # a lead works loose, too late to spoil the rest
            cell = int(random.choice([each.cell for each in plate.rig.cells]))
            plate.plant("noisy", cell, length_s - random.uniform(0.6, 1.2))
        for at_s in random.uniform(0, length_s, int(random.choice([0, 0, 3, 10]))).tolist():
            self.breathe(at_s)

    def _build_under_a_hand(self, at_s: float, duration_s: float) -> None:
        """Half the time the hand lets go just as the piece sits."""
        random = self.random
        early_s = random.uniform(-0.05, 0.45 if random.random() < 0.5 else duration_s)
        (self.lay if random.random() < 0.65 else self.place)(at_s + duration_s - early_s)

    def _set_down(self, at_s: float, mass_g: float, at_mm: Point) -> float:
        random = self.random
        if random.random() < 0.45:  # let go just above its place, or now and then tossed
            drop_mm = log_uniform(random, 0.05, 3.0 if random.random() < 0.95 else 30.0)
            speed_mm_per_s = (2 * forces.GRAVITY_MM_PER_S2 * drop_mm) ** 0.5
            blow_g = forces.landing(random, mass_g, speed_mm_per_s, springiest=0.55)
            return self._push(at_s, (forces.softened(blow_g, self.softness_s), at_mm))
        end_s = self._push(at_s, (mass_g * forces.ramp(log_uniform(random, 0.004, 0.08)), at_mm))
        return max(end_s, self.touch(at_s, near(random, at_mm, random.uniform(0, 40))))

    def _press(self, at_s: float, force_g: float, duration_s: float, at_mm: Point) -> float:
        edge_s, tremor = self.random.uniform(0.045, 0.14), self.random.uniform(0.03, 0.25)
        force = forces.hand(self.random, force_g, duration_s, edge_s, tremor)
        return self._push(at_s, (force, at_mm))

    def _push(self, at_s: float, *pushes: Push) -> float:
        return self.plate.push(at_s, None, *pushes)

    def _spot(self) -> Point:
        x_mm, y_mm = (self.random.uniform(-0.85, 0.85, 2) * self._half_mm).tolist()
        return x_mm, y_mm

    def _rim(self, least_share: float) -> Point:
        shares = [self.random.uniform(least_share, 1.0), self.random.uniform(0, 1)]
        signs = self.random.choice([-1, 1], 2)
        x_mm, y_mm = (self.random.permutation(shares) * signs * self._half_mm).tolist()
        return x_mm, y_mm
