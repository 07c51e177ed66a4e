"""Run the checks, and show or save what they found."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from seedlex.auditing import checks
from seedlex.auditing.advice import Commands, without_folders
from seedlex.auditing.applied_lexicon import AppliedLexicon, Finding
from seedlex.auditing.checks import missing
from seedlex.auditing.comparison import LexiconComparison
from seedlex.auditing.display import Sides, as_page, as_text
from seedlex.auditing.shifts import group_gap
from seedlex.errors import InputError, argument, counted
from seedlex.learning.rerun import model_labelled_codes
from seedlex.lexicon import Lexicon
from seedlex.matching.searcher import Searcher
from seedlex.reports.inputs import LexiconSource, in_language, read_whole, two_groups
from seedlex.reports.pages import framed, is_page, save_page, source_name
from seedlex.runtime.progress import Progress, silent
from seedlex.tables import atomic_write
from seedlex.text.batches import Texts, as_list

JSON_FORMAT = 1
# Codes, in the order of a report.
_OF_GROUPS = ("word-shift",)
_OF_TWO_LEXICONS = ("pairs", "score-change", "lexicon-shift", "differences")
_OF_ONE_LEXICON = ("dominant", "coverage", "wildcards", "missing", "both-poles", "shadowed", "never-fires")


def check_output(path: Path) -> None:
    if not is_page(path) and path.suffix.lower() != ".json":
        raise InputError(f"An audit is saved as .html or .json. Use {path.with_suffix('.html')}.")


class Audit(Mapping[str, Finding]):
    """Findings by their codes. It prints as a report, and a notebook shows it as a page."""

    def __init__(
        self,
        findings: Sequence[Finding],
        *,
        title: str,
        inputs: Mapping[str, str],
        sides: Sides,
        definitions: Mapping[str, str],
    ) -> None:
        self.title = title
        self._inputs, self._sides, self._definitions = inputs, sides, definitions
        self._findings = {finding.code: finding for finding in findings}

    def __getitem__(self, code: str) -> Finding:
        return self._findings[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._findings)

    def __len__(self) -> int:
        return len(self._findings)

    def __repr__(self) -> str:
        return as_text(self.values(), self._sides)

    def _to_pass_on(self) -> list[Finding]:
        return [finding._replace(advice=without_folders(finding.advice)) for finding in self.values()]

    def html(self) -> str:
        """A page that needs no other file and no network."""
        return as_page(self.title, self._inputs, self._to_pass_on(), self._sides, self._definitions)

    def _repr_html_(self) -> str:
        return framed(self.html())

    def save(self, path: str | Path) -> None:
        """Write the page (.html), or every row of every finding (.json)."""
        check_output(Path(path))
        if is_page(path):
            save_page(self.html(), path)
            return
        found = {
            finding.code: {"summary": finding.summary, "advice": finding.advice, "rows": finding.table.to_dicts()}
            for finding in self._to_pass_on()
        }
        content = {"format": JSON_FORMAT, "inputs": self._inputs, "findings": found}
        with atomic_write(path) as temporary:
            temporary.write_bytes(json.dumps(content, ensure_ascii=False, indent=1).encode(errors="replace"))


def _names(lexicon: LexiconSource, against: LexiconSource | None) -> tuple[str, str]:
    """What to call the two lexicons, so that they cannot be mistaken for each other."""
    this, other = source_name(lexicon, "this lexicon"), source_name(against, "the other lexicon")
    if this == other:
        return f"the first {this}", f"the second {other}"
    return this, other


def _codes(skip: Sequence[str], *, has_groups: bool, has_other: bool) -> list[str]:
    codes = [*(_OF_GROUPS if has_groups else ()), *(_OF_TWO_LEXICONS if has_other else ()), *_OF_ONE_LEXICON]
    if unknown := [code for code in skip if code not in codes]:
        raise InputError(f"There is no check {unknown[0]!r} to skip. Choose from: {', '.join(codes)}.")
    return [code for code in codes if code not in skip]


def audit(
    lexicon: LexiconSource,
    texts: Texts,
    *,
    against: LexiconSource | None = None,
    pair: Mapping[str, str] | None = None,
    by: str | None = None,
    groups: Sequence[object] | None = None,
    pool: bool = False,
    skip: Sequence[str] = (),
    threshold: float | None = None,
    overlap: str = "longest",
    lemmas: bool = False,
    language: str | None = None,
    vectors: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Audit:
    """Show what a lexicon really does on `texts`, which are held in memory.

    Args:
        against: another lexicon, to list the entries that differ and measure how far they move the scores.
        pair: for a category or dimension, its partner in that lexicon. The rest pair by name or by shared entries.
        by: a column of the corpus, to find the words that drive the gap between two of its groups.
        groups: those two values. By default, the only two, or the lowest and the highest number.
        pool: as in `Matcher.score`: take the texts' words together, and do not average the texts' figures.
        skip: codes of checks to leave out, such as `missing`, the one that needs word vectors.
        threshold, overlap, lemmas, language: as in `Matcher`.
        vectors: as in `learn`, for the `missing` check.
        encoding: of the lexicon files, if it is not UTF-8.
    """
    if groups and not by:
        raise InputError(f"The groups are values of a column. Name it with {argument('by', 'COLUMN')}.")
    if pair and against is None:
        raise InputError(f"A pair joins two lexicons. Name the other with {argument('against', 'OTHER')}.")
    codes = _codes(as_list(skip), has_groups=bool(by), has_other=against is not None)
    sources = [lexicon] if against is None else [lexicon, against]
    lexicons = [own if isinstance(own, Lexicon) else Lexicon.load(own, encoding=encoding) for own in sources]
    series, columns = read_whole(texts, [by] if by else [], progress)
    searchers = [
        Searcher(own, threshold=threshold, overlap=overlap, lemmas=lemmas, language=language)
        for own in in_language(lexicons, series, language)
    ]
    names = _names(lexicon, against)
    applied, *others = (
        AppliedLexicon(searcher, series, Commands.for_inputs(name, source, texts), progress=progress)
        for searcher, name, source in zip(searchers, names, sources, strict=False)
    )
    if not applied.coverage.words:
        raise InputError("The corpus is empty: it has no words. Check the file, and which column holds the texts.")

    plan: dict[str, Callable[[], Finding]] = {
        "dominant": partial(checks.dominant, applied),
        "coverage": partial(checks.coverage, applied),
        "wildcards": partial(checks.wildcards, applied),
        "missing": partial(missing, applied, vectors=vectors),
        "both-poles": partial(checks.both_poles, applied),
        "shadowed": partial(checks.shadowed, applied),
        "never-fires": partial(checks.never_fires, applied),
    }
    sides: dict[str, tuple[str, str]] = {}
    inputs = {"Lexicon": f"{source_name(lexicon)}, {counted(len(applied.rows), 'entry', 'entries')}"}
    title = f"Audit of {names[0]}"
    for other in others:
        comparison = LexiconComparison(applied, other, pair or {})
        plan["pairs"] = comparison.pairs
        plan["score-change"] = comparison.score_change
        plan["lexicon-shift"] = partial(comparison.lexicon_gap, pool=pool)
        plan["differences"] = comparison.differences
        sides |= dict.fromkeys(_OF_TWO_LEXICONS, names)
        inputs["Against"] = f"{source_name(against)}, {counted(len(other.rows), 'entry', 'entries')}"
        title += f" against {names[1]}"
    if by:
        first, second = two_groups(columns[by], groups)
        plan["word-shift"] = partial(group_gap, applied, by, (first, second), pool=pool)
        sides["word-shift"] = first.name, second.name
    if learned := model_labelled_codes(lexicons[0].run):
        inputs["Learned from"] = learned
    inputs["Corpus"] = f"{source_name(texts)}, {counted(len(series), 'text')}"
    findings = [plan[code]() for code in codes]
    return Audit(findings, title=title, inputs=inputs, sides=sides, definitions=lexicons[0].definitions)
