"""Rigs as TOML."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

import msgspec
import tomli_w

from trestle.sensing.rig import (
    DEFAULT_RIG,
    Cell,
    Pieces,
    Reference,
    Rig,
    Surface,
    Tuning,
    channel_of,
    default_pieces,
)

VERSION = 1
MAX_RIG_CHARACTERS = 100_000
MIN_COUNTS_PER_G = 0.01
PAD_SIZE_MM = (30.0, 30.0)


@dataclass(frozen=True)
class _File:
    surface: Annotated[tuple[Surface, ...], msgspec.Meta(min_length=1, max_length=200)]
    pieces: Pieces
    reference: Reference | None = None
    version: int = VERSION
    tuning: Tuning = field(default_factory=Tuning)


def parse_rig(text: str) -> Rig:
    """Read a rig, or raise ValueError with the place and the cause."""
    if len(text) > MAX_RIG_CHARACTERS:
        raise ValueError(f"longer than the limit of {MAX_RIG_CHARACTERS:,} characters")
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"))
    except RecursionError:
        raise ValueError("nested too deeply to be a rig") from None
    _check_version(document.get("version", 1))
    document["pieces"] = _over(msgspec.to_builtins(default_pieces()), document.get("pieces", {}))
    # msgspec would leave a default on the class, and then out of any JSON.
    document["tuning"] = _over(asdict(Tuning()), document.get("tuning", {}))
    try:
        file = msgspec.convert(document, _File)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        raise ValueError(f"{place.rstrip('`') or 'top level'}: {cause}") from None
    _refuse_unknown_keys(document, msgspec.to_builtins(file), "")
    rig = Rig(file.surface, file.reference, file.pieces, file.tuning)
    _check_surfaces(rig)
    _check_cells(rig)
    return rig


def dump_rig(rig: Rig) -> str:
    document = msgspec.to_builtins(_File(rig.surfaces, rig.pieces, rig.reference))
    # Only what the owner changed, so that an untuned rig also opens in the first release.
    usual = document["tuning"]
    tuned = {key: value for key, value in asdict(rig.tuning).items() if value != usual[key]}
    return tomli_w.dumps(_without_none(document | {"tuning": tuned or None}))


def default_rig() -> Rig:
    """The standard plate, before calibration."""
    return parse_rig(DEFAULT_RIG.read_text("utf-8"))


def pad_rig(nodes: Sequence[str | None], pads_per_node: int = 5) -> Rig:
    """Single-cell pads on the first channels of each node, before calibration."""
    gain = default_rig().cells[0].counts_per_g
    sockets = [(node, channel) for node in nodes for channel in range(pads_per_node)]
    return Rig(
        tuple(
            Surface(f"pad {cell + 1}", PAD_SIZE_MM, (Cell(cell, gain, node=node, channel=channel),))
            for cell, (node, channel) in enumerate(sockets)
        )
    )


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise ValueError("version: expected a whole number from 1")
    if version > VERSION:
        raise ValueError(
            f"version: this rig is version {version}, and this Trestle reads up to version "
            f"{VERSION}. Upgrade Trestle."
        )


def _over(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(given, dict)):
        return given
    return defaults | {key: _over(defaults.get(key), value) for key, value in given.items()}


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    if isinstance(value, tuple | list):
        return [_without_none(item) for item in value]
    return value


def _refuse_unknown_keys(given: Any, understood: Any, place: str) -> None:
    """A misspelt key would otherwise fall back on its default without a word."""
    if isinstance(given, list):
        for index, item in enumerate(given):
            _refuse_unknown_keys(item, understood[index], f"{place}[{index}]")
    elif isinstance(given, dict):
        for key, item in given.items():
            inner = f"{place}.{key}" if place else key
            if key not in understood:
                raise ValueError(f"{inner}: unknown key; expected one of {', '.join(understood)}")
            _refuse_unknown_keys(item, understood[key], inner)


def _check_surfaces(rig: Rig) -> None:
    names = Counter(surface.name for surface in rig.surfaces)
    for index, surface in enumerate(rig.surfaces):
        if names[surface.name] > 1:
            raise ValueError(f"surface[{index}].name: two surfaces are called {surface.name!r}")
        if len(surface.cells) > 2 and not surface.locates:
            raise ValueError(f"surface[{index}].cells: they lie in one line; give each its at_mm")


def _check_cells(rig: Rig) -> None:
    numbers: set[int] = set()
    sockets: dict[tuple[str | None, int], int] = {}
    for cell in rig.cells:
        place = f"cell {cell.cell}"
        if cell.cell in numbers:
            raise ValueError(f"{place}: listed twice")
        numbers.add(cell.cell)
        if abs(cell.counts_per_g) < MIN_COUNTS_PER_G:
            raise ValueError(f"{place}: counts_per_g is zero or nearly so")
        other = sockets.setdefault((cell.node, channel_of(cell)), cell.cell)
        if other != cell.cell:
            raise ValueError(f"{place}: channel {channel_of(cell)} is taken by cell {other}")
