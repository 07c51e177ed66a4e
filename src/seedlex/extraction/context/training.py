"""Train a context model on marked spans."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from seedlex import __version__
from seedlex.errors import LimitError, warn
from seedlex.evidence.encoder import MULTILINGUAL_MODEL
from seedlex.evidence.token_vectors import ENGLISH_ENCODER, TokenEncoder
from seedlex.extraction.context.crf import without_overlaps
from seedlex.extraction.context.model import ContextModel, candidates, lexicon_flags, numbered, tags_of
from seedlex.extraction.context.network import Inputs, Trainer, Weights
from seedlex.extraction.context.windows import TokenTable, Windows
from seedlex.extraction.fitting import marked_terms, occurrences, read_dev
from seedlex.extraction.marked import MarkedCorpus, MarkedSource, read_marked
from seedlex.language import ENGLISH, identify_language, language_code
from seedlex.runtime.arrays import Flags, Floats, Int64s
from seedlex.runtime.progress import Progress, log, silent
from seedlex.runtime.threads import ordered_map
from seedlex.text.arrow import to_arrow

MOST_TOKENS = 2_000_000  # their vectors take 3 GB with the English encoder
MOST_CATEGORIES = 50  # the CRF's work grows with their square
NETWORKS = 4  # whose scores are averaged
FOLDS = 10  # each network holds out one
EPOCHS = 4
BATCH = 32  # windows in a step
MOST_STEPS = 2_000  # bounds the time that a large set takes
_STEPS_AT_ONCE = 20  # between two reports of progress
_ROWS_AT_ONCE = 20_000  # vectors that are copied to float32
_FEWEST_HELD_OUT_SPANS = 50  # an F1 on fewer would mean nothing
_PRIOR_F1 = 0.8  # assumed where nothing is held out
_LEAST_THRESHOLD = 0.1


def fit_context(
    train: MarkedSource,
    *,
    dev: "MarkedSource | None" = None,
    encoder: str | Path | None = None,
    language: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> ContextModel:
    """Train a tagger on encoder token vectors, word shapes and lexicon confidences.

    It tunes its threshold on sentences that it holds out itself, so `dev` is simply more to learn from. `encoder` is
    a hub name or a folder; the default is an English or a multilingual model, to suit the `language`.
    """
    marked = read_marked(train, encoding=encoding)
    if dev is not None:
        marked = marked.followed_by(read_dev(dev, marked, encoding=encoding))
    categories, tokens = marked.categories, TokenTable(to_arrow(marked.texts))
    _check_limits(len(tokens.table), len(categories))
    terms = tokens.locate(numbered(occurrences(marked_terms(marked), marked, language), categories))
    windows = Windows.over(tokens, terms)
    folds = _folds(len(windows))
    truth = _truth(marked, tokens)

    name = _encoder_name(encoder, marked, language)
    token_encoder = TokenEncoder(name)
    words, shapes = windows.read(tokens)
    vectors = token_encoder.encode(words, windows.bounds, partial(_reporting_map, progress))
    arrays = {"fingerprint": token_encoder.fingerprint, **_standardise(vectors)}
    known = _out_of_fold(terms, folds[windows.owners(terms["first"].to_numpy())])
    inputs = Inputs(vectors, np.hstack([shapes, lexicon_flags(known, windows.tokens, len(categories))]), windows.bounds)

    # With few spans, none can be spared, and a score on a handful would mean nothing.
    can_spare = len(truth) * NETWORKS / FOLDS >= _FEWEST_HELD_OUT_SPANS and len(windows) >= FOLDS
    held_out = [(folds == network) & can_spare for network in range(NETWORKS)]
    with threadpool_limits(1):  # networks run side by side, and results must not depend on the number of cores
        networks = _train(inputs, _window_tags(truth, windows), held_out, progress)
        f1 = _held_out_f1(networks, held_out, inputs, windows, truth) if can_spare else None
    arrays |= {part: np.stack([weights[part] for weights in networks]) for part in networks[0]}
    record = {"seedlex": __version__, "train": marked.record(), "held_out_f1": f1}
    return ContextModel(token_encoder.name, categories, _threshold(f1), record, arrays)


def _check_limits(tokens: int, categories: int) -> None:
    if tokens > MOST_TOKENS:
        raise LimitError(f"A context model learns from up to {MOST_TOKENS:,} tokens, not {tokens:,}. Take a sample.")
    if categories > MOST_CATEGORIES:
        raise LimitError(f"A context model has up to {MOST_CATEGORIES} labels, not {categories:,}. Merge some.")


def _encoder_name(encoder: str | Path | None, marked: MarkedCorpus, language: str | None) -> str:
    if encoder is not None:
        return str(Path(encoder).resolve() if Path(encoder).is_dir() else encoder)
    code = language_code(language) if language else identify_language(marked.texts)
    if code == ENGLISH:
        return ENGLISH_ENCODER
    log.info(f"The texts are not in English, so the encoder is {MULTILINGUAL_MODEL}.")
    return MULTILINGUAL_MODEL


def _reporting_map(progress: Progress, work: Callable[[Int64s], None], batches: list[Int64s]) -> Iterator[None]:
    for done, result in enumerate(ordered_map(work, batches), 1):
        progress("Encoding", done, len(batches))
        yield result


def _folds(windows: int) -> Int64s:
    """Neighbouring sentences share their terms, so they stay in one fold, in runs that are spread over the input."""
    return np.arange(windows) // max(windows // (10 * FOLDS), 1) % FOLDS


def _truth(marked: MarkedCorpus, tokens: TokenTable) -> pl.DataFrame:
    spans = tokens.locate(numbered(marked.spans.filter("whole"), marked.categories))
    kept = without_overlaps(spans, pl.col("last") - pl.col("first"))
    if len(kept) < len(spans):
        warn(f"The context model gives each word one span, so it skips {len(spans) - len(kept):,} that overlap others.")
    return kept


def _window_tags(truth: pl.DataFrame, windows: Windows) -> Int64s:
    """The tag of each row. A span that a window cuts counts as outside there."""
    covered, tags, span = tags_of(truth)
    by_token = np.zeros((3, windows.core_ends[-1]), np.int64)
    by_token[:, covered] = tags, truth["first"].to_numpy()[span], truth["last"].to_numpy()[span]
    tags, first, last = by_token[:, windows.tokens]
    start, size = np.repeat(windows.starts, windows.sizes), np.repeat(windows.sizes, windows.sizes)
    return np.where((first >= start) & (last < start + size), tags, 0)


def _standardise(vectors: NDArray[np.float16]) -> dict[str, Floats]:
    """Give each component mean 0 and spread 1, in place and without a float32 copy of the whole."""
    sample = vectors[:: len(vectors) // _ROWS_AT_ONCE + 1].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.01)
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        rows = vectors[start : start + _ROWS_AT_ONCE]
        rows[:] = (rows - mean) / spread
    return {"mean": mean, "spread": spread}


def _out_of_fold(terms: pl.DataFrame, folds: Int64s) -> pl.DataFrame:
    """Each occurrence with the confidence and count that its term has in the other folds.

    With its own fold's counts, every marked span would be in the lexicon, and the network would learn to copy that.
    """

    def elsewhere(total: pl.Expr) -> pl.Expr:
        return total.over("row") - total.over("row", "fold")

    counted = terms.with_columns(fold=folds).with_columns(count=elsewhere(pl.len()), hits=elsewhere(pl.sum("marked")))
    return counted.filter(pl.col("hits") > 0).with_columns(confidence=pl.col("hits") / pl.col("count"))


def _train(inputs: Inputs, tags: Int64s, held_out: list[Flags], progress: Progress) -> list[Weights]:
    windows = len(held_out[0])
    # A small set needs more epochs, but with many more the network grows sure of everything.
    steps = min(max(EPOCHS * windows // BATCH, round(5 * windows**0.5)), MOST_STEPS)
    trainers = [
        Trainer(inputs, tags, np.flatnonzero(~unseen), steps=steps, batch=BATCH, seed=seed)
        for seed, unseen in enumerate(held_out)
    ]
    for step in range(_STEPS_AT_ONCE, steps + _STEPS_AT_ONCE, _STEPS_AT_ONCE):
        list(ordered_map(partial(Trainer.train_until, step=step), trainers))
        progress("Training", min(step, steps), steps)
    return [trainer.weights for trainer in trainers]


def _held_out_f1(
    networks: list[Weights], held_out: list[Flags], inputs: Inputs, windows: Windows, truth: pl.DataFrame
) -> float:
    """The best F1 that any threshold gives, with each network judged on the windows that it did not see."""
    parts = []
    for weights, unseen in zip(networks, held_out, strict=True):
        chosen = np.flatnonzero(unseen)
        parts.append(candidates([weights], inputs.take(*inputs.rows(chosen)), windows[chosen]))
    expected = np.any(held_out, axis=0)[windows.owners(truth["first"].to_numpy())].sum()
    keys = ["first", "last", "category_id"]
    found = without_overlaps(pl.concat(parts), pl.col("confidence"))
    judged = found.join(truth.select(*keys, right=True), on=keys, how="left").sort(-pl.col("confidence"), "first")
    right = judged["right"].fill_null(False).to_numpy().cumsum()
    f1 = round(float((2 * right / (expected + np.arange(len(right)) + 1)).max(initial=0)), 3)
    log.info(f"On held-out sentences, the context model has F1 {f1:.3f}.")
    return f1


def _threshold(f1: float | None) -> float:
    """A span raises the expected F1 if its probability is over half the best F1.

    That is much steadier than the threshold at which a small held-out set happens to peak.
    """
    return round(max((_PRIOR_F1 if f1 is None else f1) / 2, _LEAST_THRESHOLD), 2)
