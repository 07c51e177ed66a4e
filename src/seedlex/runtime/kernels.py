"""How seedlex compiles its hot loops."""

import gc
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from seedlex.runtime.kernel_cache import KernelCache
from seedlex.runtime.linking import InnerCompiler, KernelCompiler, widen_arguments
from seedlex.runtime.progress import log

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def _cached(function: Function, *, allocates: bool) -> Function:
    compiled = numba.njit(nogil=True, _nrt=allocates, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    compiled._cache = KernelCache(function, allocates=allocates)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, once per install. Kernels release the GIL, so threads run them side by side."""
    return _cached(function, allocates=True)


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing and that only Python calls. It loads sooner, and counts no references."""
    return _cached(function, allocates=False)


def _inner(function: Function, *, inline: bool) -> Function:
    options = _OPTIONS | {"_nrt": False, "no_cpython_wrapper": True}
    compiled = numba.njit(forceinline=inline, pipeline_class=InnerCompiler, **options)(function)
    widen_arguments(compiled)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """A small piece of a kernel, copied into its callers. It allocates nothing, and Python cannot call it."""
    return _inner(function, inline=True)


def routine(function: Function) -> Function:
    """Like a helper, but always left as a call: for large or rare steps, whose copies would be slow to compile."""
    return _inner(function, inline=False)


def specialised(compiled: Any, *examples: object) -> Callable[..., Any]:
    """A kernel for arguments that are laid out like these. It skips the type checks, which outlast a short call."""
    entry_point: Callable[..., Any] = compiled.compile(tuple(map(numba.typeof, examples)))
    return entry_point


@cache
def _announce() -> None:
    log.info("Compiling seedlex's inner loops. This happens once per install.")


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
