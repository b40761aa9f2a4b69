from functools import partial

import pytest

from tests.support.browser import browsing
from tests.support.evening import evening  # noqa: F401
from trestle.hosting.plugins import PAGES
from trestle.web.app import create_app


@pytest.fixture
def app(evening):  # noqa: F811
    return create_app(evening.venue, PAGES)


@pytest.fixture
def watcher(app):
    return app.test_client()


@pytest.fixture
def bearing(app):
    """bearing(token) is a program that sends that token."""

    def client(token):
        program = app.test_client()
        program.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return program

    return client


@pytest.fixture
def owner(bearing, evening):  # noqa: F811
    return bearing(evening.venue.owner_token)


@pytest.fixture
def browse(chromium):
    """Without motion unless a test asks for it: a turning city costs a core to draw."""
    with browsing(chromium) as pages:
        yield partial(pages, reduced_motion="reduce")
