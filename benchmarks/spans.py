"""Span extraction: a fitted lexicon alone, and with a context model."""

from pathlib import Path

import polars as pl

from benchmarks.common import main, print_table
from seedlex import ContextMatcher, Matcher, fit, fit_context
from seedlex.extraction.fitting import compare
from seedlex.extraction.marked import read_marked
from seedlex.text.words import term_keys

DATA_SETS = ("semeval14_restaurants", "semeval14_laptops", "epinions_hotels")


def run(data: Path) -> None:
    """Fit on train and dev, then score exact spans on test."""
    rows = []
    for name in DATA_SETS:
        train, dev, test = (
            read_marked(data / "aspects" / f"{name}.{split}.jsonl") for split in ("train", "dev", "test")
        )
        lexicon, model = fit(train, dev=dev), fit_context(train, dev=dev)
        seen = term_keys(pl.concat([train.spans["text"], dev.spans["text"]]))
        unseen = test.spans.filter(~pl.Series(term_keys(test.spans["text"])).is_in(seen))
        systems = [
            ("lexicon", Matcher(lexicon), lexicon.run["threshold"]),
            ("context", ContextMatcher(lexicon, model), model.threshold),
        ]
        for system, matcher, threshold in systems:
            matches = matcher.match(test.texts)
            scores = compare(matches, test.spans, by_label=False).scores()
            rows.append(
                {"data": name, "system": system, "threshold": threshold}
                | {measure: scores[measure] for measure in ("precision", "recall", "f1")}
                | {"recall of unseen terms": compare(matches, unseen, by_label=False).scores()["recall"]}
            )
    print_table("Exact-span extraction", rows)


if __name__ == "__main__":
    main(run)
