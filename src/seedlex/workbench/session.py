"""One review: the lexicon, its history, and what the page needs to show them."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.lexicon.columns import VERDICT_FROM
from seedlex.lexicon.regrowing import is_finished
from seedlex.lexicon.verdicts import PULLING, is_term, list_number
from seedlex.runtime.progress import Progress, silent
from seedlex.workbench import spot_check
from seedlex.workbench.document import Conflict, LexiconDocument
from seedlex.workbench.editor import Draft, Editor, proposed, states
from seedlex.workbench.index import EntryMatches, TermIndex

_LEAST_DOUBT = 0.05  # so that a common term is worth a look, however sure the learner is
_SHOWN = ("term", "category", "weight", "confidence", "evidence")

UNDO_STEPS = 200  # each holds a copy of the lexicon

Answer = dict[str, Any]


class Listing:
    def __init__(self, index: TermIndex) -> None:
        self._index = index
        self._draws: dict[int, pl.DataFrame] = {}  # by the number of the list

    def of(self, draft: Draft) -> tuple[pl.DataFrame, EntryMatches]:
        """A row for each entry, and what those entries find."""
        rows = _cells(draft)
        rows = (
            rows.hstack(self._index.facts(rows))
            # Of duplicate rows, a rejection counts, and otherwise the first.
            .sort(pl.col("state") != "rejected", maintain_order=True)
            .unique("id", keep="first", maintain_order=True)
        )
        entry_matches = EntryMatches(self._index, rows)
        counts, draws = entry_matches.counts(), self._drawn(rows["id"], list_number(draft.lexicon.table))
        withdrawn = [] if draft.withdrawn is None else self._index.ids(draft.withdrawn).to_list()
        doubt = (1 - pl.col("confidence").fill_null(1)).clip(lower_bound=_LEAST_DOUBT)
        rows = rows.with_columns(
            count=counts,
            draw=pl.when("proposed").then(draws),
            # The matches that are expected to be wrong: what a verdict on this term can mend.
            priority=doubt * counts,
            new=pl.col("id").is_in(list(draft.new)),
            withdrawn=pl.col("id").is_in(withdrawn),
        )
        return rows.drop("proposed"), entry_matches

    def _drawn(self, ids: pl.Series, number: int) -> pl.Series:
        """Each entry's place in the random order. Hashing them all at every verdict would be slow."""
        if (known := self._draws.get(number)) is not None:
            draws = ids.to_frame().join(known, on="id", how="left", maintain_order="left")["draw"]
            if not draws.has_nulls():
                return draws
        draws = pl.Series("draw", spot_check.draws(ids, number), pl.Int64)
        self._draws[number] = pl.DataFrame([ids, draws])
        return draws


def _cells(draft: Draft) -> pl.DataFrame:
    """What the lexicon itself says of each row, and then the withdrawn rows."""
    lexicon, table = draft.lexicon, draft.lexicon.table
    rows = table.select(
        *_SHOWN,
        states(table),
        lexicon.log_odds,
        matches=lexicon.matching(),
        proposed=proposed(table),
        sampled=pl.col(VERDICT_FROM).eq_missing("sample"),
    ).filter(table.select(is_term()).to_series())
    if draft.withdrawn is None:
        return rows
    gone = draft.withdrawn.select(*_SHOWN, state=pl.lit("withdrawn"), matches=False, proposed=False, sampled=False)
    return pl.concat([rows, gone], how="diagonal")


