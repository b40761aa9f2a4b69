"""An Idempotency-Key on the owner's actions. Those at a table commit their keys with the game."""

from collections.abc import Callable
from functools import wraps
from threading import Lock

from flask import Flask, Response, make_response, request
from flask.typing import ResponseReturnValue

from trestle.web.access import caller
from trestle.web.bodies import tap_id
from trestle.web.site import site

_SAFE = {"GET", "HEAD", "OPTIONS"}


def count_keyed_actions_once(app: Flask) -> None:
    one_at_a_time = Lock()

    def once(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
        @wraps(view)
        def answer(**arguments: object) -> ResponseReturnValue:
            asking, transactions = caller(), site().venue.transactions
            key = asking.key_of(f"{request.method} {request.path}", tap_id())
            if key is None or not asking.owner:
                return view(**arguments)
            with one_at_a_time:
                with transactions.begin():
                    kept = transactions.store.taps.answer(key)
                if kept is not None:
                    return Response(kept[3:], int(kept[:3]), mimetype="application/json")
                response = make_response(view(**arguments))
                with transactions.begin():
                    body = response.get_data(as_text=True)
                    transactions.store.taps.add(key, f"{response.status_code}{body}")
                return response

        return answer

    for rule in app.url_map.iter_rules():
        acts = rule.rule.startswith("/api/") and (rule.methods or _SAFE) - _SAFE
        if acts and not rule.endpoint.startswith("tables_api."):
            app.view_functions[rule.endpoint] = once(app.view_functions[rule.endpoint])  # type: ignore[arg-type]
