"""The first round decides who is who, so if its order was misread the second must put it right."""

from collections.abc import Iterator
from itertools import permutations

from msgspec.structs import replace

from .drawing import OUT_OF_TURN
from .hypothesis import Hypothesis, without

# A road that was felt is moved only once play has gone against it twice.
_UNFELT, _FELT = 2.5, OUT_OF_TURN + 0.5


def other_orders(hypothesis: Hypothesis) -> Iterator[Hypothesis]:
    """With one road of the first round moved, so that the roads since are in turn. Not drawn."""
    spans, players = hypothesis.spans, hypothesis.base.players
    if not 2 * players < len(spans) <= 3 * players or any(span.claimed for span in spans):
        return
    entrances = {span.end: index for index, span in enumerate(spans[:players])}
    for span in spans[players:]:
        entrances[span.end] = entrances[span.start]
    first_round, since = spans[players : 2 * players], spans[2 * players :]
    builders = [entrances[span.end] for span in since]
    if [entrances[span.end] for span in first_round[: len(since)]] == builders:
        return
    if len({entrances[span.end] for span in first_round}) < players:
        return
    for was, now in permutations(range(max(len(hypothesis.base.roads) - players, 0), players), 2):
        moved, others = first_round[was], without(first_round, was)
        order = (*others[:now], moved, *others[now:])
        if [entrances[span.end] for span in order[: len(since)]] == builders:
            cost = _UNFELT if moved.unfelt_stick else _FELT
            reordered = (*spans[:players], *order, *since)
            yield replace(hypothesis, spans=reordered, evidence=hypothesis.evidence + cost)
