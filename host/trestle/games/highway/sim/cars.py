"""The ways in which cars get onto their roads, or fail to."""

from dataclasses import replace

from ..rules import Road
from .box import Box, Placed
from .habits import Habits
from .hand import Hand


class Cars:
    def __init__(self, hand: Hand, box: Box, habits: Habits, city: list[Placed]) -> None:
        self._hand = hand
        self._box = box
        self._habits = habits
        self._city = city
        self._late: list[tuple[int, Placed]] = []  # each with the road after which it is placed
        self._unearned: list[Placed] = []

    def place(self, road: Road, cars: tuple[Placed, ...], laid_s: float) -> None:
        hand, habits, waiting = self._hand, self._habits, list(cars)
        if waiting and hand.does(habits.car_on_stick):
            with hand.meanwhile(laid_s - 0.1):
                self._put(waiting.pop())
        if waiting and hand.does(habits.forgotten_cars):
            waiting.pop()
        if waiting and hand.does(habits.late_cars):
            due = road.id + hand.random.randint(1, 2)
            self._late += [(due, car) for car in waiting]
        elif len(waiting) > 1 and hand.does(habits.cars_together):
            began_s = hand.time_s
            for car in waiting:
                with hand.meanwhile(began_s + hand.random.uniform(0, 0.15)):
                    self._put(car)
        else:
            for car in waiting:
                if hand.does(habits.fumbles):
                    dropped = replace(car, at=hand.on_plate(car.at + hand.off_by(25)))
                    hand.put(dropped)
                    hand.lift(dropped)
                self._put(car)
        if not road.is_entrance and hand.does(habits.wrong_car):
            self._unearned.append(self._box.car_for(road))
            hand.put(self._unearned[-1])

    def put_right(self, after_road: float) -> None:
        """Somebody notices the cars that are missing by now, and those that were not earned."""
        for due, car in list(self._late):
            if due <= after_road:
                self._late.remove((due, car))
                self._put(car)
        for car in list(self._unearned):
            if car.piece.id < after_road:
                self._unearned.remove(car)
                self._hand.lift(car)

    def _put(self, car: Placed) -> None:
        self._hand.put(car)
        self._city.append(car)
