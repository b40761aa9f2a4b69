from tests.support.evening import evening  # noqa: F401
