"""A generated file, and whether the copy on disk is current."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo


@dataclass(frozen=True)
class Output:
    """A file that is its `source`, or a picture that `draw` makes of it.

    A picture's bytes vary with the fonts and the Graphviz at hand, so it carries a digest of its
    source and is judged by that.
    """

    name: str
    source: bytes
    draw: Callable[[], bytes] | None = None

    @property
    def _stamp(self) -> str:
        return f"source {hashlib.sha256(self.source).hexdigest()[:16]}"

    def is_current(self, folder: Path) -> bool:
        path = folder / self.name
        if not path.is_file():
            return False
        data = path.read_bytes()
        return self._stamp.encode() in data if self.draw else data == self.source

    def write(self, folder: Path) -> None:
        path = folder / self.name
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.draw is None:
            path.write_bytes(self.source)
        elif path.suffix == ".png":
            notes = PngInfo()
            notes.add_text("Comment", self._stamp)
            Image.open(io.BytesIO(self.draw())).save(path, pnginfo=notes, optimize=True)
        else:
            path.write_bytes(self.draw().rstrip() + f"\n<!-- {self._stamp} -->\n".encode())
