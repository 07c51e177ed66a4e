"""The checks on one lexicon."""

import polars as pl

from seedlex.auditing.applied_lexicon import SENTENCES, AppliedLexicon, Finding, quoted
from seedlex.errors import InputError, ResourceError, counted, first_few, warn
from seedlex.lexicon import Lexicon
from seedlex.reports.concordance import find_uses
from seedlex.reports.inputs import quietly
from seedlex.text.terms import HAS_WILDCARD
from seedlex.text.wildcards import EntryIndex
from seedlex.text.words import term_keys

DOMINANT_SHARE = 0.25  # of its category's matches, from which an entry may dominate
_TIMES_ITS_DUE = 3  # it must also have so many times an even share
_FEW_MATCHES = 30  # below this, a category's rate is uncertain by more than a third
_LEADERS = 5  # entries shown for each category
_NAMED = 3  # entries or categories in a summary
_FORMS_NAMED = 4

_SEEDS = 100  # of a category: its commonest matches
_CANDIDATES = 300  # of a category
_KEPT = 25  # of a category
_EXAMPLES = 2  # sentences for a word
_TITLE = "Words that may be missing"
_SCHEMA = {"category": pl.String, "word": pl.String, "count": pl.Int64, "confidence": pl.Float64}


def _finding(code: str, title: str, summary: str, table: pl.DataFrame, advice: str) -> Finding:
    """An empty table leaves nothing to mend."""
    return Finding(code, title, summary, table, advice if len(table) else "")


def coverage(applied: AppliedLexicon) -> Finding:
    """How much of the corpus each category reaches."""
    covered, texts = applied.coverage, len(applied.texts)
    totals = applied.entries.group_by("category", maintain_order=True).agg(
        entries=pl.len(), firing=(pl.col("matches") > 0).sum(), matches=pl.sum("matches")
    )
    table = totals.join(covered.by_category, on="category", how="left", maintain_order="left").select(
        *totals.columns,
        text_share=pl.col("texts").fill_null(0) / texts,
        per_1000_words=1000 * pl.col("matches") / covered.words,
    )
    summary = (
        f"The lexicon covers {covered.covered_words / covered.words:.2%} of {counted(covered.words, 'word')}, "
        f"in {covered.reached_texts / texts:.0%} of {counted(texts, 'text')}."
    )
    advice = f"To see whether these are the right texts, code a random sample and run {applied.commands.evaluate()}."
    if thin := table.filter(pl.col("matches") < _FEW_MATCHES)["category"].to_list():
        advice = (
            f"With fewer than {_FEW_MATCHES} matches, {', '.join(first_few(thin, limit=_NAMED))} cannot measure much. "
            f"Add this corpus's own words: {applied.commands.learn()}."
        )
    return Finding("coverage", "Coverage", summary, table, advice)


def _forms_by_row(applied: AppliedLexicon) -> pl.DataFrame:
    """Each row's commonest forms, spelled out with their shares."""
    share = (100 * pl.col("count") / pl.sum("count")).round().cast(pl.Int64)
    return applied.uses.forms.group_by("row").agg(
        forms=pl.format("{} {}%", "form", share).filter(share > 0).head(_FORMS_NAMED).str.join(", ")
    )


