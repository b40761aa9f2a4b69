"""Reading the files that a command is given, and refusing bad ones in one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from trestle.text import decode

MAX_TEXT_BYTES = 1_000_000


class BadInput(click.ClickException):
    """One line on standard error, and exit status 2."""

    exit_code = 2

    def format_message(self) -> str:
        return " ".join(self.message.splitlines())


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Report a parser's ValueError, or a file that cannot be opened, against `path`."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader of our output went away; the input is fine
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror or error}") from error
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from error


def read_text(path: Path) -> str:
    """Read a board, a rig or another small file. Call it inside `blaming`."""
    with path.open("rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise ValueError(f"larger than the limit of {MAX_TEXT_BYTES:,} bytes")
    return decode(data)
