"""Run work on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice
from threading import Lock
from typing import TypeVar

from seedlex.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """The number of threads to use: SEEDLEX_THREADS, or the cores that this process may run on."""
    if wanted := os.environ.get("SEEDLEX_THREADS"):
        if not wanted.isdecimal() or int(wanted) < 1:
            raise InputError(f"SEEDLEX_THREADS is {wanted!r}. Set it to a whole number above 0.")
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _BlasLimit:
    """The limit holds for the whole process, so the first thread to enter sets it and the last to leave lifts it."""

    def __init__(self) -> None:
        self._lock, self._users, self._limit = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        from threadpoolctl import threadpool_limits

        with self._lock:
            if not self._users:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


one_blas_thread = _BlasLimit()
"""For matrix products whose result must not depend on the number of cores, or that run on all of them already."""


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on threads. It reads only a little ahead, so a stream of any length fits in memory."""
    items, threads = iter(items), cores()
    first = list(islice(items, 2))
    if threads == 1 or len(first) < 2:
        yield from map(function, chain(first, items))
        return
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in chain(first, items):
            pending.append(pool.submit(function, item))
            if len(pending) > threads + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
