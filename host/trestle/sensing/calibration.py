"""From known masses on marked spots to a rig's gains, and the masses of its pieces."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec.structs import replace

from trestle.sensing.converter import NOISE_PER_MEDIAN_JUMP, RAILS
from trestle.sensing.observation import Point
from trestle.sensing.recording import Floats, Integers, Samples
from trestle.sensing.rig import LoadCell, Rig, Surface

MIN_SAMPLES = 8
STEADY_SIGMAS = 4.0
MAX_NOISE_COUNTS = 600  # eight times the usual; more is a trembling hand
MIN_MASS_G = 5.0
MIN_SPOTS = 5
MIN_COUNTS_PER_G = 20.0  # a 50 kg cell gives twice this
MAX_ERROR_MM = 5.0
MAX_ERROR_G, MAX_ERROR_SHARE = 0.25, 0.005
MIN_HANDFUL_G = 1.0

# What the fit expects of a weighing, of a hand that aims at a mark, and of a cell's mounting.
WEIGHT_SD_G, AIM_SD_MM, MOUNTING_SD_MM = 0.05, 1.0, 3.0

Counts = Mapping[int, float]  # by cell


class BadCalibration(ValueError):
    """Says the likely cause and what to do."""

    def __init__(self, code: str, sentence: str, weighing: int | None = None) -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence
        self.weighing = weighing  # the index of the one to repeat, if one is to blame


@dataclass(frozen=True)
class Weighing:
    """Zeros wander, so take `empty` within a minute or so of `loaded`."""

    mass_g: float
    empty: Counts
    loaded: Counts
    at_mm: Point = (0.0, 0.0)


@dataclass(frozen=True)
class Calibration:
    """The errors are rms, each weighing judged by a fit to the others. One weighing has none."""

    rig: Rig
    error_mg: float | None
    error_mm: float | None
    reversed_cells: tuple[int, ...]  # they work, with a negative gain


def marked_spots(size_mm: Point) -> tuple[Point, ...]:
    """The nine marks of a plate, from its middle, in reading order from the north-west."""
    width_mm, depth_mm = size_mm
    return tuple((x * width_mm / 3, y * depth_mm / 3) for y in (1, 0, -1) for x in (-1, 0, 1))


def steady_counts(samples: Samples, cells: Sequence[int]) -> dict[int, float]:
    """The level of each of `cells`, from a second or two in which nothing moved."""
    return {cell: _steady_level(cell, samples.counts[samples.cell == cell]) for cell in cells}


def calibrate(rig: Rig, surface_name: str, weighings: Sequence[Weighing]) -> Calibration:
    """Fit one surface's gains and, for a plate, where its cells really are."""
    surface = _surface(rig, surface_name)
    numbers = [cell.cell for cell in surface.cells]
    counts, masses_g = _responses(numbers, weighings)
    error_mm = None
    if surface.locates:
        cells, errors_g, errors_mm = _fit_plate(surface, counts, masses_g, weighings)
        error_mm = round(_rms(errors_mm), 2)
    else:
        gains, errors_g = _fit_gains(numbers, counts, masses_g)
        cells = [replace(c, counts_per_g=g) for c, g in zip(surface.cells, gains, strict=True)]
    fitted = replace(surface, cells=tuple(cells))
    return Calibration(
        replace(rig, surfaces=tuple(fitted if s is surface else s for s in rig.surfaces)),
        _error_mg(errors_g),
        error_mm,
        tuple(cell.cell for cell in cells if cell.counts_per_g < 0),
    )


def calibrate_reference(rig: Rig, weighings: Sequence[Weighing]) -> Calibration:
    """Fit the reference cell's gain, from a known mass on top of its own."""
    if rig.reference is None:
        raise BadCalibration("no-reference", "This rig has no reference cell.")
    numbers = [rig.reference.cell]
    (gain,), errors_g = _fit_gains(numbers, *_responses(numbers, weighings))
    fitted = replace(rig, reference=replace(rig.reference, counts_per_g=gain))
    return Calibration(fitted, _error_mg(errors_g), None, tuple(numbers) if gain < 0 else ())


def weigh_pieces(
    rig: Rig,
    surface_name: str,
    piece: Literal["disc", "stick", "car"],
    empty: Counts,
    loaded: Counts,
    count: int = 10,
) -> Rig:
    """Return the rig with the mass of one `piece`, from `count` of them on a calibrated surface."""
    cells = _surface(rig, surface_name).cells
    total_g = sum((loaded[c.cell] - empty[c.cell]) / c.counts_per_g for c in cells)
    if count < 1 or not total_g >= MIN_HANDFUL_G:
        raise BadCalibration(
            "no-pieces",
            f"The {piece}s weigh {total_g:.1f} g, too little to measure. "
            "Take the empty reading first, then put ten or more on.",
        )
    weighed = replace(getattr(rig.pieces, piece), mass_g=round(total_g / count, 3))
    return replace(rig, pieces=replace(rig.pieces, **{piece: weighed}))