class Session:
    """Every change names the revision that it builds on, so that a stale page cannot overwrite a newer verdict."""

    def __init__(
        self,
        document: LexiconDocument,
        texts: pl.Series,
        *,
        lemmas: bool = False,
        language: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self.document = document
        self.index = TermIndex(texts, document.lexicon, lemmas=lemmas, language=language, progress=progress)
        self.editor = Editor(self.index)
        self._listing = Listing(self.index)
        self._history: deque[Draft] = deque(maxlen=UNDO_STEPS)
        self._lock = threading.Lock()
        self._outside_changes = 0
        self._touched: dict[str, set[str]] = {}  # by revision, oldest first: the entries whose state it changed
        self._rows = pl.DataFrame(schema={"id": pl.String, "state": pl.String})
        self._show(Draft(document.lexicon))

    @property
    def lexicon(self) -> Lexicon:
        return self._draft.lexicon

    def revision(self) -> Answer:
        """The current revision, after taking in any change that was made to the file from outside."""
        with self._lock:
            self.document.catch_up()
            self._follow_document()
            return {"revision": self._revision, "unsaved": self.document.unsaved}

    def state(self) -> Answer:
        self.revision()
        with self._lock:
            return self._whole()

    def apply(self, revision: str, change: Callable[[Draft], Draft], touched: Sequence[str] = ()) -> Answer:
        """Make a change, unless someone else changed the very terms that it is about."""
        with self._lock, self.document.turn():
            self._follow_document()
            is_stale, before = revision != self._revision, self._draft
            if is_stale and self._changed_since(revision).intersection(touched):
                raise Conflict("That term was changed in another tab or program. The page has been reloaded.")
            answer = self._replace(change(before), touched)
            if not self.lexicon.table.equals(before.lexicon.table):
                self._history.append(before)
            return answer | (self._whole() if is_stale else {"can_undo": bool(self._history)})

    def undo(self, revision: str) -> Answer:
        with self._lock, self.document.turn():
            self._follow_document()
            if revision != self._revision:
                raise Conflict("The lexicon was changed in another tab or program, and has been reloaded.")
            if not self._history:
                return self._answer(self._rows.clear())
            return self._replace(self._history.pop())

    def seeds(self, category: str | None, *, has_codes: bool) -> Lexicon:
        """The lexicon without the categories that cannot grow, so that one of those does not stop the others."""
        with self._lock:
            lexicon = self.lexicon
            occurs = self.index.facts(lexicon.table)["count"] > 0
        growing = lexicon.table["category"].filter(lexicon.table["status"].is_in(PULLING).fill_null(True) & occurs)
        if growing.is_empty() and has_codes:
            return lexicon
        if growing.is_empty() or (category is not None and category not in growing):
            of = f" of {category}" if category else ""
            raise InputError(f"No seed or accepted term{of} occurs in the corpus. Accept or add a few that do.")
        rows = lexicon.table.filter(pl.col("category").is_in(growing.implode()).fill_null(True))
        return Lexicon(rows, run=lexicon.run)

    def close(self) -> None:
        with self._lock:
            self.document.close()

    def _show(self, draft: Draft) -> None:
        rows, self.entry_matches = self._listing.of(draft)
        changed = rows.select("id", "state").join(self._rows, on=["id", "state"], how="anti")
        self._revision = secrets.token_hex(8)
        self._touched[self._revision] = set(changed["id"]) if self._touched else set()
        self._draft, self._rows = draft, rows
        self._estimates = spot_check.summary(draft.lexicon, rows)

    def _follow_document(self) -> None:
        if self._outside_changes != self.document.outside_changes:
            self._show(self._draft._replace(lexicon=self.document.lexicon))
            self._outside_changes = self.document.outside_changes
            self._history.clear()  # Going back would take the other program's changes with it.

    def _changed_since(self, revision: str) -> set[str]:
        if revision not in self._touched:
            raise Conflict("The page is from an earlier review, and has been reloaded.")
        revisions = list(self._touched)
        return set().union(*(self._touched[later] for later in revisions[revisions.index(revision) + 1 :]))

    def _replace(self, draft: Draft, touched: Sequence[str] = ()) -> Answer:
        """Save, and tell the rows that differ. The page guessed at the touched ones, so they are told too."""
        before = self._rows
        self._show(draft)
        draft.lexicon.run = spot_check.with_spot_checks(draft.lexicon.run, self._estimates)
        self.document.change_lexicon(draft.lexicon)
        same = pl.struct(pl.exclude("inside"), pl.col("inside").list.len()).hash()
        differs = ~same.is_in(before.select(same).to_series().implode()) | pl.col("id").is_in(touched)
        removed = before.select("id").join(self._rows, on="id", how="anti")["id"].to_list()
        added = len(self._rows) - len(before) + len(removed)
        return self._answer(self._rows.filter(differs), removed) | {"added": added}

    def _answer(self, rows: pl.DataFrame, removed: Sequence[str] = ()) -> Answer:
        definitions = self.lexicon.definitions
        categories = self.lexicon.table.drop_nulls("category").group_by(name="category", maintain_order=True)
        return {
            "revision": self._revision,
            "rows": rows.to_dicts(),
            "removed": removed,
            "categories": [
                category | {"definition": definitions.get(category["name"])}
                for category in categories.agg(pl.col("dimension").drop_nulls().first()).to_dicts()
            ],
            "precision": self._estimates,
            "finished": is_finished(self.lexicon),
            "can_undo": bool(self._history),
            "unsaved": self.document.unsaved,
        }

    def _whole(self) -> Answer:
        return self._answer(self._rows) | {
            "whole": True,
            "file": self.document.path.name,
            "path": str(self.document.path),
            "notice": self.document.notice,
            "outside_changes": self._outside_changes,
        }
