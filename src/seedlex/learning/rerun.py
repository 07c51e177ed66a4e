"""What a run record says about learning the same way again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seedlex.errors import InputError, argument, counted
from seedlex.learning.method import METHODS
from seedlex.learning.seeds import Seeds
from seedlex.runtime.progress import without_notes
from seedlex.tables.code_table import TRAIN, codes_path
from seedlex.text.batches import TextFile, Texts, text_batches
from seedlex.text.corpus import Corpus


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


def model_labelled_codes(run: dict[str, Any] | None) -> str:
    """For a report, such as "the model-labelled codes of 600 texts (MODEL)". Empty if all codes were people's."""
    counts = recorded_codes(run).get("model_labelled")
    if not isinstance(counts, dict) or not counts or not all(isinstance(count, int) for count in counts.values()):
        return ""
    return f"the model-labelled codes of {counted(sum(counts.values()), 'text')} ({', '.join(counts)})"


def recorded_options(run: dict[str, Any]) -> dict[str, Any]:
    """For `Learner.learn`. Empty if the lexicon was made in another way."""
    if run.get("method") not in METHODS:
        return {}
    options = {name: run[name] for name in ("method", "size", "max_words") if name in run}
    return {**options, **run.get("settings", {})}


def recorded_file(run: dict[str, Any] | None, lexicon_path: Path | None) -> Path | None:
    """The table of codes that a lexicon was learned from, if it is beside the lexicon or here."""
    record = recorded_codes(run)
    files = [Path(record["file"])] if isinstance(record.get("file"), str) else []
    if lexicon_path:
        of_review = [codes_path(lexicon_path)] if record.get("column") == TRAIN else []
        files = [lexicon_path.parent / each for each in files] + files + of_review
    return next((each for each in files if each.is_file()), None)


def recorded_labels(seeds: Seeds, texts: Texts | Corpus) -> str | Path | None:
    """The codes that a lexicon of seeds was learned from, if they are at hand: a file, or a column of `texts`."""
    record = recorded_codes(seeds.source.run)
    if not record:
        return None
    if found := recorded_file(seeds.source.run, seeds.path):
        return found
    column = str(record.get("column"))
    return column if not record.get("file") and has_column(texts, column) else None


def has_column(texts: Texts | Corpus, column: str) -> bool:
    """False too for texts that can be read only once."""
    if isinstance(texts, Corpus):
        return column in texts.sample.columns
    source = texts.path if isinstance(texts, TextFile) else texts
    if isinstance(source, Iterator) or (
        isinstance(source, str | Path) and not (Path(source).is_file() or Path(source).is_dir())
    ):
        return False
    try:
        with without_notes():
            # A field of JSON is known to be absent only after the last record.
            next((batch for batch in text_batches(texts, keep=[column]) if batch.columns[column].count()), None)
    except InputError:
        return False
    return True
