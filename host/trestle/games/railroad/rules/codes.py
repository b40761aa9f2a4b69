"""Dice codes: all the chance of one game, and the rules that it was played by.

A short code holds a seed from which the dice follow. A long one lists dice that came from
somewhere else. Both are a row of digits, each with a base of its own, and the first digit is the
variant. Codes outlive releases, so no order or derivation here may change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from math import prod
from typing import NamedTuple

from trestle.sdk import Codes, IllegalMove, Options

from .arcade import EXPANSIONS
from .chance import LOTS, SEEDS, lot
from .dice import FACE_COUNT, Die
from .goals import GOAL_KEYS, RANDOM_GOAL
from .spelling import length_for, mistyped, spell, unspell
from .state import Setup, State

Rounds = tuple[tuple[int, ...], ...]  # each round's faces, by slot
Cards = tuple[str | None, ...]

_CARDS = (None, *"ABCDEFGHIJKL")
_LEFT_TO_CHANCE = ("galactic-invaders", "rainbow")  # which place a solo player's marks
_DAY_STRIDE = 165_902_235  # odd, so that no two days share a seed
_ROLL_SEEDS = 1024  # few, since the first roll shows its seed while the code is still secret


class Variant(NamedTuple):
    expansion: str
    core: str
    ruleset: str
    loops: str

    @classmethod
    def of(cls, setup: Setup) -> "Variant":
        leaflet = setup.leaflet and setup.expansion.die is not None
        core = "challenge" if setup.challenge else "base"
        return cls(setup.expansion.id, core, "leaflet" if leaflet else "publisher", setup.loops)

    @property
    def setup(self) -> Setup:
        expansion = EXPANSIONS[self.expansion](leaflet=self.ruleset == "leaflet")
        return Setup(expansion, self.core == "challenge", self.loops)


_VARIANTS = tuple(
    Variant(expansion, core, ruleset, loops)
    for expansion in ("none", "pluck-man", "tetromino", "galactic-invaders", "rainbow")
    for core in ("base", "challenge")
    for ruleset in (("publisher",) if expansion == "none" else ("publisher", "leaflet"))
    for loops in ("path", "trail")
)
_ROOM_FOR_VARIANTS = 64
_SHORT = (_ROOM_FOR_VARIANTS, SEEDS)
_GOALS = (len(_CARDS),) * len(GOAL_KEYS)


@dataclass(frozen=True)
class DiceCode:
    text: str
    variant: Variant
    cards: Cards  # none outside Challenge, and None for one that chance deals
    rounds: Rounds
    chance: int  # the state's seed
    roll_seed: int = 0  # which gives that chance in a game that does not know its code

    @property
    def options(self) -> Options:
        cards = self.cards or (None,) * len(GOAL_KEYS)
        goals = {key: card or RANDOM_GOAL for key, card in zip(GOAL_KEYS, cards, strict=True)}
        return {**self.variant._asdict(), **goals, "code": self.text}

    def faces(self, round_number: int, slots: Sequence[int]) -> tuple[int, ...]:
        return tuple(self.rounds[round_number - 1][slot] for slot in slots)


def short_code(variant: Variant, cards: Cards, seed: int) -> DiceCode:
    setup, digits = variant.setup, [_VARIANTS.index(variant), seed]
    rounds = tuple(
        tuple(1 + lot("die", *digits, number, slot) % FACE_COUNT for slot in range(len(setup.dice)))
        for number in range(1, setup.expansion.rounds + 1)
    )
    roll_seed = lot("seed", *digits) % _ROLL_SEEDS
    chance = lot(roll_seed, *(rounds[0][slot] for slot in setup.turns[1].slots))
    named = [_CARDS.index(card) for card in cards] if any(cards) else []
    text = _written([*digits, *named], (*_SHORT, *_GOALS) if named else _SHORT)
    return DiceCode(text, variant, cards, rounds, chance, roll_seed)


def _long_code(variant: Variant, cards: Cards, rounds: Rounds, chance: int) -> DiceCode:
    dice = variant.setup.dice
    digits = [_VARIANTS.index(variant), *map(_CARDS.index, cards)]
    for faces in rounds:
        digits += (_picture(die, face) for die, face in zip(dice, faces, strict=True))
    digits += [chance] if variant.expansion in _LEFT_TO_CHANCE else []
    return DiceCode(_written(digits, _long_bases(variant)), variant, cards, rounds, chance)


@lru_cache(maxsize=256)
def read_code(typed: str) -> DiceCode:
    number, length = unspell(typed)
    if number % _ROOM_FOR_VARIANTS >= len(_VARIANTS):
        raise IllegalMove("bad-code", "That dice code has a slip in it, or needs a newer Trestle.")
    variant = _VARIANTS[number % _ROOM_FOR_VARIANTS]
    goals = len(GOAL_KEYS) if variant.core == "challenge" else 0
    if length <= length_for(prod((*_SHORT, *_GOALS))):
        _, seed, *named = _digits(number, (*_SHORT, *_GOALS))
        code = short_code(variant, tuple(_CARDS[each] for each in named[:goals]), seed)
    else:
        setup, digits = variant.setup, iter(_digits(number, _long_bases(variant))[1:])
        cards = tuple(_CARDS[next(digits)] for _ in range(goals))
        rounds = tuple(
            tuple(_numbers(die)[next(digits)] for die in setup.dice)
            for _ in range(setup.expansion.rounds)
        )
        code = _long_code(variant, cards, rounds, next(digits, 0))
    if code.text != spell(number, length):  # it has a length or digits that no game's code has
        raise mistyped()
    return code


def coded_dice() -> IllegalMove:
    return IllegalMove("coded-dice", "This game's dice come from its code, and cannot be changed.")


class RailroadCodes(Codes[State]):
    fixes = (*Variant._fields, *GOAL_KEYS)

    def options(self, code: str) -> Options:
        return read_code(code).options

    def of(self, state: State) -> str | None:
        if state.setup.code or state.phase != "over":
            return state.setup.code or None
        if "code" not in state.memo:
            state.memo["code"] = _code_of_finished(state)
        return str(state.memo["code"])

    def daily(self, day: date) -> str:
        return _written([0, day.toordinal() * _DAY_STRIDE % SEEDS], _SHORT)

    def foreseen(self, state: State) -> frozenset[int]:
        return state.foreseen


def _code_of_finished(state: State) -> str:
    setup, chance = state.setup, state.seed or 0
    turns = zip(setup.turns, (*state.past, state.faces), strict=True)
    by_round = {turn.round: faces for turn, faces in turns if turn.round}
    rounds = tuple(tuple(face or 0 for face in faces) for faces in by_round.values())
    cards = tuple(goal.card for goal in state.sheets[0].cards)
    listed = _long_code(Variant.of(setup), cards, rounds, chance)
    if state.secret is not None:
        short = short_code(listed.variant, setup.cards, state.secret)
        unchanged = _long_code(listed.variant, cards, short.rounds, chance)
        if (unchanged.text, short.chance) == (listed.text, chance):
            return short.text
    return listed.text


def _numbers(die: Die) -> list[int]:
    """One face number for each different picture."""
    return [die.faces.index(face) + 1 for face in dict.fromkeys(die.faces)]


def _picture(die: Die, number: int) -> int:
    return list(dict.fromkeys(die.faces)).index(die.faces[number - 1])


def _long_bases(variant: Variant) -> list[int]:
    setup = variant.setup
    return [
        _ROOM_FOR_VARIANTS,
        *(_GOALS if setup.challenge else ()),
        *[len(_numbers(die)) for die in setup.dice] * setup.expansion.rounds,
        *([LOTS] if variant.expansion in _LEFT_TO_CHANCE else []),
    ]


def _written(digits: Sequence[int], bases: Sequence[int]) -> str:
    number = sum(digit * prod(bases[:place]) for place, digit in enumerate(digits))
    return spell(number, length_for(prod(bases)))


def _digits(number: int, bases: Sequence[int]) -> list[int]:
    return [number // prod(bases[:place]) % base for place, base in enumerate(bases)]
