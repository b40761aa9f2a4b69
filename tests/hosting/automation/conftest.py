import pytest

from tests.hosting.automation.home import Home


@pytest.fixture
def home(evening):
    home = Home(evening)
    home.advance()
    return home
