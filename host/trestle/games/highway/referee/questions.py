"""The one question that the referee may ask, and its second guesses at the newest road."""

from collections.abc import Collection, Iterator
from math import dist

from ..rules import City, Road, open_ends, reach_mm
from ..rules.phrases import OBJECT_NAMES, count, road_name, who
from .commands import button, correction
from .following.drawing import unaimed_ramps
from .following.estimates import Load, as_json, place, point
from .following.hypothesis import Hypothesis
from .following.objects import SAME_OBJECT_MM, early_things, object_at
from .following.search import Beam
from .report import Button, Question
from .surfaces import Surfaces

_UNSURE = 2.0  # odds of less than about 7 to 1
_BEATEN = 6.0  # and of 400 to 1
_SAME_END_MM = 30
_MOST_ALTERNATIVES = 4
_NEARLY_REACHES_MM = 20
_ASKS_OWNERS_ROUNDS = 3


def pad_questions(surfaces: Surfaces) -> Iterator[Question]:
    for name in surfaces.loaded_pads():
        tap = {"type": "place_pad", "pad": name}
        yield Question("Where is the new column’s pad? Tap the map.", None, [], tap)


def questions(beam: Beam, city: City, dismissed: Collection[str]) -> Iterator[Question]:
    """The most pressing comes first.

    An answer makes all that stands final, so nothing is asked while an earlier road is in doubt.
    """
    if city.finished:
        yield from _ramp_questions(beam[0], city)
        return
    roads = len(city.roads)
    settled = _agree(beam, roads)
    if settled:
        yield from _ramp_questions(beam[0], city)
    if (rivals := list(_rivals(beam, city, _UNSURE))) and _agree(beam, roads - 1):
        road = city.roads[-1]
        answers = [_hypothesis_of(road, road, city), *rivals]
        yield Question(f"What did {who(road.player)} build?", road.to_mm, answers)
    yield from _guessed_roads(beam, city)
    if settled and city.settings.missions:
        yield from _object_questions(beam[0], city, dismissed)
    last_chance = roads > _ASKS_OWNERS_ROUNDS * city.players
    if (settled or last_chance) and "owners" not in dismissed:
        yield from _owner_question(beam[0], city)


def _agree(beam: Beam, roads: int) -> bool:
    """Whether every hypothesis that may yet win has the same first so many roads."""
    best = beam[0].city.roads[:roads]
    others = (r.city.roads[:roads] for r in beam if r.cost_at_rest < beam[0].cost_at_rest + _BEATEN)
    return all(len(other) == len(best) and all(map(_is_same, other, best)) for other in others)


def _is_same(a: Road, b: Road) -> bool:
    same_shape = (a.player, a.start, a.to_height) == (b.player, b.start, b.to_height)
    return same_shape and dist(a.to_mm, b.to_mm) < _SAME_END_MM


def _ramp_questions(hypothesis: Hypothesis, city: City) -> Iterator[Question]:
    """On a plate, the road that leaves an entrance usually shows which way it points."""
    for road in unaimed_ramps(city):
        span = hypothesis.spans[road.id] if road.id < len(hypothesis.spans) else None
        may_show = road.is_entrance and road.id not in city.starts and not hypothesis.on_pads
        if span and not (span.vouched or may_show):
            top = road.to_mm if road.is_entrance else road.from_mm
            yield Question(
                f"Where does {road_name(road)} meet the table? Tap the map.",
                top,
                [button("As drawn", "dismiss", what=f"ramp-{road.id}")],
                tap={"type": "aim_ramp", "road": road.id},
            )


def _guessed_roads(beam: Beam, city: City) -> Iterator[Question]:
    """Those of the last round that the plate did not feel being built."""
    for span, road in list(zip(beam[0].spans, city.roads, strict=False))[-city.players - 1 :]:
        unfelt = (span.unfelt_stick or span.unfelt_discs) and not (span.vouched or span.entrance)
        if unfelt and _agree(beam, road.id):
            heights = road.from_height + 1, road.from_height - 1
            others = [height for height in heights if height not in (0, road.to_height)]
            answers = [correction(_height_label(each, False), road, height=each) for each in others]
            drawn = _end_label(road).lower()  # the question's mark hides the column
            yield Question(
                f"{road_name(road)} is a guess: {drawn}. If it ends elsewhere, tap the map.",
                road.to_mm,
                [button("As drawn", "dismiss", what=f"road-{road.id}"), *answers],
                tap={"type": "place_column", "road": road.id},
            )


def _owner_question(hypothesis: Hypothesis, city: City) -> Iterator[Question]:
    """Who began is all that there is to ask: the order of play gives the other owners."""
    early = city.begun and len(city.roads) <= (_ASKS_OWNERS_ROUNDS + 1) * city.players
    if early and not any(span.claimed for span in hypothesis.spans):
        entrance = city.roads[city.roads[city.players].start or 0]
        seats = range(city.players)
        answers = [button(who(seat), "claim", road=entrance.id, player=seat) for seat in seats]
        yield Question("Who began, from this entrance?", entrance.to_mm, answers)


