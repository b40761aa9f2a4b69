from tests.firmware.conftest import bench  # noqa: F401
from tests.sensing.conftest import table  # noqa: F401
