"""What the benchmark scripts share: data, timing and tables."""

import argparse
import gzip
import time
from collections.abc import Callable
from pathlib import Path

import polars as pl


def reviews(data: Path, name: str) -> pl.DataFrame:
    with gzip.open(data / "corpora" / f"{name}.jsonl.gz") as file:
        return pl.read_ndjson(file.read())


def gold(data: Path, name: str) -> pl.DataFrame:
    schema = {"term": pl.String, "category": pl.String, "value": pl.Float64}
    return pl.read_csv(data / "gold" / f"{name}.tsv", separator="\t", quote_char=None, schema=schema)


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The least of several wall times, in seconds. Freeing the result is not timed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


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
