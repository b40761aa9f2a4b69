"""What the caller says of the city as it stands: whose turn it is, or what holds play up."""

import re
from collections.abc import Iterator

from trestle.sdk import Cue, GameView
from trestle.sdk.cues import result_cue, seats_listed

from ..referee.report import HighwayReport, Note
from ..rules import RULES, City, proposal_text

# The screen points at places, says how to answer, and gives the reasons in brackets.
_FOR_THE_EYE = re.compile(r" \(.*\)| here(?=:)| (If it ends elsewhere, t|T)ap the map\.")


def standing_cues(game: GameView[City]) -> Iterator[Cue]:
    city = game.state
    # A game with no map has no referee of its own.
    report = game.report if isinstance(game.report, HighwayReport) else HighwayReport()
    if game.finished:
        yield _result(city, game.winners)
    elif city.collapse and city.collapse.stage == "alarm":
        yield Cue("Play has stopped.")
        yield _penalty(city)
    elif city.collapse:
        yield from _rebuilding(city, report)
    else:
        yield from _in_play(city, report)


def _result(city: City, winners: tuple[int, ...]) -> Cue:
    if city.settings.missions:
        return result_cue(city.scores, winners)
    if winners and city.supplies[winners[0]].cars:
        return Cue(f"Game over. {seats_listed(winners)} wins, as the last builder!", sound="win")
    return result_cue(city.scores, winners, "car")


def _penalty(city: City) -> Cue:
    assert city.collapse
    if not city.collapse.pieces:
        return Cue("Mark what fell, on any phone.", "")
    proposal = proposal_text(city)
    proposal = "no penalty" if proposal.endswith("nothing") else proposal
    return Cue(f"Proposed: {proposal}. Confirm it on any phone.", "")


def _rebuilding(city: City, report: HighwayReport) -> Iterator[Cue]:
    assert city.collapse
    yield Cue(f"{{{city.collapse.player}}} rebuilds.")
    if (guide := report.rebuild) and guide.steps:
        yield Cue(_aloud(guide.steps[guide.step].text), "")


def _in_play(city: City, report: HighwayReport) -> Iterator[Cue]:
    if report.check:
        yield Cue(report.check.text, sound="attention", urgent=True)
    if city.setting_up:
        yield Cue("Everyone builds an entrance.")
    elif RULES.whose_turn(city) is None:
        yield Cue("Anyone may begin.")
    else:
        yield Cue(f"{RULES.status(city)}.", sound="turn")
    if report.broken_rule:
        yield Cue(report.broken_rule.text, sound="attention", patient=True)
    elif report.question:
        yield Cue(f"{_aloud(report.question.text)} Answer on any phone.", "", patient=True)
    elif report.notes:
        yield _note(report.notes[0])


def _note(note: Note) -> Cue:
    if note.code == "unexplained_weight":  # whose figure changes with every weighing
        return Cue("The plate and the map disagree. Check the map.", "", patient=True)
    return Cue(_aloud(note.text), None if note.code.startswith("cars") else "", patient=True)


def _aloud(text: str) -> str:
    return _FOR_THE_EYE.sub("", text).replace(" 0 cars", " no cars")
