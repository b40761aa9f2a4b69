"""Packs the converters' words into batches, and watches each converter's health."""

from struct import pack_into
from time import ticks_diff

from micropython import const

from .clock import Clock
from .health import Health
from .hx711 import CHANNEL_SHIFT, RING_WORDS, Hx711, WordRing
from .outbox import Outbox

_BATCH_BYTES = const(54 * 6)
_MAX_OFFSET = const(0xFFFF)
_SETTLING_WORDS = const(4)
_SILENT_MS = const(100)
_FIRST_WORD_MS = const(600)  # at 10 samples/s a chip takes 400 ms to settle
_WINDOW_MS = const(1000)
_SLOW_HZ = const(40)
_RAILS = (0x7FFFFF, 0x800000)


class Channel:
    def __init__(self, number: int, chip: Hx711, health: Health, now_ms: int) -> None:
        self.chip = chip
        self.words = 0  # in this window
        self.counts = -1
        self.changed = False
        self.settling = 0
        self._number = number
        self._health = health
        self._ever_heard = False
        self._words_seen = self._heard_ms = self._patience_ms = 0
        self._window_ms: int | None = None  # when we began counting its words
        self._reset(now_ms)

    def watch(self, now_ms: int) -> None:
        if self.words == self._words_seen:
            if now_ms - self._heard_ms >= self._patience_ms:
                self._report_silence()
                self._health.count("cell_resets")
                self._reset(now_ms)
            return
        self._heard_ms = now_ms
        self._ever_heard = True
        if self._window_ms is not None and now_ms - self._window_ms < _WINDOW_MS:
            self._words_seen = self.words
            return
        if self._window_ms is not None:
            period_ms = (now_ms - self._window_ms) // self.words
            self._patience_ms = max(_SILENT_MS, 3 * period_ms)
            self._judge(self.words * 1000 // (now_ms - self._window_ms))
        self._window_ms = now_ms
        self.words = self._words_seen = 0
        self.changed = False

    def _reset(self, now_ms: int) -> None:
        self.chip.reset()
        self.settling = _SETTLING_WORDS
        self.words = self._words_seen = 0
        self._heard_ms = now_ms
        self._patience_ms = _FIRST_WORD_MS
        self._window_ms = None

    def _report_silence(self) -> None:
        if self._ever_heard:
            self._report("cell_silent", "has stopped answering. Look for a loose wire.")
        else:
            self._report("cell_absent", "has never answered. Check its power, DOUT and PD_SCK.")

    def _judge(self, rate_hz: int) -> None:
        if not self.changed and self.counts in _RAILS:
            self._report("cell_saturated", "is at the end of its range. Check the cell's wires.")
        elif not self.changed:
            self._report("cell_stuck", "repeats one value. Check its DOUT wire and its supply.")
        elif rate_hz < _SLOW_HZ:
            text = f"gives {rate_hz} samples/s, too few to hear a fall. Tie its RATE pin high."
            self._report("cell_slow", text)
        else:
            self._health.clear(self)

    def _report(self, code: str, text: str) -> None:
        text = f"The HX711 on channel {self._number} {text}"
        self._health.report(self, code, text, channel=self._number)


class Cells:
    def __init__(
        self, wiring: list[tuple[int, int, int]], clock: Clock, batches: Outbox, health: Health
    ) -> None:
        self._clock = clock
        self._batches = batches
        self._health = health
        self._ring = WordRing()
        # A record is packed as seven bytes, and the next one overwrites the last of them.
        self._batch = memoryview(bytearray(_BATCH_BYTES + 1))
        self._channels = [
            Channel(number, Hx711(number, pins, self._ring), health, clock.now_ms())
            for number, pins in enumerate(wiring)
        ]

    def collect(self) -> None:
        now_ms = self._clock.now_ms()
        head = self._ring.head
        while self._ring.tail != head:
            self._pack_batch(head)
        if self._ring.lost:
            self._health.counters["words_lost"] = self._ring.lost
        for channel in self._channels:
            channel.watch(now_ms)

    def stop(self) -> None:
        for channel in self._channels:
            channel.chip.stop()

    def _pack_batch(self, head: int) -> None:
        ring, channels, batch = self._ring, self._channels, self._batch
        ticks, words, tail = ring.ticks, ring.words, ring.tail
        t_ms = self._clock.ms_at(ticks[tail])
        start = self._clock.ticks_at(t_ms)
        size = 0
        while tail != head and size < _BATCH_BYTES:
            offset = ticks_diff(ticks[tail], start) // 100
            if offset > _MAX_OFFSET:
                break
            word = words[tail]
            tail = (tail + 1) % RING_WORDS
            if not word & 1:  # a chip raises its data line on the 25th pulse
                self._health.count("words_rejected")
                continue
            number, counts = word >> CHANNEL_SHIFT, word >> 1 & 0xFFFFFF
            channel = channels[number]
            channel.words += 1
            if counts != channel.counts:
                channel.counts = counts
                channel.changed = True
            if channel.settling:
                channel.settling -= 1
                continue
            pack_into("<BHI", batch, size, number, offset, counts)
            size += 6
        ring.tail = tail
        if size:
            self._batches.add(t_ms, batch[:size])
