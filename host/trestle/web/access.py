"""Who is asking: a browser by its cookies, a program by its bearer token."""

import re
import secrets
from urllib.parse import urlencode

from flask import Blueprint, redirect, request
from werkzeug import Response

from trestle.play.access import Caller
from trestle.web.cookies import OWNER_COOKIE, TOKEN_COOKIE
from trestle.web.errors import HttpRefusal
from trestle.web.site import site

_COOKIE_LIFE_S = 400 * 24 * 3600  # the longest that browsers allow
_TOKEN = re.compile(r"[!-~]{16,128}")

blueprint = Blueprint("access", __name__)


def owner_link(base_url: str, owner_token: str) -> str:
    return f"{base_url.rstrip('/')}/owner?{urlencode({'token': owner_token})}"


def caller() -> Caller:
    scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        cookies = request.cookies
        return site().venue.caller(
            _well_formed(cookies.get(TOKEN_COOKIE)), _well_formed(cookies.get(OWNER_COOKIE))
        )
    if token := _well_formed(bearer.strip()):
        return site().venue.caller(token, token)
    raise HttpRefusal(401, "bad-token", "A bearer token has 16 to 128 visible ASCII characters.")


def require_owner() -> Caller:
    asking = caller()
    asking.must_be_owner()
    return asking


@blueprint.get("/owner")
def become_owner() -> Response:
    """Trades the link for a cookie, and redirects so that the token leaves the address bar."""
    token = _well_formed(request.args.get("token"))
    if not (token and site().venue.caller(None, token).owner):
        raise HttpRefusal(
            403, "owner-only", "This is not the owner's link. Trestle prints that when it starts."
        )
    response = redirect("/", 303)
    _keep(response, OWNER_COOKIE, token)
    return response


@blueprint.post("/owner/leave")
def stop_being_owner() -> Response:
    response = redirect("/", 303)
    response.delete_cookie(OWNER_COOKIE)
    return response


@blueprint.after_app_request
def give_browser_a_token(response: Response) -> Response:
    is_page = response.status_code == 200 and response.mimetype == "text/html"
    if is_page and not _well_formed(request.cookies.get(TOKEN_COOKIE)):
        _keep(response, TOKEN_COOKIE, secrets.token_urlsafe(24))
    return response


def _well_formed(token: str | None) -> str | None:
    return token if token and _TOKEN.fullmatch(token) else None


def _keep(response: Response, name: str, value: str) -> None:
    # With Strict, a phone that came from a QR scanner's page would look new, and lose its seat.
    response.set_cookie(name, value, max_age=_COOKIE_LIFE_S, httponly=True, samesite="Lax")
