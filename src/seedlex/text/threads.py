"""Run work on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar

from seedlex.errors import InputError, SeedlexError

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """The number of threads to use: SEEDLEX_THREADS, or the cores that this process may run on."""
    if wanted := os.environ.get("SEEDLEX_THREADS"):
        if not wanted.isdecimal() or int(wanted) < 1:
            raise InputError(f"SEEDLEX_THREADS is {wanted!r}. Set it to a whole number above 0.")
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _first_process() -> int:
    return os.getpid()


def claim_polars() -> None:
    """Polars waits forever for threads that a fork left behind. Call this before a query, to stop with a reason."""
    if _first_process() != os.getpid():
        raise SeedlexError(
            "Polars tables do not work in a forked process. Such a worker can call find on a Matcher that its parent "
            'built. For anything else, start workers with multiprocessing.get_context("spawn").'
        )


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
