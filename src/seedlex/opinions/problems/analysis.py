"""Find a corpus's problems, or apply those that were saved."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import polars as pl

from seedlex.errors import InputError, argument, warn
from seedlex.lexicon import Lexicon, as_lexicon
from seedlex.opinions.problems.finding import ProblemFinder
from seedlex.opinions.problems.report import ProblemReport, problem_report, read_batch
from seedlex.opinions.review_columns import RATING, SAMPLE_BYTES, settled_language, with_ratings, with_unified_groups
from seedlex.reports.inputs import LexiconSource
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import ordered_map
from seedlex.text.arrow import to_polars
from seedlex.text.batches import Batch, Texts, as_list, leading_batches, text_batches

Namer = str | Callable[[list[str]], str]
"""A language model's name, or a function from some sentences of a problem to its name."""


def problem_lexicon(
    given: Lexicon | None,
    batches: Iterator[Batch],
    language: str,
    *,
    coder: Namer | None,
    url: str | None,
    progress: Progress,
) -> tuple[Lexicon, Iterator[Batch]]:
    """The lexicon that was given, or else one from the beginning of rated batches; and all the batches again."""
    if url and not coder:
        raise InputError(f"{argument('url')} goes with {argument('coder')}, which names the model.")
    if given is not None:
        if coder:
            raise InputError(f"These problems have names already. Leave out {argument('coder')}.")
        if not given.categories:
            raise InputError("The lexicon of problems is empty.")
        return given, batches
    from seedlex.opinions.problems.learning import learn_problems

    namer = None
    if coder:
        from seedlex.learning.coder.coders import as_coder

        namer = as_coder(coder, url)  # type: ignore[arg-type]
    sample = leading_batches(batches, SAMPLE_BYTES)
    texts, ratings = (
        pl.concat(to_polars(each.texts) for each in sample),
        pl.concat(each.columns[RATING] for each in sample),
    )
    found = learn_problems(texts, ratings, language, namer, progress)
    if not found.categories:
        warn("Too few sentences complain of the same thing to show a problem. That takes a few hundred reviews.")
    return found, chain(sample, batches)


def problems(
    texts: Texts,
    *,
    lexicon: LexiconSource | None = None,
    rating: str | None = None,
    by: str | None = None,
    keep: Sequence[str] = (),
    coder: Namer | None = None,
    url: str | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> ProblemReport:
    """Find what the texts complain about, and rank it by the stars that it costs.

    Args:
        lexicon: the `lexicon` of an earlier report, or any whose categories are problems. Without one, it is learned.
        rating: a column of numbers, or of words such as positive and negative. Without it, the commonest come first.
        by: a column whose groups to compare. Dates are compared by month, or as in `"date:week"`.
        keep: corpus columns to carry into `mentions`.
        coder, url: a language model that writes the names, as in `learn`; or a function from sentences to a name.
        language: as in `Matcher`.
    """
    given = None if lexicon is None else as_lexicon(lexicon)
    kept = [*as_list(keep), *filter(None, (rating, by))]
    batches = with_ratings(text_batches(texts, keep=kept, progress=progress), rating)
    code, batches = settled_language(language, [given], batches)
    chosen, batches = problem_lexicon(given, batches, code, coder=coder, url=url, progress=progress)
    batches = with_unified_groups(batches, by) if by else batches
    return problem_report(ordered_map(partial(read_batch, ProblemFinder(chosen, code), by), batches), chosen, by)
