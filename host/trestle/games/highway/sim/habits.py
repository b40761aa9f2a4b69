"""What people do at a table, as data. Every figure is an assumption, not a measurement."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from random import Random

Range = tuple[float, float]


@dataclass(frozen=True)
class Pace:
    within_turn_s: Range
    between_turns_s: Range


CALM = Pace(within_turn_s=(1.0, 2.2), between_turns_s=(2.5, 5.0))
BRISK = Pace(within_turn_s=(0.35, 0.9), between_turns_s=(0.5, 1.5))


@dataclass(frozen=True)
class Habits:
    """Each field is a chance: in a turn, unless it is said otherwise."""

    # Everybody does these.
    disc_by_disc: float = 0.55
    slides_column: float = 0.25
    slides_with_stick: float = 0.08
    relays_stick: float = 0.15
    tries_elsewhere: float = 0.06
    one_disc_too_many: float = 0.05
    touches: float = 0.1
    bumps: float = 0.1
    walks_by: float = 0.05

    # Building a road.
    brisk: float = 0.0
    overlap: float = 0.0
    steadying: float = 0.0
    wrist: float = 0.0
    measuring: float = 0.0
    two_hands: float = 0.0
    slide_under: float = 0.0
    second_thoughts: float = 0.0
    restacking: float = 0.0

    # Placing its cars.
    late_cars: float = 0.0
    forgotten_cars: float = 0.0
    cars_together: float = 0.0
    car_on_stick: float = 0.0
    wrong_car: float = 0.0
    fumbles: float = 0.0

    # Between turns.
    long_thinks: float = 0.0
    clutter: float = 0.0
    drinks: float = 0.0
    nudges: float = 0.0
    sleeves: float = 0.0
    pointing: float = 0.0
    breath: float = 0.0
    fidget: float = 0.0

    # Falls. The last three are chances in a fall.
    collapses: float = 0.0
    mid_turn_falls: float = 0.0
    under_hand: float = 0.4
    off_the_plate: float = 0.0
    rough_rebuild: float = 0.0

    # In a game.
    setup: float = 0.0
    any_seat: float = 0.0
    buildings_first: float = 0.0
    supply_on_plate: float = 0.0
    music: float = 0.0
    rough_plate: float = 0.0
    other_set: float = 0.0
    unmeasured: float = 0.0
    odd_set: float = 0.0

    def for_one_game(self, random: Random) -> "Habits":
        """With each chance in a game decided, as 0 or 1."""
        return replace(self, **{n: float(random.random() < getattr(self, n)) for n in _IN_A_GAME})

    def on_pads(self) -> "Habits":
        """Less whatever needs room on a plate."""
        return replace(self, **{name: 0.0 for name in asdict(self) if name not in _ON_PADS})


POLITE = Habits()

_IN_A_GAME = (
    *("setup", "any_seat", "buildings_first", "supply_on_plate", "music"),
    *("rough_plate", "other_set", "unmeasured", "odd_set"),
)
_ON_PADS = (
    *("disc_by_disc", "relays_stick", "one_disc_too_many", "touches", "bumps", "walks_by"),
    *("brisk", "restacking", "late_cars", "long_thinks"),
)

_COMMON = {
    "brisk": 1.0,
    "overlap": 0.8,
    "setup": 1.0,
    "steadying": 0.7,
    "wrist": 0.35,
    "measuring": 0.35,
    "clutter": 0.3,
    "collapses": 0.15,
    "other_set": 1.0,
    "breath": 0.6,
    "music": 1.0,
    "fidget": 0.4,
    "rough_plate": 1.0,
}
_RARER = {
    "two_hands": 0.6,
    "slide_under": 0.4,
    "second_thoughts": 0.2,
    "restacking": 0.3,
    "late_cars": 0.4,
    "forgotten_cars": 0.2,
    "cars_together": 0.9,
    "car_on_stick": 0.5,
    "wrong_car": 0.15,
    "fumbles": 0.3,
    "long_thinks": 0.1,
    "drinks": 0.3,
    "nudges": 0.3,
    "sleeves": 0.3,
    "pointing": 0.4,
    "mid_turn_falls": 0.12,
    "off_the_plate": 0.7,
    "rough_rebuild": 1.0,
    "any_seat": 1.0,
    "buildings_first": 1.0,
    "supply_on_plate": 1.0,
    "unmeasured": 1.0,
    "odd_set": 1.0,
}


def _alone(name: str, chance: float) -> dict[str, float]:
    needs_falls = name in ("off_the_plate", "rough_rebuild")
    return {name: chance} | ({"collapses": _COMMON["collapses"]} if needs_falls else {})


_SINGLE = {name: _alone(name, chance) for name, chance in (_COMMON | _RARER).items()}
_SINGLE["polite"] = {}
_EVENING = {name: chance / 2 for name, chance in _COMMON.items()} | {"setup": 1.0}
_MIXES = {
    "evening": _EVENING,
    "everything": _EVENING | {name: chance / 3 for name, chance in _RARER.items()},
}
SINGLE_HABITS, MIXES = tuple(_SINGLE), tuple(_MIXES)


def habits_named(names: Iterable[str]) -> Habits:
    chances: dict[str, float] = {}
    for name in names:
        if name not in (*SINGLE_HABITS, *MIXES):
            known = ", ".join((*SINGLE_HABITS, *MIXES))
            raise ValueError(f"There is no habit called {name!r}. Choose from {known}.")
        for field, chance in (_SINGLE | _MIXES)[name].items():
            chances[field] = max(chance, chances.get(field, 0.0))
    return Habits(**chances)
