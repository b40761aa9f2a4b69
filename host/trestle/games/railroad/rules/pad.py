"""The score pad of a player on a real board: they count, and it does the sums."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from trestle.sdk import IllegalMove

from .buildings import VILLAGE_POINTS, VILLAGES
from .expansion import Expansion
from .goals import BEST_POINTS, GOALS_IN_PLAY
from .grid import CENTRE, EXITS
from .parts import NETWORK_POINTS, Item, PadField, Score
from .scoring import network_label, parts_of

MOST_GOAL_POINTS = GOALS_IN_PLAY * BEST_POINTS

_BASE_FIELDS = (
    PadField("highway", "Cells in your longest highway", 1, 60, part="highway"),
    PadField("railway", "Cells in your longest railway", 1, 60, part="railway"),
    PadField("centre", "Centre cells filled", 1, len(CENTRE), part="centre"),
    PadField("errors", "Open ends", -1, 84, part="errors"),
)
_CHALLENGE_FIELDS = (
    PadField("villages", "Villages with a station", VILLAGE_POINTS, len(VILLAGES), part="villages"),
    PadField("goals", "Points from goals", 1, MOST_GOAL_POINTS, part="goals"),
)


@dataclass(frozen=True)
class Pad:
    networks: tuple[int, ...]  # how many exits each has
    counts: Mapping[str, int]


def pad_fields(expansion: Expansion, challenge: bool) -> tuple[PadField, ...]:
    return _BASE_FIELDS + (_CHALLENGE_FIELDS if challenge else ()) + expansion.pad


def check_pad(pad: Pad, fields: tuple[PadField, ...]) -> None:
    if sum(pad.networks) > len(EXITS):
        raise IllegalMove(
            "bad-count",
            f"Those networks have {sum(pad.networks)} exits, and a board has {len(EXITS)}.",
        )
    known = {field.key: field for field in fields}
    for key, count in pad.counts.items():
        if key not in known:
            raise IllegalMove("bad-count", f"This game's pad has only {', '.join(known)}.")
        if not 0 <= count <= known[key].most:
            raise IllegalMove("bad-count", f"{known[key].label}: enter 0 to {known[key].most}.")


def score_pad(pad: Pad, expansion: Expansion, challenge: bool) -> Score:
    items: dict[str, list[Item]] = defaultdict(list)
    for exits in sorted(pad.networks, reverse=True):
        if exits > 1:
            items["networks"].append(Item(network_label(exits), NETWORK_POINTS[exits]))
    for field in pad_fields(expansion, challenge):
        if count := pad.counts.get(field.key, 0):
            items[field.part].append(Item(f"{field.label}: {count}", count * field.worth))

    def points(part: str) -> int:
        return sum(item.points for item in items[part])

    return Score(
        networks=points("networks"),
        highway=points("highway"),
        railway=points("railway"),
        centre=points("centre"),
        errors=-points("errors"),
        expansion=points("expansion"),
        villages=points("villages"),
        goals=points("goals"),
        explain=lambda: parts_of(items, expansion, challenge),
    )
