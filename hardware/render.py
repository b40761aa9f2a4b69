"""Draws solids as an outlined, shaded picture with labels."""

import io
from dataclasses import dataclass

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from hardware.solids import normals, triangles

Floats = NDArray[np.float64]

_OVERSAMPLING = 2
_INK = (38, 44, 54)
_LIGHT = np.array([-0.25, -0.5, 0.83])
_CREASE_COSINE = 0.85


@dataclass(frozen=True)
class Body:
    solid: Manifold
    colour: tuple[int, int, int]


@dataclass(frozen=True)
class Label:
    text: str
    at_mm: tuple[float, float, float]
    offset_px: tuple[int, int]  # from that point to the text


@dataclass(frozen=True)
class Scene:
    bodies: tuple[Body, ...]
    labels: tuple[Label, ...]
    size_px: tuple[int, int] = (900, 600)
    margin_px: tuple[int, int] = (200, 30)
    turn_degrees: float = 28
    tilt_degrees: float = 24

    def description(self) -> bytes:
        """Everything that decides what the picture shows."""
        view = (self.labels, self.size_px, self.margin_px, self.turn_degrees, self.tilt_degrees)
        return repr((view, [(b.colour, triangles(b.solid).tolist()) for b in self.bodies])).encode()


def _camera(scene: Scene, points: Floats) -> tuple[Floats, Floats]:
    """A matrix and a shift from millimetres to (right, down, nearness), which fit `points` in."""
    turn, tilt = np.radians([scene.turn_degrees, scene.tilt_degrees])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    near = np.array([np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])
    matrix = np.column_stack([right, np.cross(right, near), near])
    low, high = (points @ matrix).min(axis=0), (points @ matrix).max(axis=0)
    size = np.array(scene.size_px) * _OVERSAMPLING
    scale = ((size - 2 * _OVERSAMPLING * np.array(scene.margin_px)) / (high - low)[:2]).min()
    return matrix * scale, np.append(size / 2, 0) - (low + high) / 2 * scale


def _nearest(corners: Floats, width: int, height: int) -> tuple[NDArray[np.int_], Floats]:
    """For each pixel, the triangle in front (-1 for none) and its nearness."""
    front = np.full((height, width), -1)
    nearness = np.full((height, width), -1e9)
    for index, triangle in enumerate(corners):
        system = np.column_stack([triangle[:, :2], np.ones(3)])
        if np.linalg.det(system) > -1e-6:  # faces away
            continue
        left, top = np.floor(triangle[:, :2].min(axis=0)).astype(int)
        right, bottom = np.ceil(triangle[:, :2].max(axis=0)).astype(int)
        y, x = np.ogrid[top:bottom, left:right]
        weights = np.array([a * x + b * y + c for a, b, c in np.linalg.inv(system).T])
        depth = np.tensordot(triangle[:, 2], weights, 1)
        window = np.s_[top:bottom, left:right]
        wins = (weights >= -1e-9).all(axis=0) & (depth > nearness[window])
        front[window][wins] = index
        nearness[window][wins] = depth[wins]
    return front, nearness


def _outlines(owner: NDArray[np.int_], facing: Floats, nearness: Floats) -> NDArray[np.bool_]:
    lines = np.zeros(owner.shape, bool)
    for axis in (0, 1):
        crease = (facing * np.roll(facing, 1, axis)).sum(axis=2) < _CREASE_COSINE
        step = np.abs(np.roll(nearness, 1, axis) + np.roll(nearness, -1, axis) - 2 * nearness) > 8
        edge = crease | (owner != np.roll(owner, 1, axis))
        lines |= edge | np.roll(edge, -1, axis) | step
    return lines


def _write_label(draw: ImageDraw.ImageDraw, label: Label, at_px: Floats) -> None:
    x, y = at_px[:2]
    end_x, end_y = at_px[:2] + np.array(label.offset_px) * _OVERSAMPLING
    side = int(np.sign(label.offset_px[0]))
    draw.line([(x, y), (end_x, end_y)], _INK, _OVERSAMPLING)
    draw.circle((x, y), 3.5 * _OVERSAMPLING, _INK, "white", _OVERSAMPLING)
    gap = 6 * _OVERSAMPLING
    draw.text(
        (end_x + side * gap, end_y + (0 if side else 2 * gap * np.sign(label.offset_px[1]))),
        label.text,
        _INK,
        ImageFont.load_default(17 * _OVERSAMPLING),
        anchor=("mm", "lm", "rm")[side],
    )


def png(scene: Scene) -> bytes:
    meshes = [triangles(body.solid) for body in scene.bodies]
    corners = np.concatenate(meshes)
    matrix, shift = _camera(scene, corners.reshape(-1, 3))
    width, height = (side * _OVERSAMPLING for side in scene.size_px)
    front, nearness = _nearest(corners @ matrix + shift, width, height)

    # Each table by triangle has a last row for the background, which `front` calls -1.
    owners = np.append(np.repeat(np.arange(len(meshes)), [len(mesh) for mesh in meshes]), -1)
    facing = np.vstack([normals(corners), _LIGHT])
    colours = np.array([*(body.colour for body in scene.bodies), (255, 255, 255)])[owners]
    shaded = colours * (0.74 + 0.28 * facing @ _LIGHT).clip(0, 1)[:, None]
    pixels = shaded[front].astype(np.uint8)
    pixels[_outlines(owners[front], facing[front], nearness)] = _INK

    image = Image.fromarray(pixels)
    for label in scene.labels:
        _write_label(ImageDraw.Draw(image), label, np.array(label.at_mm) @ matrix + shift)
    file = io.BytesIO()
    small = image.reduce(_OVERSAMPLING).quantize(96, Image.Quantize.MAXCOVERAGE)
    small.save(file, "PNG", optimize=True)
    return file.getvalue()
