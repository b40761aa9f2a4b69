"""One stream for several pages of one browser, which allows only six connections to a host."""

from collections.abc import Callable
from math import inf
from time import monotonic

from flask import Blueprint, Response, abort, current_app, request
from werkzeug.exceptions import HTTPException

from trestle.refusals import Refusal
from trestle.web.frames import GONE, PageFrame
from trestle.web.site import site
from trestle.web.streams import FEEDS, HEARTBEAT_S, Listener, event

MOST_PAGES = 100
_LAG_S = 0.016

blueprint = Blueprint("shared_stream", __name__)


@blueprint.get("/streams")
def streams() -> Response:
    """Each `page` is the address of a page's own stream. Events are [its index, its update]."""
    addresses = request.args.getlist("page")
    if len(addresses) > MOST_PAGES:
        abort(400, f"One browser can have up to {MOST_PAGES} live pages.")
    pages = [_SharingPage(address) for address in addresses]
    listener = Listener(None, _LAG_S)

    def changes() -> bytes:
        updates = [(index, page.update()) for index, page in enumerate(pages)]
        listener.patience_s = min((page.patience_s for page in pages), default=HEARTBEAT_S)
        return b"".join(event(each) for each in updates if each[1])

    return site().streams.open(listener, changes)


class _SharingPage:
    """Asks the page's own route, as this caller, so that it sees just what it would see alone."""

    def __init__(self, address: str) -> None:
        path, _, query = address.partition("?")
        if not (address.isascii() and path.endswith("/stream")):
            abort(400, "That is not the address of a page's stream.")
        feeds: list[tuple[Listener, Callable[[], PageFrame]]] = []
        self._environ = {**request.environ, "PATH_INFO": path, "QUERY_STRING": query, FEEDS: feeds}
        with current_app.request_context(self._environ):
            try:
                current_app.preprocess_request()
                current_app.dispatch_request()
            except (Refusal, HTTPException):
                feeds.clear()  # the page loads again, and shows why
        self._listener, self._current = feeds[0] if feeds else (Listener(""), lambda: GONE)
        self._shown: PageFrame | None = None
        self._looked_s = -inf
        self.patience_s = HEARTBEAT_S

    def update(self) -> object:
        """Any table's change wakes the stream, but a page is drawn no more often than if alone."""
        own = self._listener
        rest_s = own.patience_s if own.table_id == "" else own.lag_s
        if (early_s := self._looked_s + rest_s - monotonic()) > 0:
            self.patience_s = early_s
            return None
        self._looked_s, self.patience_s = monotonic(), own.patience_s
        with current_app.request_context(self._environ):
            frame = self._current()
        update, self._shown = frame.update_from(self._shown), frame
        return update
