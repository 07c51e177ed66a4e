"""seedlex learn"""

from __future__ import annotations

import shutil
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seedlex.cli import options as shared
from seedlex.cli.options import add_seeds, add_vectors, names, positive, seeds_and_inputs
from seedlex.errors import InputError, counted

if TYPE_CHECKING:
    from seedlex.learning.seeds import Seeds
    from seedlex.lexicon import Lexicon

_COUNT: dict[str, Any] = {"type": positive, "metavar": "N"}
_NUMBER: dict[str, Any] = {"type": float, "metavar": "X"}
_OFF: dict[str, Any] = {"action": "store_false", "default": None}

# For the methods that take them: each flag, how it is read, and its help.
_OPTIONS: dict[tuple[str, ...], list[tuple[str, dict[str, Any], str]]] = {
    ("fusion",): [
        (
            "--hints",
            {"type": int, "metavar": "N"},
            "hints per category, however weak (default: the plausible ones, up to 150 rows with the terms)",
        )
    ],
    ("polar", "wmeb", "pmi"): [
        ("--epochs", _COUNT, "rounds of learning (default: 30, or as many as --size takes; for pmi, 1)"),
        ("--terms-per-epoch", _COUNT, "terms that a category gains in an epoch (default: 5)"),
        ("--min-count", _COUNT, "fewest uses of a word (default: 3); for pmi, near a seed (default: by corpus size)"),
    ],
    ("polar", "wmeb"): [("--patterns-per-epoch", _COUNT, "patterns that a category gains in an epoch (default: 5)")],
    ("polar",): [
        ("--no-expansion", _OFF, "rank patterns by the known terms alone"),
        ("--no-polarity", _OFF, "ignore the opposite pole, and drop the cautiousness constraints"),
        ("--without", {"type": names, "action": "extend", "metavar": "RESOURCES"}, "spelling, embeddings or wordnet"),
        ("--min-cscore", _NUMBER, "λ1, the least score of an expanded term (default: 0.5)"),
        ("--wordnet-margin", _NUMBER, "λ2, the lead over the opposite pole in WordNet (default: 0.2)"),
        ("--embedding-margin", _NUMBER, "λ3, the lead over the opposite pole in cosine (default: 0.1; encoders 0.2)"),
        ("--min-cosine", _NUMBER, "the mean cosine at which embeddings propose a word (default: 0.6)"),
    ],
    ("pmi",): [
        ("--window", _COUNT, "consecutive tokens within which two words co-occur (default: 20)"),
        ("--threshold", _NUMBER, "τ, the least confidence of a learned word (default: 0.5, or 0 with --size)"),
    ],
}

TERMS_SHOWN = 20


def _setting(flag: str) -> str:
    return flag.removeprefix("--").removeprefix("no-").replace("-", "_")


def _add_method_options(parser: ArgumentParser) -> None:
    for methods, options in _OPTIONS.items():
        group = parser.add_argument_group(f"with --method {', '.join(methods)}")
        for flag, reading, meaning in options:
            group.add_argument(flag, dest=_setting(flag), help=meaning, **reading)


def _method_settings(options: Namespace) -> dict[str, Any]:
    """The settings that the user gave, for the method that was chosen."""
    given = {}
    for methods, flags in _OPTIONS.items():
        for flag, _, _ in flags:
            if (value := getattr(options, _setting(flag))) is None:
                continue
            if options.method not in methods:
                raise InputError(f"{flag} goes with --method {' or '.join(methods)}, not {options.method}.")
            given[_setting(flag)] = value
    return given


def configure(parser: ArgumentParser) -> None:
    shared.add_corpus(parser)
    add_seeds(parser, required=False)
    parser.add_argument(
        "--labels",
        type=shared.column_or_file,
        metavar="COLUMN",
        help="the corpus's column of codes or ratings, blank where a text is uncoded; or a file of coded texts",
    )
    parser.add_argument(
        "--method", choices=("fusion", "polar", "wmeb", "pmi"), default="fusion", help="how to learn (default: fusion)"
    )
    parser.add_argument(
        "--size",
        metavar="N",
        type=shared.positive,
        help="new terms per category (default: those that are plainly right)",
    )
    parser.add_argument(
        "--max-words", metavar="K", type=shared.positive, default=3, help="most words in a learned term (default: 3)"
    )
    add_vectors(parser)
    shared.add_output(parser, "the lexicon; the verdicts in an existing one are kept")
    group = parser.add_argument_group("with a codebook as seeds")
    group.add_argument("--coder", metavar="MODEL", help="a language model that drafts terms and codes a sample")
    shared.add_url(group)
    group.add_argument("--sample", help="texts for it to code (default: 600)", **_COUNT)
    _add_method_options(parser)


