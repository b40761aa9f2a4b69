"""Serving the app with waitress, on a thread."""

import select
import socket
from threading import Thread
from typing import Any, Self

from flask import Flask
from waitress.server import create_server

from trestle.web.limits import MAX_PHOTO_BYTES, MAX_STREAMS
from trestle.web.site import EXTENSION, Site

# Every stream holds a thread; these are what is left for taps and pages.
_SPARE_THREADS = 24
# A phone that left the room would otherwise hold its stream for a quarter of an hour.
_GIVE_UP_MS = 120_000
# On Windows, waitress falls back on select(), which takes 512 sockets. Elsewhere, paho and
# pyserial use select() too, which fails once a descriptor's number passes 1023.
_CONNECTIONS = 700 if hasattr(select, "poll") else 500
_SETTINGS: dict[str, Any] = {
    "threads": MAX_STREAMS + _SPARE_THREADS,
    "connection_limit": _CONNECTIONS,
    "asyncore_use_poll": True,
    "channel_request_lookahead": 1,  # so that a stream learns that its page has closed
    "channel_timeout": 20,  # a browser's idle connections count against the limit
    "cleanup_interval": 5,
    "outbuf_high_watermark": 64_000,  # past this a stream waits, and so skips states
    "max_request_header_size": 32_000,
    # Above the app's own limits, whose refusals are clearer.
    "max_request_body_size": MAX_PHOTO_BYTES + 4_000_000,
    "log_socket_errors": False,  # phones vanish all the time
    "ident": "Trestle",
}


class WebServer:
    def __init__(self, bind: str, port: int) -> None:
        """Takes the port at once, or raises OSError. Port 0 is any free one."""
        family = socket.AF_INET6 if ":" in bind else socket.AF_INET
        self._socket = socket.create_server((bind, port), family=family)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux, where connections inherit it
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _GIVE_UP_MS)
        self.port: int = self._socket.getsockname()[1]
        self._channels: dict[int, Any] = {}
        self._running: tuple[Any, Site, Thread] | None = None

    def start(self, app: Flask) -> None:
        server = create_server(app, self._channels, sockets=[self._socket], **_SETTINGS)
        thread = Thread(target=server.run, name="web", daemon=True)
        self._running = server, app.extensions[EXTENSION], thread
        thread.start()

    def close(self) -> None:
        if self._running:
            (server, site, thread), self._running = self._running, None
            site.streams.close()
            # Sockets close on the loop's own thread. The trigger stays for the workers to pull.
            server.trigger.pull_trigger(lambda: self._hang_up(server))
            server.task_dispatcher.shutdown()
            # The loop ends with its last channel. It may do so before this pull has returned,
            # so the trigger is closed here and not there.
            server.trigger.pull_trigger(self._channels.clear)
            thread.join()
            server.close()
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @staticmethod
    def _hang_up(server: Any) -> None:
        server.del_channel()
        for channel in list(server.active_channels.values()):
            channel.handle_close()
