"""One review: the lexicon, its history, and what the page needs to show them."""

import secrets
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import polars as pl

from seedlex.errors import InputError, OutputError
from seedlex.lexicon import Lexicon
from seedlex.lexicon.columns import VERDICT_FROM, by_category
from seedlex.lexicon.regrowing import is_finished
from seedlex.lexicon.verdicts import PULLING, is_term, list_number
from seedlex.runtime.progress import Progress, silent
from seedlex.workbench import spot_check
from seedlex.workbench.document import VERDICT_SHEET, Conflict, LexiconDocument
from seedlex.workbench.editor import Draft, Editor, proposed, states
from seedlex.workbench.index import EntryMatches, TermIndex
from seedlex.workbench.record import changed_keys

_LEAST_DOUBT = 0.05  # so that a common term is worth a look, however sure the learner is
_SHOWN = ("term", "category", "weight", "confidence", "evidence")

UNDO_STEPS = 200  # of a tab; each holds a copy of the lexicon

Answer = dict[str, Any]


class Actor(NamedTuple):
    tab: str
    """Each tab undoes only its own steps."""
    name: str | None


class Step(NamedTuple):
    before: Draft
    after: Draft

    def undone_in(self, lexicon: Lexicon) -> Lexicon:
        """For a lexicon that others have changed since: only this step's verdicts are taken back."""
        before, after, now = (
            VERDICT_SHEET.marks(own.table) for own in (self.before.lexicon, self.after.lexicon, lexicon)
        )
        keys = changed_keys(before, after)
        if not keys or any(now.get(key) != after.get(key) for key in keys):
            raise Conflict("Another tab or program has built on that step, so it cannot be undone.")
        table = VERDICT_SHEET.with_rows(lexicon.table, VERDICT_SHEET.rows(self.before.lexicon.table, keys))
        return Lexicon(by_category(table), run=lexicon.run)

    def terms(self) -> list[str]:
        """Those whose verdict it changed. Grow changes none."""
        before, after = (VERDICT_SHEET.marks(own.lexicon.table) for own in self)
        return list(dict.fromkeys(str(key[0]) for key in changed_keys(before, after)))


class Listing:
    def __init__(self, index: TermIndex) -> None:
        self._index = index
        self._draws: dict[int, pl.DataFrame] = {}  # by the number of the list

    def of(self, draft: Draft) -> tuple[pl.DataFrame, EntryMatches]:
        """A row for each entry, and what those entries find."""
        self._index.follow(draft.lexicon.table)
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
        # A term without a match has no sentences to judge it by.
        draw = pl.when("proposed", pl.col("count") > 0).then(draws)
        rows = rows.with_columns(draw=draw, uses=pl.col("count")).with_columns(
            count=counts,
            turn=spot_check.turns(),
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
        self._steps: dict[str, deque[Step]] = defaultdict(lambda: deque(maxlen=UNDO_STEPS))
        self._lock = threading.Lock()
        self._outside_changes = 0
        self._touched: dict[str, set[str]] = {}  # by revision, oldest first: the entries whose state it changed
        self._rows = pl.DataFrame(schema={"id": pl.String, "state": pl.String})
        self._show(Draft(document.lexicon))

    @property
    def lexicon(self) -> Lexicon:
        return self._draft.lexicon

    def revision(self) -> str:
        """The current revision, after taking in any change that was made to the file from outside."""
        with self._lock:
            self.document.catch_up()
            self._follow_document()
            return self._revision

    def state(self) -> Answer:
        self.revision()
        with self._lock:
            return self._whole()

    def can_undo(self, actor: Actor) -> bool:
        return bool(self._steps.get(actor.tab))

    def apply(self, revision: str, change: Callable[[Draft], Draft], touched: Sequence[str], actor: Actor) -> Answer:
        """Make a change, unless someone else changed the very terms that it is about."""
        with self._lock, self.document.turn():
            self._follow_document()
            is_stale, before = revision != self._revision, self._draft
            if is_stale and self._changed_since(revision).intersection(touched):
                raise Conflict("That term was changed in another tab or program. The page has been reloaded.")
            answer = self._replace(change(before), actor, touched)
            if not self.lexicon.table.equals(before.lexicon.table):
                self._steps[actor.tab].append(Step(before, self._draft))
            return answer | self._whole() if is_stale else answer

    def undo(self, revision: str, actor: Actor) -> Answer:
        with self._lock, self.document.turn():
            self._follow_document()
            is_stale, undone = revision != self._revision, None
            answer = self._answer(self._rows.clear())
            if steps := self._steps.get(actor.tab):
                step = steps.pop()
                is_latest = self.lexicon.table.equals(step.after.lexicon.table)
                draft = step.before if is_latest else self._draft._replace(lexicon=step.undone_in(self.lexicon))
                answer, undone = self._replace(draft, actor), step.terms()
            return (answer | self._whole() if is_stale else answer) | {"undone": undone}

    def decide_on_lost(self, restore: bool, actor: Actor) -> None:
        with self._lock, self.document.turn():
            self._follow_document()
            if restore:
                lexicon = Lexicon(by_category(self.document.restored()), run=self.lexicon.run)
                self._replace(self._draft._replace(lexicon=lexicon), actor)
            self.document.forget_lost(actor.name)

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

    def _changed_since(self, revision: str) -> set[str]:
        if revision not in self._touched:
            raise Conflict("The page is from an earlier review, and has been reloaded.")
        revisions = list(self._touched)
        return set().union(*(self._touched[later] for later in revisions[revisions.index(revision) + 1 :]))

    def _replace(self, draft: Draft, actor: Actor, touched: Sequence[str] = ()) -> Answer:
        """Save, and tell the rows that differ. The page guessed at the touched ones, so they are told too."""
        before, earlier = self._rows, self._draft
        self._show(draft)
        draft.lexicon.run = spot_check.with_spot_checks(draft.lexicon.run, self._estimates)
        try:
            self.document.change_lexicon(draft.lexicon, actor.name)
        except OutputError:
            self._show(earlier)
            raise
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
            "rows": rows.drop("sought").to_dicts(),
            "removed": removed,
            "categories": [
                category | {"definition": definitions.get(category["name"])}
                for category in categories.agg(pl.col("dimension").drop_nulls().first()).to_dicts()
            ],
            "precision": self._estimates,
            "finished": is_finished(self.lexicon),
        }

    def _whole(self) -> Answer:
        return self._answer(self._rows) | {
            "whole": True,
            "file": self.document.path.name,
            "path": str(self.document.path),
            "outside_changes": self._outside_changes,
        }
