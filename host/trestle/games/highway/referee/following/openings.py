"""The columns that the next stick may leave."""

from msgspec import Struct

from ...rules import open_ends
from .drawing import HIDDEN_JUNCTION, OUT_OF_TURN
from .hypothesis import Hypothesis


class Opening(Struct, frozen=True):
    place: int
    height: int
    slot: int  # where among the spans its road belongs
    doubt: float  # roughly; negative if the road would fill a turn that seemed skipped
    only: bool = False  # its owner has no other, and more cars than one road is likely to earn
    mended: int = 0  # if it is read as a junction, the nearest height that would not be one
    unseen: bool = False  # only a road that the plate did not feel can have gone there


def openings(hypothesis: Hypothesis) -> list[Opening]:
    city, count = hypothesis.city, len(hypothesis.spans)
    if city.finished:
        return []
    found = []
    for span, road in hypothesis.roads():
        leaving = city.starts.count(road.id)
        if road.is_exit or leaving > (road.to_height > 1):
            continue
        doubt = HIDDEN_JUNCTION * (leaving > road.junction)
        unowned = road.is_entrance and not leaving and not (span.claimed and city.begun)
        late = OUT_OF_TURN * (road.player != city.turn and not unowned)
        only = city.supplies[road.player].cars > 3 and len(open_ends(city, road.player)) < 2
        rise = road.to_height - road.from_height
        mended = road.from_height + (1 if rise >= 0 else -1)
        mended *= abs(rise) != 1 and abs(rise) < 4 and road.id >= len(hypothesis.base.roads)
        found.append(Opening(span.end, span.height, count, doubt + late, only, mended))
        for slot, unseen in _skipped_turns(hypothesis, road.player, unowned):
            if slot > road.id:
                found.append(
                    Opening(span.end, span.height, slot, doubt - OUT_OF_TURN, only, 0, unseen)
                )
    return found


def _skipped_turns(hypothesis: Hypothesis, player: int, unowned: bool) -> list[tuple[int, bool]]:
    """Where a road of that player's is missing. In the first round it could be anywhere."""
    for index, span in enumerate(hypothesis.open_spans, len(hypothesis.base.roads)):
        drawing = span.drawing
        if not (drawing and drawing.road and drawing.before.turn == player != drawing.road.player):
            continue
        if any(fault.code == "out-of-turn" for fault in drawing.road.faults):
            first = max(hypothesis.base.players, len(hypothesis.base.roads)) if unowned else index
            return [(slot, slot < index) for slot in range(first, index + 1)]
    last_to_begin = unowned and len(hypothesis.spans) == 2 * hypothesis.base.players - 1
    return [(hypothesis.base.players, True)] if last_to_begin and not hypothesis.base.begun else []
