"""From a turn's pieces to the road that they make, and how likely a player is to build it."""

import math
from dataclasses import replace

from trestle.games.highway import City, Road, open_ends, preview, reach_mm
from trestle.games.highway.city import Laid
from trestle.games.rules import Move
from trestle.referee.highway.close_calls import agree_with_cars
from trestle.referee.highway.estimates import (
    ANYWHERE_MM2,
    Spot,
    as_json,
    density,
    direction,
    place,
)
from trestle.referee.highway.turn import Stick, Turn

# A ramp whose direction is a guess is stored with this slack, until the players aim it.
UNAIMED_SLACK_MM = 100
AIMED_SLACK_MM = 25
STICK_PLAY_VAR = 3.0**2  # a stick's middle is not quite midway between its columns

_JUNCTION = 3.0
_EACH_DISC_ABOVE = 0.8
_HIDDEN_JUNCTION = 4.0
_BROKEN_RULE = 4.0
_OUT_OF_TURN = 7.0
_SECOND_COPY = 40.0
_WRONG_CAR = 3.0
_FOOT_VAR = 10.0**2
_UNAIMED_VAR = 40.0**2


def span_mm(city: City, from_height: int = 0, to_height: int = 1) -> float:
    return sum(reach_mm(city.sizes, from_height, to_height)) / 2


def unaimed_ramps(city: City) -> list[Road]:
    plans = (step.plan for step in city.history if isinstance(step, Laid))
    return [
        road
        for road, plan in zip(city.roads, plans, strict=True)
        if (road.is_entrance or road.is_exit) and plan.slack_mm == UNAIMED_SLACK_MM
    ]


def aim(city: City, ramp: Road, top: complex, towards: complex) -> Move:
    """The correction that points a ramp at a place. The stick gives the length."""
    foot = as_json(top + span_mm(city) * direction(towards - top))
    ends = {"from_mm": foot, "to_mm": as_json(top)} if ramp.is_entrance else {"to_mm": foot}
    return {"type": "correct", "road": ramp.id, "slack_mm": AIMED_SLACK_MM, "overrule": True} | ends


def survey(turn: Turn, *, over: bool = False) -> Turn:
    """Work out the turn's road and its doubt. Until the turn is `over`, more cars may come."""
    turn = replace(turn, surveyed=True)
    if turn.settled:
        return turn
    if turn.stick is None:
        return replace(turn, move=None, road=None, doubt=_column_doubt(turn))
    if turn.stick.start is None:
        move, accuracy, doubt = _entrance(turn, turn.stick)
    elif turn.discs:
        move, accuracy, doubt = _road(turn, turn.city.roads[turn.stick.start])
    else:
        move, accuracy, doubt = _exit(turn, turn.stick, turn.city.roads[turn.stick.start])
    turn = replace(turn, move=move, road=preview(turn.city, move), road_accuracy=accuracy)
    turn = _with_slack_for_others(turn)
    assert turn.road is not None
    if counts_cars(turn):
        extra = turn.cars - len(turn.road.cars)
        if extra > 0 or (extra and over):
            turn, cost = agree_with_cars(turn, _WRONG_CAR * abs(extra))
            doubt += cost
    assert turn.road is not None
    assert turn.move is not None
    if any(_same(turn.road, other) for other in turn.city.roads):
        doubt += _SECOND_COPY
    for fault in turn.road.faults:
        doubt += _OUT_OF_TURN if fault.code == "out-of-turn" else _BROKEN_RULE
    move = turn.move | {"overrule": True} if turn.road.faults else turn.move
    return replace(turn, move=move, doubt=doubt)


def obvious_doubt(turn: Turn) -> float:
    """The part of an unsurveyed turn's doubt that takes no geometry to find."""
    if turn.settled or turn.stick is None or turn.stick.start is None:
        return 0.0
    start = turn.city.roads[turn.stick.start]
    high_exit = not turn.discs and start.to_height > 1
    return _OUT_OF_TURN * (start.player != turn.city.turn) + _BROKEN_RULE * high_exit


def _with_slack_for_others(turn: Turn) -> Turn:
    """The piece that seems to be in the way may be the one that is drawn out of place."""
    assert turn.road is not None
    assert turn.move is not None
    variances = [
        turn.accuracy_of(piece.id)[1] if piece.kind == "column" else max(turn.accuracy_of(piece.id))
        for fault in turn.road.faults
        if (piece := fault.piece) and piece.kind != "object"
    ]
    slack_mm = _slack_mm(max(turn.road_accuracy) + max(variances, default=0))
    if not variances or slack_mm <= turn.move["slack_mm"]:
        return turn
    move = turn.move | {"slack_mm": slack_mm}
    return replace(turn, move=move, road=preview(turn.city, move))


def _same(road: Road, other: Road) -> bool:
    apart_mm = math.dist(road.to_mm, other.to_mm)
    return road.start == other.start and apart_mm < road.length_mm / 6


def counts_cars(turn: Turn) -> bool:
    """A pad feels too little of the cars on a ramp to count them."""
    if turn.stick is None or turn.road is None:
        return False
    return turn.stick.middle is not None or not (turn.road.is_entrance or turn.road.is_exit)


def _ring(error_mm: float, variance: float, radius_mm: float) -> float:
    """How much likelier a place is for lying on a circle than for lying anywhere."""
    return density(error_mm, variance, 1) * ANYWHERE_MM2 / (math.tau * radius_mm)


