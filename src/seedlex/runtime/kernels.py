"""How seedlex compiles its hot loops. With NUMBA_DISABLE_JIT=1 they run as Python, for debugging."""

import gc
import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from seedlex.runtime.cache_folder import cache_folder
from seedlex.runtime.progress import log

Function = TypeVar("Function", bound=Callable[..., Any])

int64 = cast(Callable[[object], int], np.int64)
"""Widens an array's element. A helper compiles again for each width, and in Python a narrow number overflows."""

_SHARED_CODE = ("runtime", "text", "matching")  # packages whose helpers and constants go into other files' kernels


def kernel(function: Function) -> Function:
    """A loop that Python calls. It compiles once per install, and releases the GIL, so threads run it side by side."""
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # hashes and bit masks wrap around, as they do when compiled
    # numba's cache watches only a kernel's own file, so after an upgrade it would run the old helpers.
    function.__qualname__ += f"_{_shared_code_hash()}"
    compile_cached = numba.njit(nogil=True, cache=True, error_model="numpy")
    try:
        return cast(Function, compile_cached(function))
    except RuntimeError:  # numba writes beside the source or in the user's home, and a container may offer neither
        numba.config.CACHE_DIR = str(cache_folder() / "kernels")
        return cast(Function, compile_cached(function))


def helper(function: Function) -> Function:
    """A step of a kernel. numba optimises it again in each function above it, so a deep chain is slow to compile."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A helper that is copied into its caller before either compiles. That saves a call, and a link of the chain."""
    return cast(Function, numba.njit(inline="always")(function))


@cache
def _shared_code_hash() -> str:
    package, content = Path(__file__).parents[1], hashlib.sha256()
    for name in _SHARED_CODE:
        for path in sorted((package / name).glob("*.*")):
            content.update(path.read_bytes())
    return content.hexdigest()[:12]


@cache
def _announce() -> None:
    log.info("Compiling the inner loops that this needs, once per install. That can take up to a minute.")


class _WhileCompiling(event.Listener):  # type: ignore[misc]
    """Say why the first run is slow, and pause the garbage collector, which would take a tenth of that time."""

    def __init__(self) -> None:
        self._paused_for: object = None

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if dispatcher.py_func.__module__.startswith("seedlex."):
            _announce()
            if gc.isenabled():
                self._paused_for = dispatcher
                gc.disable()

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"] is self._paused_for:
            self._paused_for = None
            gc.enable()


event.register("numba:compile", _WhileCompiling())