def summary(lexicon: Lexicon, shown: int) -> str:
    """The best new terms of each category, after the seeds that nobody chose."""
    from seedlex.learning.seeds import FROM_DEFINITION

    width, paragraphs = min(shutil.get_terminal_size().columns, 120), []
    for category in lexicon.categories:
        terms = lexicon.table.filter(category=category, status="learned")
        seeds = lexicon.table.filter(category=category, status="seed")
        chosen = seeds.filter(seeds["evidence"].str.starts_with(FROM_DEFINITION))["term"]
        lines = [f"Seeds {FROM_DEFINITION}: {', '.join(chosen)}"] if len(chosen) else []
        lines.append(", ".join(terms["term"][:shown]))
        best = "\n".join(textwrap.fill(line, width, initial_indent="  ", subsequent_indent="  ") for line in lines)
        sizes = [f"{len(terms):,} learned"]
        if hints := lexicon.table.filter(category=category, status="hint").height:
            sizes.append(counted(hints, "hint"))
        paragraphs.append(f"{category} ({', '.join(sizes)})\n{best}".rstrip())
    return "\n".join(paragraphs)


def _check_codes_at_hand(seeds: Seeds, options: Namespace) -> None:
    from seedlex.learning.rerun import recorded_codes, recorded_labels

    record = recorded_codes(seeds.source.run)
    if record and (options.method != "fusion" or recorded_labels(seeds, shared.corpus(options)) is None):
        place = record.get("file") or record.get("column")
        raise InputError(
            f"{seeds.path} was learned from the codes in {place!r}, and would lose what they taught. "
            "Give them with --labels and the default method, or give the output another name."
        )


def _codes_file(options: Namespace, inputs: list[Path | None]) -> Path | None:
    """Where the coder's codes go. Of the inputs, only the labels may be that table."""
    from seedlex.tables import protect_inputs
    from seedlex.tables.code_table import codes_path, draft_path

    if options.coder is None:
        return None
    if not options.output or str(options.output) == "-":
        raise InputError("--coder needs -o LEXICON, as its codes are kept beside that file.")
    codes = codes_path(options.output)
    protect_inputs(codes, options.corpus, options.seeds)
    protect_inputs(draft_path(codes), *inputs)
    return codes


def run(options: Namespace) -> None:
    from seedlex.learning.learner import learn
    from seedlex.lexicon.saving import existing
    from seedlex.tables import protect_inputs, write_table

    output: Path | None = options.output
    if not options.seeds and not options.labels:
        raise InputError("There is nothing to learn from. Give --seeds, --labels or both.")
    seeds, inputs = seeds_and_inputs(options, may_be_empty=True)
    labels = options.labels
    if isinstance(labels, Path):
        inputs.append(labels)
    # A reviewed lexicon may be grown in place: its verdicts are kept.
    has_statuses = seeds.source.table["status"].is_not_null().any()
    if seeds.path and seeds.path.suffix.lower() != ".toml" and has_statuses and not seeds.is_codebook:
        inputs.remove(seeds.path)
        if labels is None and not options.coder and output and output.exists() and output.samefile(seeds.path):
            _check_codes_at_hand(seeds, options)
    protect_inputs(output, *inputs)
    codes = _codes_file(options, inputs)
    if output:
        existing(output)
    lexicon = learn(
        shared.corpus(options),
        seeds,
        labels=labels,
        coder=options.coder,
        url=options.url,
        sample=options.sample,
        codes=codes,
        method=options.method,
        size=options.size,
        max_words=options.max_words,
        vectors=options.vectors,
        language=options.language,
        progress=options.progress,
        **_method_settings(options),
    )
    if output:
        saved = lexicon.save(output)
        print(f"{summary(saved, TERMS_SHOWN)}\nWrote {len(saved):,} rows to {output}.", file=sys.stderr)
    elif sys.stdout.isatty():
        print(f"{summary(lexicon, 2 * TERMS_SHOWN)}\nAdd -o lexicon.csv to keep every term with its evidence.")
    else:
        write_table(lexicon.table, None)
