"""The cues of a game's latest moves. They follow from its log, so a restart renumbers none."""

from dataclasses import dataclass, replace
from typing import Any

from trestle.sdk.cues import Cue
from trestle.sdk.timeline import PlayedMove, Timeline

_KEPT = 64  # more than a referee takes back at once
_OFFERED = 8  # a TV that is further behind than this has missed them


@dataclass(frozen=True)
class _Said:
    number: int  # the revision at which it was new
    cue: Cue
    move_id: int = 0  # of the move that it tells of; 0 for an undo
    move_type: object = None
    plain: Cue | None = None  # as the rules gave it, before it became a correction
    withdrawn: "_Said | None" = None  # what the referee took back, and when
    at_s: float = 0.0


class Commentary:
    """A referee that thinks again takes moves back and plays them anew, all in one go.

    That is not an undo: words that come out the same keep their number, and so are not said
    twice, and those that differ are a correction.
    """

    def __init__(self, timeline: Timeline[Any]) -> None:
        self._timeline = timeline
        self._said: list[_Said] = []

    @property
    def latest(self) -> tuple[tuple[int, Cue], ...]:
        return tuple((said.number, said.cue) for said in self._said[-_OFFERED:])

    def played(self) -> None:
        """The timeline has a new move."""
        *earlier, played = self._timeline.moves[-2:]
        if (cue := self._cue(earlier[0] if earlier else None, played)) is None:
            return
        said = _Said(played.id, cue, played.id, played.move.get("type"), cue)
        if (undo := self._undo_made_good(said, played.at_s)) and (old := undo.withdrawn):
            self._said.remove(undo)
            if old.plain == cue:
                said = replace(old, move_id=played.id)
            else:
                said = replace(said, cue=_corrected(old.plain or old.cue, cue))
        self._add(said)

    def struck(self, struck: PlayedMove, by_hand: bool, now_s: float) -> None:
        said = next((each for each in self._said if each.move_id == struck.id), None)
        if said:
            self._said.remove(said)
        cue = Cue(f"Undone: {struck.text.rstrip('.')}.", sound="undo")
        if by_hand:
            self._add(_Said(self._timeline.revision, cue))
        elif said:
            # Nobody needs to hear the end of what they were never told.
            cue = Cue(cue.text * bool(said.cue.text), None if said.cue.briefly else "", "undo")
            self._add(_Said(self._timeline.revision, cue, withdrawn=said, at_s=now_s))

    def _cue(self, earlier: PlayedMove | None, played: PlayedMove) -> Cue | None:
        before = earlier.state if earlier else self._timeline.first_state
        cue = self._timeline.rules.cue(before, played.move, played.state)
        if cue is None and (news := played.announced):
            fall = news.kind == "collapse"
            text = news.text if news.text.endswith((".", "!", "?")) else f"{news.text}."
            return Cue(text, sound="fall" if fall else "move", urgent=fall)
        return cue if cue and (cue.text or cue.sound) else None

    def _undo_made_good(self, new: _Said, now_s: float) -> _Said | None:
        # The newest undo is that of the oldest move.
        alike = [
            (undo, old)
            for undo in reversed(self._said)
            if (old := undo.withdrawn) and (undo.at_s, old.move_type) == (now_s, new.move_type)
        ]
        same = (undo for undo, old in alike if old.plain == new.plain)
        return next(same, alike[0][0] if alike else None)

    def _add(self, said: _Said) -> None:
        self._said = [*self._said[1 - _KEPT :], said]


def _corrected(old: Cue, new: Cue) -> Cue:
    if not (old.text and new.text):
        return new
    if old.briefly == new.briefly:
        brief = ""
    else:
        brief = f"Correction: {new.briefly or new.text}" if old.briefly else new.briefly
    return replace(new, text=f"Correction: {new.text}", brief=brief)
