"""What the devices API answers with."""

import msgspec
from flask import Response

DONE = "", 204


def as_json(value: object) -> Response:
    # The hook is for numpy's numbers.
    return Response(msgspec.json.encode(value, enc_hook=float), mimetype="application/json")


def as_download(data: str | bytes, mimetype: str, filename: str) -> Response:
    response = Response(data, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response
