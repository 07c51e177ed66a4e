"""What is wanted from a corpus, and which of a table's columns hold it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal, NamedTuple, get_args

import polars as pl

from seedlex.errors import InputError, argument, first_few, worded
from seedlex.tables.dates import split_period
from seedlex.tables.headers import check_names, find_column, is_name
from seedlex.tables.values import as_text

ReadMode = Literal["lines", "paragraphs", "whole", "table", "headless", "unquoted"]
"""How to read a file that can be read in more ways than one."""
PLAIN_MODES = ("lines", "paragraphs", "whole")
TABLE_MODES = ("table", "headless", "unquoted")

TEXT_NAMES = ("text", "review", "review text", "content", "body", "comment", "message", "tweet", "sentence", "document")
SAMPLE_ROWS = 50  # enough to tell texts from numbers and labels
MOST_LISTED = 50  # columns in a message
_PROSE_WORDS = 3  # the fewest that make a cell more than a name or a label
_USES_OF_A_LABEL = 5  # on average in the sample; texts do not repeat so often
# Words for what a column of texts holds, and words that stand beside them in a header.
_TEXT_WORD = re.compile(
    "(text[eo]?|review|content|body|comment|message|tweet|sentence|document|answer|response|feedback|post|title"
    "|headline|description|abstract|transcript|note|paragraph|utterance|caption|speech|verbatim|selftext)s?"
)
_QUALIFIER = re.compile("full|raw|clean|cleaned|original|extended|customer|guest|user|survey|open|free|ended")
_CODED_NAME = re.compile(r"[A-Z]{1,3}\d\w*|[^\W_]+_\w+")  # Q12, open_end
_FIGURE = re.compile(r"[-+−$€£(]*\d[-+\d\s.,:/%$€£)TZe]*|true|false|n/?a|null", re.IGNORECASE)

Splitter = Callable[[str], pl.Series]
FirstCells = Callable[[str], Sequence[object]]
"""The first values of a column, by its name."""


class Table(NamedTuple):
    """A source of rows whose start has been looked at."""

    owner: str  # what messages call it
    names: Sequence[str]
    first_cells: FirstCells
    read: Callable[[dict[str, str]], Iterable[pl.DataFrame]]  # takes `Request.sources`; gives at least those columns
    advice: str = ""  # what else to try if no column evidently holds the texts
    may_lack_header: bool = False


@dataclass
class Request:
    text_column: str | None = None
    keep: Sequence[str] = ()
    encoding: str | None = None
    read_as: ReadMode | None = None
    split_paragraphs: Splitter | None = None  # the rule needs the tokeniser, which lies above this package
    unseen: dict[str, InputError | None] = field(default_factory=dict)
    """Kept fields that the first records lack, each with the error to raise unless a later record has it."""

    def __post_init__(self) -> None:
        if self.read_as not in (None, *get_args(ReadMode)):
            raise InputError(f"{argument('read_as', self.read_as)} is unknown. Use {', '.join(get_args(ReadMode))}.")

    @property
    def expect(self) -> list[str]:
        """The names by which a header is known."""
        return [self.text_column] if self.text_column else [*TEXT_NAMES, "id"]

    def kept_columns(self, columns: Sequence[str]) -> list[str]:
        """Those of `keep`, without a period such as the `:week` of `date:week`."""
        return [name if find_column(columns, name) else split_period(name)[0] for name in self.keep]

    def sources(self, table: Table) -> dict[str, str]:
        """The column behind each name in a batch."""
        if table.may_lack_header and len(table.names) == 1 and not (self.text_column or self.read_as):
            _check_header(table.names[0], table.owner)
        sources = {"text": text_column_of(table.names, self.text_column, table.owner, table.first_cells, table.advice)}
        if identifier := find_column(table.names, "id"):
            sources["id"] = identifier
        for name, column in zip(self.keep, self.kept_columns(table.names), strict=True):
            source = text_column_of(table.names, column, table.owner)
            if sources.setdefault(name, source) != source:
                raise InputError(
                    f"{argument('keep', [name])} clashes with the texts, which are in {sources[name]!r}. Rename it."
                )
        check_names(sources.values(), table.owner)
        return sources

    def batches(self, table: Table) -> Iterator[pl.DataFrame]:
        """The rows as `text`, then `id` if there is one, then the kept columns."""
        sources = self.sources(table)
        for rows in table.read(sources):
            columns = {name: rows[source] for name, source in sources.items()}
            columns["text"] = as_texts(columns["text"], f"The column {sources['text']!r} of {table.owner}")
            yield pl.DataFrame(columns)

    def check_unseen(self) -> None:
        for error in filter(None, self.unseen.values()):
            raise error


def as_texts(column: pl.Series, owner: str) -> pl.Series:
    if not (column.dtype.is_nested() or column.dtype == pl.Object):
        with suppress(pl.exceptions.PolarsError):
            return (column.fill_nan(None) if column.dtype.is_float() else column).cast(pl.String)
    raise InputError(f"{owner} holds {column.dtype}, not text. Texts must be strings.")


def text_column_of(
    columns: Sequence[str], wanted: str | None, owner: str, first_cells: FirstCells = lambda _: (), advice: str = ""
) -> str:
    """The column named `wanted`, or the one that evidently holds the texts. `owner` names the table in errors."""
    if wanted is not None:
        if found := find_column(columns, wanted):
            return found
        raise no_such_column(columns, wanted, owner)
    if found := evident_text_column(columns, first_cells):
        return found
    advice = advice or f"Name one with {corpus_setting('text_column')}."
    raise InputError(f"Which column of {owner} holds the texts? It has {_listed(columns)}. {advice}")


def evident_text_column(columns: Sequence[str], first_cells: FirstCells) -> str | None:
    if exact := find_column(columns, "text"):
        return exact
    named = [found for name in TEXT_NAMES if (found := find_column(columns, name))]
    likely = [name for name in named if not _are_figures(_filled(first_cells(name)))]
    if len(likely) == 1:
        return likely[0]
    others = [name for name in columns if name != find_column(columns, "id")]
    if len(others) == 1 and (len(columns) == 1 or is_name(others[0])):
        cells = _filled(first_cells(others[0]))
        if not _are_figures(cells) and (names_texts(others[0]) or not _are_labels(cells)):
            return others[0]
    return None


def no_such_column(columns: Sequence[str], wanted: str, owner: str) -> InputError:
    near = "".join(f" Did you mean {name!r}?" for name in get_close_matches(wanted, columns, n=1))
    return InputError(f"{owner} has no column {wanted!r}. It has {_listed(columns)}.{near}")


def corpus_setting(name: str, value: str | None = None) -> str:
    """A setting of a corpus file, as the user would type it."""
    return worded(command=argument(name, value), python=f"TextFile(path, {name}={value or '…'!r})")


def names_texts(name: str) -> bool:
    """Whether a name such as `full_text` or `Open answer` says that its column holds texts."""
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    nouns = [word for word in words if not _QUALIFIER.fullmatch(word)]
    return bool(nouns) and all(map(_TEXT_WORD.fullmatch, nouns))


def _check_header(name: str, owner: str) -> None:
    """In a file of one column, only its wording tells a header from the first text."""
    if not (names_texts(name) or _CODED_NAME.fullmatch(name)):
        raise InputError(
            f"{owner} begins with {name[:60]!r}. Is that a header row, or the first text? "
            f"Use {corpus_setting('read_as', 'table')} for a header, and {corpus_setting('read_as', 'headless')} "
            "if there is none."
        )


def is_prose(value: object) -> bool:
    return isinstance(value, str) and len(value.split(maxsplit=_PROSE_WORDS)) >= _PROSE_WORDS


def _filled(cells: Sequence[object]) -> list[str]:
    return [text.strip() for cell in cells if (text := as_text(cell)) and text.strip()]


def _are_figures(cells: list[str]) -> bool:
    """Whether nearly all are numbers, dates or truth values."""
    figures = sum(bool(_FIGURE.fullmatch(cell)) for cell in cells)
    return figures > 0.9 * len(cells)


def _are_labels(cells: list[str]) -> bool:
    are_words = all(cell.isascii() and " " not in cell for cell in cells)
    return bool(cells) and are_words and len(cells) >= _USES_OF_A_LABEL * len(set(cells))


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(first_few([repr(name[:40]) for name in columns], limit=MOST_LISTED)) or "none"
