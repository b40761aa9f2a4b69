"""Fixtures that reach the evening's host as a watcher, a program or the owner would."""

import pytest


@pytest.fixture
def app(evening):
    return evening.app()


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
def owner(bearing, evening):
    return bearing(evening.venue.owner_token)
