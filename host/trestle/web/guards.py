"""What every request must pass, and what every response carries."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, request

from trestle.web.errors import HttpRefusal
from trestle.web.limits import Limits, RateLimiter
from trestle.web.streams import FEEDS

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def install_guards(app: Flask, host_names: Iterable[str], limits: Limits) -> None:
    names = {"localhost", *(name.lower().rstrip(".") for name in host_names)}
    limiter = RateLimiter(limits)

    @app.before_request
    def admit() -> None:
        if FEEDS in request.environ:  # one page of a shared stream, which has been admitted
            return
        if not limiter.allows(request.remote_addr or ""):
            raise HttpRefusal(429, "too-fast", "Too many requests. Wait a moment and try again.")
        if not _is_ours(_host_name(request.host), names):
            raise HttpRefusal(
                421,
                "unknown-host",
                "Trestle does not know itself by this name. Use the address that it prints "
                "when it starts.",
            )
        if request.method not in ("GET", "HEAD", "OPTIONS") and _is_cross_site():
            raise HttpRefusal(403, "cross-site", "Another site's page cannot act in Trestle.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response


def _host_name(host: str) -> str:
    try:
        return (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_ours(name: str, names: set[str]) -> bool:
    """DNS rebinding needs a name of the attacker's, so a bare IP address is always safe."""
    try:
        ip_address(name)
    except ValueError:
        return name in names
    return True


def _is_cross_site() -> bool:
    """Browsers send Sec-Fetch-Site only over HTTPS or loopback. Programs send neither header."""
    if fetch_site := request.headers.get("Sec-Fetch-Site"):
        return fetch_site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2].lower() != request.host.lower()
