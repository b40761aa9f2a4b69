"""Every generated file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hardware import drawings, figures, layout, parts, printed, protoboard, render, stickers, wiring
from hardware.load_cell import USUAL_CELL, LoadCell
from hardware.output import Output
from hardware.solids import stl

GENERATED = Path(__file__).parent / "generated"


def for_cell(cell: LoadCell) -> Iterator[Output]:
    """All that differs from one load cell to another."""
    yield Output("parts.csv", parts.parts_csv(cell))
    for name, solid in printed.ready_to_print(cell).items():
        yield Output(f"print/{name}.stl", stl(solid, name))


def outputs() -> Iterator[Output]:
    yield from for_cell(USUAL_CELL)
    yield Output("stickers.svg", stickers.sheet())
    yield Output("wiring/protoboard.svg", protoboard.drawing())
    for make in (drawings.plate, drawings.rim, drawings.base):
        drawing = make()
        dxf = drawings.dxf(drawing)
        yield Output(f"cut/{make.__name__}.dxf", dxf)
        yield Output(f"cut/{make.__name__}.svg", dxf, partial(drawings.preview, drawing))
    for name, harness in (
        ("converter", wiring.converter()),
        ("plate", wiring.overview([station.name for station in layout.STATIONS])),
        ("pads", wiring.overview(["column pad"] * parts.PADS)),
    ):
        yield Output(f"wiring/{name}.svg", wiring.source(harness), partial(wiring.diagram, harness))
    for name, scene in figures.scenes().items():
        yield Output(f"figures/{name}.png", scene.description(), partial(render.png, scene))
