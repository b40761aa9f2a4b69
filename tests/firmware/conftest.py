import pytest

from tests.firmware.workbench import Workbench


@pytest.fixture
def bench():
    with Workbench() as bench:
        yield bench
