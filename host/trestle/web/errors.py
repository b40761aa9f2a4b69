"""Every failure as a code and a sentence: JSON for programs, a page for people."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from trestle.refusals import Busy, Forbidden, NotFound, Refusal, StorageFailed


class HttpRefusal(Refusal):
    """A refusal by the web layer itself, which knows its status."""

    def __init__(self, status: int, code: str, sentence: str) -> None:
        super().__init__(code, sentence)
        self.status = status


_STATUS_OF_KIND: dict[type, int] = {NotFound: 404, Forbidden: 403, Busy: 503, StorageFailed: 503}
_STATUS_OF_CODE = {
    "malformed": 400,
    "player-count": 400,
    "unknown-game": 400,
    "too-large": 413,
    "too-fast": 429,
}
_HTTP_ERRORS = {
    404: ("not-found", "There is nothing at this address."),
    405: ("wrong-method", "This address does not take that method."),
    500: ("internal", "Something went wrong in Trestle. The host's terminal has the details."),
}
_HEADINGS = {403: "Not allowed", 404: "End of the line", 429: "One moment", 503: "One moment"}


def install_error_handlers(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(HTTPException, _failed)


def _refused(error: Refusal) -> Response:
    if isinstance(error, HttpRefusal):
        status = error.status
    elif error.code.startswith("bad-"):
        status = 400
    else:
        status = _STATUS_OF_KIND.get(type(error)) or _STATUS_OF_CODE.get(error.code, 409)
    return _answer(status, error.code, error.sentence)


def _failed(error: HTTPException) -> Response:
    status = error.code or 500
    response = _answer(status, *_HTTP_ERRORS.get(status, ("malformed", str(error.description))))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _answer(status: int, code: str, sentence: str) -> Response:
    if request.path.startswith("/api/"):
        response = jsonify(code=code, sentence=sentence)
    else:
        heading = _HEADINGS.get(status, "That did not work")
        response = make_response(
            render_template("shell/error.html", heading=heading, sentence=sentence)
        )
    response.status_code = status
    if status in (429, 503):
        response.headers["Retry-After"] = "2"
    elif status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
