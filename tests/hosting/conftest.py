from tests.support.browser import browse  # noqa: F401
