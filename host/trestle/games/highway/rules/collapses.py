"""A collapse stops play: alarm, then penalty, then rebuilding."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from trestle.sdk import IllegalMove, Move

from .city import City, Collapse, owner_of
from .moves import Blame, Dismiss, Fall, Fallen, Penalty, Rebuilt
from .phrases import refusal, who
from .pieces import Piece, Road
from .turns import pay, resume


def raise_alarm(city: City, fall: Fall, builder: int) -> City:
    offender = builder if fall.player is None else city.seat(fall.player)
    collapse = Collapse("alarm", fall.at_mm, offender, _pieces(city, fall.pieces))
    return replace(city, collapse=collapse)


def settle(city: City, move: Blame | Dismiss | Penalty | Rebuilt) -> City:
    collapse = city.collapse
    if collapse is None:
        raise IllegalMove("no-collapse", "Nothing is down. Play on.")
    if isinstance(move, Rebuilt):
        if collapse.stage == "alarm":
            raise IllegalMove("penalty-first", "Settle the penalty first, even if it is nothing.")
        return resume(replace(city, collapse=None), collapse.player)
    if collapse.stage == "rebuild":
        raise IllegalMove("already-paid", "The penalty is settled. Rebuild the city, or undo.")
    if isinstance(move, Dismiss):
        return replace(city, collapse=None)
    if move.player is not None:
        collapse = replace(collapse, player=city.seat(move.player))
    if isinstance(move, Penalty):
        _check_payments(city, move)
        city, collapse = pay(city, move), replace(collapse, stage="rebuild", paid=move.payments)
    elif move.pieces is not None:
        collapse = replace(collapse, pieces=_pieces(city, move.pieces))
    return replace(city, collapse=collapse)


def _pieces(city: City, fallen: Sequence[Fallen]) -> tuple[Piece, ...]:
    """A road's car may be listed once for each car on it; anything else counts once."""
    pieces: list[Piece] = []
    for piece, times in Counter(entry.piece for entry in fallen).items():
        if piece.kind == "car":
            if not city.road(piece.id).cars:
                raise IllegalMove("no-such-piece", "That road carries no car.")
            pieces += [piece] * min(times, len(city.roads[piece.id].cars))
        else:
            {"road": city.road, "column": city.column, "object": city.object}[piece.kind](piece.id)
            pieces.append(piece)
    return tuple(pieces)


def _check_payments(city: City, penalty: Penalty) -> None:
    supply, payer = city.supplies[penalty.player], who(penalty.player)
    if any(city.seat(payment.to) == penalty.player for payment in penalty.payments):
        raise refusal("cannot-pay", f"{payer}’s own pieces cost {payer} nothing.")
    if (
        sum(payment.grey for payment in penalty.payments) > supply.grey
        or sum(payment.yellow for payment in penalty.payments) > supply.yellow
    ):
        discs = f"{supply.grey} grey and {supply.yellow} yellow"
        raise refusal("cannot-pay", f"{payer} has only {discs} to pay with.")


def propose_penalty(city: City, player: int, pieces: Iterable[Piece]) -> Move:
    """Grey discs go first. Short of discs, the payer deals them out in turn, worst hit first."""
    owners = (owner_of(city, piece) for piece in pieces)
    owed = Counter(owner for owner in owners if owner is not None and owner != player)
    ranked = [owner for owner, _ in owed.most_common()]
    queue = [owner for deal in range(owed.total()) for owner in ranked if owed[owner] > deal]
    if city.settings.flat_penalty:
        queue = queue[:1]
    supply = city.supplies[player]
    grey, yellow = queue[: supply.grey], queue[supply.grey : supply.grey + supply.yellow]
    payments = [
        {"to": owner, "grey": grey.count(owner), "yellow": yellow.count(owner)}
        for owner in sorted({*grey, *yellow})
    ]
    return {"type": "penalty", "player": player, "payments": payments}


def rebuild_order(city: City) -> tuple[Piece, ...]:
    """From the bottom up: objects, columns, then each road with its cars after those under it."""
    columns = sorted((road for road in city.roads if not road.is_exit), key=lambda r: r.to_height)
    order = [Piece("object", thing.id) for thing in city.objects]
    order += [Piece("column", road.id) for road in columns]
    for road in _lowest_first(city.roads):
        order += [Piece("road", road.id), *[Piece("car", road.id)] * len(road.cars)]
    return tuple(order)


def _lowest_first(roads: Sequence[Road]) -> Iterator[Road]:
    beneath: dict[int, set[int]] = {road.id: set() for road in roads}
    for road in roads:
        for crossing in road.crossings:
            upper, lower = road.id, crossing.road
            if crossing.side == "under":
                upper, lower = lower, upper
            beneath[upper].add(lower)
    waiting = {road.id: road for road in roads}
    while waiting:
        # Sloping roads can overlap in a ring; then the one with least to thread past goes first.
        road = min(
            waiting.values(),
            key=lambda r: (len(beneath[r.id] & waiting.keys()), r.from_height + r.to_height),
        )
        yield waiting.pop(road.id)
