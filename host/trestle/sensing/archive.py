"""Small ZIP files of text, and reading them without trusting their sizes."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec


def zipped(texts: dict[str, str]) -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
    return file.getvalue()


def is_zip(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def open_zip(path: Path) -> Iterator[ZipFile]:
    """Damage, whenever it shows, is a ValueError."""
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, EOFError, NotImplementedError, UnicodeError, zlib.error) as error:
        raise ValueError(f"the ZIP data is damaged or cut short ({error})") from None


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    """Check `member.file_size` first."""
    # Python unpacks the other methods without a bound. The flag is for encryption.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & 1:
        raise ValueError(f"{member.filename}: pack it with deflate, and with no password")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)  # the size may be a lie


@contextmanager
def naming(part: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"{part}: {error}") from None
