"""Rigs as TOML."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec
import tomli_w

from trestle.sensing.rig import (
    DEFAULT_RIG,
    LoadCell,
    Pieces,
    Reference,
    Rig,
    Section,
    Surface,
    Tuning,
    channel_of,
    default_pieces,
)

VERSION = 1
MAX_RIG_CHARACTERS = 100_000
MAX_DOTS = 64
_DOTTED = re.compile(r"""\.[ \t]*+[\w"'-]""")
MIN_COUNTS_PER_G = 0.01
PAD_SIZE_MM = (30.0, 30.0)
_UNTUNED = Tuning()


class _RigFile(Section, frozen=True, omit_defaults=True):
    version: Annotated[int, msgspec.Meta(ge=1)]
    surface: Annotated[tuple[Surface, ...], msgspec.Meta(min_length=1, max_length=200)]
    pieces: Pieces
    reference: Reference | None = None
    tuning: Tuning = _UNTUNED


def parse_rig(text: str) -> Rig:
    """Read a rig, or raise ValueError with the place and the cause."""
    if len(text) > MAX_RIG_CHARACTERS:
        raise ValueError(f"longer than the limit of {MAX_RIG_CHARACTERS:,} characters")
    # tomllib's time and memory grow with the square of the parts in a dotted key.
    for number, line in enumerate(text.split("\n"), 1):
        if len(_DOTTED.findall(line)) > MAX_DOTS:
            raise ValueError(f"line {number}: over the limit of {MAX_DOTS} dots in one line")
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply to be a rig") from None
    if type(version := document.get("version")) is int and version > VERSION:
        raise ValueError(
            f"version: this rig is version {version}, and this Trestle reads up to version "
            f"{VERSION}. Upgrade Trestle."
        )
    return _rig_from(
        _over({"version": 1, "pieces": msgspec.to_builtins(default_pieces())}, document)
    )


def amended(rig: Rig, changes: Mapping[str, object]) -> Rig:
    """With other pieces or tuning, laid out as in a file: {"pieces": {"car": {"mass_g": 1}}}."""
    if others := changes.keys() - {"pieces", "tuning"}:
        raise ValueError(f"{min(others)[:40]} cannot be set. Choose from pieces, tuning")
    return _rig_from(_over(tomllib.loads(dump_rig(rig)), changes))


def _rig_from(document: dict[str, Any]) -> Rig:
    try:
        file = msgspec.convert(document, _RigFile)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        raise ValueError(f"{place.rstrip('`') or 'top level'}: {cause}") from None
    rig = Rig(file.surface, file.reference, file.pieces, file.tuning)
    _check_surfaces(rig)
    _check_cells(rig)
    return rig


def dump_rig(rig: Rig) -> str:
    # Only if the owner changed it, so that an untuned rig also opens in the first release.
    tuning = _UNTUNED if rig.tuning == _UNTUNED else rig.tuning
    file = _RigFile(VERSION, rig.surfaces, rig.pieces, rig.reference, tuning)
    return tomli_w.dumps(msgspec.to_builtins(file))


def default_rig() -> Rig:
    """The standard plate, before calibration."""
    return parse_rig(DEFAULT_RIG.read_text("utf-8"))


def pad_rig(nodes: Sequence[str | None], pads_per_node: int = 5) -> Rig:
    """Single-cell pads on the first channels of each node, before calibration."""
    gain = default_rig().cells[0].counts_per_g
    sockets = [(node, channel) for node in nodes for channel in range(pads_per_node)]
    return Rig(
        tuple(
            Surface(
                f"pad {cell + 1}", PAD_SIZE_MM, (LoadCell(cell, gain, node=node, channel=channel),)
            )
            for cell, (node, channel) in enumerate(sockets)
        )
    )


def _over(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(given, dict)):
        return given
    return defaults | {key: _over(defaults.get(key), value) for key, value in given.items()}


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
