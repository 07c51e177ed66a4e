"""Polars waits forever for the threads that a fork left behind, so a forked worker must run no query."""

import io
import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import polars as pl

from seedlex.errors import SeedlexError

Result = TypeVar("Result")


@cache
def _first_process() -> int:
    return os.getpid()


def is_forked() -> bool:
    return _first_process() != os.getpid()


def check_not_forked() -> None:
    """Call this before a query, to stop with a reason."""
    if is_forked():
        raise SeedlexError(
            "Polars tables do not work in a forked process. Such a worker can load a lexicon, build a Matcher, and "
            'call find and replace. For anything else, start workers with multiprocessing.get_context("spawn").'
        )


class _Pickler(pickle.Pickler):
    """Tables go as Python lists, which polars reads and writes on the calling thread."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, pl.DataFrame):
            return pl.DataFrame, (value.get_columns(),)
        if isinstance(value, pl.Series):
            return pl.Series, (value.name, value.to_list(), value.dtype)
        return NotImplemented


def _pickled(value: object) -> bytes:
    _Pickler(buffer := io.BytesIO()).dump(value)
    return buffer.getvalue()


def in_new_process(function: Callable[..., Result], *arguments: Any, **keywords: Any) -> Result:
    """Call a function in a new interpreter, with its warnings and errors. This does not import the main module."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        command, input=_pickled((function, arguments, keywords)), capture_output=True, env=environment
    )
    if not done.stdout:
        raise SeedlexError(f"A process that was to build the lexicon failed: {done.stderr.decode(errors='replace')}")
    result, caught = pickle.loads(done.stdout)
    for warning in caught:
        warnings.warn(warning, stacklevel=3)
    if isinstance(result, Exception):
        raise result
    return cast(Result, result)


def serve() -> None:
    function, arguments, keywords = pickle.load(sys.stdin.buffer)
    with warnings.catch_warnings(record=True) as caught:
        try:
            result = function(*arguments, **keywords)
        except (SeedlexError, OSError) as error:
            result = error
    sys.stdout.buffer.write(_pickled((result, [warning.message for warning in caught])))
