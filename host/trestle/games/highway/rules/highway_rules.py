"""Tokyo Highway, as the rest of Trestle sees any game."""

from typing import Literal

from trestle.sdk import Cue, IllegalMove, Json, Move, News, Options, Rules, to_json

from . import cues, news, play, tally, turns, warnings
from .building import open_ends
from .city import City
from .crossings import open_sides
from .phrases import in_colours
from .pieces import COLOURS
from .settings import OPTIONS, default_options, read_settings, read_sizes


class HighwayRules(Rules[City]):
    id = "tokyo-highway"
    title = "Tokyo Highway"
    min_players = 2
    max_players = len(COLOURS)
    colours = COLOURS
    options = OPTIONS

    def start(self, player_count: int, options: Options) -> City:
        if not self.min_players <= player_count <= self.max_players:
            raise IllegalMove("player-count", "Tokyo Highway takes 2 to 4 players.")
        settings = read_settings(player_count, options)
        city = City(player_count, settings, read_sizes(options), (settings.supply,) * player_count)
        return city if settings.has_map else tally.with_entrances(city)

    def apply(self, state: City, move: Move) -> City:
        return play.apply(state, move)

    def owner(self, move: Move) -> int | None:
        """The city is shared, and the builder's hands are full: anyone may enter any move."""
        return None

    def scores(self, state: City) -> tuple[int, ...]:
        return state.scores

    def finished(self, state: City) -> bool:
        return state.finished

    def winners(self, state: City) -> tuple[int, ...]:
        return turns.winners(state)

    def status(self, state: City) -> str:
        return news.status(state)

    def whose_turn(self, state: City) -> int | None:
        return state.builders[0] if len(state.builders) == 1 and not state.collapse else None

    def collapse_stage(self, state: City) -> Literal["alarm", "rebuild"] | None:
        return state.collapse.stage if state.collapse else None

    def news(self, before: City, move: Move, after: City) -> News | None:
        return news.announce(before, move, after)

    def cue(self, before: City, move: Move, after: City) -> Cue | None:
        return cues.move_cue(before, move, after)

    def move_text(self, before: City, move: Move, after: City) -> str | None:
        return news.move_text(move, after)

    def warning(self, before: City, move: Move, after: City) -> str | None:
        return warnings.warning(before, move, after)

    def describe(self, state: City) -> Json:
        position = {
            "variant": "missions" if state.settings.missions else "basic",
            "sizes": state.sizes,
            "first": state.first,
            "turn": state.turn,
            "out": state.out,
            "supplies": state.supplies,
            "open_ends": [
                [road.id for road in open_ends(state, seat)] for seat in range(state.players)
            ],
            "roads": state.roads,
            "objects": state.objects,
            "missions": state.claims,
            "collapse": state.collapse,
        }
        described = to_json(position)
        for road in described["roads"]:
            road["open_sides"] = list(open_sides(state, road["id"]))
            for fault in road["faults"]:
                fault["sentence"] = in_colours(fault["sentence"])
        return described


RULES = HighwayRules()


def new_city(players: int, **options: bool | int | str) -> City:
    return RULES.start(players, default_options() | options)
