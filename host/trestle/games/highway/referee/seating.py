"""Whose entrance is whose. The plate cannot tell, but the order of the first round can."""

from collections.abc import Collection

from trestle.sdk import Move

from ..rules import City


def seating_for(city: City, entrance_id: int, claimed: Collection[int]) -> Move | None:
    """The move that makes it the turn of that entrance's owner, if it is not already.

    Whoever begins takes the first seat, unless the players have said otherwise.
    """
    order = _built_from(city)
    if entrance_id in order or entrance_id >= city.players:
        return None
    owners = _owners(city)
    known = {road: owners[road] for road in claimed}
    seats = _seats(city, [*order, entrance_id], known)
    return None if seats in (None, owners) else {"type": "seating", "owners": seats}


def claim(city: City, entrance_id: int, player: int, claimed: Collection[int]) -> Move:
    """The move that gives a player that entrance. The others keep their order of play."""
    owners = _owners(city)
    known = {road: owners[road] for road in claimed if owners[road] != player}
    seats = _seats(city, _built_from(city), known | {entrance_id: player})
    if seats is None:
        swapped = {player: owners[entrance_id], owners[entrance_id]: player}
        seats = [swapped.get(owner, owner) for owner in owners]
    return {"type": "seating", "owners": seats}


def _owners(city: City) -> list[int]:
    return [road.player for road in city.roads[: city.players]]


def _built_from(city: City) -> list[int]:
    """The entrances, in the order of their first roads."""
    starts = (start for start in city.starts if start is not None and start < city.players)
    return list(dict.fromkeys(starts))


def _seats(city: City, order: list[int], known: dict[int, int]) -> list[int] | None:
    """An owner for each entrance, with play passing from seat to seat, if there can be one."""
    owners, players = _owners(city), city.players
    for first in range(city.first, city.first + players):
        seats = {road: (first + turn) % players for turn, road in enumerate(order)}
        agreed = all(seats.setdefault(road, seat) == seat for road, seat in known.items())
        if not agreed or len(set(seats.values())) < len(seats):
            continue
        for road, owner in enumerate(owners):
            if owner not in seats.values():
                seats.setdefault(road, owner)
        free = (seat for seat in range(players) if seat not in list(seats.values()))
        return [seats[road] if road in seats else next(free) for road in range(len(owners))]
    return None
