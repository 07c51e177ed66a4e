"""Run the checks, and show or save what they found."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl

from seedlex.analysis.audit import checks, shifts
from seedlex.analysis.audit.missing import missing
from seedlex.analysis.audit.study import Finding, Study
from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.matching import Matcher
from seedlex.progress import Progress, silent
from seedlex.tables import atomic_write
from seedlex.text.batches import Texts, as_list, text_batches

JSON_FORMAT = 1
_SUFFIXES = (".html", ".htm", ".json")


def check_output(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"An audit is saved as .html or .json. Use {path.with_suffix('.html')}.")


class Audit(Mapping[str, Finding]):
    """Findings by their codes. It prints as a report, and a notebook shows it as a page."""

    def __init__(self, findings: Sequence[Finding], *, title: str = "Audit") -> None:
        self.title = title
        self._findings = {finding.code: finding for finding in findings}

    def __getitem__(self, code: str) -> Finding:
        return self._findings[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._findings)

    def __len__(self) -> int:
        return len(self._findings)

    def __repr__(self) -> str:
        from seedlex.analysis.audit.display import as_text

        return as_text(self.values())

    def html(self) -> str:
        """A page that needs no other file and no network."""
        from seedlex.analysis.audit.display import as_page

        return as_page(self.title, self)

    def _repr_html_(self) -> str:
        from seedlex.analysis.pages import framed

        return framed(self.html())

    def save(self, path: str | Path) -> None:
        """Write the page (.html), or every row of every finding (.json)."""
        path = Path(path)
        check_output(path)
        if path.suffix.lower() == ".json":
            found = {code: {"summary": own.summary, "rows": own.table.to_dicts()} for code, own in self.items()}
            content = json.dumps({"format": JSON_FORMAT, "findings": found}, ensure_ascii=False, indent=1)
        else:
            content = self.html()
        with atomic_write(path) as temporary:
            temporary.write_bytes(content.encode(errors="replace"))


def _read(texts: Texts, by: str | None, progress: Progress) -> tuple[pl.Series, pl.Series | None]:
    batches = list(text_batches(texts, keep=[by] if by else [], progress=progress))
    column = pl.concat(batch.columns[by] for batch in batches) if by else None
    return pl.concat(pl.Series("text", batch.texts) for batch in batches), column


def audit(
    lexicon: Lexicon | str | Path,
    texts: Texts,
    *,
    against: Lexicon | str | Path | None = None,
    by: str | None = None,
    groups: Sequence[object] | None = None,
    skip: Sequence[str] = (),
    threshold: float | None = None,
    overlap: str = "longest",
    vectors: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Audit:
    """Show what a lexicon really does on `texts`, which are held in memory.

    Args:
        against: another lexicon, to list the entries that differ and measure how far they move the scores.
        by: a column of the corpus, to find the words that drive the gap between two of its groups.
        groups: those two values. By default, the only two, or the lowest and the highest number.
        skip: codes of checks to leave out, such as `missing`, the one that needs word vectors.
        threshold, overlap: as in `Matcher`.
        vectors: as in `learn`, for the `missing` check.
        encoding: of the lexicon files, if it is not UTF-8.
    """
    plan: dict[str, Callable[[], Finding]] = {
        "dominant": lambda: checks.dominant(study),
        "coverage": lambda: checks.coverage(study),
        "wildcards": lambda: checks.wildcards(study),
        "missing": lambda: missing(study, vectors=vectors),
        "both-poles": lambda: checks.both_poles(study),
        "shadowed": lambda: checks.shadowed(study),
        "never-fires": lambda: checks.never_fires(study),
    }
    if against is not None:
        comparison: dict[str, Callable[[], Finding]] = {
            "score-change": lambda: shifts.score_change(study, other),
            "lexicon-shift": lambda: shifts.lexicon_gap(study, other),
            "differences": lambda: shifts.differences(study, other),
        }
        plan = comparison | plan
    if by:
        plan = {"word-shift": lambda: shifts.group_gap(study, members), **plan}
    elif groups:
        raise InputError("The groups are values of a column. Name it with --by COLUMN.")
    skip = as_list(skip)
    if unknown := [code for code in skip if code not in plan]:
        raise InputError(f"There is no check {unknown[0]!r} to skip. Choose from: {', '.join(plan)}.")

    given = [lexicon] if against is None else [lexicon, against]
    lexicons = [own if isinstance(own, Lexicon) else Lexicon.load(own, encoding=encoding) for own in given]
    lexicons[1:] = [shifts.with_names_of(lexicons[0], own) for own in lexicons[1:]]
    matchers = [Matcher(own, threshold=threshold, overlap=overlap) for own in lexicons]
    series, column = _read(texts, by, progress)
    members = [] if column is None else shifts.choose_groups(column, groups)
    study, other = (Study(matcher, series, progress=progress) for matcher in (matchers[0], matchers[-1]))
    if not study.scores["words"].sum():
        raise InputError("The corpus is empty: it has no words. Check the file, and the column with --text-column.")
    names = [Path(source).name for source in given if not isinstance(source, Lexicon)]
    title = f"Audit of {' against '.join(names)}" if len(names) == len(given) else "Audit"
    return Audit([check() for code, check in plan.items() if code not in skip], title=title)
