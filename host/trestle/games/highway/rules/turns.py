"""Laying roads and paying penalties, whose turn comes next, and who wins."""

from collections.abc import Iterable
from dataclasses import replace

from .building import can_build, find_faults
from .city import City, Laid
from .crossings import earned_cars, find_crossings, sides_taken_by
from .moves import Entrance, Extension, Penalty, Retire, RoadPlan
from .pieces import Road, Supply


def judge(city: City, laid: Laid) -> Road:
    """The road that `laid` would add, with its crossings, cars and faults."""
    plan = laid.plan
    road = _bare_road(city, plan)
    passes, agreed = (plan.passes, plan.cars) if isinstance(plan, Extension) else ((), None)
    crossings = tuple(find_crossings(city, road, passes)) if city.settings.has_map else ()
    cars = earned_cars(road, crossings, agreed)[: city.supplies[road.player].cars]
    for index, car_type in enumerate(laid.car_types[: len(cars)]):
        cars[index] = replace(cars[index], type=car_type)
    faults = tuple(find_faults(city, road, crossings, plan))
    if not (crossings or cars or faults):
        return road
    return replace(road, crossings=crossings, cars=tuple(cars), faults=faults)


def _bare_road(city: City, plan: RoadPlan) -> Road:
    new_id = len(city.roads)
    if isinstance(plan, Entrance):
        return Road(new_id, city.seat(plan.player), 1, None, plan.from_mm, plan.to_mm, 0, 1, False)
    start = city.column(plan.start)
    return Road(
        id=new_id,
        player=start.player,
        number=1 + city.roads_built[start.player],
        start=start.id,
        from_mm=start.to_mm,
        to_mm=plan.to_mm,
        from_height=start.to_height,
        to_height=plan.height,
        junction=plan.junction and plan.height > 0,
    )


def lay(city: City, laid: Laid, road: Road) -> City:
    """Add a judged road, and pass the turn on."""
    supplies = list(city.supplies)
    supplies[road.player] = _less(
        supplies[road.player], Supply(len(road.cars), road.grey, road.junction, 1)
    )
    built = replace(
        city,
        history=(*city.history, laid),
        roads=(*city.roads, road),
        taken=city.taken.union(sides_taken_by(city, road)) if road.crossings else city.taken,
        supplies=tuple(supplies),
        out=tuple(seat for seat in city.out if seat != road.player),
        just_out=(),
        turn=(road.player + 1) % city.players,  # usually so, which saves copying the city again
    )
    if built.setting_up:
        entered = {entrance.player for entrance in built.roads}
        return replace(built, turn=min(set(range(city.players)) - entered))
    return _offer_turn(built, _after_newest_road(built))


def _less(supply: Supply, used: Supply) -> Supply:
    # An overruled road can use more than its owner was thought to have.
    return Supply(
        max(supply.cars - used.cars, 0),
        max(supply.grey - used.grey, 0),
        max(supply.yellow - used.yellow, 0),
        max(supply.sticks - used.sticks, 0),
    )


def _after_newest_road(city: City) -> int:
    return _place_in_round(city, city.roads[-1].player) + 1 if city.begun else 0


def _place_in_round(city: City, seat: int) -> int:
    return (seat - city.first) % city.players


def take_the_lead(city: City, player: int, overruled: bool) -> City:
    """Make the builder of the first road the first player.

    Stored mission games hold overruled first roads whose rounds were still counted from Blue.
    Only a mission game's end depends on who was first, so only there is such a road left out.
    """
    if player == city.first or (overruled and city.settings.missions):
        return city
    return replace(city, first=player, first_agreed=False)


def _offer_turn(city: City, start: int) -> City:
    """Offer the turn from that place in the round on. Those who cannot build are out."""
    missions = bool(city.settings.missions)
    last_car_placed = any(supply.cars == 0 for supply in city.supplies)
    gone: list[int] = []
    turn = None
    for place in range(start, start + city.players):
        seat = (city.first + place) % city.players
        if missions:
            if last_car_placed and place >= city.players:
                break
        elif last_car_placed or len(city.out) + len(gone) >= city.players - 1:
            break
        if seat in city.out or city.supplies[seat].cars == 0:
            continue
        if can_build(city, seat):
            turn = seat
            break
        gone.append(seat)
    if turn == city.turn and not gone:
        return city
    return replace(city, turn=turn, out=(*city.out, *gone), just_out=(*city.just_out, *gone))


def pay(city: City, penalty: Penalty) -> City:
    """Move the discs. The turn stays put until `resume`."""
    supplies = list(city.supplies)
    for payment in penalty.payments:
        payer, payee = supplies[penalty.player], supplies[payment.to]
        grey, yellow = min(payment.grey, payer.grey), min(payment.yellow, payer.yellow)
        supplies[penalty.player] = _less(payer, Supply(0, grey, yellow, 0))
        supplies[payment.to] = replace(payee, grey=payee.grey + grey, yellow=payee.yellow + yellow)
    return replace(city, supplies=tuple(supplies), history=(*city.history, penalty))


def resume(city: City, offender: int) -> City:
    """After a penalty the offender may be unable to build, and a rival able to again."""
    if city.setting_up:
        return city
    if offender == city.roads[-1].player and city.just_out:
        # It was still the offender's turn, so nobody after them has had to build yet.
        out = tuple(seat for seat in city.out if seat not in city.just_out)
        return _offer_turn(replace(city, out=out, just_out=()), _after_newest_road(city))
    return city if city.turn is None else _offer_turn(city, _place_in_round(city, city.turn))


def retire(city: City, move: Retire) -> City:
    out = city.out if move.player in city.out else (*city.out, move.player)
    left = replace(city, out=out, just_out=(), history=(*city.history, move))
    if left.turn is None or left.setting_up:
        return left
    return _offer_turn(left, _place_in_round(left, left.turn))


def replay(city: City, history: Iterable[Laid | Penalty | Retire]) -> City:
    """The same game with another past."""
    supplies = (city.settings.supply,) * city.players
    again = City(
        city.players,
        city.settings,
        city.sizes,
        supplies,
        objects=city.objects,
        awards=city.awards,
        first=city.first if city.first_agreed else 0,
        first_agreed=city.first_agreed,
    )
    for event in history:
        if isinstance(event, Laid):
            if isinstance(event.plan, Extension) and not again.begun:
                again = replace(again, first=city.first)
            again = lay(again, event, judge(again, event))
        elif isinstance(event, Penalty):
            again = resume(pay(again, event), event.player)
        else:
            again = retire(again, event)
    return again


def winners(city: City) -> tuple[int, ...]:
    seats = range(city.players)
    if not city.finished:
        return ()
    if city.settings.missions:
        ranks = list(zip(city.scores, city.cars_placed, strict=True))
        return tuple(seat for seat in seats if ranks[seat] == max(ranks))
    # A correction can leave two players with no cars; the earlier one had already won.
    last_cars = {road.player: road.id for road in city.roads if road.cars}
    if done := [seat for seat in seats if city.supplies[seat].cars == 0]:
        return (min(done, key=last_cars.__getitem__),)
    return tuple(seat for seat in seats if seat not in city.out) or city.out[-1:]
