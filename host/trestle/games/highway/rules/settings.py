"""The set-up form, and what a game takes from it."""

from dataclasses import dataclass

from trestle.sdk import Choice, Option, Options

from .pieces import Sizes, Supply

# Key, title, what earns it, and the usual points. No source gives the rainbow's.
_MISSIONS = (
    ("car", "Car", "Each car on the highway.", 1),
    ("run", "Three in a row", "Three roads in a row that all carry cars.", 2),
    ("loop", "Loop", "Your roads cross themselves and so surround a building or the tower.", 1),
    ("airport", "Airport exit", "An exit ramp that comes down on the airport.", 2),
    ("green", "Green exit", "An exit ramp that comes down on the green area.", 2),
    ("match", "Matching car", "A new car has the shape of a rival’s just above or below it.", 1),
    ("rainbow", "Rainbow", "A road through the rainbow’s arch.", 2),
)

_RULES = (
    Option(
        "variant",
        "Game",
        "Race to place all your cars, or build for the most points.",
        "basic",
        (Choice("basic", "Basic game"), Choice("missions", "Missions")),
    ),
    Option(
        "entry",
        "What Trestle keeps",
        "A plate draws the map by itself. With none, a tally takes two taps a turn.",
        "map",
        (Choice("map", "A map of the city"), Choice("tally", "Only scores, supplies and turns")),
    ),
    Option(
        "blockers",
        "Roads that use up a side",
        "A road pays once from above and once from below. Whose crossings use those up?",
        "all",
        (
            Choice("all", "Everyone’s"),
            Choice("rivals", "All but its owner’s"),
            Choice("others", "All but its owner’s and your own"),
        ),
        group="House rules",
        confirmed=False,
    ),
    Option(
        "crossing_uses_both",
        "A crossing uses up both roads",
        "When your new road passes over another, nobody can earn a car beneath yours.",
        True,
        group="House rules",
        confirmed=False,
    ),
    Option(
        "exits_cross",
        "Exits earn crossings too",
        "An exit ramp earns its own car, and one for each road that it is first to cross.",
        True,
        group="House rules",
        confirmed=False,
    ),
    Option(
        "ramps_pay",
        "Ramps can be crossed for a car",
        "Entrance and exit ramps pay like any other road.",
        True,
        group="House rules",
        confirmed=False,
    ),
    Option(
        "penalty",
        "Penalty for a collapse",
        "What you pay for knocking down other players’ pieces.",
        "per-piece",
        (Choice("per-piece", "One disc for each piece"), Choice("flat", "One disc in all")),
        group="House rules",
        confirmed=False,
    ),
)

# The defaults are estimates. A rig that knows its pieces replaces them with a "sizes" move.
_SIZES = (
    ("stick_mm", "Stick length", "From end to end, in millimetres.", 150, (50, 400)),
    ("stick_width_mm", "Stick width", "In millimetres.", 11, (2, 40)),
    ("ten_sticks_mm", "Ten sticks, stacked", "The pile’s height in millimetres.", 25, (5, 100)),
    ("disc_mm", "Disc width", "In millimetres.", 20, (5, 60)),
    ("ten_discs_mm", "Ten discs, stacked", "The column’s height in millimetres.", 90, (20, 300)),
    ("building_mm", "Building width", "Also the tower’s, in millimetres.", 25, (5, 150)),
    ("area_mm", "Area width", "The airport and other flat tiles, in millimetres.", 80, (20, 300)),
    ("rainbow_mm", "Rainbow span", "From foot to foot, in millimetres.", 70, (20, 300)),
    ("table_mm", "Playing area", "The side of the map, in millimetres.", 600, (200, 2000)),
)


def _mission_options(key: str, title: str, text: str, points: int) -> list[Option]:
    group = "Mission table"
    worth = Option(
        f"{key}_points", f"{title}: points", text, points, group=group, confirmed=key != "rainbow"
    )
    repeats = Option(
        f"{key}_repeats",
        f"{title}: scores every time",
        "Otherwise once for each player.",
        True,
        group=group,
        confirmed=False,
    )
    return [worth] if key == "car" else [worth, repeats]


OPTIONS = (
    *_RULES,
    *(option for mission in _MISSIONS for option in _mission_options(*mission)),
    *(
        Option(key, label, text, default, bounds=bounds, group="Piece sizes")
        for key, label, text, default, bounds in _SIZES
    ),
)

_SUPPLIES = {2: Supply(10, 30, 3, 15), 3: Supply(8, 25, 2, 12), 4: Supply(7, 20, 2, 9)}
_MISSION_CARS = 10


@dataclass(frozen=True)
class Mission:
    key: str
    title: str
    text: str
    points: int
    repeats: bool


@dataclass(frozen=True)
class Settings:
    missions: tuple[Mission, ...]  # empty in the basic game
    supply: Supply
    blockers: str
    crossing_uses_both: bool
    exits_cross: bool
    ramps_pay: bool
    flat_penalty: bool
    has_map: bool = True


def default_options() -> dict[str, bool | int | str]:
    return {option.key: option.default for option in OPTIONS}


def read_settings(players: int, options: Options) -> Settings:
    supply = _SUPPLIES[players]
    missions: tuple[Mission, ...] = ()
    if options["variant"] == "missions":
        supply = Supply(_MISSION_CARS, supply.grey, supply.yellow, supply.sticks)
        missions = tuple(
            Mission(
                key,
                title,
                text,
                points=int(options[f"{key}_points"]),
                repeats=bool(options.get(f"{key}_repeats", True)),
            )
            for key, title, text, _ in _MISSIONS
        )
    return Settings(
        missions=missions,
        supply=supply,
        blockers=str(options["blockers"]),
        crossing_uses_both=bool(options["crossing_uses_both"]),
        exits_cross=bool(options["exits_cross"]),
        ramps_pay=bool(options["ramps_pay"]),
        flat_penalty=options["penalty"] == "flat",
        has_map=options.get("entry") != "tally",  # older games have no such option
    )


def read_sizes(options: Options) -> Sizes:
    mm = {key: float(options[key]) for key, *_ in _SIZES}
    return Sizes(
        stick_mm=mm["stick_mm"],
        stick_width_mm=mm["stick_width_mm"],
        stick_height_mm=mm["ten_sticks_mm"] / 10,
        disc_mm=mm["disc_mm"],
        disc_height_mm=mm["ten_discs_mm"] / 10,
        table_mm=(mm["table_mm"], mm["table_mm"]),
        building_mm=mm["building_mm"],
        area_mm=mm["area_mm"],
        rainbow_mm=mm["rainbow_mm"],
    )
