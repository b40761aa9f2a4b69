"""What the referee points at, drawn over the city so that the city itself is not redrawn."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..referee.report import HighwayReport, Question
from ..rules import Collapse, Piece
from .camera import Anchor
from .layout import Layout


class Pointer(NamedTuple):
    shape: str
    tone: str
    place: Anchor
    size: float = 0
    text: str = ""


def read_piece(piece_id: str) -> Piece:
    """The referee spells them "column-3", or "car-3-1" for a road's second car."""
    kind, number, *_ = piece_id.split("-")
    return Piece(kind, int(number))  # type: ignore[arg-type]


def outlines(layout: Layout, pieces: Iterable[Piece], tone: str) -> Iterator[Pointer]:
    city = layout.city
    for piece in pieces:
        if piece.kind == "object":
            thing = city.object(piece.id)
            yield Pointer("ring", tone, layout.on_ground(thing.at_mm), thing.size_mm)
            continue
        road = city.roads[piece.id]
        if piece.kind == "column":
            yield Pointer(
                "ring", tone, layout.on_ground(road.to_mm, road.to_height), city.sizes.disc_mm
            )
        elif piece.kind == "road":
            yield Pointer("outline", tone, layout.on_road(road, 0, 2), road.length_mm)
        else:
            for bay in layout.parking[road.id].cars:
                yield Pointer("ring", tone, layout.on_road(road, bay, 4), city.sizes.disc_mm)


def in_play(layout: Layout, report: HighwayReport) -> Iterator[Pointer]:
    city = layout.city
    for pad in report.pads:
        if pad.at_mm:
            yield Pointer("pad", "quiet", layout.on_ground(pad.at_mm), 2 * city.sizes.disc_mm)
    if building := report.building:
        discs = building.discs
        if building.at_mm:
            yield Pointer("ring", "busy", layout.on_ground(building.at_mm), city.sizes.disc_mm)
            top = Anchor(*layout.on_ground(building.at_mm, discs)[:3])
            yield Pointer("stack", "busy", top, discs, str(discs))
    if broken := report.broken_rule:
        ends = broken.from_mm, broken.to_mm
        yield Pointer("outline", "danger", layout.along_ground(*ends), math.dist(*ends))
    for road in _claimable(report.question):
        yield from outlines(layout, [Piece("road", road)], "next")
    for asked, sign in ((report.question, "?"), (report.check, "!")):
        if asked and asked.at_mm:
            yield Pointer("ring", "busy", layout.on_ground(asked.at_mm), 60)
            yield Pointer("pin", "busy", Anchor(*asked.at_mm), text=sign)


def _claimable(question: Question | None) -> set[int]:
    """The entrance whose owner the referee asks for."""
    commands = (answer.command for answer in question.answers) if question else ()
    return {command["road"] for command in commands if command["type"] == "claim"}


def in_collapse(layout: Layout, collapse: Collapse, report: HighwayReport) -> Iterator[Pointer]:
    if rebuild := report.rebuild:
        for step in rebuild.steps[rebuild.step :][:1]:
            yield from outlines(layout, set(map(read_piece, step.pieces)), "next")
        if rebuild.weight and rebuild.weight.at_mm:
            yield Pointer("pin", "danger", Anchor(*rebuild.weight.at_mm), text="?")
        return
    alarm = report.alarm
    if at_mm := alarm.at_mm if alarm else collapse.at_mm:
        yield Pointer("blast", "danger", layout.on_ground(at_mm))
    fallen = [read_piece(p.id) for p in alarm.pieces if p.fell] if alarm else collapse.pieces
    yield from outlines(layout, fallen, "danger")


def not_yet_rebuilt(report: HighwayReport) -> frozenset[Piece]:
    rebuild = report.rebuild
    later = rebuild.steps[rebuild.step + 1 :] if rebuild else ()
    return frozenset(read_piece(piece_id) for step in later for piece_id in step.pieces)
