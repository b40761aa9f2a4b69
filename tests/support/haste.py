"""Spares the tests work that a real host does only once."""

import gc

import pytest
from werkzeug.routing import Rule


@pytest.fixture(scope="session", autouse=True)
def _routes_compiled_once():
    """Each test has an app of its own, and compiling its routes outlasts most tests."""
    compile_builder, compiled = Rule._compile_builder, {}

    def remembered(rule, append_unknown):
        key = rule.rule, repr(rule.defaults), append_unknown
        if key not in compiled:
            compiled[key] = compile_builder(rule, append_unknown)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Rule, "_compile_builder", remembered)
        yield


def pytest_collection_finish():
    """As `trestle serve` does, or the collector would keep walking through thousands of tests."""
    gc.freeze()
    gc.set_threshold(5_000, 20, 20)