def _surface(rig: Rig, name: str) -> Surface:
    for surface in rig.surfaces:
        if surface.name == name:
            return surface
    raise BadCalibration("no-surface", f"This rig has no surface called {name!r}.")


def _steady_level(cell: int, samples: Integers) -> float:
    counts = np.asarray(samples, np.float64)
    if len(counts) < MIN_SAMPLES:
        raise BadCalibration("silent", f"Cell {cell} is sending nothing. Check its wires.")
    middle = np.median(counts)
    if middle in RAILS:
        raise BadCalibration(
            "saturated", f"Cell {cell} is at the end of its range. Check its load and its wires."
        )
    noise = NOISE_PER_MEDIAN_JUMP * np.median(np.abs(np.diff(counts)))
    if not noise:
        raise BadCalibration("dead", f"Cell {cell} never changes. Check the converter's data wire.")
    kept = counts[np.abs(counts - middle) < 2 * STEADY_SIGMAS * noise]  # without corrupt samples
    if len(kept) < max(4, 0.85 * len(counts)) or (
        np.ptp([part.mean() for part in np.array_split(kept, 4)]) > (STEADY_SIGMAS + 1) * noise
        or noise > MAX_NOISE_COUNTS
    ):
        raise BadCalibration(
            "unsteady", f"Cell {cell} was not at rest. Take your hands away and try again."
        )
    return float(kept.mean())


def _responses(cells: Sequence[int], weighings: Sequence[Weighing]) -> tuple[Floats, Floats]:
    """A row of count changes for each weighing, and its mass."""
    masses_g = np.array([weighing.mass_g for weighing in weighings], np.float64)
    if not (len(masses_g) and np.isfinite(masses_g).all() and masses_g.min() >= MIN_MASS_G):
        raise BadCalibration("too-light", f"Use a known mass of at least {MIN_MASS_G:.0f} g.")
    counts = np.array([[w.loaded[cell] - w.empty[cell] for cell in cells] for w in weighings])
    sensitivity = np.abs(counts / masses_g[:, None])
    for index in np.flatnonzero(sensitivity.max(axis=1) < MIN_COUNTS_PER_G).tolist():
        raise BadCalibration(
            "no-mass",
            f"Nothing was added in weighing {index + 1}. Put the mass on and repeat it.",
            index,
        )
    for index in np.flatnonzero(sensitivity.max(axis=0) < 0.05 * sensitivity.max()).tolist():
        raise BadCalibration(
            "unloaded",
            f"Cell {cells[index]} did not feel the mass. Shim it until it carries the plate, "
            "and see that its overload stop is clear.",
        )
    return counts, masses_g


def _fit_gains(cells: list[int], counts: Floats, masses_g: Floats) -> tuple[list[float], Floats]:
    def solve(rows: Floats, targets_g: Floats) -> Floats:
        return np.asarray(np.linalg.lstsq(rows, targets_g, rcond=0.02)[0], np.float64)

    errors_g = np.array(
        [
            counts[out] @ solve(np.delete(counts, out, 0), np.delete(masses_g, out)) - masses_g[out]
            for out in range(len(masses_g) if len(masses_g) > len(cells) else 0)
        ]
    )
    _check_weights(errors_g, masses_g)
    return [round(1 / scale, 2) for scale in solve(counts, masses_g).tolist()], errors_g


def _fit_plate(
    surface: Surface, counts: Floats, masses_g: Floats, weighings: Sequence[Weighing]
) -> tuple[list[LoadCell], Floats, Floats]:
    spots_mm = np.array([weighing.at_mm for weighing in weighings], np.float64)
    if len(np.unique(spots_mm, axis=0)) < MIN_SPOTS or (
        np.linalg.matrix_rank(spots_mm - spots_mm[0], tol=20.0) < 2
    ):
        raise BadCalibration("few-spots", f"Use at least {MIN_SPOTS} spots, all over the plate.")
    nominal_mm = np.array([cell.at_mm for cell in surface.cells], np.float64)
    _check_wiring(surface, nominal_mm, counts / masses_g[:, None], spots_mm)

    errors_g, errors_mm = _errors(nominal_mm, counts, masses_g, spots_mm)
    if not _fits(errors_g, errors_mm, masses_g):
        for out in np.argsort(-errors_mm / MAX_ERROR_MM - abs(errors_g) / MAX_ERROR_G)[:2]:
            others = [np.delete(rows, out, 0) for rows in (counts, masses_g, spots_mm)]
            if _fits(*_errors(nominal_mm, *others), masses_g):
                raise BadCalibration(
                    "bad-spot",
                    f"Spot {out + 1} disagrees with the others. "
                    "Put the same mass squarely on its mark and repeat it.",
                    int(out),
                )
        _check_weights(errors_g, masses_g)
        raise BadCalibration(
            "bad-places",
            f"Places are {_rms(errors_mm):.0f} mm out. Check the order of the spots, "
            "and that the cells are where the rig says.",
        )
    scales, places_mm = _solve(nominal_mm, counts, masses_g, spots_mm)
    fitted = zip(surface.cells, scales.tolist(), places_mm.round(1).tolist(), strict=True)
    cells = [replace(c, counts_per_g=round(1 / s, 2), at_mm=(x, y)) for c, s, (x, y) in fitted]
    return cells, errors_g, errors_mm


