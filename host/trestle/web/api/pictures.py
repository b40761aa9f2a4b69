"""A game's picture as a response."""

from flask import Response

# A picture carries its own styles, and may do nothing else even when opened by itself.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


def picture_response(svg: str) -> Response:
    return Response(svg, mimetype="image/svg+xml", headers={"Content-Security-Policy": _POLICY})
