"""What the referee says about the turn in progress: notes, a question, and second guesses."""

from collections.abc import Collection, Iterator

from trestle.games.highway import City, Road, explain, open_ends, reach_mm
from trestle.games.highway.words import OBJECT_NAMES, count, road_name, who
from trestle.games.rules import Json
from trestle.referee.highway.commands import button
from trestle.referee.highway.estimates import Load, as_json, place
from trestle.referee.highway.explanations import SAME_OBJECT_MM, object_at
from trestle.referee.highway.follower import Beam
from trestle.referee.highway.survey import counts_cars, survey, unaimed_ramps
from trestle.referee.highway.turn import Reading, Turn

_UNSURE = 2.5  # odds of less than about 12 to 1
_MOST_ALTERNATIVES = 4
_NEARLY_REACHES_MM = 20


def building(turn: Turn, city: City) -> Json | None:
    """A column that is no part of a road on the table yet."""
    if turn.settled or not turn.discs or len(city.roads) > len(turn.city.roads):
        return None
    player = turn.road.player if turn.road else city.turn
    return {"player": player, "at_mm": as_json(turn.column.at), "discs": turn.discs}


def broken_rule(turn: Turn) -> Json | None:
    road = turn.road
    if not (road and road.faults and turn.stick):
        return None
    return {
        "code": road.faults[0].code,
        "text": road.faults[0].sentence,
        "player": road.player,
        "from_mm": list(road.from_mm),
        "to_mm": list(road.to_mm),
        "buttons": [button("Allow it", "allow"), button("Not a road", "dismiss", what="turn")],
    }


def notes(reading: Reading, city: City, dismissed: Collection[str], paused: bool) -> Iterator[Json]:
    """Cars are missing only once the builder has `paused`, or the next one has begun."""
    turn = reading.turn
    counted = [(reading.last, True)] if reading.last else []
    if not (turn.move and turn.road and len(turn.city.roads) == len(city.roads)):
        counted.insert(0, (survey(turn, over=paused), paused))
    elif turn.stick and not turn.road.faults and turn.after.finished:
        earns = f"earns {count(len(turn.road.cars), 'car')} and " if turn.road.cars else ""
        text = f"{road_name(turn.road)} {earns}ends the game, if it stands."
        yield {"code": "last_road", "text": text, "buttons": [button("It stands", "allow")]}
    for each, over in counted:
        if each.road and counts_cars(each) and each.road.id < len(city.roads):
            road = city.roads[each.road.id]
            wrong = each.cars != len(each.road.cars) and (over or each.cars > len(road.cars))
            wrong = wrong and _miscounted(each, road, reading.masses.car_g)
            if wrong and f"cars-{road.id}" not in dismissed:
                yield _car_note(city, road, each.cars)
    stray_g = sum(reading.strays, Load()).g
    if paused and abs(stray_g) > 0.7 * reading.masses.lightest_g:
        if stray_g > 0:
            text = f"{stray_g:.1f} g is on the plate but not on the map. Enter any missing road."
        else:
            text = f"{-stray_g:.1f} g has left the plate but is still on the map."
        dismiss = button("Ignore it", "dismiss", what="weight")
        yield {"code": "unexplained_weight", "text": text, "buttons": [dismiss]}


def _miscounted(turn: Turn, road: Road, car_g: float) -> bool:
    """A car that came down with its stick can hide in the stick's own weight."""
    excess_g = turn.stick.excess_g if turn.stick else 0.0
    return abs(excess_g - (len(road.cars) - turn.cars) * car_g) > abs(excess_g)


def _car_note(city: City, road: Road, placed: int) -> Json:
    earned, key = len(road.cars), f"cars-{road.id}"
    reasons = f" ({'; '.join(explain(city, road))})" if earned else ""
    buttons = [button("Leave it", "dismiss", what=key)]
    if not road.is_entrance:
        buttons.insert(0, _correction(f"Count {count(placed, 'car')}", road, cars=placed))
    return {
        "code": "cars_missing" if placed < earned else "cars_extra",
        "text": f"{road_name(road)} earns {count(earned, 'car')}{reasons}, but carries {placed}.",
        "buttons": buttons,
    }


