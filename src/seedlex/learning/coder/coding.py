"""Have a coder draft terms and code a sample, and keep its answers beside the lexicon."""

from collections import Counter
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError, argument, counted
from seedlex.language import ENGLISH, UNDETERMINED, Language
from seedlex.learning.coder.answer_file import AnswerFile
from seedlex.learning.coder.chat import SERVER_FAULT, Answer
from seedlex.learning.coder.coders import CodingFunction, ServedModel, as_coder
from seedlex.learning.coder.prompts import as_data, coding_prompt, drafting_prompt, fingerprint
from seedlex.learning.codes import CodedTexts
from seedlex.learning.method import Materials
from seedlex.learning.seeds import Seeds
from seedlex.runtime.cache_folder import cache_folder
from seedlex.runtime.progress import log
from seedlex.tables import protect_inputs, read_table
from seedlex.tables.code_table import (
    CODER,
    TEST,
    TRAIN,
    UNCODED,
    as_label_cells,
    by_model,
    codes_path,
    draft_path,
    is_codes_path,
    label_cell,
    no_codes,
    read_code_table,
    training_rows,
)
from seedlex.tables.codes import CodeKind, read_codes
from seedlex.text.sample import HASH, TEXT, is_set_aside

DEFAULT_SAMPLE = 600  # texts
_DRAFT_COLUMNS = ("term", "category")


def _codes_in(path: Path | None) -> pl.DataFrame:
    table = read_code_table(path) if path else no_codes()
    return pl.concat([table, pl.DataFrame(schema={UNCODED: pl.String})], how="diagonal")


def _draft_in(path: Path | None) -> pl.DataFrame:
    table = read_table(path, expect=_DRAFT_COLUMNS) if path else pl.DataFrame()
    return pl.concat([pl.DataFrame(schema=dict.fromkeys(_DRAFT_COLUMNS, pl.String)), table], how="diagonal")


def _recorded_sample(seeds: Seeds) -> int | None:
    record = (seeds.source.run or {}).get("coder")
    size = record.get("sample") if isinstance(record, dict) else None
    return size if isinstance(size, int) else None


def random_sample(materials: Materials, size: int) -> pl.Series:
    """Distinct texts, of which a larger sample holds a smaller. Those that may test the lexicon are taken last."""
    rows = materials.corpus.sample.filter(pl.col(TEXT).str.contains(r"\S")).unique(HASH)
    return rows.sort(is_set_aside(pl.col(HASH)), HASH)[TEXT].head(size)


