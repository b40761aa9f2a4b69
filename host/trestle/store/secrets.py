"""Secrets, each in a file that only its owner can read."""

import os
import secrets
import tempfile
from pathlib import Path

from trestle.store.database import explaining
from trestle.text import decode


def secret(folder: Path, name: str) -> str:
    """Return the secret called `name`, making it on first use. Delete its file to change it."""
    path = folder / name
    with explaining(path):
        if path.exists() and (kept := decode(path.read_bytes()).strip()):
            return kept
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        made = secrets.token_urlsafe(18)
        # A temporary file is owner-only from its first byte.
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
            file.write(f"{made}\n")
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)
        return made