def _ring_doubt(error_mm: float, variance: float, radius_mm: float) -> float:
    return -math.log(_ring(error_mm, variance, radius_mm) + 1e-4)


def _column_doubt(turn: Turn) -> float:
    city = turn.city
    if not turn.discs or city.turn is None:
        return 0.0
    if city.setting_up:
        return _BROKEN_RULE * (turn.discs > 1) + _towering(city, turn.discs)
    span, odds = span_mm(city), 0.0
    ends = open_ends(city, city.turn)
    for end in ends:
        error_mm = abs(turn.column.at - place(end.to_mm)) - span
        usual = 1.0 if turn.discs <= end.to_height + 1 else math.exp(-_JUNCTION)
        odds += usual * _ring(error_mm, turn.column.var + 15.0**2, span) / len(ends)
    return -math.log(odds + 0.01) + _towering(city, turn.discs)


def _towering(city: City, discs: int) -> float:
    """Nobody spends discs on a column far above the rest, so such a weight is something else."""
    tallest = max((road.to_height for road in city.roads), default=0)
    return _EACH_DISC_ABOVE * max(discs - tallest - 3, 0)


def _slack_mm(variance: float) -> int:
    return round(min(max(3 * math.sqrt(variance), 10), 40))


def _road(turn: Turn, start: Road) -> tuple[Move, tuple[float, float], float]:
    city, column, start_var = turn.city, turn.column, turn.accuracy_of(start.id)[1]
    span = span_mm(city, start.to_height, turn.discs)
    reach = column.at - place(start.to_mm)
    variance = column.var + start_var + city.sizes.disc_mm**2 / 10
    error_mm = abs(reach) - span
    # The stick's length is one more measurement, unless it plainly disagrees.
    pull_mm = error_mm * column.var / variance if error_mm**2 < 9 * variance else 0.0
    move: Move = {
        "type": "road",
        "start": start.id,
        "to_mm": as_json(column.at - pull_mm * direction(reach)),
        "height": turn.discs,
        "slack_mm": _slack_mm(column.var + start_var),
    }
    doubt = _ring_doubt(error_mm, variance, span) + _towering(city, turn.discs)
    supply = city.supplies[start.player]
    needs_yellow = abs(turn.discs - start.to_height) != 1 or turn.discs == supply.grey + 1
    if needs_yellow and supply.yellow and turn.discs > 1:
        move["junction"] = True
        doubt += _JUNCTION
    leaving = sum(road.start == start.id for road in city.roads)
    if leaving == 1 and not start.junction and start.to_height > 1 and supply.yellow:
        move["from_junction"] = True
        doubt += _HIDDEN_JUNCTION
    return move, (start_var, column.var), doubt


def _entrance(turn: Turn, stick: Stick) -> tuple[Move, tuple[float, float], float]:
    city, top = turn.city, turn.column
    move: Move = {"type": "entrance", "player": city.turn}
    if stick.middle is None:
        foot = top.at + span_mm(city) * direction(top.at)
        move |= {"from_mm": as_json(foot), "to_mm": as_json(top.at), "slack_mm": UNAIMED_SLACK_MM}
        return move, (_UNAIMED_VAR, top.var), 0.0
    towards, error_mm, variance = _ramp(city, top, stick.middle)
    at = top.at + towards * error_mm * top.var / variance
    foot_var = 4 * stick.middle.var + top.var + _FOOT_VAR
    move |= {
        "from_mm": as_json(at + span_mm(city) * towards),
        "to_mm": as_json(at),
        "slack_mm": _slack_mm(foot_var),
    }
    return move, (foot_var, top.var), _ring_doubt(error_mm, variance, span_mm(city) / 2)


def _exit(turn: Turn, stick: Stick, start: Road) -> tuple[Move, tuple[float, float], float]:
    city, top = turn.city, Spot(place(start.to_mm), turn.accuracy_of(start.id)[1])
    if stick.middle is None:
        return _clearest_exit(city, start), (top.var, _UNAIMED_VAR), 0.0
    towards, error_mm, variance = _ramp(city, top, stick.middle)
    foot_var = 4 * stick.middle.var + top.var + _FOOT_VAR
    move = _exit_move(city, start, towards, _slack_mm(foot_var))
    return move, (top.var, foot_var), 1 + _ring_doubt(error_mm, variance, span_mm(city) / 2)


def _ramp(city: City, top: Spot, middle: Spot) -> tuple[complex, float, float]:
    """Which way it points, how much too far its middle is from its top, and that variance."""
    reach = middle.at - top.at
    return direction(reach), abs(reach) - span_mm(city) / 2, top.var + middle.var + STICK_PLAY_VAR


def _exit_move(city: City, start: Road, towards: complex, slack_mm: int) -> Move:
    foot = as_json(place(start.to_mm) + span_mm(city) * towards)
    return {"type": "road", "start": start.id, "to_mm": foot, "height": 0, "slack_mm": slack_mm}


def _clearest_exit(city: City, start: Road) -> Move:
    """A guess that earns as little as possible, so that it never hands out a win."""
    ahead = direction(place(start.to_mm) - place(start.from_mm))
    moves = (
        _exit_move(city, start, ahead * 1j ** (turn / 2), UNAIMED_SLACK_MM)
        for turn in (0, 1, -1, 2, -2, 3, -3)
    )
    return min(moves, key=lambda move: len(preview(city, move).crossings))
