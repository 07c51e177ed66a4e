"""What the benchmark scripts share: data, timing and tables."""

import argparse
import gc
import gzip
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import polars as pl


def reviews(data: Path, name: str) -> pl.DataFrame:
    with gzip.open(data / "corpora" / f"{name}.jsonl.gz") as file:
        return pl.read_ndjson(file.read())


def gold(data: Path, name: str) -> pl.DataFrame:
    schema = {"term": pl.String, "category": pl.String, "value": pl.Float64}
    return pl.read_csv(data / "gold" / f"{name}.tsv", separator="\t", quote_char=None, schema=schema)


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The least of several wall times, in seconds. Neither the garbage collector nor freeing the result is timed."""
    times = []
    for _ in range(repeats):
        gc.disable()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        gc.enable()
        del result
    return min(times)


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


# A child's peak memory starts from that of its parent, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def process_cost(*command: object, repeats: int = 1, **environment: object) -> Cost:
    """The wall time and peak memory of a whole process: the fastest of some runs."""
    arguments = [sys.executable, "-c", _MEASURE, *map(str, command)]
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    runs = [subprocess.run(arguments, env=variables, capture_output=True, text=True) for _ in range(repeats)]
    if runs[0].returncode:
        raise RuntimeError(runs[0].stderr)
    return min(Cost(*map(float, run.stdout.split())) for run in runs)


def print_table(title: str, rows: list[dict]) -> None:
    names = list(dict.fromkeys(name for row in rows for name in row))
    print(f"\n### {title}\n\n| {' | '.join(names)} |\n|{'---|' * len(names)}")
    for row in rows:
        cells = (row.get(name, "") for name in names)
        print(
            f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in cells)} |", flush=True
        )


def main(run: Callable[[Path], None]) -> None:
    parser = argparse.ArgumentParser(description=run.__doc__)
    parser.add_argument("data", type=Path, help="a folder laid out as docs/benchmarks.md describes")
    run(parser.parse_args().data.resolve())
