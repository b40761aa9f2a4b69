"""The geometry of charts of scores: over a game, and over a player's games."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from statistics import fmean

# The plot fills this box and is stretched to fit the page; its labels are placed in percent.
SIZE = 100
_MOST_INTERVALS = 5
_TREND_GAMES = 5


@dataclass(frozen=True)
class Line:
    path: str
    end_y: float


@dataclass(frozen=True)
class Chart:
    lines: tuple[Line, ...]  # one for each seat
    ticks: tuple[tuple[int, float], ...]  # a score and its y


@dataclass(frozen=True)
class ProgressChart:
    dots: str
    trend: str
    window: int  # how many games each point of the trend is the mean of
    ticks: tuple[tuple[int, float], ...]


class _ScoreAxis:
    def __init__(self, low: int, high: int) -> None:
        round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
        interval: int = next(each for each in round_numbers if each * _MOST_INTERVALS >= high - low)
        self._bottom, self._top = low // interval * interval, -(-high // interval) * interval
        scores = range(self._bottom, self._top + 1, interval)
        self.ticks = tuple((score, self.y_of(score)) for score in scores)

    def y_of(self, score: float) -> float:
        return round(SIZE * (self._top - score) / (self._top - self._bottom), 2)


def score_chart(scores: Sequence[Sequence[int]]) -> Chart:
    """`scores` holds every player's score at each step."""
    axis = _ScoreAxis(min(0, *map(min, scores)), max(1, *map(max, scores)))
    y_of = axis.y_of

    def line(series: Sequence[int]) -> Line:
        changes = "".join(
            f"H{SIZE * step / (len(series) - 1):.2f}V{y_of(score)}"
            for step, score in enumerate(series)
            if step and score != series[step - 1]
        )
        return Line(f"M0 {y_of(series[0])}{changes}H{SIZE}", y_of(series[-1]))

    return Chart(tuple(line(series) for series in zip(*scores, strict=True)), axis.ticks)


def progress_chart(scores: Sequence[int]) -> ProgressChart:
    """`scores` are those of two or more games, oldest first."""
    axis = _ScoreAxis(min(scores), max(*scores, min(scores) + 1))
    xs = [round(SIZE * game / (len(scores) - 1), 2) for game in range(len(scores))]
    means = (fmean(scores[max(0, end - _TREND_GAMES) : end]) for end in range(1, len(scores) + 1))
    dots = "".join(f"M{x} {axis.y_of(score)}h0" for x, score in zip(xs, scores, strict=True))
    trend = "L".join(f"{x} {axis.y_of(mean)}" for x, mean in zip(xs, means, strict=True))
    return ProgressChart(dots, f"M{trend}", _TREND_GAMES, axis.ticks)
