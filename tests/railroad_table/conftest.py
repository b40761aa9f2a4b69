from tests.support.browser import browse  # noqa: F401
from tests.support.evening import evening  # noqa: F401
