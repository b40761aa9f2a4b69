"""People playing Tokyo Highway on a weighing plate."""

from collections.abc import Sequence
from random import Random

from trestle.sdk import GameView
from trestle.sdk.demo import Tap
from trestle.sensing.rig import Rig
from trestle.sim.plate import VirtualPlate

from ..referee.report import HighwayReport
from . import Hands, habits_named, plan_game

_ROAD_TAPS = ("entrance", "road", "correct", "remove")


class HighwayParty:
    def __init__(
        self,
        plate: VirtualPlate,
        rig: Rig,
        game: GameView,
        seed: int,
        collapses: Sequence[int],
        habits: Sequence[str] = (),
    ) -> None:
        """`collapses` are the roads after which somebody knocks something down."""
        self.entered_by_hand = 0
        random, players = Random(seed), len(game.players)
        chosen = habits_named(habits).for_one_game(random)
        first = random.randrange(players) if chosen.any_seat else 0
        self.plan = plan_game(seed, players, game.options, rig, chosen, first)
        self._hands = Hands(self.plan, plate, seed, tuple(collapses), chosen)

    @property
    def done(self) -> bool:
        return self._hands.done

    def act(self, now_s: float, game: GameView, warned: bool) -> Sequence[Tap]:
        taps = self._hands.act(now_s, game.state, game.report or HighwayReport())
        self.entered_by_hand += sum(tap.body.get("type") in _ROAD_TAPS for tap in taps)
        return taps
