"""A board's light, buzzer and button."""

from collections import deque
from collections.abc import Callable
from types import SimpleNamespace

_KEPT_CHANGES = 256


class VirtualPanel:
    """`light` and `sound` hold the latest changes, as the time and whether it came on."""

    def __init__(self, clock: Callable[[], float], stall: Callable[[float], None]) -> None:
        self.write_s = 0.0  # long, for a light on a radio chip that is dead
        self._stall = stall
        self.light: deque[tuple[float, bool]] = deque(maxlen=_KEPT_CHANGES)
        self.sound: deque[tuple[float, bool]] = deque(maxlen=_KEPT_CHANGES)
        self._clock = clock
        self._released_s = 0.0

    def press(self, seconds: float = 0.3) -> None:
        self._released_s = self._clock() + seconds

    def pin(self, _gpio: int | str, *_modes: int) -> SimpleNamespace:
        def value(level: bool | None = None) -> bool:
            if level is not None:
                self._stall(self.write_s)
                self.light.append((self._clock(), level))
            return self._clock() >= self._released_s  # the button joins its pin to ground

        return SimpleNamespace(value=value)

    def pwm(self, _pin: object, *, freq: int, duty_u16: int) -> SimpleNamespace:
        return SimpleNamespace(duty_u16=lambda duty: self.sound.append((self._clock(), duty > 0)))
