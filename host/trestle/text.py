"""Bytes to text, for files that people saved with whatever editor they had."""

from charset_normalizer import from_bytes

_EDITOR_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    """Return the text without its byte-order mark, or raise ValueError."""
    match = from_bytes(data, cp_isolation=_EDITOR_ENCODINGS, threshold=1).best()
    if match is None:
        raise ValueError("this is not a text file")
    return str(match)
