"""Railroad Ink on the TV and on phones."""

from pathlib import Path

from trestle.sdk import Templates

FOLDER = Path(__file__).parent
render = Templates(FOLDER / "templates").render