def questions(beam: Beam, city: City, dismissed: Collection[str]) -> Iterator[Json]:
    """The most pressing comes first."""
    for road in unaimed_ramps(city):
        if f"ramp-{road.id}" not in dismissed:
            top = road.to_mm if road.is_entrance else road.from_mm
            yield question(
                f"Where does {road_name(road)} meet the table? Tap the map.",
                place(top),
                [button("As drawn", "dismiss", what=f"ramp-{road.id}")],
                tap={"type": "aim_ramp", "road": road.id},
            )
    if city.finished:
        return
    if rivals := list(_rivals(beam, city, _UNSURE)):
        road = city.roads[-1]
        answers = [_reading_of(road, road, city), *rivals]
        yield question(f"What did {who(road.player)} build?", place(road.to_mm), answers)
    if city.settings.missions:
        yield from _object_questions(beam[0], city, dismissed)


def question(text: str, at: complex | None, answers: list[Json], tap: Json | None = None) -> Json:
    at_mm = None if at is None else as_json(at)
    return {"text": text, "at_mm": at_mm, "answers": answers, "tap": tap}


def _object_questions(reading: Reading, city: City, dismissed: Collection[str]) -> Iterator[Json]:
    for load in reading.objects:
        key = "object-{:.0f},{:.0f}".format(*as_json(load.at))
        mapped = object_at(city, load.at)
        # A building stands on a development area, and is far heavier.
        on_area = mapped and mapped.kind == "development" and _is_on_top(load, reading)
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
        yield question("What was put down here?", load.at, answers)


def _is_on_top(load: Load, reading: Reading) -> bool:
    earlier = reading.objects[: reading.objects.index(load)]
    return any(abs(other.at - load.at) < SAME_OBJECT_MM for other in earlier)


def _has_solid(city: City, load: Load) -> bool:
    return any(
        thing.solid and abs(place(thing.at_mm) - load.at) < SAME_OBJECT_MM for thing in city.objects
    )


def alternatives(beam: Beam, city: City) -> list[Json]:
    """Other readings of the newest road, if the rig saw it being built."""
    if not city.roads or city.roads[-1].is_entrance or _turn_of(beam[0], city) is None:
        return []
    guesses = {guess["label"]: guess for guess in (*_rivals(beam, city, 10), *_variations(city))}
    return list(guesses.values())[:_MOST_ALTERNATIVES]


def _turn_of(reading: Reading, city: City) -> Turn | None:
    """The turn in which this reading has the newest road being built."""
    for turn in (reading.turn, reading.last):
        if turn and turn.stick and turn.road and turn.road.id == len(city.roads) - 1:
            return turn
    return None


def _rivals(beam: Beam, city: City, within: float) -> Iterator[Json]:
    if city.setting_up or city.roads[-1].is_entrance:
        return
    road = city.roads[-1]
    seen = {(road.start, road.to_height)}
    for reading in beam:
        turn = _turn_of(reading, city)
        if reading.cost > beam[0].cost + within or not (turn and turn.road and turn.move):
            continue
        if (turn.road.start, turn.road.to_height) not in seen:
            seen.add((turn.road.start, turn.road.to_height))
            yield _reading_of(turn.road, road, city)


def _reading_of(road: Road, standing: Road, city: City) -> Json:
    label = "An exit" if road.is_exit else _height_label(road.to_height, road.junction)
    if road.start != standing.start and road.start is not None:
        label += f", on from {road_name(city.roads[road.start])}"
    return _correction(
        label,
        standing,
        start=road.start,
        to_mm=list(road.to_mm),
        height=road.to_height,
        junction=road.junction,
    )


def _variations(city: City) -> Iterator[Json]:
    road = city.roads[-1]
    if road.to_height > 1 and not road.junction and city.supplies[road.player].yellow:
        yield _correction(_height_label(road.to_height, True), road, junction=True)
    for height in (road.from_height + 1, road.from_height - 1):
        if height > 0 and not road.is_exit and (height != road.to_height or road.junction):
            yield _correction(_height_label(height, False), road, height=height, junction=False)
    for end in open_ends(city, road.player):
        shortest, longest = reach_mm(city.sizes, end.to_height, road.to_height)
        apart = abs(place(end.to_mm) - place(road.to_mm))
        if (
            end.id != road.id
            and shortest - _NEARLY_REACHES_MM < apart < longest + _NEARLY_REACHES_MM
        ):
            yield _correction(f"On from {road_name(end)}", road, start=end.id)
    for cars in (len(road.cars) + 1, len(road.cars) - 1):
        if 0 <= cars <= len(road.cars) + city.supplies[road.player].cars:
            yield _correction(count(cars, "car"), road, cars=cars)


def _height_label(height: int, junction: bool) -> str:
    return f"A junction of {height}" if junction else f"{count(height, 'disc')} high"


def _correction(label: str, road: Road, **changes: object) -> Json:
    return button(label, "correct", road=road.id, overrule=True, **changes)
