from functools import partial

import pytest

from tests.support.browser import browsing


@pytest.fixture
def browse(chromium):
    """Without motion unless a test asks for it: a turning city costs a core to draw."""
    with browsing(chromium) as pages:
        yield partial(pages, reduced_motion="reduce")
