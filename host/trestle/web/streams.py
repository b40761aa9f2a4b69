"""Server-sent event streams.

A change only wakes the streams that watch it. Each then looks at the newest state on its own
thread, so a slow reader skips states and holds up nobody.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from threading import Event, Lock
from time import monotonic

import msgspec
from flask import Response, request, stream_with_context

from trestle.play.table_view import TableView
from trestle.sdk import News
from trestle.web.cookies import TOKEN_COOKIE
from trestle.web.errors import HttpRefusal
from trestle.web.frames import PageFrame
from trestle.web.limits import Limits, is_local

HEARTBEAT_S = 5.0
NEWS_KEPT = 256  # for a reader that has fallen behind
# A browser allows six connections to a host. Past this many streams its pages share one.
OWN_STREAMS = 3
# In a request's environment: the list that takes a page's feed, in place of a stream of its own.
FEEDS = "trestle.feeds"
_BEAT = b"event: beat\ndata: {}\n\n"
_FALL = b"event: fall\ndata: {}\n\n"


@dataclass(eq=False)
class Listener:
    table_id: str | None  # None hears every table, and "" none
    lag_s: float = 0  # waited after a change, so that others go first and a burst is sent once
    patience_s: float = HEARTBEAT_S  # the longest time between two looks
    news: deque[tuple[TableView, News]] | None = None  # collected only if given
    is_tv: bool = False
    forewarned: bool = False  # of a fall, which it has yet to pass on
    woken: Event = field(default_factory=Event)
    browser: tuple[str | None, str | None] | None = None  # a page's address and token
    has_left: Callable[[], bool] = lambda: False


def event(data: object, name: str | None = None) -> bytes:
    heading = f"event: {name}\n".encode() if name else b""
    return b"%sdata: %s\n\n" % (heading, msgspec.json.encode(data))


class Streams:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = Lock()
        # Tuples, replaced whole, so that `announce` reads them without the lock.
        self._listeners: dict[str | None, tuple[Listener, ...]] = {}
        self._open_from: Counter[str] = Counter()
        self._closed = Event()
        # Python runs one thread at a time anyway, and a crowd of them would starve the links.
        self._in_turn = Lock()

    def announce(self, view: TableView, news: tuple[News, ...]) -> None:
        """Runs on the thread that changed the table."""
        for listener in self._listeners.get(view.id, ()) + self._listeners.get(None, ()):
            if listener.news is not None:
                listener.news.extend((view, item) for item in news)
            listener.woken.set()

    def forewarn(self, table_id: str) -> None:
        """A TV raises the alarm at once, and waits for neither the referee nor the disk."""
        for listener in self._listeners.get(table_id, ()):
            if listener.is_tv:
                listener.forewarned = True
                listener.woken.set()

    def wake_all(self) -> None:
        """For a change to the venue that no table announces."""
        for listeners in list(self._listeners.values()):
            for listener in listeners:
                listener.woken.set()

    def close(self) -> None:
        self._closed.set()
        self.wake_all()

    def page(self, listener: Listener, current: Callable[[], PageFrame]) -> Response:
        if FEEDS in request.environ:
            request.environ[FEEDS].append((listener, current))
            return Response()
        listener.browser = browser = request.remote_addr, request.cookies.get(TOKEN_COOKIE)
        everyone = [each for group in list(self._listeners.values()) for each in group]
        others = sum(each.browser == browser and not each.has_left() for each in everyone)
        crowded = {"crowded": True} if browser[1] and others >= OWN_STREAMS else {}
        shown: PageFrame | None = None

        def changes() -> bytes:
            nonlocal shown
            frame = current()
            update, shown = frame.update_from(shown), frame
            return event(update | crowded) if update else b""

        return self.open(listener, changes)

    def open(self, listener: Listener, changes: Callable[[], bytes]) -> Response:
        """`changes` returns the events since it was last called, if there are any."""
        address = request.remote_addr or ""
        listener.has_left = request.environ.get("waitress.client_disconnected", listener.has_left)
        response = Response(
            stream_with_context(self._run(listener, changes)),
            mimetype="text/event-stream",
            headers={"X-Accel-Buffering": "no"},
        )
        self._admit(listener, address)
        response.call_on_close(lambda: self._dismiss(listener, address))
        return response

    def _run(self, listener: Listener, changes: Callable[[], bytes]) -> Iterator[bytes]:
        beat_due_s = 0.0
        while True:
            # Cleared before looking, so that a change made meanwhile wakes it again.
            listener.woken.clear()
            if self._closed.is_set() or listener.has_left():
                return
            if listener.forewarned:
                listener.forewarned = False
                yield _FALL
            with self._in_turn if listener.lag_s else nullcontext():
                chunk = changes()
            if chunk or monotonic() >= beat_due_s:
                yield chunk or _BEAT
                beat_due_s = monotonic() + HEARTBEAT_S
            changed = listener.woken.wait(min(listener.patience_s, beat_due_s - monotonic()))
            if changed and listener.lag_s:
                self._closed.wait(listener.lag_s)

    def _admit(self, listener: Listener, address: str) -> None:
        with self._lock:
            if self._open_from.total() >= self._limits.streams:
                raise HttpRefusal(503, "busy", "Too many pages are open. Close one and try again.")
            limit = self._limits.streams_per_address
            if self._open_from[address] >= limit and not is_local(address):
                raise HttpRefusal(503, "busy", f"One device can have up to {limit} live pages.")
            self._open_from[address] += 1
            others = self._listeners.get(listener.table_id, ())
            self._listeners[listener.table_id] = (*others, listener)

    def _dismiss(self, listener: Listener, address: str) -> None:
        with self._lock:
            self._open_from -= Counter([address])
            listeners = self._listeners[listener.table_id]
            if others := tuple(each for each in listeners if each is not listener):
                self._listeners[listener.table_id] = others
            else:
                del self._listeners[listener.table_id]
