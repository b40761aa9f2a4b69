"""What a node says and hears without a screen: a light, a buzzer and a button. All are optional."""

from time import ticks_diff, ticks_ms

from machine import PWM, Pin
from micropython import const

from .health import Health

_FLASH_MS = const(500)
_PAUSE_FLASHES = const(3)
# By problem, the likeliest cause first. With none of these, one flash means that no host answers.
_FLASHES = (("bad_settings", 6), ("cell_", 4), ("no_bluetooth", 5))
_LINK_FLASHES = (("wifi_password", 3), ("broker_refused", 3), ("no_wifi", 2), ("wifi_", 2))
_BUZZ_HZ = const(4000)
_BEEP_MS = const(150)
_BEEPS = const(3)
_CLICK_MS = const(50)
_SLOW_LIGHT_MS = const(20)
_STEADY_STEPS = const(2)  # a contact bounces


def _working_light(led: int | str) -> Pin | None:
    """A Pico's is on the radio chip. If that is dead, each write blocks in trying to start it."""
    light = Pin(led, Pin.OUT)
    light.value(0)  # which may have to start a good chip too
    before = ticks_ms()
    light.value(0)
    return light if ticks_diff(ticks_ms(), before) < _SLOW_LIGHT_MS else None


class Panel:
    def __init__(
        self, led: int | str | None, buzzer: int | None, button: int | None, health: Health
    ) -> None:
        self.presses = 0
        self.pressed_ms = 0
        self._health = health
        self._led = None if led is None else _working_light(led)
        self._button = None if button is None else Pin(button, Pin.IN, Pin.PULL_UP)
        self._buzzer = None
        if buzzer is not None:
            self._buzzer = PWM(Pin(buzzer), freq=_BUZZ_HZ, duty_u16=0)
        self._lit = self._sounding = self._alarm = False
        self._down = True  # one that is stuck, or held at power-on, is no press
        self._changed_steps = 0
        self._flashes = self._flashes_from_ms = 0
        self._beeps_from_ms = self._beeps_until_ms = 0

    def hear_alarm(self, alarm: bool, now_ms: int) -> None:
        if alarm and not self._alarm:
            self._beeps_from_ms, self._beeps_until_ms = now_ms, now_ms + 2 * _BEEP_MS * _BEEPS
        self._alarm = alarm

    def step(self, now_ms: int, host_answers: bool) -> bool:
        """Whether the button has just been pressed."""
        pressed = self._read_button()
        if pressed:
            self.presses += 1
            self.pressed_ms = self._beeps_from_ms = now_ms
            self._beeps_until_ms = now_ms + _CLICK_MS
        beeping = (now_ms - self._beeps_from_ms) // _BEEP_MS % 2 == 0
        self._sound(now_ms < self._beeps_until_ms and beeping)
        if self._led:
            self._light(self._is_lit(now_ms, host_answers))
        return pressed

    def stop(self) -> None:
        self._sound(False)
        self._light(False)

    def _read_button(self) -> bool:
        changed = self._button is not None and self._down == bool(self._button.value())
        self._changed_steps = self._changed_steps + 1 if changed else 0
        if self._changed_steps < _STEADY_STEPS:
            return False
        self._down, self._changed_steps = not self._down, 0
        return self._down

    def _is_lit(self, now_ms: int, host_answers: bool) -> bool:
        if now_ms - self._flashes_from_ms >= (self._flashes + _PAUSE_FLASHES) * _FLASH_MS:
            # Only between groups, so that each can be counted.
            self._flashes, self._flashes_from_ms = self._count_flashes(host_answers), now_ms
        halves = (now_ms - self._flashes_from_ms) * 2 // _FLASH_MS
        return not self._flashes or (halves % 2 == 1 and halves < 2 * self._flashes)

    def _count_flashes(self, host_answers: bool) -> int:
        for start, flashes in _FLASHES if host_answers else _FLASHES + _LINK_FLASHES:
            for problem in self._health.problems.values():
                if str(problem["code"]).startswith(start):
                    return flashes
        return 0 if host_answers else 1

    def _light(self, lit: bool) -> None:
        if self._led and lit != self._lit:  # a Pico's is on the radio chip, and slow to reach
            self._lit = lit
            self._led.value(lit)

    def _sound(self, sounding: bool) -> None:
        if self._buzzer and sounding != self._sounding:
            self._sounding = sounding
            self._buzzer.duty_u16(32768 if sounding else 0)
