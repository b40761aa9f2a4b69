"""One line about each move, for the screen."""

from collections import Counter

from trestle.sdk import Move, News
from trestle.sdk.cues import seats_listed

from .city import City
from .collapses import propose_penalty
from .moves import Payment
from .phrases import OBJECT_NAMES, count, explain, piece_name, road_name, who
from .pieces import Piece
from .turns import winners


def status(city: City) -> str:
    if city.collapse:
        alarm = city.collapse.stage == "alarm"
        return "Collapse!" if alarm else f"{who(city.collapse.player)} is rebuilding"
    if city.turn is None:
        won = winners(city)
        return " and ".join(map(who, won)) + (" wins" if len(won) == 1 else " share the win")
    if city.setting_up:
        return _awaited_entrances(city)
    if not city.begun:
        return f"{who(city.turn)} begins" if city.first_agreed else "Anyone may begin"
    last_round = any(supply.cars == 0 for supply in city.supplies)
    return f"{'Last round: ' if last_round else ''}{who(city.turn)} to build"


def _awaited_entrances(city: City) -> str:
    if not city.roads:
        return "Everyone builds an entrance"
    seats = city.builders
    return f"{seats_listed(seats)} {'build their entrances' if seats[1:] else 'builds an entrance'}"


def payment_text(player: int, payments: tuple[Payment, ...]) -> str:
    parts = []
    for payment in payments:
        discs = [count(payment.grey, "disc")] * bool(payment.grey)
        discs += [count(payment.yellow, "yellow disc")] * bool(payment.yellow)
        if discs:
            parts.append(f"{' and '.join(discs)} to {who(payment.to)}")
    return f"{who(player)} pays {', '.join(parts) or 'nothing'}"


def proposal_text(city: City) -> str:
    """What the pieces that are marked as fallen would cost."""
    assert city.collapse
    player = city.collapse.player
    payments = propose_penalty(city, player, city.collapse.pieces)["payments"]
    return payment_text(player, tuple(Payment(**payment) for payment in payments))


def announce(before: City, move: Move, after: City, aloud: bool = False) -> News | None:
    headline = _headline(before, move, after)
    if headline is None:
        return None
    sentences = [headline.text, *consequences(before, move, after, aloud)]
    return News(headline.kind, ". ".join(sentences) + ".", headline.player)


def consequences(before: City, move: Move, after: City, aloud: bool) -> list[str]:
    """The missions that a move completed, and whom it put out."""
    sentences = []
    if move["type"] != "seating":  # that only hands missions on
        sentences += [
            f"{label}: {count(points, 'point') if aloud else f'+{points}'} for {who(player)}"
            for player, label, points in _missions_gained(before, after)
        ]
    if gone := [who(seat) for seat in after.just_out if seat not in before.out]:
        if not after.settings.missions:
            sentences.append(
                f"{' and '.join(gone)} cannot build, and {'are' if gone[1:] else 'is'} out"
            )
        elif not after.finished:
            sentences.append(f"{' and '.join(gone)} can build no more")
    return sentences


def move_text(move: Move, after: City) -> str | None:
    """For a move whose news does not say what Undo would take back."""
    match move["type"]:
        case "entrance" | "road" | "tally":
            road = after.roads[-1]
            cars = f", with {count(len(road.cars), 'car')}" if road.cars and after.begun else ""
            return road_name(road) + cars
        case "car-type":
            return f"The shape of a car on {road_name(after.roads[move['road']])}"
        case "collapse":
            return "The collapse"
        case "dismiss":
            return "Calling off the alarm"
        case "rebuilt":
            return "The end of the rebuilding"
        case "blame":
            return "The last change to " + ("what fell" if "pieces" in move else "who is to blame")
        case "seating":
            return "The change to whose entrance is whose, or who began"
        case "sizes":
            return "The sizes of the pieces"
    return None


def _headline(before: City, move: Move, after: City) -> News | None:
    match move["type"]:
        case "entrance" | "road" | "tally":
            return _road_news(after)
        case "correct":
            road = after.roads[move["road"]]
            text = f"Corrected: {road_name(road)} carries {count(len(road.cars), 'car')}"
            return News("correction", text, road.player)
        case "seating":
            return _seating_news(before, after)
        case "remove":
            road = before.roads[-1]
            return News("correction", f"Taken away: {road_name(road)}", road.player)
        case "object":
            return News("object", f"On the map: {OBJECT_NAMES[move['kind']]}")
        case "remove-object":
            return News("object", f"Taken away: {piece_name(before, Piece('object', move['id']))}")
        case "car-type" if after.scores != before.scores:
            road = after.roads[move["road"]]
            return News("mission", f"Shape noted for a car on {road_name(road)}", road.player)
        case "award":
            award = after.awards[-1]
            # Braces would be read as a place for a name.
            label = award.label.replace("{", "(").replace("}", ")")
            text = f"{who(award.player)} is awarded {count(award.points, 'point')}: {label}"
            return News("mission", text, award.player)
        case "retire":
            return News("out", f"{who(move['player'])} retires", move["player"])
        case "collapse" if after.collapse:
            return News("collapse", "Collapse! Play has stopped", after.collapse.player)
        case "penalty" if after.collapse:
            offender = after.collapse.player
            return News("penalty", payment_text(offender, after.collapse.paid), offender)
        case "dismiss":
            return News("resume", "Nothing fell. Play on")
        case "rebuilt":
            return News("resume", "The city stands again. Play on")
    return None


def _seating_news(before: City, after: City) -> News | None:
    """Until the first road, the colours on the map say enough."""
    if not after.begun:
        return None
    pairs = zip(before.roads[: before.players], after.roads, strict=False)
    if moved := sorted(now.player for was, now in pairs if was.player != now.player):
        return News("correction", f"Corrected: {seats_listed(moved)} change highways")
    if after.first != before.first:
        return News("correction", f"Corrected: {who(after.first)} began", after.first)
    return None


def _road_news(city: City) -> News:
    road = city.roads[-1]
    name = who(road.player)
    if road.is_entrance:
        return News("road", f"{name} opens an entrance", road.player)
    if road.cars and not city.settings.has_map:
        return News("cars", f"{name} places {count(len(road.cars), 'car')}", road.player)
    if road.cars:
        text = f"{name} places {count(len(road.cars), 'car')}: {', '.join(explain(city, road))}"
        return News("cars", text, road.player)
    if road.is_exit:
        return News("road", f"{name} builds an exit", road.player)
    noun = "junction" if road.junction else "column"
    return News("road", f"{name} builds to a {noun} of {road.to_height}", road.player)


def _missions_gained(before: City, after: City) -> list[tuple[int, str, int]]:
    def tally(city: City) -> Counter[tuple[int, str, int]]:
        return Counter(
            (claim.player, claim.label, claim.points)
            for claim in city.claims
            if claim.mission not in ("car", "award")
        )

    return list((tally(after) - tally(before)).elements())
