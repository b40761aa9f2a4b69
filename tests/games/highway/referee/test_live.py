"""The referee at a real table: firmware, protocol, log and restarts."""

import pytest

from trestle.games.highway.rules import default_options
from trestle.games.highway.sim import Hands, plan_game
from trestle.play.access import OWNER

pytestmark = pytest.mark.slow


class Game:
    def __init__(self, evening, collapses=()):
        self.evening = evening
        self.plate = evening.add_plate()
        evening.start("tokyo-highway", ["Ann", "Bo"])
        self.plan = plan_game(11, 2, default_options(), self.plate.rig)
        self.hands = Hands(self.plan, self.plate, 11, collapses)
        self.entered = 0

    @property
    def city(self):
        return self.evening.game.state

    def play_until(self, condition):
        def step():
            game, table = self.evening.game, self.evening.table
            for tap in self.hands.act(self.evening.now_s, game.state, game.report):
                self.entered += tap.body["type"] == "road"
                (table.play if tap.kind == "play" else table.command)(OWNER, tap.body)
            return condition()

        self.evening.advance_until(step, within_s=120)


def shapes(city):
    return [(road.start, road.to_height, len(road.cars)) for road in city.roads]


def mind(report):
    """Less what depends on samples arriving, which they do only a moment after a restart."""
    rebuild = report["rebuild"] and report["rebuild"] | {"weight": None}
    return report | {"following": None, "rebuild": rebuild}


def test_a_restart_at_any_stage_leaves_the_referee_of_the_same_mind(evening):
    game = Game(evening, collapses=[2])
    for stage in ("building", "provisional", "alarm", "rebuild"):
        game.play_until(lambda stage=stage: evening.report[stage])
        before = game.city, mind(evening.report)
        evening.restart_host()
        assert (game.city, mind(evening.report)) == before
    game.play_until(lambda: len(game.city.roads) == 4)
    assert shapes(game.city) == shapes(game.plan.final)[:4]
    assert game.entered == 0


def test_play_goes_on_by_hand_while_a_cell_is_dead_and_is_followed_again_after(evening):
    game = Game(evening)
    game.play_until(lambda: len(game.city.roads) == 2)
    game.plate.plant("dead", 1, evening.now_s + 3, evening.now_s + 28)
    game.play_until(lambda: not evening.report["following"])
    game.play_until(lambda: evening.report["following"])
    game.play_until(lambda: evening.report["provisional"])
    entered, built = game.entered, len(game.city.roads)
    game.play_until(lambda: len(game.city.roads) == built + 1)
    assert game.entered == entered > 0
    assert shapes(game.city)[:built] == shapes(game.plan.final)[:built]
