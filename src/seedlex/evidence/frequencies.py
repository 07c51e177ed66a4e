"""Frequency lists of a corpus's words and phrases, and their keyness in a group."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument, counted, first_few
from seedlex.evidence.phrases import spaced_out
from seedlex.language import identify_language, is_content, language_code
from seedlex.runtime.arrays import Flags
from seedlex.runtime.progress import Progress, log, silent
from seedlex.scoring.groups import natural_order
from seedlex.tables.groups import GroupSpellings, group_keys
from seedlex.tables.headers import free_name
from seedlex.tables.labels import comma_lists, label_lists, parted
from seedlex.text.batches import Texts
from seedlex.text.corpus import UNKNOWN, Corpus, Shard, Tokens, in_pieces
from seedlex.text.sample import TEXT
from seedlex.text.terms import UNSPACED_SCRIPT

LONGEST_PHRASE = 8  # words
DISTINCTIVE_WORDS = 3  # in the longest term of a group's list, by default
DISTINCTIVE_TERMS = 25  # in a group's list, by default
_COUNT = pl.len().cast(pl.Int64).alias("count")

Grouping = Callable[[Shard], pl.DataFrame]


def weighted_log_odds(own: pl.Expr, own_words: pl.Expr, everywhere: pl.Expr, all_words: pl.Expr) -> pl.Expr:
    """Ranks a group's terms against the rest, from their counts and the numbers of words. It is no test.

    These are Monroe, Colaresi and Quinn's (2008) weighted log odds. The prior is the whole corpus, once. A weaker one
    would give a term that only the group uses a value near 0.
    """
    inside, outside = own + everywhere, everywhere - own + everywhere
    inside_words, outside_words = own_words + all_words, all_words - own_words + all_words
    log_odds = (inside / (inside_words - inside)).log() - (outside / (outside_words - outside)).log()
    return log_odds / (1 / inside + 1 / outside).sqrt()


def _runs(tokens: Tokens, length: int, usable: Flags, may_open: Flags) -> pl.DataFrame:
    """Every run of so many usable tokens: their ids `w0, w1, …`, and the `text` in the shard that holds it."""
    ids = spaced_out(tokens, length, UNKNOWN)
    starts = np.flatnonzero(may_open[ids])
    for step in range(1, length):
        starts = starts[usable[ids[starts + step]]]
    gaps = tokens.bounds + length * np.arange(len(tokens.bounds))
    text = np.repeat(np.arange(len(gaps) - 1, dtype=np.int32), np.diff(np.searchsorted(starts, gaps)))
    return pl.DataFrame({f"w{step}": ids[starts + step] for step in range(length)} | {"text": text})


def _count_longer(shard: Shard, *, usable: Flags, may_open: Flags, shorter: pl.DataFrame) -> pl.DataFrame:
    """Count the runs of usable tokens that are one longer than those in `shorter` and begin with one of them."""
    runs = _runs(shard.tokens, shorter.width + 1, usable, may_open).drop("text")
    if shorter.width > 1:
        runs = runs.join(shorter, on=shorter.columns, how="semi")
    return runs.group_by(runs.columns).agg(_COUNT)


def phrase_counts(
    corpus: Corpus, *, max_words: int, min_count: int, may_open: Flags | None = None, progress: Progress = silent
) -> list[pl.DataFrame]:
    """For each length from 1, the runs of words used `min_count` times or more: token ids `w0, w1, …` and `count`.

    `may_open` flags the tokens that the longest runs may begin with. Those are most of the work.
    """
    vocabulary = corpus.vocabulary
    usable = vocabulary.is_word & (vocabulary.counts >= min_count)
    usable[UNKNOWN] = False
    levels = [pl.DataFrame({"w0": np.flatnonzero(usable).astype(np.int32), "count": vocabulary.counts[usable]})]
    while len(levels) < max_words:
        progress("Counting phrases", len(levels) - 1, max_words - 1)
        opens = usable & may_open if may_open is not None and len(levels) + 1 == max_words else usable
        count = partial(_count_longer, usable=usable, may_open=opens, shorter=levels[-1].drop("count"))
        levels.append(corpus.total_with_columns(partial(in_pieces, count)).filter(pl.col("count") >= min_count))
    progress("Counting phrases", max_words - 1, max_words - 1)
    return levels


def _groups(shard: Shard, by: str, at_commas: list[str]) -> pl.DataFrame:
    """`text, group` for each group that a text is in, and with a null group for each text whose cell is not blank."""
    cells = pl.DataFrame({"group": parted(label_lists(shard.columns[by]), at_commas)})
    cells = cells.with_columns(text=pl.int_range(pl.len(), dtype=pl.Int32)).drop_nulls()
    members = cells.explode("group").drop_nulls()
    members = members.with_columns(group_keys(members["group"])).unique()
    return pl.concat([members, cells.with_columns(group=pl.lit(None, pl.String))])


def _group_spellings(shard: Shard, *, by: str) -> pl.DataFrame:
    return label_lists(shard.columns[by]).explode().drop_nulls().to_frame("name").group_by("name").agg(_COUNT)


def _group_names(corpus: Corpus, by: str) -> tuple[dict[str, str], list[str]]:
    """The name of each group by its key, and the names that are lists."""
    spellings = corpus.total_with_columns(partial(_group_spellings, by=by)).sort(-pl.col("count"), "name")["name"]
    at_commas = comma_lists(spellings)
    spellings = spellings.filter(~spellings.is_in(at_commas)).alias(by)
    return dict(zip(group_keys(spellings), GroupSpellings().unified(spellings), strict=True)), at_commas


def _texts_by_group(shard: Shard, *, groups: Grouping) -> pl.DataFrame:
    return groups(shard).group_by("group").agg(_COUNT)


def _state_groups(corpus: Corpus, by: str, groups: Grouping, names: dict[str, str]) -> None:
    texts = dict(corpus.total_with_columns(partial(_texts_by_group, groups=groups)).iter_rows())
    counts = first_few([f"{name} {texts[key]:,}" for key, name in names.items()])
    log.info(f"Read {by!r} as groups: {', '.join(counts)}, blank {corpus.size - texts.get(None, 0):,}.")


def _lengths(shard: Shard, is_word: Flags) -> pl.Expr:
    """The words of each row's `text`."""
    words = np.diff(np.concatenate([[0], is_word[shard.tokens.ids].cumsum()])[shard.tokens.bounds])
    return pl.lit(pl.Series(words)).gather("text")


