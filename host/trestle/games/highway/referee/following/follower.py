"""Follows the build: a beam of hypotheses, of which the likeliest is kept on the table."""

from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from trestle.sdk import Call, Move, Play, Undo
from trestle.sensing.rig import Rig, default_pieces

from ...rules import City
from ..repair import as_one
from ..sizes import plate_size
from .drawing import draw
from .estimates import Length, Masses, WeightChange
from .handover import hand_over
from .hypothesis import Hypothesis, with_item
from .layout import span_doubt
from .places import Places
from .search import Beam, ranked
from .trail import Trail

# A rig's figures were either measured or guessed: a cost, and how far out masses and length are.
_SETS = ((0.0, 0.05, 0.025), (3.5, 0.3, 0.15))
_LEAST_OPEN_ROADS = 5
_MOST_CHANGES = 400
_MOST_RESTED = 5


class Follower:
    def __init__(self, city: City) -> None:
        masses, length = Masses.of_set(default_pieces(), 0.3), Length(city.sizes.stick_mm, 0.0)
        self._trail = Trail((Hypothesis(city, masses, length, Places.none(), city),))
        self.standing: tuple[Move, ...] = ()  # our moves since the players last had a say
        # Since something was last built. They may be a wreck.
        self.since_calm: list[WeightChange] = []
        self.troubled = False  # so nothing counts as built
        self._calm = self._trail
        self._before_change = self._trail, self._calm, self.since_calm
        self._at_rest: tuple[Hypothesis, Hypothesis] | None = None

    @property
    def beam(self) -> Beam:
        return self._trail.beam

    @property
    def best(self) -> Hypothesis:
        return self.beam[0]

    @property
    def at_rest(self) -> Hypothesis:
        """The likeliest hypothesis, if no more cars are coming and no hand is on the plate."""
        if self._at_rest is None or self._at_rest[0] is not self.best:
            rested = (draw(hypothesis, over=True) for hypothesis in self.beam[:_MOST_RESTED])
            self._at_rest = self.best, min(rested, key=lambda each: each.cost_at_rest)
        return self._at_rest[1]

    def assume(self, rig: Rig, stick_mm: float) -> None:
        plate_mm = plate_size(rig) or self.best.plate_mm
        beam = tuple(
            replace(
                self.best,
                masses=Masses.of_set(rig.pieces, mass_share),
                length=Length(stick_mm, (length_share * stick_mm) ** 2),
                evidence=cost,
                trusts_rig=not cost,
                plate_mm=plate_mm,
            )
            for cost, mass_share, length_share in _SETS
        )
        self._trail = Trail(beam)
        self.note_calm()

    def weigh(self, parts: Sequence[WeightChange], *, again: bool = False) -> None:
        """Take in a change. With `again`, it replaces the one before, of which it is more."""
        if again:
            self._trail, self._calm, self.since_calm = self._before_change
        self._before_change = self._trail, self._calm, self.since_calm
        trail = self._trail
        for change in parts:
            trail = trail.after(change, self.troubled)
        trail = trail.fit_to_show()
        self._trail = replace(trail, beam=_closing_old_roads(trail.beam))
        built = sum(change.load.g for change in parts) > self.best.masses.car_g / 2
        if built and not (self.troubled or parts[0].alarming):
            self._calm, self.since_calm = self._trail, []
        elif len(self.since_calm) < _MOST_CHANGES:
            self.since_calm = [*self.since_calm, *parts]
        else:
            self.since_calm = [as_one(self.since_calm), *parts]

    def note_calm(self) -> None:
        """Whatever may have to be put right comes after this."""
        self._calm, self.since_calm = self._trail, []
        self._before_change = self._trail, self._calm, self.since_calm

    def retell(self, changes: Sequence[WeightChange]) -> None:
        """These changes take the place of those since the last calm."""
        self._trail = self._calm
        if changes:
            self.weigh(changes)
        self.note_calm()

    def calls_for(self, wanted: tuple[Move, ...]) -> list[Call]:
        kept = 0
        while kept < min(len(wanted), len(self.standing)) and wanted[kept] == self.standing[kept]:
            kept += 1
        return [*[Undo()] * (len(self.standing) - kept), *map(Play, wanted[kept:])]

    def confirm(self, move: Move) -> bool:
        """Note that `move` stands, if it is the one that the likeliest hypothesis has next."""
        standing = (*self.standing, move)
        if self.best.moves[: len(standing)] != standing != self.at_rest.moves[: len(standing)]:
            return False
        self.standing = standing
        return True

    def withdraw(self) -> bool:
        """Note that the newest move was struck, if it is one of ours."""
        ours, self.standing = bool(self.standing), self.standing[:-1]
        return ours

    def give_way(
        self, before: City, city: City, vouched: Collection[int] = (), claimed: Collection[int] = ()
    ) -> None:
        """The players have had their say, so all that stands is now beyond doubt."""
        self._revise(lambda hypothesis: hand_over(hypothesis, before, city, vouched, claimed))
        self.standing = ()

    def keep_length(self) -> None:
        self._revise(lambda hypothesis: replace(hypothesis, length_given=True))

    def forget_weight(self) -> None:
        """The players say that what is on the plate and not on the map is no part of the game."""

        def ignoring(hypothesis: Hypothesis) -> Hypothesis:
            loose = tuple(replace(thing, ignored=True) for thing in hypothesis.loose)
            return replace(hypothesis, strays=(), loose=loose)

        self._revise(ignoring)

    def move_column(self, was: complex, at: complex) -> None:
        """The pad under a column has been moved on the map."""

        def moved(hypothesis: Hypothesis) -> Hypothesis:
            places = hypothesis.places
            for key in hypothesis.place_ids():
                if abs(places.at(key) - was) < 5:
                    places = places.pinned(key, at, places.var(key))
            return draw(replace(hypothesis, places=places))

        self._revise(moved)

    def _revise(self, revised: Callable[[Hypothesis], Hypothesis]) -> None:
        def afresh(trail: Trail) -> Trail:
            return Trail(ranked(map(revised, trail.beam)), (), trail.strain)

        self._trail = afresh(self._trail)
        self._calm = afresh(self._calm) if self.since_calm else self._trail
        self._before_change = self._trail, self._calm, self.since_calm


def _closing_old_roads(beam: Beam) -> Beam:
    """A road stays open until its owner has built on from it, with a round to spare."""
    best = beam[0]
    while len(best.city.roads) - len(best.base.roads) > max(
        2 * best.base.players, _LEAST_OPEN_ROADS
    ):
        roads = len(best.base.roads) + 1
        agreed = best.moves_for(roads)
        beam = tuple(_close(each) for each in beam if each.moves_for(roads) == agreed)
        best = beam[0]
    return beam


def _close(hypothesis: Hypothesis) -> Hypothesis:
    index = len(hypothesis.base.roads)
    span = hypothesis.spans[index]
    drawing = span.drawing
    assert drawing is not None
    assert drawing.road is not None
    rise = span.height - drawing.road.from_height
    misfit, length = span_doubt(hypothesis, span, rise, hypothesis.length)
    return replace(
        hypothesis,
        base=drawing.after,
        length=length,
        spans=with_item(hypothesis.spans, index, replace(span, drawing=None, earlier=())),
        closed=(*hypothesis.closed, *drawing.moves),
        evidence=hypothesis.evidence + misfit + drawing.doubt,
        doubt=hypothesis.doubt - misfit - drawing.doubt,
    )
