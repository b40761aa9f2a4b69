"""Numba's settings. Every kernel is compiled as its module is imported, and kept on disk."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger(__name__)

_HERE = Path(__file__).parent
_KERNELS = ("compiling", "codes", "survey", "lines", "tally", "features", "value", "strokes")


def _cache_folder() -> Path:
    """Numba misses a change in what a kernel calls or reads, so the sources name the folder."""
    sources = [_HERE / f"{name}.py" for name in _KERNELS]
    sources += sorted((_HERE.parent / "rules").rglob("*.py"))
    digest = sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return user_cache_path("trestle", appauthor=False) / "kernels" / digest[:16]


def _cache_lock() -> FileLock | None:
    """A second process waits for it, and then finds the work done. None if nothing can be kept."""
    try:
        folder = _cache_folder()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "lock").touch()
    except OSError as error:
        log.warning("The computers' search cannot be kept, so is compiled at each start: %s", error)
        return None
    numba.config.CACHE_DIR = str(folder)
    return FileLock(folder / "lock")


_CACHE_LOCK = _cache_lock()

# No kernel allocates, and counting references to arrays would double the time of a search.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(*arguments: object) -> Callable[[Function], Function]:
    """Compile a function that Python calls, for these types of arguments."""

    def compiled(function: Function) -> Function:
        with _CACHE_LOCK or nullcontext():
            jit = numba.njit(arguments, cache=bool(_CACHE_LOCK), nogil=True, **_OPTIONS)
            return cast(Function, jit(function))

    return compiled


def inner(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    jit = numba.njit(no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, jit(function))
