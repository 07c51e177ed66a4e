"""Run every benchmark, each in its own process: python -m benchmarks DATA"""

import subprocess
import sys
from pathlib import Path

from benchmarks.common import main

TOPICS = [
    "agreement",
    "ablation",
    "learning",
    "paper",
    "spans",
    "matching",
    "languages",
    "problems",
    "aspects",
    "emotions",
    "validation",
    "review",
    "coding",
    "commands",
    "scale",
]


def run(data: Path) -> None:
    """Print every table of docs/benchmarks.md."""
    for topic in TOPICS:
        subprocess.run([sys.executable, "-m", f"benchmarks.{topic}", data], check=True)


main(run)
