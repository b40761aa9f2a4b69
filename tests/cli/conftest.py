from tests.sensing.conftest import table  # noqa: F401
