"""What the pages are told of the referee's mind."""

from dataclasses import dataclass, field

from ..rules import City
from trestle.sdk.rules import Json
from . import notes, showing
from .following.follower import Follower
from .incident import Incident
from .measured_set import measured_set
from .pads import pad_reports
from .questions import alternatives, pad_questions, questions
from .surfaces import Surfaces
from trestle.sdk.referee import Kit

_OPTIONAL = ("building", "provisional", "question", "broken_rule", "check", "alarm", "rebuild")


@dataclass
class Mind:
    follower: Follower
    surfaces: Surfaces = field(default_factory=Surfaces)
    incident: Incident | None = None  # a "check this", until the rules stop play
    dismissed: set[str] = field(default_factory=set)
    paused_at_roads: int = 0  # how many stood at the last pause
    lapsed_at_roads: int | None = None  # and when an alarm was dropped


def make_report(mind: Mind, city: City, kit: Kit, paused: bool) -> Json:
    follower, incident, collapse = mind.follower, mind.incident, city.collapse
    reading = follower.at_rest if paused else follower.best
    report: Json = {"following": kit.weighing, "alternatives": [], "notes": []}
    report |= dict.fromkeys(_OPTIONAL)
    report["pads"] = list(pad_reports(kit.rig, mind.surfaces, reading))
    report["measured_set"] = kit.rig and measured_set(reading, kit.rig.pieces)
    if collapse and incident and collapse.stage == "alarm":
        report["alarm"] = incident.alarm_report(city, collapse, reading.masses)
    elif collapse and incident:
        weight = incident.repair.report(follower.since_calm) if kit.weighing else None
        report["rebuild"] = incident.rebuild_report(city, collapse, weight)
    else:
        asked = next(pad_questions(mind.surfaces), None)
        report["question"] = asked or next(questions(follower.beam, city, mind.dismissed), None)
        report["alternatives"] = alternatives(follower.beam, city)
    if collapse or city.finished:
        return report
    report["check"] = incident and incident.check_report()
    report["building"] = showing.building(reading, city)
    report["provisional"] = showing.provisional(reading, city)
    report["broken_rule"] = showing.broken_rule(reading, city)
    # The next player often begins before the cars are down.
    done = len(city.roads) if paused else max(mind.paused_at_roads, len(city.roads) - 1)
    done *= paused or city.begun
    report["notes"] = [
        *notes.last_road(reading, city),
        *notes.cars(reading, city, mind.dismissed, done),
        *(notes.unexplained_weight(reading) if paused else ()),
    ]
    if mind.lapsed_at_roads is not None and not showing.has_played_on(
        reading, mind.lapsed_at_roads
    ):
        report["notes"].append(notes.lapsed_alarm())
    return report