def _object_questions(
    hypothesis: Hypothesis, city: City, dismissed: Collection[str]
) -> Iterator[Question]:
    things = early_things(hypothesis)
    for index, load in enumerate(things):
        key = "object-{:.0f},{:.0f}".format(*as_json(load.at))
        mapped = object_at(city, load.at)
        # A building stands on a development area, and is far heavier.
        on_top = any(abs(other.at - load.at) < SAME_OBJECT_MM for other in things[:index])
        on_area = mapped and mapped.kind == "development" and on_top
        if key in dismissed or (mapped and (not on_area or _has_solid(city, load))):
            continue
        taken = {thing.kind for thing in city.objects} - {"building", "development"}
        kinds = ["building", "tower"] if on_area else list(OBJECT_NAMES)
        answers = [
            button(OBJECT_NAMES[kind].capitalize(), "object", kind=kind, at_mm=as_json(load.at))
            for kind in kinds
            if kind not in taken
        ]
        answers.append(button("None of these", "dismiss", what=key))
        yield Question("What was put down here?", point(load.at), answers)


def _has_solid(city: City, load: Load) -> bool:
    return any(
        thing.solid and abs(place(thing.at_mm) - load.at) < SAME_OBJECT_MM for thing in city.objects
    )


def alternatives(beam: Beam, city: City) -> list[Button]:
    """Other hypotheses of the newest road, if the rig saw it being built."""
    if not city.roads or city.roads[-1].is_entrance or _newest(beam[0], city) is None:
        return []
    guesses = {guess.label: guess for guess in (*_rivals(beam, city, 10), *_variations(city))}
    return list(guesses.values())[:_MOST_ALTERNATIVES]


def _newest(hypothesis: Hypothesis, city: City) -> Road | None:
    """The newest road on the table as that hypothesis has it, if it is still open to doubt."""
    index = len(city.roads) - 1
    is_open = len(hypothesis.base.roads) <= index < len(hypothesis.city.roads)
    return hypothesis.city.roads[index] if is_open else None


def _rivals(beam: Beam, city: City, within: float) -> Iterator[Button]:
    if not city.begun:
        return
    road = city.roads[-1]
    seen = {(road.start, road.to_height)}
    for hypothesis in beam:
        rival = _newest(hypothesis, city)
        if (
            rival is None
            or rival.start is None
            or hypothesis.cost_at_rest > beam[0].cost_at_rest + within
        ):
            continue
        # A correction changes one road, so the hypothesis must agree on where it starts.
        agreed = (
            abs(place(rival.from_mm) - place(city.roads[rival.start].to_mm)) < _NEARLY_REACHES_MM
        )
        if agreed and rival.player == road.player and (rival.start, rival.to_height) not in seen:
            seen.add((rival.start, rival.to_height))
            yield _hypothesis_of(rival, road, city)


def _hypothesis_of(road: Road, standing: Road, city: City) -> Button:
    label = _end_label(road)
    if road.start != standing.start and road.start is not None:
        label += f", on from {road_name(city.roads[road.start])}"
    return correction(
        label,
        standing,
        start=road.start,
        to_mm=list(road.to_mm),
        height=road.to_height,
        junction=road.junction,
    )


def _variations(city: City) -> Iterator[Button]:
    road = city.roads[-1]
    if road.to_height > 1 and not road.junction and city.supplies[road.player].yellow:
        yield correction(_height_label(road.to_height, True), road, junction=True)
    for height in (road.from_height + 1, road.from_height - 1):
        if height > 0 and not road.is_exit and (height != road.to_height or road.junction):
            yield correction(_height_label(height, False), road, height=height, junction=False)
    for end in open_ends(city, road.player):
        shortest, longest = reach_mm(city.sizes, end.to_height, road.to_height)
        apart = abs(place(end.to_mm) - place(road.to_mm))
        if (
            end.id != road.id
            and shortest - _NEARLY_REACHES_MM < apart < longest + _NEARLY_REACHES_MM
        ):
            yield correction(f"On from {road_name(end)}", road, start=end.id)
    for cars in (len(road.cars) + 1, len(road.cars) - 1):
        if 0 <= cars <= len(road.cars) + city.supplies[road.player].cars:
            yield correction(count(cars, "car"), road, cars=cars)


def _end_label(road: Road) -> str:
    return "An exit" if road.is_exit else _height_label(road.to_height, road.junction)


def _height_label(height: int, junction: bool) -> str:
    return f"A junction of {height}" if junction else f"{count(height, 'disc')} high"
