"""How likely players are to leave pieces standing where a hypothesis has them."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from ...rules import City, open_ends
from .estimates import ANYWHERE_MM2, Length, direction, ring_density
from .hypothesis import Hypothesis, Loose, Span
from .places import NewPlace


class Foot(NamedTuple):
    """Where an entrance's foot is."""

    rarity: float
    outward: float  # these two in stick lengths
    spread: float


FEET = Foot(0.1, 0.93, 0.38), Foot(2.5, 0.0, 0.7)  # most ramps point away from the middle
_FOOT_AREA = 7.0  # square stick lengths, in effect
_FURTHEST_ENTRANCE = 0.85  # stick lengths from the middle, as a rule
_CROWDED, _ASTRAY = 4.0, 3.0
_EACH_DISC_ABOVE = 1.2
_LITTER, _CITY_OBJECT, _MISSION_OBJECT = 3.5, 1.5, 0.0
_OF_DISCS = 0.7
_IN_THE_WAY = 2.5
_FAR_FETCHED, _ABSURD = 1e-4, 4.0
_PLAY_VAR = 6.0**2  # a stick's ends rest anywhere on their columns


def foot_of(place_id: int, top: int, top_at: complex, stick_mm: float, foot: Foot) -> NewPlace:
    away = foot.outward * stick_mm * direction(top_at)
    return NewPlace(place_id, (foot.spread * stick_mm) ** 2, away, beside=top)


def reach_doubt(apart_mm: float, variance: float, length: Length) -> float:
    """Less than nothing if two places are a stick apart."""
    odds = ring_density(apart_mm, variance + length.var + _PLAY_VAR, length.mm) * ANYWHERE_MM2
    return -math.log(odds + _FAR_FETCHED)


def span_doubt(
    hypothesis: Hypothesis, span: Span, rise: int, length: Length
) -> tuple[float, Length]:
    """Also what the span teaches about the length of a stick."""
    apart_mm, variance = hypothesis.places.apart(span.start, span.end)
    expected_mm = length.between(rise * hypothesis.base.sizes.disc_height_mm)
    variance += length.var + _PLAY_VAR
    area_mm2 = _FOOT_AREA * length.mm**2 if span.entrance else ANYWHERE_MM2
    doubt = -math.log(ring_density(apart_mm, variance, expected_mm) * area_mm2 + _FAR_FETCHED)
    doubt += min(max(abs(apart_mm - expected_mm) / math.sqrt(variance) - 5, 0) / 2, _ABSURD)
    if span.entrance:
        doubt += _entrance_doubt(hypothesis, span.end, length)
    if variance - length.var < (length.mm / 6) ** 2:
        length = length.learn(apart_mm - expected_mm, variance)
    return doubt, length


def towering(city: City, discs: int) -> float:
    """Nobody spends discs on a column far above the rest, so such a weight is something else."""
    if discs < 5:
        return 0.0
    tallest = max((road.to_height for road in city.roads), default=0)
    return _EACH_DISC_ABOVE * max(discs - tallest - 3, 0)


def litter_cost(city: City, before_play: bool) -> float:
    """Of putting down something that is no part of a road."""
    if not before_play:
        return _LITTER
    return _MISSION_OBJECT if city.settings.missions else _CITY_OBJECT


def doubt_loose(hypothesis: Hypothesis, city: City, length: Length) -> tuple[Loose, ...]:
    """A column with no stick is the next road's, or else only spare discs."""
    doubted, newer = [], 0
    for thing in reversed(hypothesis.loose):
        doubt = _overhang(hypothesis, thing.place)
        if thing.discs:
            if city.setting_up:
                odds = _entrance_odds(hypothesis, thing, length, newer + len(city.roads))
            else:
                since = newer + len(hypothesis.spans) - max(thing.spans, city.players)
                odds = (
                    _column_odds(hypothesis, city, thing, length) * 0.12**since if since < 4 else 0
                )
            spare = (
                litter_cost(city, thing.before_play) + _OF_DISCS + _in_the_way(hypothesis, thing)
            )
            doubt += towering(city, thing.discs) - math.log(odds + math.exp(-spare))
            doubt += _CROWDED * is_taken(hypothesis, thing.place)
            newer += 1
        elif not thing.ruler or len(hypothesis.spans) > thing.spans:
            doubt += _in_the_way(hypothesis, thing) + _LITTER * thing.ruler
        doubted.append(thing if doubt == thing.doubt else replace(thing, doubt=doubt))
    return tuple(reversed(doubted))


