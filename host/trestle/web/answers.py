"""Responses that are not pages."""

from collections.abc import Iterator

import msgspec
from flask import Response

DONE = "", 204
# A picture carries its own styles, and may do nothing else even when opened by itself.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


def as_json(value: object) -> Response:
    # The hook is for numpy's numbers.
    return Response(msgspec.json.encode(value, enc_hook=float), mimetype="application/json")


def as_download(data: str | bytes | Iterator[str], mimetype: str, filename: str) -> Response:
    response = Response(data, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response


def picture_response(svg: str) -> Response:
    return Response(svg, mimetype="image/svg+xml", headers={"Content-Security-Policy": _POLICY})
