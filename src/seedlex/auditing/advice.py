"""The commands that findings suggest, with the user's own file names."""

import os
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from seedlex.text.batches import TextFile


def _typed(*words: object) -> str:
    return shlex.join(map(str, words))


def without_folders(advice: str) -> str:
    """For a file that is passed on: an absolute path tells where its user keeps things, so only its last part stays."""

    def shortened(command: re.Match[str]) -> str:
        return (
            f"`{_typed(*(Path(word).name if Path(word).is_absolute() else word for word in shlex.split(command[1])))}`"
        )

    with suppress(ValueError):  # a backtick in a file's name cuts its quotation short
        return re.sub(r"`(seedlex [^`]*)`", shortened, advice)
    return ""


@dataclass(frozen=True)
class Commands:
    """Each command comes in backticks, which a page turns into code."""

    name: str
    """What the findings call the lexicon."""
    lexicon: str = "LEXICON"
    corpus: tuple[str, ...] = ("CORPUS",)
    """The corpus, then the options that read it."""

    @classmethod
    def for_inputs(cls, name: str, lexicon: object, texts: object) -> "Commands":
        if isinstance(texts, os.PathLike):
            texts = TextFile(texts)
        corpus = ["CORPUS"]
        if isinstance(texts, TextFile) and str(texts.path) != "-":
            corpus = [os.fspath(texts.path)]
            settings = {"--text-column": texts.text_column, "--read-as": texts.read_as, "--encoding": texts.encoding}
            for flag, value in settings.items():
                if value:
                    corpus += [flag, value]
        return cls(name, os.fspath(lexicon) if isinstance(lexicon, str | Path) else "LEXICON", tuple(corpus))

    def on_corpus(self, command: str, *options: object) -> str:
        return f"`{_typed('seedlex', command, self.lexicon, *self.corpus, *options)}`"

    def review(self) -> str:
        return self.on_corpus("review")

    def learn(self) -> str:
        grown = f"{Path(self.lexicon).stem}-grown.csv"
        return f"`{_typed('seedlex', 'learn', *self.corpus, '--seeds', self.lexicon, '-o', grown)}`"

    def evaluate(self, *others: str) -> str:
        return (
            f"`{_typed('seedlex', 'evaluate', self.lexicon, *others, '--texts', *self.corpus, '--labels', 'COLUMN')}`"
        )
