"""The plate's signal round an alarm, scaled for plotting."""

from dataclasses import dataclass

from ..referee.report import AlarmTrace

WIDTH, HEIGHT = 400, 110


@dataclass(frozen=True)
class Plot:
    weight: str  # a polyline's points
    reference: str
    alarm_x: int
    level_y: int
    low_g: float
    high_g: float
    start_s: float
    end_s: float


def plot(trace: AlarmTrace | None) -> Plot | None:
    """Both lines show the change from their first sample, on one scale."""
    if not trace or len(trace.weight_g) < 2:
        return None
    weight, reference = (
        [grams - line[0] for grams in line] for line in (trace.weight_g, trace.reference_g)
    )
    low, high = min(*weight, *reference, -0.5), max(*weight, *reference, 0.5)
    across, down = WIDTH / (len(weight) - 1), HEIGHT / (high - low)

    def points(line: list[float]) -> str:
        return " ".join(f"{n * across:.0f},{(high - g) * down:.0f}" for n, g in enumerate(line))

    start_s, period_s = trace.start_s, trace.period_s
    return Plot(
        weight=points(weight),
        reference=points(reference),
        alarm_x=round(-start_s / period_s * across),
        level_y=round(high * down),
        low_g=low,
        high_g=high,
        start_s=start_s,
        end_s=start_s + period_s * (len(weight) - 1),
    )
