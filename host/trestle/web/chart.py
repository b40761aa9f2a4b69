"""The geometry of the chart of scores over a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

# The plot fills this box and is stretched to fit the page; its labels are placed in percent.
SIZE = 100
_MOST_INTERVALS = 5


@dataclass(frozen=True)
class Line:
    path: str
    end_y: float


@dataclass(frozen=True)
class Chart:
    lines: tuple[Line, ...]  # one for each seat
    ticks: tuple[tuple[int, float], ...]  # a score and its y


def score_chart(scores: Sequence[Sequence[int]]) -> Chart:
    """`scores` holds every player's score at each step."""
    low, high = min(0, *map(min, scores)), max(1, *map(max, scores))
    round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
    interval: int = next(each for each in round_numbers if each * _MOST_INTERVALS >= high - low)
    bottom, top = low // interval * interval, -(-high // interval) * interval

    def y_of(score: int) -> float:
        return round(SIZE * (top - score) / (top - bottom), 2)

    def line(series: Sequence[int]) -> Line:
        changes = "".join(
            f"H{SIZE * step / (len(series) - 1):.2f}V{y_of(score)}"
            for step, score in enumerate(series)
            if step and score != series[step - 1]
        )
        return Line(f"M0 {y_of(series[0])}{changes}H{SIZE}", y_of(series[-1]))

    return Chart(
        tuple(line(series) for series in zip(*scores, strict=True)),
        tuple((score, y_of(score)) for score in range(bottom, top + 1, interval)),
    )
