"""Learn again from the verdicts, with the corpus and the vectors kept in memory."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from seedlex.errors import SeedlexError
from seedlex.lexicon import Lexicon
from seedlex.progress import without_notes
from seedlex.workbench.session import Session

if TYPE_CHECKING:
    from seedlex.learning.learner import Learner


class Grower:
    def __init__(self, session: Session, *, vectors: str | None = None) -> None:
        self.latest: Lexicon | None = None
        """What was last grown, for the page to merge in its turn."""
        self._session = session
        self._vectors = vectors
        self._learner: Learner | None = None
        self._lock = threading.Lock()
        self._stopping = False

    def _carry_on(self, step: str, done: int, total: int | None) -> None:
        if self._stopping:
            raise SeedlexError("The review has ended.")

    def stop(self) -> None:
        """End a run at its next step and wait for that, since native code must not outlive the interpreter."""
        self._stopping = True
        with self._lock:
            self._learner = None

    def _learn(self) -> Lexicon:
        """Learn as the run record says that the lexicon was learned, or else with the defaults."""
        from seedlex.learning.learner import METHODS, Learner

        with self._lock:
            self._carry_on("Starting", 0, None)
            lexicon = self._session.seeds()
            run = lexicon.run or {}
            options = {}
            if run.get("method") in METHODS:
                options = {name: run[name] for name in ("method", "size", "max_words") if name in run}
                options |= run.get("settings", {})
            if self._learner is None:
                recorded = (run.get("vectors") or "").partition("@")[0]
                vectors = self._vectors or recorded or None
                self._learner = Learner(self._session.index.texts, vectors=vectors, progress=self._carry_on)
            return self._learner.learn(lexicon, **options)

    def grow(self) -> Lexicon:
        self.latest = self._learn()
        return self.latest

    def warm_up(self) -> None:
        """Do the slow first run in the background. A plain dictionary waits for Grow, which may fetch a model."""

        def rehearse() -> None:
            with without_notes(), suppress(SeedlexError):  # Grow meets the same problem, and shows it in the page.
                self._learn()

        if (self._session.lexicon.table["status"] == "learned").any():
            threading.Thread(target=rehearse, daemon=True).start()
