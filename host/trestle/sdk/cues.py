"""What the TV's caller says and plays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Sound = Literal["start", "turn", "move", "dice", "score", "attention", "undo", "fall", "win"]


@dataclass(frozen=True)
class Cue:
    """A sentence or two for the ear. "{0}", "{1}" and so on stand for the players' names."""

    text: str
    brief: str | None = None  # said in its place at the brief level; "" says nothing there
    sound: Sound | None = None
    urgent: bool = False  # cuts off whatever is being said
    patient: bool = False  # waits a few seconds, in case the players sort it out unasked

    @property
    def briefly(self) -> str:
        return self.text if self.brief is None else self.brief


def listed(parts: Sequence[str]) -> str:
    """Such as "Ann, Bo and Cleo"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def seats_listed(seats: Sequence[int]) -> str:
    return listed([f"{{{seat}}}" for seat in seats])


def result_cue(scores: Sequence[int], winners: Sequence[int], unit: str = "point") -> Cue:
    if not winners:
        return Cue("Game over.", sound="win")
    best = scores[winners[0]]
    points = f"{spoken(best)} {unit}{'' if abs(best) == 1 else 's'}"
    if len(scores) == 1:
        return Cue(f"Game over. {{0}} scores {points}.", sound="win")
    won = f"{seats_listed(winners)} {'share the win' if winners[1:] else 'wins'}"
    others = [seat for seat in _ranked(scores) if seat not in winners]
    if any(scores[seat] > best for seat in others):  # so it was not won on the score
        return Cue(f"Game over. {won}!", sound="win")
    tied = " on the tie-break" * any(scores[seat] == best for seat in others)
    brief = f"Game over. {won}{tied}, with {points}!"
    return Cue(f"{brief} {_scores_of(others, scores)}".strip(), brief, "win")


def standings(scores: Sequence[int]) -> str:
    """Who leads, in a sentence."""
    best = max(scores)
    leaders = [seat for seat, score in enumerate(scores) if score == best]
    if len(scores) == 1:
        return f"{{0}} has {spoken(best)}."
    if len(leaders) == len(scores):
        return f"All level on {spoken(best)}."
    return f"{seats_listed(leaders)} {'lead' if leaders[1:] else 'leads'} with {spoken(best)}."


def _ranked(scores: Sequence[int]) -> list[int]:
    return sorted(range(len(scores)), key=lambda seat: -scores[seat])


def _scores_of(seats: Sequence[int], scores: Sequence[int]) -> str:
    parts = [f"{{{seat}}} has {spoken(scores[seat])}" for seat in seats]
    return f"{listed(parts)}." if parts else ""


def spoken(score: int) -> str:
    """Some voices pass over a minus sign."""
    return f"minus {-score}" if score < 0 else str(score)