def _count_by_group(shard: Shard, *, groups: Grouping, usable: Flags, terms: pl.DataFrame) -> pl.DataFrame:
    """Sums over a group's texts: of a term's uses, of their squares, and of their products with the texts' lengths."""
    may_open = np.zeros(len(usable), bool)
    may_open[terms["w0"].to_numpy()] = True
    runs = _runs(shard.tokens, terms.width, usable, may_open).join(terms, on=terms.columns, how="semi")
    uses, count = runs.group_by(runs.columns).agg(_COUNT), pl.col("count")
    uses = uses.with_columns(count_squares=count * count, count_products=count * _lengths(shard, usable))
    return uses.join(groups(shard), on="text").drop("text").group_by("group", *terms.columns).sum()


def _words_by_group(shard: Shard, *, groups: Grouping, is_word: Flags) -> pl.DataFrame:
    words = _lengths(shard, is_word)
    return groups(shard).select("group", count=words, count_squares=words * words).group_by("group").sum()


def _keyness() -> pl.Expr:
    """A z-score: the signed root of Dunning's log-likelihood ratio, over that of the term's quasi-Poisson dispersion.

    Without the dispersion, a word that one text repeats would count as if many texts had used it.
    """
    names = "count", "count_squares", "count_products", "size", "size_squares"
    inside = [pl.col(name).cast(pl.Float64) for name in names]
    outside = [pl.col(f"{name}_all") - pl.col(name).cast(pl.Float64) for name in names]
    usual_rate, deviance, residuals = pl.col("count_all") / pl.col("size_all"), pl.lit(0), pl.lit(0)
    for uses, squares, products, words, word_squares in inside, outside:
        rate = uses / words
        deviance += 2 * pl.when(uses > 0).then(uses * (rate / usual_rate).log()).otherwise(0)
        residuals += squares - 2 * rate * products + rate**2 * word_squares
    dispersion = (residuals / pl.col("count_all")).clip(1)
    return (pl.col("count") / pl.col("size") - usual_rate).sign() * (deviance.clip(0) / dispersion).sqrt()


def closed_up(phrases: pl.Series) -> pl.Series:
    """Tokens that were joined by blanks, as they are written: none follows d', or a character of an unspaced script."""
    return phrases.str.replace_all(rf"({UNSPACED_SCRIPT}\p{{M}}*|\p{{L}}') ", "$1")


def _spelled(corpus: Corpus, runs: pl.DataFrame) -> pl.DataFrame:
    """Runs with `term, words` in place of their ids."""
    spellings, ids = pl.Series(corpus.vocabulary.spellings, dtype=pl.String), runs.select("^w[0-9]+$")
    spaced = pl.select(pl.concat_str([pl.lit(spellings.gather(step)) for step in ids], separator=" ")).to_series()
    return runs.select(
        closed_up(spaced).alias("term"), pl.lit(ids.width, pl.Int64).alias("words"), pl.exclude(ids.columns)
    )


