"""Where the plate and the map disagree, in a sentence. A note never holds up play."""

from collections.abc import Collection, Iterator

from ..rules import City, Road, explain
from ..rules.phrases import count, road_name
from .commands import button, correction
from .following.drawing import counts_cars
from .following.hypothesis import Hypothesis
from .report import Note
from .showing import held_road

_MAY_BE_HIDDEN = 3.0  # a car that came down with its stick is lost in the stick's own weight
_NO_PIECE_G = 60.0  # nobody needs to be told that a phone is not a road


def last_road(hypothesis: Hypothesis, city: City) -> Iterator[Note]:
    roads = hypothesis.city.roads
    if (
        hypothesis.city.finished
        and len(roads) > len(city.roads)
        and not held_road(hypothesis, city)
    ):
        earns = f"earns {count(len(roads[-1].cars), 'car')} and " if roads[-1].cars else ""
        text = f"{road_name(roads[-1])} {earns}ends the game, if it stands."
        yield Note("last_road", text, [button("It stands", "allow")])


def cars(
    hypothesis: Hypothesis, city: City, dismissed: Collection[str], done: int
) -> Iterator[Note]:
    """The builders of the first `done` roads have had time to place their cars."""
    recent = list(zip(hypothesis.spans, city.roads, strict=False))[-2:]
    for span, road in reversed(recent):
        wrong = span.cars > len(road.cars) or (span.cars < len(road.cars) and road.id < done)
        hidden = span.cars < len(road.cars) and span.hidden_car < _MAY_BE_HIDDEN
        wrong = wrong and counts_cars(hypothesis, span) and not hidden
        if wrong and f"cars-{road.id}" not in dismissed:
            yield _car_note(city, road, span.cars)


def _car_note(city: City, road: Road, placed: int) -> Note:
    earned, key = len(road.cars), f"cars-{road.id}"
    reasons = f" ({'; '.join(explain(city, road))})" if earned else ""
    buttons = [button("Leave it", "dismiss", what=key)]
    if not road.is_entrance:
        buttons.insert(0, correction(f"Count {count(placed, 'car')}", road, cars=placed))
    text = f"{road_name(road)} earns {count(earned, 'car')}{reasons}, but carries {placed}."
    return Note("cars_missing" if placed < earned else "cars_extra", text, buttons)


def unexplained_weight(hypothesis: Hypothesis) -> Iterator[Note]:
    masses = hypothesis.masses
    litter = (t for t in hypothesis.loose if not (t.discs or t.before_play or t.ignored))
    off_g = sum(t.g for t in litter if t.g < _NO_PIECE_G and not hypothesis.is_stale(t))
    off_g += sum(stray.load.g for stray in hypothesis.strays if not hypothesis.is_stale(stray))
    unfelt_g = sum(
        span.unfelt_discs * masses.disc_g
        + span.unfelt_stick * (masses.stick_g + len(road.cars) * masses.car_g)
        for span, road in list(hypothesis.roads())[-2 * hypothesis.base.players :]
    )
    least_g = 0.7 * masses.lightest_g
    if off_g - 1.1 * unfelt_g > least_g:
        text = (
            f"{off_g - unfelt_g:.1f} g is on the plate but not on the map. Enter any missing road."
        )
    elif least_g < -off_g < _NO_PIECE_G:
        text = f"{-off_g:.1f} g has left the plate but is still on the map."
    else:
        return
    dismiss = button("Ignore it", "dismiss", what="weight")
    yield Note("unexplained_weight", text, [dismiss])


def lapsed_alarm() -> Note:
    text = "Play went on, so the alarm was dropped. If something did fall, tap “It fell”."
    return Note("alarm_lapsed", text, [button("OK", "dismiss", what="alarm")])
