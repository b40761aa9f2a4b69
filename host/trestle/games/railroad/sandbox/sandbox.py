"""The dice as they really lie. A visitor rolls them, and the virtual players draw."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Annotated, Literal, NamedTuple

from markupsafe import Markup
from msgspec import Meta, Struct

from trestle.sdk import GameView, IllegalMove, Json, Regions, Templates, decoder
from trestle.sdk.demo import Sandbox, Tap
from trestle.sim.board import VirtualDie

from ..pages.tray import ShownDie
from ..rules import State
from ..rules.dice import FACE_COUNT
from ..sim.party import RailroadParty

_ROLLS_S = (0.8, 1.6)
_THINKING_S, _HURRYING_S = 4.0, 0.9
_render = Templates(Path(__file__).with_name("templates")).render


class DiceTouch(Struct, frozen=True, forbid_unknown_fields=True):
    type: Literal["roll", "turn"]  # by hand, to the next face
    slot: Annotated[int, Meta(ge=0)] | None = None  # with none, all the dice of the next roll


class LyingDie(NamedTuple):
    shown: ShownDie
    motion: str
    since_s: float


_read_touch = decoder(DiceTouch, "something to do with the dice")


class RailroadSandbox(Sandbox):
    def __init__(self, dice: Sequence[VirtualDie], game: GameView, seed: int) -> None:
        self._dice = dice[: len(game.state.dice)]
        self._seats = len(game.players)
        self._seed = seed
        self._random = Random(seed)
        self._party = self._gather()
        self._gave_way = False
        self._waiting: dict[int | None, DiceTouch] = {}  # the latest for each die
        self._did = ""
        self._now_s = 0.0
        self._drawn: tuple[object, Regions] = None, {}

    def act(self, now_s: float, game: GameView, warned: bool) -> Sequence[Tap]:
        self._now_s = now_s
        if self.visited != self._gave_way:
            self._gave_way, self._party, self._did = self.visited, self._gather(), ""
        for touch in self._waiting.values():
            self._handle(touch, game.state)
        self._waiting.clear()
        if self.visited and game.report and game.report.awaiting:
            return ()
        return self._party.act(now_s, game, warned)

    def touch(self, touch: Json) -> None:
        wanted: DiceTouch = _read_touch(touch)
        if (wanted.slot or 0) >= len(self._dice):
            raise IllegalMove("die-not-wanted", f"This game has {len(self._dice)} dice.")
        self._waiting[wanted.slot] = wanted

    def regions(self, game: GameView) -> Regions:
        dice = [self._lying(game.state, slot) for slot in range(len(self._dice))]
        facts = {"dice": dice, "report": game.report, "visited": self.visited, "did": self._did}
        if self._drawn[0] != facts:
            names = ("hint", "pieces", "controls")
            regions: dict[str, Markup] = {name: _render(f"{name}.html", **facts) for name in names}
            self._drawn = facts, regions
        return self._drawn[1]

    def _gather(self) -> RailroadParty:
        """People who know that somebody is waiting to roll draw quickly."""
        thinking_s = _HURRYING_S if self.visited else _THINKING_S
        return RailroadParty(self._dice, self._seats, self._seed, thinking_s)

    def _handle(self, touch: DiceTouch, state: State) -> None:
        self._did = touch.type
        every = state.wanted or state.next_slots or range(len(self._dice))
        for slot in every if touch.slot is None else [touch.slot]:
            die = self._dice[slot]
            if touch.type == "turn":
                die.put_down(die.face % FACE_COUNT + 1)
            else:
                die.roll(self._random.randint(1, FACE_COUNT), self._random.uniform(*_ROLLS_S))

    def _lying(self, state: State, slot: int) -> LyingDie:
        since_s, (motion, face) = self._dice[slot].poses.at(self._now_s)
        return LyingDie(ShownDie(slot, state.dice[slot], face, ""), motion, since_s)