class ModelCoding:
    """Its options are checked at once, before a corpus is read."""

    def __init__(
        self,
        codebook: Seeds | None,
        coder: str | CodingFunction,
        *,
        url: str | None,
        sample: int | None,
        codes: str | Path | None,
    ) -> None:
        if codebook is None or not codebook.source.definitions:
            raise InputError(f"{argument('coder')} needs a codebook as seeds: a table with category and definition.")
        if undefined := [each.name for each in codebook.categories if each.name not in codebook.source.definitions]:
            raise InputError(f"The category {undefined[0]!r} has no definition, so {argument('coder')} cannot code it.")
        if sample is not None and sample < 1:
            raise InputError(f"The sample is a number of texts above 0, not {sample}.")
        label_cell(list(codebook.source.definitions))
        path = None if codes is None else Path(codes)
        if path and not is_codes_path(path):
            raise InputError(f"A table of codes is named after its lexicon, as in {codes_path(path)}.")
        protect_inputs(path)
        self._codebook, self._coder = codebook, as_coder(coder, url)
        if path and self._coder.name == "<lambda>":
            raise InputError(f"{argument('codes')} keeps a function's answers under its name, so define it with def.")
        self._size = sample or _recorded_sample(codebook) or DEFAULT_SAMPLE
        self._prompt = coding_prompt(codebook)
        self._fingerprint = fingerprint(self._prompt.instructions)
        self.name, self.path = self._coder.name, path
        self.record: dict[str, Any] = {"model": self.name, "sample": self._size}

    def is_own_table(self, labels: object) -> bool:
        return isinstance(labels, Path) and self.path is not None and labels.resolve() == self.path.resolve()

    def _path(self, materials: Materials) -> Path | None:
        """A model's answers cost money or hours, so they are always kept somewhere."""
        if self.path is None and self._coder.host:
            self.path = (
                cache_folder() / f"{fingerprint(materials.corpus.digest, self.name, self._fingerprint)}.codes.csv"
            )
            log.info(f"The codes are kept in {self.path}. To choose their place, add {argument('codes')}.")
        return self.path

    def draft(self, materials: Materials) -> dict[str, list[str]]:
        """By category, the terms that a served model proposes. It sees no text for this."""
        coder, path = self._coder, self._path(materials)
        if not isinstance(coder, ServedModel) or path is None:
            return {}
        code = materials.language.code
        prompt = drafting_prompt(self._codebook, Language(ENGLISH if code == UNDETERMINED else code).name)
        categories = self._codebook.defined()
        questions = [as_data(category=each.name, examples=each.terms) for each in categories]
        file = AnswerFile(
            draft_path(path), _draft_in, "category", self.name, fingerprint(prompt.instructions, *questions)
        )
        asked = {
            place: text for place, text in enumerate(questions) if categories[place].name not in file.own["category"]
        }
        failures: dict[str, Answer] = {}
        done: list[int] = []

        def take(place: int, answer: Answer) -> None:
            name = categories[place].name
            if answer.items is None:
                failures[name] = answer
            else:  # A row without a term shows that the category was asked for.
                file.add(*({"term": term or None, "category": name} for term in answer.items or [""]))
            done.append(place)
            materials.progress("Drafting terms", len(done), len(asked))

        if asked:
            log.info(f"Sending the codebook to {self.name} at {coder.host}, to draft terms.")
        try:
            coder.ask(prompt, asked, take)
        finally:
            file.save()
        unanswered = [each for each in failures.values() if each.detail]
        if len(unanswered) == len(categories):
            raise coder.failure(unanswered[0], "the codebook")
        for name, answer in failures.items():
            log.info(f"{self.name} drafted no terms for {name} ({answer.problem}).")
            if answer.problem != SERVER_FAULT:
                file.add({"term": None, "category": name})
        file.save()
        self.record["draft_prompt"] = prompt.instructions
        terms = file.own.filter(pl.col("term").str.contains(r"^[^*]{1,80}$"))
        return dict(terms.group_by("category").agg(pl.col("term").str.strip_chars()).iter_rows())

    def _add_peoples_codes(self, file: AnswerFile, texts: pl.Series, cells: pl.Series) -> None:
        """They stand in the table under their column's name, so that it holds all that is learned from."""
        names, coder = list(self._codebook.source.definitions), f"column {cells.name}"
        codes = read_codes(cells, names)
        if codes.kind is CodeKind.RATINGS:
            raise InputError(f"The column {cells.name!r} holds ratings, which cannot be joined with a model's codes.")
        rows = as_label_cells(texts, codes, names).with_columns(pl.lit(coder).alias(CODER))
        file.change(
            lambda table: pl.concat([rows, table.filter(pl.col(CODER).ne_missing(coder))], how="diagonal")[
                table.columns
            ]
        )

    def code(self, materials: Materials, peoples: CodedTexts | None) -> pl.DataFrame:
        """The table of codes, once the sample and the texts for testing are coded."""
        file = AnswerFile(self._path(materials), _codes_in, "text", self.name, self._fingerprint)
        if peoples:
            self._add_peoples_codes(file, *peoples)
        people = file.table.filter(~by_model()).drop_nulls("text")
        for_testing, taught = (people.drop_nulls(queue)["text"] for queue in (TEST, TRAIN))
        sample = random_sample(materials, self._size)
        wanted = pl.concat([sample.filter(~sample.is_in(taught.implode())), for_testing]).unique(maintain_order=True)
        answered = file.own.filter(pl.col(UNCODED).ne_missing(SERVER_FAULT))["text"]
        texts, tested = wanted.filter(~wanted.is_in(answered.implode())).to_list(), set(for_testing)
        explained: set[str | None] = set()
        done: list[int] = []

        def take(place: int, answer: Answer) -> None:
            text, cell = texts[place], None if answer.items is None else label_cell(answer.items)
            file.add({"text": text, TEST if text in tested else TRAIN: cell, UNCODED: answer.problem})
            if answer.detail and answer.problem not in explained:
                explained.add(answer.problem)
                log.info(f"A text stays uncoded ({answer.problem}: {answer.detail}).")
            done.append(place)
            materials.progress("Coding texts", len(done), len(texts))

        try:
            self._coder.code(self._prompt, texts, take)
        except BaseException:
            if done and self.path:
                log.info(f"The answers so far are in {self.path}. The same command goes on from there.")
            raise
        finally:
            file.save()
        self._report(file.own)
        if (cells := training_rows(file.table)[TRAIN]).n_unique() == 1:
            raise InputError(
                f"{self.name} gave every text the same code ({cells[0]}), which teaches nothing. "
                f"Try a larger {argument('sample')}, or a stronger model."
            )
        return file.table

    def _report(self, own: pl.DataFrame) -> None:
        problems = Counter(own[UNCODED].drop_nulls())
        coded = own.height - problems.total()
        left = ", ".join(f"{problem} {count:,}" for problem, count in problems.most_common())
        if problems and not coded:
            raise InputError(f"{self.name} coded none of the texts: {left}.")
        uncoded = f", and left {problems.total():,} uncoded ({left})" if problems else ""
        place = f" The codes are in {self.path}." if self.path else ""
        log.info(f"{self.name} has coded {counted(coded, 'text')}{uncoded}.{place}")
        self.record |= {"date": own["date"].max(), "coded": coded, "uncoded": dict(problems)}
        if self._coder.host:
            self.record |= {"host": self._coder.host, "prompt": self._prompt.instructions}
