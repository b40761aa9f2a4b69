"""What the referee has in mind, and the report that it makes of that."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from msgspec.structs import replace

from trestle.sdk import Sensors

from ..rules import City
from . import notes, showing
from .following.follower import Follower
from .following.hypothesis import Hypothesis
from .incident import Incident
from .measured_set import measured_set
from .pads import pad_reports
from .questions import alternatives, pad_questions, questions
from .report import HighwayReport, Note
from .surfaces import Surfaces


@dataclass
class Mind:
    follower: Follower
    surfaces: Surfaces = field(default_factory=Surfaces)
    incident: Incident | None = None  # a "check this", until the rules stop play
    dismissed: set[str] = field(default_factory=set)
    paused_at_roads: int = 0  # how many stood at the last pause
    lapsed_at_roads: int | None = None  # and when an alarm was dropped


def make_report(mind: Mind, city: City, sensors: Sensors, paused: bool) -> HighwayReport:
    follower, incident, collapse, rig = mind.follower, mind.incident, city.collapse, sensors.rig
    hypothesis = follower.at_rest if paused else follower.best
    report = HighwayReport(
        sensors.weighing,
        pads=list(pad_reports(rig, mind.surfaces, hypothesis)),
        measured_set=measured_set(hypothesis, rig.pieces) if rig else None,
    )
    if collapse and incident and collapse.stage == "alarm":
        return replace(report, alarm=incident.alarm_report(city, collapse, hypothesis.masses))
    if collapse and incident:
        weight = incident.repair.report(follower.since_calm) if sensors.weighing else None
        return replace(report, rebuild=incident.rebuild_report(city, collapse, weight))
    if rig is None:  # nothing was weighed, so there is nothing to doubt
        return report
    asked = chain(pad_questions(mind.surfaces), questions(follower.beam, city, mind.dismissed))
    others = alternatives(follower.beam, city)
    report = replace(report, question=next(asked, None), alternatives=others)
    if collapse or city.finished:
        return report
    return replace(
        report,
        check=incident.check_report() if incident else None,
        building=showing.building(hypothesis, city),
        provisional=showing.provisional(hypothesis, city),
        broken_rule=showing.broken_rule(hypothesis, city),
        notes=list(_notes(mind, hypothesis, city, paused)),
    )


def _notes(mind: Mind, hypothesis: Hypothesis, city: City, paused: bool) -> Iterator[Note]:
    yield from notes.last_road(hypothesis, city)
    # The next player often begins before the cars are down.
    done = len(city.roads) if paused else max(mind.paused_at_roads, len(city.roads) - 1)
    yield from notes.cars(hypothesis, city, mind.dismissed, done * (paused or city.begun))
    if paused:
        yield from notes.unexplained_weight(hypothesis)
    lapsed = mind.lapsed_at_roads
    if lapsed is not None and not showing.has_played_on(hypothesis, lapsed):
        yield notes.lapsed_alarm()