def _in_the_way(hypothesis: Hypothesis, thing: Loose) -> float:
    """People park things near the edge, and stand buildings clear of the entrances."""
    at, (width_mm, depth_mm) = hypothesis.places.at(thing.place), hypothesis.plate_mm
    blur_mm = math.sqrt(hypothesis.places.var(thing.place))
    if thing.before_play and thing.g > hypothesis.masses.lightest_g:
        return _IN_THE_WAY * (abs(at) + blur_mm < 0.6 * hypothesis.length.mm)
    outward = 2 * max((abs(at.real) + blur_mm) / width_mm, (abs(at.imag) + blur_mm) / depth_mm)
    return _IN_THE_WAY * min(max((0.75 - outward) / 0.2, 0.0), 1.0)


def is_taken(hypothesis: Hypothesis, place_id: int) -> bool:
    """Whether an older column stands there already."""
    places, least_mm = hypothesis.places, hypothesis.base.sizes.disc_mm
    at, means, rows = places.at(place_id), places.means, places.rows
    columns = [span.end for span in hypothesis.spans if span.height]
    for other in columns + [thing.place for thing in hypothesis.loose if thing.discs]:
        if other < place_id and abs(means[rows[other]] - at) < least_mm:
            apart_mm, variance = places.apart(other, place_id)
            if apart_mm + math.sqrt(variance) / 2 < least_mm:
                return True
    return False


def _overhang(hypothesis: Hypothesis, place_id: int) -> float:
    """Nothing stands beyond the edge."""
    at, (width_mm, depth_mm) = hypothesis.places.at(place_id), hypothesis.plate_mm
    beyond_mm = max(abs(at.real) - width_mm / 2, abs(at.imag) - depth_mm / 2)
    if beyond_mm < 0:
        return 0.0
    return min(beyond_mm**2 / (hypothesis.places.var(place_id) + 15.0**2) / 2, 5.0)


def _entrance_odds(hypothesis: Hypothesis, thing: Loose, length: Length, others: int) -> float:
    if thing.discs > 1 or others >= hypothesis.base.players:
        return 0.0
    return math.exp(
        -_entrance_doubt(hypothesis, thing.place, length) - _ASTRAY * (not thing.entrance)
    )


def _entrance_doubt(hypothesis: Hypothesis, top: int, length: Length) -> float:
    places = hypothesis.places
    doubt = max(abs(places.at(top)) / length.mm - _FURTHEST_ENTRANCE, 0) ** 2 / 0.25**2 / 2
    for other in hypothesis.spans[: hypothesis.base.players]:
        if other.end == top:
            break
        apart_mm, variance = places.apart(top, other.end)
        doubt += _CROWDED * (apart_mm + 2 * math.sqrt(variance) < length.mm / 2)
    return doubt


def _column_odds(hypothesis: Hypothesis, city: City, column: Loose, length: Length) -> float:
    if city.turn is None:
        return 0.0
    shares = {(city.turn + 1) % city.players: 0.05, city.turn: 1.0}
    if len(city.roads) < 2 * city.players:  # whoever has not built yet may be next
        waiting = [road.player for road in city.roads[: city.players] if road.id not in city.starts]
        shares |= {player: 1 / len(waiting) for player in waiting}
    odds = 0.0
    for player, share in shares.items():
        ends = open_ends(city, player)
        for end in ends:
            apart_mm, variance = hypothesis.places.apart(hypothesis.spans[end.id].end, column.place)
            usual = 1.0 if column.discs <= end.to_height + 1 else 0.05
            doubt = reach_doubt(apart_mm, variance + 10.0**2, length)
            odds += share * usual * math.exp(-doubt) / len(ends)
    return odds
