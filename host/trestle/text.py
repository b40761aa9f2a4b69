"""Bytes to text, for files that people saved with whatever editor they had."""

from charset_normalizer import CharsetMatch, from_bytes

_EDITOR_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def recognise(data: bytes) -> CharsetMatch:
    """Its `encoding` also reads the rest of a file that begins with `data`."""
    match = from_bytes(data, cp_isolation=_EDITOR_ENCODINGS, threshold=1).best()
    if match is None:
        raise ValueError("this is not a text file")
    return match


def decode(data: bytes) -> str:
    """Return the text without its byte-order mark, or raise ValueError."""
    return str(recognise(data))
