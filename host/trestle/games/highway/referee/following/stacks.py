"""Two columns cannot stand in one place, so discs that seem to are one column."""

from itertools import combinations

from msgspec.structs import replace

from .hypothesis import Hypothesis, with_item, without

_LEAST_APART = 1.15  # disc widths


def merge_stacks(hypothesis: Hypothesis) -> Hypothesis:
    """A gust or a finger puts a disc's measured place a little beside the one under it."""
    places, least_mm = hypothesis.places, _LEAST_APART * hypothesis.base.sizes.disc_mm
    columns = [(n, t) for n, t in enumerate(hypothesis.loose) if t.discs and not t.entrance]
    for (index, lower), (other, upper) in combinations(columns[-3:], 2):
        apart_mm, variance = places.apart(lower.place, upper.place)
        if apart_mm < least_mm and variance < least_mm**2:
            g, var_g = lower.g + upper.g, lower.var_g + upper.var_g
            at = (lower.g * places.at(lower.place) + upper.g * places.at(upper.place)) / g
            whole = replace(lower, discs=lower.discs + upper.discs, g=g, var_g=var_g)
            loose = with_item(hypothesis.loose, index, replace(whole, spans=upper.spans))
            places = places.pinned(lower.place, at, variance / 4 + (apart_mm / 4) ** 2)
            return replace(hypothesis, loose=without(loose, other), places=places)
    return hypothesis
