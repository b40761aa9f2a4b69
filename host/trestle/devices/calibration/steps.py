"""The rig that a calibration starts from, and the readings that it needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from trestle.devices.health.survey import NodeStatus
from trestle.refusals import NotFound, Refusal
from trestle.sensing.calibration import marked_spots
from trestle.sensing.observation import Point
from trestle.sensing.rig import Rig, Surface, default_pieces
from trestle.sensing.rig_file import default_rig, pad_rig

# "current" keeps the layout of the table's rig, and "pieces" its gains too.
CalibrationKind = Literal["plate", "pads", "current", "pieces"]
PieceName = Literal["disc", "stick", "car"]
PIECES: tuple[PieceName, ...] = ("disc", "stick", "car")
PAD_ROUNDS = 2  # one weighing would leave nothing to check it against
MAX_PADS = 200


@dataclass(frozen=True)
class CalibrationStep:
    id: str
    kind: Literal["reference", "spot", "pad", "pieces"]
    surface: str | None = None
    number: int = 1  # of the spot, or of the round of pads
    at_mm: Point = (0.0, 0.0)
    piece: PieceName | None = None

    @property
    def optional(self) -> bool:
        return self.kind in ("reference", "pieces")


def first_rig(
    kind: CalibrationKind,
    current: Rig | None,
    nodes: Sequence[NodeStatus],
    cells: Mapping[str, int] | None,
) -> Rig:
    """`cells` is how many of each node's channels to use; without it, all that there are."""
    if kind in ("current", "pieces"):
        if current is None:
            raise NotFound("no-rig", "This table has no rig yet. Calibrate a plate or pads.")
        return current
    fitted = {node.id: node.channels for node in nodes if node.online and node.channels}
    used = {node: count for node, count in (fitted if cells is None else cells).items() if count}
    if not used:
        raise Refusal(
            "no-cells",
            "No node of this table has load cells. Flash one with --cells, and adopt it.",
        )
    for node, count in used.items():
        if count > fitted.get(node, 0):
            sentence = f"{node} has {fitted.get(node, 0)} load cells at this table, not {count}."
            raise Refusal("no-cells", sentence)
    # A rig that names no node goes on working when its only node is replaced.
    named = {node if len(fitted) > 1 else None: count for node, count in used.items()}
    rig = _plate(named) if kind == "plate" else _pads(named)
    return replace(rig, pieces=current.pieces if current else default_pieces())


def steps_for(kind: CalibrationKind, rig: Rig) -> tuple[CalibrationStep, ...]:
    pieces = [CalibrationStep(f"{p}s", "pieces", rig.surfaces[0].name, piece=p) for p in PIECES]
    return (*([] if kind == "pieces" else _weighings(rig)), *pieces)


def _weighings(rig: Rig) -> Iterator[CalibrationStep]:
    if rig.reference:  # first, because the plate comes off for it
        yield CalibrationStep("reference", "reference")
    plates = [surface for surface in rig.surfaces if surface.locates]
    pads = [surface for surface in rig.surfaces if not surface.locates]
    spots = [
        (plate.name, number, at_mm)
        for plate in plates
        for number, at_mm in enumerate(_marks(plate, alone=len(plates) == 1), 1)
    ]
    for index, spot in enumerate(spots, 1):
        yield CalibrationStep(f"spot-{index}", "spot", *spot)
    for turn in range(1, PAD_ROUNDS + 1):
        for index, pad in enumerate(pads, 1):
            yield CalibrationStep(f"pad-{index}-{turn}", "pad", pad.name, turn)


def _marks(plate: Surface, alone: bool) -> list[Point]:
    """One plate has the origin in its middle. A tile is taken to be centred on its cells."""
    axes = zip(*(cell.at_mm for cell in plate.cells), strict=True)
    east_mm, north_mm = (0 if alone else round((min(axis) + max(axis)) / 2) for axis in axes)
    return [(x + east_mm, y + north_mm) for x, y in marked_spots(plate.size_mm)]


def _plate(cells: Mapping[str | None, int]) -> Rig:
    standard = default_rig()
    (plate,), reference = standard.surfaces, standard.reference
    able = [node for node, count in cells.items() if count >= len(plate.cells)]
    if not able:
        sentence = f"A plate needs {len(plate.cells)} load cells on one node. Choose pads instead."
        raise Refusal("no-cells", sentence)
    if len(able) > 1:
        raise Refusal("which-node", "Several nodes have load cells. Say which one has the plate.")
    node = able[0]
    return Rig(
        (replace(plate, cells=tuple(replace(cell, node=node) for cell in plate.cells)),),
        replace(reference, node=node) if reference and cells[node] > len(plate.cells) else None,
    )


def _pads(cells: Mapping[str | None, int]) -> Rig:
    if sum(cells.values()) > MAX_PADS:
        raise Refusal("no-cells", f"A rig can have up to {MAX_PADS} pads.")
    pads = [pad for node, count in cells.items() for pad in pad_rig([node], count).surfaces]
    return Rig(
        tuple(
            replace(pad, name=f"pad {index + 1}", cells=(replace(pad.cells[0], cell=index),))
            for index, pad in enumerate(pads)
        )
    )
