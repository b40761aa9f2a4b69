"""Fixtures for what pip cannot supply. A missing one skips its tests; in CI it fails them."""

import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import programs

pytest_plugins = [f"tests.support.{name}" for name in ("browser", "clients", "evening", "haste")]

os.environ["TRESTLE_FIND_USB"] = "0"  # a board on this computer is none of the tests' business

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"chromium", "micropython", "mosquitto", "data_dir"} & set(item.fixturenames):
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"
    return report


def _program(name):
    return programs.find(name) or pytest.skip(programs.how_to_get(name))


@pytest.fixture(scope="session")
def micropython():
    return _program("micropython")


@pytest.fixture(scope="session")
def mosquitto():
    return _program("mosquitto")


@pytest.fixture(scope="session")
def chromium():
    """A Playwright browser."""
    with programs.launch_chromium(_program("chromium")) as browser:
        yield browser


@pytest.fixture(scope="session")
def data_dir():
    if not programs.DATA_DIR.is_dir():
        pytest.skip("The reference data is absent. Set TRESTLE_TEST_DATA to its folder.")
    return programs.DATA_DIR