def _per_million(words: pl.Expr) -> pl.Expr:
    return (pl.col("count") * 1e6 / words).round(2).alias("per_million")


def _distinctive(corpus: Corpus, levels: list[pl.DataFrame], by: str, size: int) -> pl.DataFrame:
    is_word, everywhere = corpus.vocabulary.is_word, pl.col("group").is_null()
    names, at_commas = _group_names(corpus, by)
    groups = partial(_groups, by=by, at_commas=at_commas)
    _state_groups(corpus, by, groups, names)
    sizes = corpus.total_with_columns(partial(_words_by_group, groups=groups, is_word=is_word)).rename(
        {"count": "size", "count_squares": "size_squares"}
    )
    all_sizes, sizes = sizes.filter(everywhere).drop("group"), sizes.drop_nulls()
    all_words = all_sizes["size"].sum()
    if not (sizes["size"] < all_words).any():
        values = counted(len(sizes), "value")
        raise InputError(f"The column {by!r} has {values}, and keyness needs words both inside a group and outside it.")
    counters = (partial(_count_by_group, groups=groups, usable=is_word, terms=level.drop("count")) for level in levels)
    counts = pl.concat(_spelled(corpus, corpus.total_with_columns(partial(in_pieces, count))) for count in counters)
    ranked = (
        counts.join(sizes, on="group")
        .join(counts.filter(everywhere).drop("group", "words"), on="term", suffix="_all")
        .join(all_sizes, how="cross", suffix="_all")
        .with_columns(keyness=_keyness().round(3).fill_nan(None))
        .filter(pl.col("keyness") > 0)
        .sort("keyness", "words", "term", descending=[True, True, False])
        .group_by("group", maintain_order=True)
        .head(size)
        .with_columns(pl.col("group").replace(names))
        .sort(natural_order(["group"]), maintain_order=True)
    )
    rest = (pl.col("count_all") - pl.col("count")) * 1e6 / (all_words - pl.col("size"))
    table = ranked.select("term", "count", "keyness", _per_million(pl.col("size")), per_million_elsewhere=rest.round(2))
    return table.insert_column(0, ranked["group"].alias(free_name(by, table.columns, "_corpus")))


def frequencies(
    texts: Texts | Corpus,
    *,
    by: str | None = None,
    min_words: int = 1,
    max_words: int | None = None,
    min_count: int = 1,
    content_only: bool = False,
    size: int | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """List a corpus's words and phrases, commonest first: `term, words, count, per_million`.

    Terms have `min_words` to `max_words` words (by default just `min_words`). A phrase crosses no punctuation and
    must occur at least twice. `content_only` leaves out terms that begin or end with a function word or a number.
    Function words are those of `language`, an ISO 639-1 code, or else of the language that is identified.

    With `by`, a column of the corpus, each of its values gets the `size` terms that set its texts apart from the
    others: that column, then `term, count, keyness, per_million, per_million_elsewhere`. The defaults are then 25
    terms of up to three words, and no phrase begins or ends with a function word.
    """
    if max_words is None:
        max_words = max(min_words, DISTINCTIVE_WORDS) if by else min_words
    if not 1 <= min_words <= max_words <= LONGEST_PHRASE:
        raise InputError(
            f"Terms of {min_words} to {max_words} words can't be listed. Choose lengths from 1 to {LONGEST_PHRASE}, "
            f"such as {argument('min_words', 2)} and {argument('max_words', 3)}."
        )
    language = None if language is None else language_code(language)
    corpus = Corpus.from_texts(
        texts, keep=[by] if by else [], language=language or identify_language, progress=progress
    )
    vocabulary = corpus.vocabulary
    content = None
    if content_only or by:
        content = is_content(vocabulary, language or identify_language(corpus.sample[TEXT]))
    phrases = phrase_counts(
        corpus, max_words=max_words, min_count=max(min_count, 2), may_open=content, progress=progress
    )
    levels = [*phrase_counts(corpus, max_words=1, min_count=min_count), *phrases[1:]]
    if content is not None:
        may_end = pl.lit(pl.Series(content))
        for last, level in enumerate(levels):
            if content_only or last > 0:
                levels[last] = level.filter(may_end.gather("w0"), may_end.gather(f"w{last}"))
    levels = levels[min_words - 1 :]
    if by:
        return _distinctive(corpus, levels, by, size or DISTINCTIVE_TERMS)
    terms = pl.concat(_spelled(corpus, level) for level in levels)
    ranked = terms.sort("count", "term", descending=[True, False]).slice(0, size)
    return ranked.with_columns(_per_million(pl.lit(vocabulary.counts[vocabulary.is_word].sum())))
