"""The air around a table: its dice, and what the boards there can hear of them."""

import itertools
import random

from trestle.sim.board.die import VirtualDie
from trestle.sim.board.godice import VirtualGoDice
from trestle.sim.board.pixels import VirtualPixels


class VirtualRadio:
    """Radios with different seeds make dice with different ids."""

    def __init__(self, seed: int = 0, loss: float = 0.0) -> None:
        self.loss = loss  # the share of packets that a board misses
        self.now_s = 0.0  # the furthest that any of its boards has run
        self.strangers = 0  # phones and the like, each advertising as often as a die
        self.dice: list[VirtualDie] = []
        self._serials = itertools.count(random.Random(seed).getrandbits(31))

    def add_pixels(self, face: int = 1, generation: str = "2024-11") -> VirtualPixels:
        die = VirtualPixels(self._address(), face, lambda: self.now_s, generation)
        self.dice.append(die)
        return die

    def add_godice(self, face: int = 1) -> VirtualGoDice:
        die = VirtualGoDice(self._address(), face, lambda: self.now_s)
        self.dice.append(die)
        return die

    def _address(self) -> bytes:
        return b"\xd0\x1e" + next(self._serials).to_bytes(4)
