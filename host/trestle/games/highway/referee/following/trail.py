"""How hard to search: narrowly while play is plain, and widely when it stops making sense.

A hypothesis that trails the best can win only if the best goes on to be surprised. So a narrow
search loses little, as long as a surprise sends the last few changes through a wide one.
"""

from msgspec import Struct
from msgspec.structs import replace

from .estimates import WeightChange
from .search import Beam, Scope, carry_on, is_early

_NARROW, _WIDE = Scope(margin=6.5, at_once=6.5), Scope(margin=13.0)
_USUAL_SURPRISE = 4.0  # most plain actions cost less
_PLAIN_STRAIN, _MOST_STRAIN = 6.0, 9.0
_MOST_SKIMMED = 6


class Trail(Struct, frozen=True, eq=False):
    beam: Beam
    # The newest changes, if they were searched narrowly, each after the beam that it met.
    skimmed: tuple[tuple[Beam, WeightChange], ...] = ()
    strain: float = 0.0  # surprise beyond the usual, which plain actions work off

    def after(self, change: WeightChange, troubled: bool) -> "Trail":
        """In the first round the right hypothesis can trail for long, so none of it is skimmed."""
        if troubled:  # the alarm accounts for the surprise, so the past is not in doubt
            return self._searched(change, _WIDE)
        odd = change.alarming or change.unwatched or bool(change.pads)
        if odd or self.strain > _PLAIN_STRAIN or is_early(self.beam[0]):
            return self.looked_over()._searched(change, _WIDE)
        skimmed = (*self.skimmed[1 - _MOST_SKIMMED :], (self.beam, change))
        return replace(self._searched(change, _NARROW), skimmed=skimmed)

    def fit_to_show(self) -> "Trail":
        """Perhaps no further change will come, to complete a stray or to correct the last road."""
        best = self.beam[0]
        strain = self.strain + best.cost_at_rest - best.cost
        return self.looked_over() if strain > _PLAIN_STRAIN or best.city.finished else self

    def looked_over(self) -> "Trail":
        if not self.skimmed:
            return self
        beam = self.skimmed[0][0]
        for _, change in self.skimmed:
            beam, _ = carry_on(beam, change, _WIDE)
        return Trail(beam, (), self.strain)

    def _searched(self, change: WeightChange, scope: Scope) -> "Trail":
        beam, surprise = carry_on(self.beam, change, scope)
        return Trail(beam, (), min(max(self.strain + surprise - _USUAL_SURPRISE, 0), _MOST_STRAIN))
