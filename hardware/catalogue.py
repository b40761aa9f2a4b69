"""Every generated file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hardware import drawings, figures, layout, parts, printed, render, stickers, wiring
from hardware.output import Output
from hardware.solids import stl

GENERATED = Path(__file__).parent / "generated"


def outputs() -> Iterator[Output]:
    yield Output("parts.csv", parts.parts_csv())
    yield Output("stickers.svg", stickers.sheet())
    for name, solid in printed.ready_to_print().items():
        yield Output(f"print/{name}.stl", stl(solid, name))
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
