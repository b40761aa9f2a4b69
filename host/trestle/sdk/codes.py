"""Codes that give everyone the same dice."""

from abc import ABC, abstractmethod
from datetime import date
from typing import Generic

from trestle.sdk.rules import Options, State

CODE_OPTION = "code"
_LAST_DATE_S = 2**34  # Windows has no local time for much later


class Codes(ABC, Generic[State]):
    """Rules that have these also have a text option `code`, which is empty for fresh dice."""

    fixes: tuple[str, ...] = ()  # the other options that a code sets

    @abstractmethod
    def options(self, code: str) -> Options:
        """Those options, and `code` in its one right spelling. Raises IllegalMove for a typo."""

    @abstractmethod
    def of(self, state: State) -> str | None:
        """The code that the game began with; or else None, until it has been played to its end."""

    @abstractmethod
    def daily(self, day: date) -> str:
        """The same on every host, and in every release."""

    def foreseen(self, state: State) -> frozenset[int]:
        """The seats that changed their play after an undo had shown them the dice to come."""
        return frozenset()


def day_of(date_s: float) -> date:
    """In the host's time zone."""
    return date.fromtimestamp(min(date_s, _LAST_DATE_S))


def challenge_day(codes: Codes | None, options: Options, started_s: float) -> date | None:
    """The day whose challenge a game is. On a later day, the same code is only a code."""
    day, code = day_of(started_s), options.get(CODE_OPTION)
    return day if codes and code and code == codes.daily(day) else None
