"""What is drawn in a cell besides routes: the Arcade's symbols, and the round's number."""

from math import pi
from random import Random

import numpy as np

Strokes = list[np.ndarray]

# In a box from -1 to 1.
DIGITS = (
    [-0.4 - 0.5j, 0.1 - 1j, 0.1 + 1j],
    [-0.6 - 0.6j, -1j, 0.6 - 0.5j, -0.6 + 1j, 0.7 + 1j],
    [-0.6 - 0.8j, 0.3 - 1j, 0.6 - 0.5j, -0.1, 0.6 + 0.4j, 0.3 + 1j, -0.6 + 0.8j],
    [0.3 + 1j, 0.3 - 1j, -0.7 + 0.4j, 0.7 + 0.4j],
    [0.6 - 1j, -0.5 - 1j, -0.5 - 0.1j, 0.4 - 0.1j, 0.6 + 0.6j, 1j, -0.6 + 0.8j],
    [0.4 - 1j, -0.4 - 0.4j, -0.6 + 0.6j, 1j, 0.6 + 0.5j, 0.1, -0.5 + 0.3j],
    [-0.7 - 1j, 0.6 - 1j, -0.2 + 1j],
)


def arc(centre: complex, radius: float, start: float = 0, end: float = 2 * pi) -> np.ndarray:
    return centre + radius * np.exp(1j * np.linspace(start, end, 14))


def digit(random: Random) -> np.ndarray:
    return np.array(random.choice(DIGITS)) * np.exp(1j * random.gauss(0.05, 0.12))


def rainbow(random: Random) -> Strokes:
    between = random.uniform
    outer, inner, tall = between(0.3, 0.44), between(0.08, 0.2), between(1, 1.5)
    bows = [arc(0, r, pi, 2 * pi) for r in np.linspace(inner, outer, random.randint(2, 4))]
    strokes = [bow.real + 1j * (bow.imag + outer / 2) * tall for bow in bows]
    if random.random() < 0.3:
        foot = 0.5j * outer * tall
        strokes += [arc(foot + side * (outer + inner) / 2, 0.1) for side in (-1, 1)]
    return strokes


def cloud(random: Random) -> Strokes:
    between = random.uniform
    angles = np.linspace(0, 2 * pi, 60)
    puffs = np.abs(np.sin(angles * random.randint(5, 9) / 2 + between(0, pi)))
    outline = (0.75 + between(0.18, 0.4) * puffs) * np.exp(1j * angles) * between(0.3, 0.42)
    base = between(0.1, 0.2) if random.random() < 0.5 else 1
    return [outline.real + 1j * np.minimum(outline.imag * between(0.55, 0.8), base)]


def clover(random: Random) -> Strokes:
    between = random.uniform
    count, size = random.choice((3, 4, 4)), between(0.15, 0.22)
    first = -pi / 2 if count == 3 else random.choice((0, pi / 4))
    leaf = arc(size, size * between(0.55, 0.8))
    if random.random() < 0.5:  # a petal from the middle, and not a ring
        sweep = np.linspace(-1, 1, 14)
        leaf = 1.8 * size * np.sqrt(np.abs(np.cos(sweep * pi / 2))) * np.exp(2.6j * sweep / count)
    strokes = [leaf * np.exp(1j * (first + 2 * pi * n / count)) - 0.04j for n in range(count)]
    if random.random() < 0.8:
        strokes.append(np.array([0, 0.02 + 0.25j, between(-0.15, 0.15) + 0.42j]))
    return strokes


def corner_mark(random: Random) -> Strokes:
    """An alien, its shield or a reservation. These are not read, and must not mislead."""
    at = complex(random.choice((-1, 1)), random.choice((-1, 1))) * random.uniform(0.27, 0.36)
    size = random.uniform(0.06, 0.13)
    knot = [complex(random.uniform(-1, 1), random.uniform(-1, 1)) for _ in range(7)]
    return random.choice(
        (
            [at + size * np.array(knot)],
            [at + 0.7 * size * np.array(knot), arc(at, size * 1.2)],
            [at + size * np.array([-d, d]) for d in (1 + 1j, 1 - 1j)],
            [at + size * np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j, 1 + 1j])],
        )
    )


SYMBOLS = {"rainbow": rainbow, "cloud": cloud, "clover": clover}
