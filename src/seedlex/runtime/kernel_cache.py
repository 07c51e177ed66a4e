"""Keep compiled kernels on disk, and load them quickly. This leans on numba's internals."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from seedlex.runtime.cache_folder import cache_folder

_SHARED_CODE = ("text", "matching")  # the packages whose helpers and constants are compiled into other files' kernels


@cache
def _shared_code_hash() -> str:
    package = Path(__file__).parents[1]
    sources = [path.read_bytes() for name in _SHARED_CODE for path in sorted((package / name).glob("*.py"))]
    return hashlib.sha256(b"".join(sources)).hexdigest()


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], *, allocates: bool) -> None:
        self._allocates = allocates
        try:
            super().__init__(function)
        except RuntimeError:  # numba writes beside the source or in the user's home, and a container may offer neither
            numba.config.CACHE_DIR = str(cache_folder() / "kernels")
            super().__init__(function)
        # numba watches only a kernel's own file, so after an upgrade it would run the old helpers.
        self._cache_file._version = numba.__version__, _shared_code_hash()

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import all that its compiler can use, which takes a quarter of a short command's time."""
        if self._allocates:
            rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)
