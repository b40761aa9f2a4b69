"""Giving the entrances to other seats, and saying who begins."""

from collections.abc import Mapping
from dataclasses import replace

from msgspec import structs

from trestle.sdk import IllegalMove

from .city import City, Laid
from .moves import Entrance, Payment, Penalty, Retire, Seating
from .phrases import count
from .turns import pay, replay


def reseat(city: City, move: Seating) -> City:
    """Penalties, retirements and awards were counted to a highway, so they go with it."""
    seats = _new_seats(city, move)
    if move.first is not None:
        city = replace(city, first=city.seat(move.first), first_agreed=True)
    elif city.begun:
        city = replace(city, first=seats[city.first])
    city = replace(city, awards=tuple(replace(a, player=seats[a.player]) for a in city.awards))
    history = [_moved(event, seats) for event in city.history]
    collapse = city.collapse
    if collapse is None:
        return replay(city, history)
    collapse = replace(collapse, player=seats[collapse.player], paid=_paid(collapse.paid, seats))
    if collapse.stage == "alarm":
        return replace(replay(city, history), collapse=collapse)
    # Its penalty is paid, but the turn stays put until the city is rebuilt.
    unfinished = Penalty(collapse.player, collapse.paid)
    return replace(pay(replay(city, history[:-1]), unfinished), collapse=collapse)


def _new_seats(city: City, move: Seating) -> dict[int, int]:
    """For each seat, the one that takes its place."""
    owners = [road.player for road in city.roads if road.is_entrance]
    if len(move.owners) != len(owners) or len(set(move.owners)) != len(owners):
        sentence = f"The map has {count(len(owners), 'entrance')}. Name a different owner for each."
        raise IllegalMove("one-each", sentence)
    seats = dict(zip(owners, map(city.seat, move.owners), strict=True))
    gains = sorted(set(move.owners) - set(owners))
    seats |= dict(zip(gains, sorted(set(owners) - set(move.owners)), strict=True))
    return {seat: seats.get(seat, seat) for seat in range(city.players)}


def _moved(event: Laid | Penalty | Retire, seats: Mapping[int, int]) -> Laid | Penalty | Retire:
    if isinstance(event, Penalty):
        return Penalty(seats[event.player], _paid(event.payments, seats))
    if isinstance(event, Retire):
        return Retire(seats[event.player])
    if isinstance(event.plan, Entrance):
        return replace(event, plan=structs.replace(event.plan, player=seats[event.plan.player]))
    return event


def _paid(payments: tuple[Payment, ...], seats: Mapping[int, int]) -> tuple[Payment, ...]:
    return tuple(structs.replace(payment, to=seats[payment.to]) for payment in payments)
