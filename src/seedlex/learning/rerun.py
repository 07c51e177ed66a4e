"""What a run record says about learning the same way again."""

from pathlib import Path
from typing import Any

from seedlex.errors import InputError, argument


def recorded_vectors(run: dict[str, Any], folder: Path) -> str | None:
    """The vectors that a lexicon was learned with. A file is looked for from the lexicon's folder, and from here."""
    name = str(run.get("vectors") or "").rpartition("@")[0] or run.get("vectors")
    if not name or not name.startswith("./"):
        return name or None
    for path in folder / name, Path(name):
        if path.exists():
            return str(path.absolute())
    raise InputError(
        f"The lexicon was learned with {name}, which is not beside it. Name it with {argument('vectors')}."
    )


def recorded_codes(run: dict[str, Any] | None) -> dict[str, Any]:
    """What a run record says of the codes that were learned from: their `column`, and the texts' `hashes`."""
    labels = (run or {}).get("labels")
    return labels if isinstance(labels, dict) else {}


def recorded_options(run: dict[str, Any]) -> dict[str, Any]:
    """For `Learner.learn`. Empty if the lexicon was made in another way."""
    from seedlex.learning.learner import METHODS

    if run.get("method") not in METHODS:
        return {}
    options = {name: run[name] for name in ("method", "size", "max_words") if name in run}
    return {**options, **run.get("settings", {})}
