"""The geometry of the live chart: the weight, and each jolt's score against the thresholds."""

from dataclasses import dataclass

from trestle.devices.health.hearing import HEARD_S, Hearing

# The plots are stretched to fit the page, so every place is in percent.
_SPANS_G = (2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000)
_SCORE_MARGIN = 0.6  # of the span of the thresholds, above and below them
_EDGE = 5


@dataclass(frozen=True)
class JoltChart:
    heard: Hearing

    def x(self, at_s: float) -> float:
        return round(100 * (1 - (self.heard.now_s - at_s) / HEARD_S), 1)

    def height(self, score: float) -> float:
        """The same at every sensitivity, so that changing it moves the lines and not the jolts."""
        levels = self.heard.thresholds.values()
        low, high = min(each.check for each in levels), max(each.fall for each in levels)
        share = ((score - low) / (high - low) + _SCORE_MARGIN) / (1 + 2 * _SCORE_MARGIN)
        return round(min(max(100 * share, _EDGE), 100 - _EDGE), 1)

    @property
    def span_g(self) -> int:
        low_g, high_g = self._range_g
        return next((span for span in _SPANS_G if high_g - low_g <= span), _SPANS_G[-1])

    @property
    def weight_points(self) -> str:
        middle_g, percent_per_g = sum(self._range_g) / 2, (100 - 2 * _EDGE) / self.span_g
        return " ".join(
            f"{self.x(at_s)},{50 - (weight_g - middle_g) * percent_per_g:.1f}"
            for at_s, weight_g in self.heard.weight_g
        )

    @property
    def _range_g(self) -> tuple[float, float]:
        weights_g = [weight_g for _, weight_g in self.heard.weight_g]
        return min(weights_g, default=0), max(weights_g, default=0)