def _solve(
    nominal_mm: Floats, counts: Floats, masses_g: Floats, spots_mm: Floats
) -> tuple[Floats, Floats]:
    """Grams per count, and the place, of each cell.

    A stiff plate has three degrees of freedom however many cells it has, so the data alone
    cannot fix them all. Each cell is therefore pulled gently towards its place in the drawing.
    """
    cells = len(nominal_mm)
    unit = np.abs(counts).sum() / masses_g.sum()  # about the gain
    loads_g, none = counts / unit, np.zeros_like(counts)
    aim = 1 / (AIM_SD_MM * masses_g[:, None])
    rows = np.block(
        [
            [loads_g / WEIGHT_SD_G, none, none],
            [loads_g * nominal_mm[:, 0] * aim, loads_g * aim, none],
            [loads_g * nominal_mm[:, 1] * aim, none, loads_g * aim],
            [np.zeros((2 * cells, cells)), np.eye(2 * cells) / MOUNTING_SD_MM],
        ]
    )
    targets = np.concatenate([masses_g / WEIGHT_SD_G, *spots_mm.T / AIM_SD_MM, [0] * 2 * cells])
    scales, *offsets = np.linalg.lstsq(rows, targets)[0].reshape(3, cells)
    return scales / unit, nominal_mm + (np.array(offsets) / scales).T


def _errors(
    nominal_mm: Floats, counts: Floats, masses_g: Floats, spots_mm: Floats
) -> tuple[Floats, Floats]:
    errors_g, errors_mm = np.empty((2, len(counts)))
    for out in range(len(counts)):
        others = [np.delete(rows, out, 0) for rows in (counts, masses_g, spots_mm)]
        scales, places_mm = _solve(nominal_mm, *others)
        loads_g = counts[out] * scales
        errors_g[out] = loads_g.sum() - masses_g[out]
        errors_mm[out] = np.hypot(*(loads_g @ places_mm / loads_g.sum() - spots_mm[out]))
    return errors_g, errors_mm


def _check_wiring(surface: Surface, nominal_mm: Floats, per_g: Floats, spots_mm: Floats) -> None:
    """Each cell must bear more of a mass that comes nearer to it."""
    middle_mm = nominal_mm.mean(axis=0)
    design = np.column_stack([np.ones(len(spots_mm)), spots_mm - middle_mm])
    responses = np.linalg.lstsq(design, per_g)[0]
    towards = (responses[1:] * np.sign(responses[0])).T
    arms = nominal_mm - middle_mm
    bearings = arms / np.maximum(np.hypot(*arms.T), 1)[:, None]
    seems = (towards @ bearings.T).argmax(axis=1)
    # A cell that seems to be at another's place is misplugged only if that one is astray too.
    astray = [index for index, place in enumerate(seems) if index != place != seems[place]]
    if wrong := [str(surface.cells[index].cell) for index in astray]:
        raise BadCalibration(
            "swapped",
            f"Cells {' and '.join(wrong)} answer from one another's places. Swap their plugs, "
            "or check which edge of the plate is north.",
        )


def _weighs_true(errors_g: Floats, masses_g: Floats) -> bool:
    return not len(errors_g) or _rms(errors_g) < MAX_ERROR_G + MAX_ERROR_SHARE * masses_g.mean()


def _fits(errors_g: Floats, errors_mm: Floats, masses_g: Floats) -> bool:
    return _weighs_true(errors_g, masses_g) and _rms(errors_mm) < MAX_ERROR_MM


def _check_weights(errors_g: Floats, masses_g: Floats) -> None:
    if not _weighs_true(errors_g, masses_g):
        raise BadCalibration(
            "bad-weights",
            f"The weighings disagree by {1000 * _rms(errors_g):.0f} mg. See that no wire, rim or "
            "stop touches the surface, and keep draughts away.",
        )


def _rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def _error_mg(errors_g: Floats) -> float | None:
    return round(1000 * _rms(errors_g), 1) if len(errors_g) else None