def dominant(applied: AppliedLexicon) -> Finding:
    """The few entries that make most of each category's matches."""
    share = pl.col("matches") / pl.sum("matches").over("category")
    heavy = (share >= DOMINANT_SHARE) & (share * pl.len().over("category") >= _TIMES_ITS_DUE)
    # A large share matters, and more so when it rests on many matches.
    concern = pl.when("dominates").then(pl.col("share") * pl.col("matches").log1p()).otherwise(0)
    leaders = (
        applied.entries.with_columns(share=share, dominates=heavy)
        .filter(pl.col("matches") > 0)
        .sort("matches", descending=True, maintain_order=True)
        .group_by("category", maintain_order=True)
        .head(_LEADERS)
        .join(_forms_by_row(applied), on="row", maintain_order="left")
        .sort(concern.max().over("category"), descending=True, maintain_order=True)
    )
    table = leaders.select(
        "category",
        "term",
        "matches",
        "share",
        "dominates",
        forms=pl.when(pl.col("key").str.contains(HAS_WILDCARD)).then("forms"),
        examples=quoted(applied.texts, applied.uses.places, leaders["row"]),
    )
    title = "Entries that carry a category"
    flagged = table.filter("dominates").sort(concern, descending=True, maintain_order=True)
    if flagged.is_empty():
        return Finding("dominant", title, "No entry dominates.", table)
    claims = [f"“{row['term']}” makes {row['share']:.0%} of {row['category']}" for row in flagged.to_dicts()]
    advice = (
        f"Read their sentences. If one does not mean here what its category means, reject it in "
        f"{applied.commands.review()}. If only one use is wrong, add that phrase and reject it, "
        "which hides the word there."
    )
    return Finding("dominant", title, f"{'; '.join(first_few(claims, limit=_NAMED))}.", table, advice)


def wildcards(applied: AppliedLexicon) -> Finding:
    """Every word that each wildcard catches."""
    starred = applied.entries.filter(pl.col("key").str.contains(HAS_WILDCARD))
    table = (
        starred.join(applied.uses.forms, on="row")
        .sort(-pl.col("matches"), "row", -pl.col("count"), "form")
        .select("term", "category", "form", "count", share=pl.col("count") / pl.col("matches"))
    )
    share = int(starred["matches"].sum()) / max(int(applied.entries["matches"].sum()), 1)
    summary = (
        f"{counted(starred['key'].n_unique(), 'wildcard')}, {counted(table['form'].n_unique(), 'word')} caught, "
        f"{share:.0%} of all matches."
    )
    advice = (
        f"Exclude a word that does not belong in {applied.commands.review()}, or give it a row with the status "
        "rejected. The wildcard keeps its other words."
    )
    return _finding(
        "wildcards", "What the wildcards catch", summary if len(starred) else "No wildcards.", table, advice
    )


def never_fires(applied: AppliedLexicon) -> Finding:
    """The entries that the corpus does not contain."""
    table = applied.entries.filter(
        pl.when(pl.col("condition") == "").then("occurrences").otherwise("matches") == 0
    ).select("term", "category")
    summary = f"Not in this corpus: {len(table):,} of {counted(len(applied.entries), 'entry', 'entries')}."
    advice = "Check how the texts spell them, since accents and punctuation count. End a stem in * for its forms."
    return _finding("never-fires", "Entries that never fire", summary, table, advice)


def shadowed(applied: AppliedLexicon) -> Finding:
    """The entries that occur, but always lose to another entry."""
    losers = applied.entries.filter(pl.col("occurrences") > 0, matches=0, condition="")
    places = applied.alone.places.join(losers.select("row", term="key"), on="term").drop("term")
    docs = places["doc"].unique().sort()
    winners = applied.searcher.match(applied.texts.gather(docs))
    rivals = (
        places.join(winners.with_columns(doc=docs.gather(winners["doc"])), on="doc", suffix="_winner")
        .filter(pl.col("start_winner") < pl.col("end"), pl.col("start") < pl.col("end_winner"))
        .group_by("row")
        .agg(shadowed_by=pl.format("{} ({})", "term", "category").unique().sort().head(_FORMS_NAMED).str.join(", "))
    )
    table = (
        losers.join(rivals, on="row", how="left")
        .sort(-pl.col("occurrences"), "row")
        .select("term", "category", "occurrences", pl.col("shadowed_by").fill_null("a rejected entry"))
    )
    summary = f"Always beaten by a longer, more specific or rejected entry: {counted(len(table), 'entry', 'entries')}."
    advice = (
        f"To count both entries, run {applied.commands.on_corpus('score', '--overlap', 'all')}. Or list the winning "
        "entry in the loser's category too."
    )
    return _finding("shadowed", "Shadowed entries", summary if len(table) else "None.", table, advice)


