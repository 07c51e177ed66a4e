"""A spaCy component: `nlp.add_pipe("seedlex", config={"lexicon": "hotel.csv"})` fills `doc.spans["seedlex"]`."""

from __future__ import annotations

import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seedlex.errors import InputError, needs_extra

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span

# spaCy imports this module in every program that it runs in, so the matcher loads only when it is used.
if TYPE_CHECKING:
    from seedlex.lexicon import Lexicon
    from seedlex.matching import Matcher

_FILE = "lexicon.json"


class LexiconComponent:
    """Labels each span with its category and gives it its term as `span.id_`.

    A match that begins or ends inside a spaCy token widens to that token. The group's `attrs` hold the lists
    `weight`, `confidence`, `negated` and `variant`, in the order of its spans.
    """

    def __init__(self, lexicon: Lexicon | str | None, spans_key: str, settings: dict[str, Any]) -> None:
        self._lexicon, self.spans_key, self._settings = lexicon, spans_key, settings

    def use(self, lexicon: Lexicon) -> None:
        """Match this lexicon from now on."""
        self._lexicon = lexicon
        vars(self).pop("matcher", None)

    @cached_property
    def matcher(self) -> Matcher:
        from seedlex.matching import Matcher

        if self._lexicon is None:
            raise InputError('The component has no lexicon. Pass config={"lexicon": path}, or call its use(lexicon).')
        return Matcher(self._lexicon, **self._settings)

    def __call__(self, doc: Doc) -> Doc:
        spans: list[Span] = []
        details: dict[str, list[Any]] = {name: [] for name in ("weight", "confidence", "negated", "variant")}
        for match in self.matcher.find(doc.text):
            span = doc.char_span(match.start, match.end, match.category, alignment_mode="expand", span_id=match.term)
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
        return json.dumps({"version": 1, "lexicon": columns, "cues": asdict(self.matcher.cues)}).encode()

    def from_bytes(self, data: bytes, *, exclude: object = ()) -> LexiconComponent:
        import polars as pl

        from seedlex.lexicon import Lexicon
        from seedlex.matching import Cues

        saved = json.loads(data)
        self._settings["cues"] = Cues(**saved["cues"])
        self.use(Lexicon(pl.DataFrame(saved["lexicon"])))
        return self

    def to_disk(self, path: str | Path, *, exclude: object = ()) -> None:
        from seedlex.tables import atomic_write

        Path(path).mkdir(parents=True, exist_ok=True)
        with atomic_write(Path(path, _FILE)) as temporary:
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
    cues: str | None,
) -> LexiconComponent:
    return LexiconComponent(
        lexicon, spans_key, {"threshold": threshold, "overlap": overlap, "variants": variants, "cues": cues}
    )
