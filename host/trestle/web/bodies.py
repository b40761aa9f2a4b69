"""Reading what a request brings."""

from typing import TypeVar

import msgspec
from flask import request
from werkzeug.exceptions import RequestEntityTooLarge

from trestle.web.errors import HttpRefusal
from trestle.web.limits import MAX_BODY_BYTES

MAX_TAP_CHARS = 64
Shape = TypeVar("Shape")


def read_bytes(limit_bytes: int) -> bytes:
    request.max_content_length = limit_bytes
    try:
        return request.get_data()
    except RequestEntityTooLarge:
        sentence = f"That is too large. The limit here is {limit_bytes:,} bytes."
        raise HttpRefusal(413, "too-large", sentence) from None


def read(shape: type[Shape]) -> Shape:
    """The body as JSON of that shape. No body at all is read as an empty object."""
    try:
        return msgspec.json.decode(read_bytes(MAX_BODY_BYTES) or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HttpRefusal(400, "malformed", f"The request cannot be read: {error}.") from None


def tap_id() -> str | None:
    tap = request.headers.get("Idempotency-Key")
    if tap and len(tap) > MAX_TAP_CHARS:
        sentence = f"An Idempotency-Key can have up to {MAX_TAP_CHARS} characters."
        raise HttpRefusal(400, "malformed", sentence)
    return tap


def whole_number(name: str, default: int, low: int, high: int) -> int:
    """A number from the query string."""
    number = request.args.get(name, type=int) if name in request.args else default
    if number is None or not low <= number <= high:
        raise HttpRefusal(400, "malformed", f"{name} must be a whole number from {low} to {high}.")
    return number