def both_poles(applied: AppliedLexicon) -> Finding:
    """The terms that stand on both sides of a dimension."""
    table = (
        applied.entries.drop_nulls("dimension")
        .group_by("key", "dimension", maintain_order=True)
        .agg(
            pl.first("term"),
            pl.first("occurrences"),
            categories=pl.col("category").str.join(", "),
            opposed=(pl.min("weight") < 0) & (pl.max("weight") > 0),
        )
        .filter("opposed")
        .sort("occurrences", descending=True, maintain_order=True)
        .select("term", "dimension", "categories", "occurrences")
    )
    summary = f"On both sides of a dimension, where they cancel out: {counted(len(table), 'term')}."
    advice = f"Reject each in the pole where it does not belong: {applied.commands.review()}."
    return _finding("both-poles", "Terms in both poles", summary if len(table) else "None.", table, advice)


def _seeds(applied: AppliedLexicon) -> Lexicon:
    """The words that each category really matches, and the lexicon's rejections."""
    forms = (
        applied.uses.forms.join(applied.rows, on="row", maintain_order="left")
        .group_by("category", maintain_order=True)
        .head(_SEEDS)
        .sort("row", maintain_order=True)
        .select("category", "dimension", "weight", term="form", status=pl.lit("seed"))
    )
    rejected = applied.searcher.lexicon.table.filter(status="rejected").select(forms.columns)
    return Lexicon(pl.concat([forms, rejected]))


def _candidates(applied: AppliedLexicon, vectors: str | None) -> pl.DataFrame:
    """The learner's words that are sure enough to match, each in the category that it is surest of."""
    from seedlex.learning.grounding.selection import MATCH_RELEVANCE
    from seedlex.learning.learner import Learner

    language = applied.searcher.expected_language
    learner = Learner(applied.texts, vectors=vectors, language=language, progress=applied.progress)
    words = learner.learn(_seeds(applied), size=_CANDIDATES, max_words=1).table.filter(status="learned")
    confidence = pl.col("confidence")
    words = words.filter(confidence >= MATCH_RELEVANCE, confidence == confidence.max().over("term"))
    return words.with_columns(pl.Series("key", term_keys(words["term"], language=language), pl.String))


def missing(applied: AppliedLexicon, *, vectors: str | None = None) -> Finding:
    """Words that no entry covers, that are like a category's own, and whose texts are about it."""
    nothing = pl.DataFrame(schema={**_SCHEMA, "examples": SENTENCES})
    if applied.uses.forms.is_empty():
        return Finding("missing", _TITLE, "Nothing matches, so there is nothing to go by.", nothing)
    try:
        with quietly():
            words = _candidates(applied, vectors)
    except (InputError, ResourceError) as error:
        if vectors:
            raise
        warn("The check for missing words was left out:", [str(error)])
        return Finding("missing", _TITLE, f"Not checked: {error}", nothing)
    # A hint is no match, so its word is still missing from the counts. Any other row was somebody's decision.
    listed = EntryIndex(applied.searcher.lexicon.table.filter(pl.col("status").ne_missing("hint"))["term"])
    covered = pl.concat([words["key"].gather(listed.fitting(words["term"])["text"]), applied.uses.forms["form"]])
    # A broad category is like many everyday words, so the narrow ones stand first, and their surest words.
    table = (
        words.filter(~pl.col("key").is_in(covered.implode()))
        .join(applied.coverage.by_category, on="category", maintain_order="left")
        .sort("texts", "category", -pl.col("confidence"), maintain_order=True)
        .group_by("category", maintain_order=True)
        .head(_KEPT)
        .rename({"term": "word"})
        .select(*_SCHEMA)
    )
    if table.is_empty():
        return Finding("missing", _TITLE, "None is clear enough to name.", nothing)
    places = (
        find_uses(applied.texts, table["word"].to_list()).places.group_by("term", maintain_order=True).head(_EXAMPLES)
    )
    table = table.with_columns(quoted(applied.texts, places, table["word"].alias("term")))
    summary = f"Uncovered, like a category's own, and used in its texts: {counted(len(table), 'word')}."
    advice = f"Read their sentences, and add those that belong in {applied.commands.review()}, or as rows of the file."
    return Finding("missing", _TITLE, summary, table, advice)
