"""A whole basic game from a seed and some habits: what the host gets, and what really happened."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from random import Random

from msgspec.structs import replace

from trestle.sdk import Json
from trestle.sensing.recording import Samples
from trestle.sensing.rig import Pieces, Rig
from trestle.sensing.rig_file import default_rig
from trestle.sim.plate import VirtualPlate

from ..rules import City, default_options
from .builder import Builder, RoadTimes
from .habits import Habits, habits_named
from .hand import Deed
from .plan import plan_game
from .wrecks import StagedFall

_CORRUPT_SHARE = 0.002


@dataclass(frozen=True)
class SimulatedGame:
    rig: Rig  # as the host is told it
    plate: VirtualPlate  # with every action scheduled, and none yet read
    end_s: float
    city: City  # players are numbered in turn order, and whoever begins is 0
    times: dict[int, RoadTimes]
    falls: list[StagedFall]
    actions: list[Deed]

    def samples(self, batch_s: float = 4.0) -> Iterator[Samples]:
        """They can be read once."""
        while self.plate.now_s < self.end_s:
            yield self.plate.samples(min(self.plate.now_s + batch_s, self.end_s))

    @property
    def truth(self) -> Json:
        keys = ("player", "from_mm", "to_mm", "from_height", "to_height", "junction")
        roads = [
            {key: getattr(road, key) for key in keys}
            | {"cars": len(road.cars), **asdict(self.times[road.id])}
            for road in self.city.roads
        ]
        falls = [
            vars(fall) | {"fell": [{"piece": each.name, "road": each.road} for each in fall.fell]}
            for fall in self.falls
        ]
        return {"players": self.city.players, "roads": roads, "falls": falls}


def simulate_game(
    seed: int, habits: Habits | Iterable[str], players: int | None = None
) -> SimulatedGame:
    """By default the seed chooses two, three or four players."""
    random = Random(f"table {seed}")
    chosen = (habits if isinstance(habits, Habits) else habits_named(habits)).for_one_game(random)
    told, real = _rigs(random, chosen)
    plan = plan_game(seed, players or 2 + seed % 3, default_options(), real, chosen)
    plate = _plate(random, seed, real, rough=bool(chosen.rough_plate))
    builder = Builder(plate, seed, habits=chosen)
    end_s = builder.build_all(plan)
    return SimulatedGame(
        told, plate, end_s, plan.final, builder.times, builder.falls, builder.actions
    )


def _plate(random: Random, seed: int, rig: Rig, rough: bool) -> VirtualPlate:
    corrupt_share = random.choice((0.0, _CORRUPT_SHARE))
    if not rough:
        return VirtualPlate(rig, seed, corrupt_share=corrupt_share)
    return VirtualPlate(
        rig,
        seed,
        corrupt_share=corrupt_share,
        gain_error=0.01,
        resonance_hz=random.uniform(19, 25),
        creep_share=random.uniform(0.0005, 0.003),
        warming_g=random.uniform(0.3, 1.5),
    )


def _rigs(random: Random, habits: Habits) -> tuple[Rig, Rig]:
    """The rig as the host is told it, and with the pieces that are really used."""
    told = default_rig()
    if habits.other_set:
        disc_g = random.uniform(1.9, 2.2)
        pieces = _other(told.pieces, 120, disc_g, disc_g, random.uniform(0.6, 0.8))
        told = replace(told, pieces=pieces)
    if not (habits.unmeasured or habits.odd_set):
        return told, told
    stick_mm = round(random.uniform(115, 170)) if habits.odd_set else 130
    usual = (told.pieces.disc, told.pieces.stick, told.pieces.car)
    most = 1.5 if habits.odd_set else 1.3
    masses_g = (piece.mass_g * most ** random.uniform(-1, 1) for piece in usual)
    return told, replace(told, pieces=_other(told.pieces, stick_mm, *masses_g))


def _other(pieces: Pieces, stick_mm: float, disc_g: float, stick_g: float, car_g: float) -> Pieces:
    return Pieces(
        replace(pieces.disc, mass_g=round(disc_g, 2)),
        replace(pieces.stick, mass_g=round(stick_g, 2), length_mm=stick_mm),
        replace(pieces.car, mass_g=round(car_g, 2)),
    )
