"""Which stickers belong on the die in each slot."""

from trestle.games.railroad.rules import DICE
from trestle.games.railroad.rules.dice import BASE_DICE, CHALLENGE_DICE, Die

_CORE = [tuple(dict.fromkeys(pair)) for pair in zip(BASE_DICE, CHALLENGE_DICE, strict=True)]
_ARCADE = tuple(die for die in DICE.values() if die not in (*BASE_DICE, *CHALLENGE_DICE))

STICKERS: tuple[tuple[Die, ...], ...] = (*_CORE, _ARCADE)
