"""A private import system, so that each virtual board has its own copy of every module."""

import __future__

import builtins
import importlib
import importlib.util
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from trestle.paths import FIRMWARE_DIR

_SAME_IN_CPYTHON = ("array", "binascii", "errno", "hashlib", "json", "struct")


@cache
def _find(name: str) -> Path | None:
    path = FIRMWARE_DIR.joinpath(*name.split("."))
    candidates = (path / "__init__.py", path.with_suffix(".py"))
    return next((file for file in candidates if file.is_file()), None)


@cache
def _compile(path: Path) -> CodeType:
    # MicroPython never evaluates an annotation.
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(path.read_bytes(), path, "exec", flags)
    return code


class KeptModules:
    """sys.modules. What the firmware unloads to save memory stays open to inspection."""

    def __init__(self, modules: Mapping[str, Any]) -> None:
        self._modules = modules

    def __getitem__(self, name: str) -> Any:
        return self._modules[name]

    def __delitem__(self, name: str) -> None:
        if name not in self._modules:
            raise KeyError(name)


class Loader:
    def __init__(self, stand_ins: Mapping[str, object], built_ins: Mapping[str, object]) -> None:
        self.modules: dict[str, Any] = {
            name: importlib.import_module(name) for name in _SAME_IN_CPYTHON
        } | {"micropython": SimpleNamespace(const=lambda number: number), **stand_ins}
        self._builtins = {**vars(builtins), **built_ins, "__import__": self._import}

    def load(self, name: str) -> Any:
        if name in self.modules:
            return self.modules[name]
        path = _find(name)
        if path is None:
            raise ImportError(f"no module named '{name}'")
        parent_name, _, child = name.rpartition(".")
        parent = self.load(parent_name) if parent_name else None
        module = self.modules[name] = ModuleType(name)
        package = name if path.stem == "__init__" else parent_name
        vars(module).update(__builtins__=self._builtins, __package__=package)
        try:
            exec(_compile(path), vars(module))
        except BaseException:
            del self.modules[name]
            raise
        if parent:
            setattr(parent, child, module)
        return module

    def _import(
        self,
        name: str,
        scope: Mapping[str, Any] | None = None,
        _locals: object = None,
        wanted: Sequence[str] | None = None,
        level: int = 0,
    ) -> Any:
        if level and scope:
            name = importlib.util.resolve_name("." * level + name, scope["__package__"])
        module = self.load(name)
        for item in wanted or ():
            if not hasattr(module, item):
                self.load(f"{name}.{item}")
        return module if wanted else self.modules[name.partition(".")[0]]
