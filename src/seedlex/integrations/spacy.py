"""A spaCy component: `nlp.add_pipe("seedlex", config={"lexicon": "hotel.csv"})` fills `doc.spans["seedlex"]`."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seedlex.errors import InputError, needs_extra

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span

# spaCy imports this module in every program that it runs in, so the matcher loads only when it is used.
if TYPE_CHECKING:
    from seedlex.lexicon import Lexicon
    from seedlex.matcher import Matcher
    from seedlex.matching.results import Match

_FILE = "lexicon.json"


def _id_of(match: Match) -> str:
    return next((cell for name, cell in match.entry.items() if name.lower() == "id"), None) or ""


class LexiconComponent:
    """Labels each span with its category and gives it its term as `span.id_`, and its `id` as `span.kb_id_`.

    A match that begins or ends inside a spaCy token widens to that token. The group's `attrs` hold the lists
    `weight`, `confidence`, `negated` and `variant`, in the order of its spans.
    """

    def __init__(self, path: str | None, spans_key: str, settings: dict[str, Any]) -> None:
        self._path, self.spans_key, self._settings = path, spans_key, settings
        self._matcher: Matcher | None = None
        # Compile before `nlp.pipe` forks. A saved pipeline may name files that are gone; `from_disk` follows then.
        if path:
            with suppress(InputError):
                self.use(path)

    def use(self, lexicon: Lexicon | str | Path) -> Matcher:
        """Match this lexicon from now on."""
        from seedlex.language import Cues
        from seedlex.matcher import Matcher

        if self._settings["cues"] is not None:  # read now, to be saved with the pipeline
            self._settings["cues"] = Cues.load(self._settings["cues"])
        self._matcher = Matcher(lexicon, **self._settings)
        return self._matcher

    @property
    def matcher(self) -> Matcher:
        if self._matcher:
            return self._matcher
        if self._path is None:
            raise InputError('The component has no lexicon. Pass config={"lexicon": path}, or call its use(lexicon).')
        return self.use(self._path)

    def __call__(self, doc: Doc) -> Doc:
        spans: list[Span] = []
        details: dict[str, list[Any]] = {name: [] for name in ("weight", "confidence", "negated", "variant")}
        for match in self.matcher.find(doc.text):
            span = doc.char_span(
                match.start, match.end, match.category, alignment_mode="expand", span_id=match.term, kb_id=_id_of(match)
            )
            if span is not None:
                spans.append(span)
                for name, values in details.items():
                    values.append(getattr(match, name))
        doc.spans[self.spans_key] = spans
        doc.spans[self.spans_key].attrs.update(details)
        return doc

    def to_bytes(self, *, exclude: object = ()) -> bytes:
        """The lexicon and cues themselves, so that a saved pipeline does not need their files."""
        columns = self.matcher.lexicon.table.to_dict(as_series=False)
        cues = self._settings["cues"] and asdict(self._settings["cues"])
        return json.dumps({"version": 1, "lexicon": columns, "cues": cues}).encode()

    def from_bytes(self, data: bytes, *, exclude: object = ()) -> LexiconComponent:
        import polars as pl

        from seedlex.language import Cues
        from seedlex.lexicon import Lexicon

        saved = json.loads(data)
        self._settings["cues"] = Cues(**saved["cues"]) if saved["cues"] else None
        self.use(Lexicon(pl.DataFrame(saved["lexicon"])))
        return self

    def to_disk(self, path: str | Path, *, exclude: object = ()) -> None:
        from seedlex.tables.output import atomic_write, write_lock

        Path(path).mkdir(parents=True, exist_ok=True)
        # The file is the pipeline's own copy, which the next checkpoint replaces.
        with write_lock(Path(path, _FILE)), atomic_write(Path(path, _FILE)) as temporary:
            temporary.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: object = ()) -> LexiconComponent:
        return self.from_bytes(Path(path, _FILE).read_bytes())


@Language.factory(
    "seedlex",
    assigns=["doc.spans"],
    default_config={
        "lexicon": None,
        "spans_key": "seedlex",
        "threshold": None,
        "overlap": "longest",
        "variants": False,
        "lemmas": False,
        "language": None,
        "cues": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    lexicon: str | None,
    spans_key: str,
    threshold: float | None,
    overlap: str,
    variants: bool,
    lemmas: bool,
    language: str | None,
    cues: str | None,
) -> LexiconComponent:
    return LexiconComponent(
        lexicon,
        spans_key,
        {
            "threshold": threshold,
            "overlap": overlap,
            "variants": variants,
            "lemmas": lemmas,
            "language": language,
            "cues": cues,
        },
    )
