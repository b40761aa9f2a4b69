"""What happens at a table that is no part of building."""

from collections.abc import Mapping
from dataclasses import replace

from ..rules import Road
from .box import Box, Placed
from .habits import Habits
from .hand import Hand, xy

_CLUTTER_G = {"tweezers": (4, 16), "phone": (140, 230)}
_DRINKS_G = {"glass": (180, 420), "card": (1.5, 12)}
_SIP_SHARE = (0.0, 0.08)
_GUST_G = (0.1, 1.5)
_SLEEVE_G, _SLEEVE_STEP_S = (0.5, 8), 0.12
_MOST_PARKED = 3
_SONG_S, _BETWEEN_SONGS_S = (40, 150), (2, 8)
_MUSIC_AHEAD_S = 30.0


class Asides:
    def __init__(
        self, hand: Hand, box: Box, habits: Habits, roads: Mapping[int, Road], city: list[Placed]
    ) -> None:
        """`city` is the pieces that stand. A nudge moves them."""
        self._hand = hand
        self._box = box
        self._habits = habits
        self._roads = roads
        self._city = city
        self._parked: list[Placed] = []
        self._drink: Placed | None = None
        self._next_song_s = hand.time_s + hand.random.uniform(0, 20)

    def between_turns(self) -> None:
        hand, habits, plate = self._hand, self._habits, self._hand.plate
        for what, chance, shake in (
            ("bump", habits.bumps, plate.bump),
            ("footsteps", habits.walks_by, plate.footsteps),
        ):
            if hand.does(chance):
                self._wait_out(what, shake(hand.time_s))
        if self._city and hand.does(habits.touches):
            self._touch(10)
        if self._city and hand.does(habits.pointing):
            for _ in range(hand.random.randint(2, 5)):
                self._touch(6)
        if self._city and hand.does(habits.nudges):
            self._nudge()
        if hand.does(habits.clutter):
            self._park_or_fetch()
        if hand.does(habits.drinks):
            self._move_drink()

    def during(self, from_s: float, until_s: float) -> None:
        """What the other players and the room do while one player builds."""
        hand, habits, random = self._hand, self._habits, self._hand.random
        from_s = max(from_s, hand.plate.now_s)
        for _ in range(random.randint(1, 3) * hand.does(habits.breath)):
            at_s, at = random.uniform(from_s, until_s), hand.on_plate(hand.off_by(140))
            force_g = hand.force_g(*_GUST_G) * (-1 if hand.does(0.2) else 1)
            hand.disturbed("gust", at_s, hand.plate.gust(at_s, force_g, xy(at)))
        if hand.does(habits.fidget):
            at_s, at = random.uniform(from_s, until_s), hand.near_the_edge()
            hand.disturbed("drumming", at_s, hand.plate.drum(at_s, xy(at)))
        if hand.does(habits.sleeves):
            self._brush(random.uniform(from_s, until_s))
        while habits.music and self._next_song_s < until_s + _MUSIC_AHEAD_S:
            at_s = max(self._next_song_s, hand.plate.now_s)
            end_s = hand.plate.music(at_s, random.uniform(*_SONG_S))
            hand.disturbed("music", at_s, end_s)
            self._next_song_s = end_s + random.uniform(*_BETWEEN_SONGS_S)

    def _wait_out(self, what: str, end_s: float) -> None:
        hand = self._hand
        hand.disturbed(what, hand.time_s, end_s)
        hand.time_s = end_s
        hand.pause(*hand.pace.within_turn_s)

    def _touch(self, most_g: float) -> None:
        hand, began_s = self._hand, self._hand.time_s
        hand.pause(0.15, 0.6)
        touched = hand.random.choice(self._city)
        hand.press("finger", hand.force_g(0.5, most_g), touched, (began_s, hand.time_s))
        hand.pause(0.2, hand.pace.within_turn_s[1])

    def _brush(self, at_s: float) -> None:
        """Somebody reaches in, and the cloth catches on one thing after another."""
        hand = self._hand
        at, to = hand.near_the_edge(), hand.on_plate(hand.off_by(80))
        force_g, catches = hand.force_g(*_SLEEVE_G), hand.random.randint(3, 9)
        end_s = max(
            hand.plate.press(
                at_s + n * _SLEEVE_STEP_S,
                force_g * hand.random.uniform(0.3, 1),
                xy(at + (to - at) * n / catches),
                2 * _SLEEVE_STEP_S,
            )
            for n in range(catches)
        )
        hand.disturbed("sleeve", at_s, end_s)

    def _nudge(self) -> None:
        """An old column shifts, with the ends of its sticks. Half the time it is straightened."""
        hand = self._hand
        column = hand.random.choice([each for each in self._city if each.name == "column"])
        roads = {column.road, *(r.id for r in self._roads.values() if r.start == column.road)}
        carried = [each for each in self._city if each.road in roads and each.name != "column"]
        load = replace(column, g=column.g + sum(each.g for each in carried) / 2)
        by = hand.off_by(3)
        hand.slide(load, load.at + by)
        if hand.does(0.5):
            hand.slide(load.moved(by), load.at)
            return
        for each in (column, *carried):
            self._city[self._city.index(each)] = each.moved(by if each is column else by / 2)

    def _park_or_fetch(self) -> None:
        hand, random = self._hand, self._hand.random
        if hand.does(len(self._parked) / _MOST_PARKED):
            hand.lift(self._parked.pop(random.randrange(len(self._parked))))
            return
        things_g = {name: random.uniform(*span) for name, span in _CLUTTER_G.items()}
        things_g["spare stick"] = self._box.stick_g()
        things_g["spare discs"] = sum(self._box.disc_g() for _ in range(random.randint(1, 4)))
        self._parked.append(Placed(*random.choice(list(things_g.items())), hand.near_the_edge()))
        hand.put(self._parked[-1])

    def _move_drink(self) -> None:
        hand, random, drink = self._hand, self._hand.random, self._drink
        if drink is None:
            name, span = random.choice(list(_DRINKS_G.items()))
            self._drink = Placed(name, random.uniform(*span), hand.near_the_edge())
            hand.put(self._drink)
        elif hand.does(0.3):
            self._drink = replace(drink, at=hand.on_plate(drink.at + hand.off_by(30)))
            hand.slide(drink, self._drink.at)
        else:
            hand.lift(drink)
            hand.pause(0, 4)
            left = 1 - random.uniform(*_SIP_SHARE) * (drink.name == "glass")
            again = Placed(drink.name, drink.g * left, hand.near_the_edge())
            self._drink = again if hand.does(0.7) else None
            if self._drink:
                hand.put(again)
