import pytest

from tests.sensing.listening import Table


@pytest.fixture
def table():
    return Table()
