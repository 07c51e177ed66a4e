"""For scikit-learn: a transformer from texts to lexicon features, and a classifier that is a lexicon."""

from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import issparse

from seedlex.errors import InputError, needs_extra
from seedlex.language import Cues
from seedlex.learning.seeds import Seeds, SeedSource
from seedlex.lexicon import Lexicon, as_lexicon
from seedlex.lexicon.poles import named_sign
from seedlex.matcher import Matcher
from seedlex.runtime.arrays import Doubles
from seedlex.scoring.chances import YES_FROM
from seedlex.tables.cells import answers, name_key, trimmed
from seedlex.tables.codes import read_codes
from seedlex.tables.labels import label_cells

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted

_TINY = 1e-9  # added to chances that may all be 0


def _column(texts: Any) -> Any:
    """A ColumnTransformer may hand over one column as a two-dimensional array."""
    return texts[:, 0] if isinstance(texts, np.ndarray) and texts.shape[1:] == (1,) else texts


class _TextEstimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class LexiconFeatures(TransformerMixin, _TextEstimator):  # type: ignore[misc]
    """The columns of `Matcher.score` as features: words, each category, coverage and each dimension.

    Give a `lexicon`, or `seeds` to learn one from the training texts in `fit`. `method`, `size` and `vectors` are as
    in `seedlex.learn`, and the rest as in `Matcher` and `Matcher.score`. A missing text gives zeros.
    """

    def __init__(
        self,
        lexicon: Lexicon | str | Path | None = None,
        *,
        seeds: "SeedSource | None" = None,
        method: str = "fusion",
        size: int | None = None,
        vectors: str | Path | None = None,
        threshold: float | None = None,
        overlap: str = "longest",
        variants: bool = False,
        lemmas: bool = False,
        language: str | None = None,
        cues: Cues | str | Path | None = None,
        rate: bool = True,
    ) -> None:
        self.lexicon, self.seeds, self.method, self.size, self.vectors = lexicon, seeds, method, size, vectors
        self.threshold, self.overlap, self.variants, self.cues, self.rate = threshold, overlap, variants, cues, rate
        self.lemmas, self.language = lemmas, language

    def fit(self, X: Any, y: object = None) -> Self:
        if self.lexicon is not None and self.seeds is None:
            lexicon = self.lexicon
        elif self.seeds is not None and self.lexicon is None:
            from seedlex.learning.learner import learn

            lexicon = learn(
                _column(X), self.seeds, method=self.method, size=self.size, vectors=self.vectors, language=self.language
            )
        else:
            raise InputError("Give LexiconFeatures either a lexicon, or seeds to learn one from.")
        self.matcher_ = Matcher(
            lexicon,
            threshold=self.threshold,
            overlap=self.overlap,
            variants=self.variants,
            lemmas=self.lemmas,
            language=self.language,
            cues=self.cues,
        )
        self.lexicon_ = self.matcher_.lexicon
        return self

    def transform(self, X: Any) -> Doubles:
        names = list(self.get_feature_names_out())
        return self.matcher_.score(_column(X), rate=self.rate)[names].fill_null(0).to_numpy().astype(np.float64)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.matcher_.score([]).drop("doc").columns, dtype=object)


def _class_names(classes: NDArray[Any], lexicon: Lexicon) -> list[str]:
    """The category that each class stands for, or its own name."""
    names, categories = [str(each) for each in classes], lexicon.categories
    signs = [named_sign(name) for name in names]
    if not categories or set(signs) != {1, -1} or any(name_key(name) in map(name_key, categories) for name in names):
        members = read_codes(pl.Series("y", [[name] for name in names]), categories).members
        found = [[each.name for each in members if each[row]] for row in range(len(names))]
        if several := [name for name, own in zip(names, found, strict=True) if len(own) > 1]:
            raise InputError(f"The class {several[0]!r} is several categories. Give y a column of 0 and 1 for each.")
        if any(found) or not categories:
            return [own[0] if own else name for name, own in zip(names, found, strict=True)]
    said = answers(pl.Series(names)).to_list()
    if np.issubdtype(classes.dtype, np.number) and (len(categories) == 2 or classes[0] == -1):
        said = [False, True]  # classes are sorted, and on a dimension numbers are ratings
    elif set(signs) == {1, -1}:
        said = [sign == 1 for sign in signs]
    poles = next(iter(lexicon.dimensions.values()), [])
    if len(names) == 2 and set(said) == {True, False} and (len(categories) == 1 or len(categories) == len(poles) == 2):
        yes, no = poles if len(categories) == 2 else (categories[0], "")
        return [yes if is_yes else no for is_yes in said]
    raise InputError(
        f"No class of y ({', '.join(names)}) is a category of the lexicon ({', '.join(categories)}). "
        "Rename the classes, or give True for the only category or the positive pole, and False otherwise."
    )


def _column_names(y: Any, categories: list[str]) -> list[str]:
    """The category of each column of `y`: by its name if it has one, and otherwise by its place."""
    given = [name for name in getattr(y, "columns", ()) if isinstance(name, str)]
    width, known = np.shape(y)[1], {name_key(name): name for name in categories}
    if not categories:
        return given or [str(place) for place in range(width)]
    if unknown := [name for name in given if name_key(name) not in known]:
        raise InputError(f"The column {unknown[0]!r} of y is no category of the lexicon ({', '.join(categories)}).")
    if width != len(categories):
        raise InputError(f"y has {width} columns, and there are {len(categories)} categories.")
    return [known[name_key(name)] for name in given] or categories


def _ticked(y: Any, categories: list[str]) -> pl.Series:
    """The label lists of a matrix of zeros and ones, in which an empty row is an uncoded text."""
    rows = y.toarray() if issparse(y) else np.asarray(y)
    cells = trimmed(label_cells(rows.ravel()))
    said = answers(cells).cast(pl.Float64).to_numpy().reshape(rows.shape)
    is_uncoded = np.asarray(cells.is_null().to_numpy().reshape(rows.shape).all(axis=1))
    if len(odd := np.flatnonzero(np.isnan(said).any(axis=1) & ~is_uncoded)):
        raise InputError(f"Row {odd[0]} of y is {rows[odd[0]]}. A row is all zeros and ones, or else all missing.")
    names = np.array(categories, object)
    lists = [None if uncoded else list(names[row == 1]) for row, uncoded in zip(said, is_uncoded, strict=True)]
    return pl.Series("labels", lists, pl.List(pl.String))


class LexiconClassifier(ClassifierMixin, _TextEstimator):  # type: ignore[misc]
    """`Matcher.classify` as a classifier. `fit` learns `lexicon_` from `y`, from `seeds`, or from both.

    A `y` of one class a text may hold None for uncoded texts. Its classes are category names, or a no and a yes
    for the only category or the positive pole, or two ratings. A `y` of zeros and ones has a column for each category:
    in a frame by name, and otherwise in the lexicon's order. There, a row of NaN is an uncoded text.
    Without `y`, `predict` gives such columns. A given `lexicon` is used as it is.
    """

    def __init__(
        self,
        lexicon: Lexicon | str | Path | None = None,
        *,
        seeds: "SeedSource | None" = None,
        size: int | None = None,
        vectors: str | Path | None = None,
        language: str | None = None,
    ) -> None:
        self.lexicon, self.seeds, self.size, self.vectors, self.language = lexicon, seeds, size, vectors, language

    def _read_classes(self, y: Any, lexicon: Lexicon) -> pl.Series | None:
        """Note the classes and their categories, and return each text's codes."""
        categories = lexicon.categories
        self.is_multilabel_ = y is None or (np.ndim(y) == 2 and np.shape(y)[1] > 1)
        if y is None:
            self.classes_, self.categories_ = np.array(categories, object), categories
            return None
        if self.is_multilabel_:
            self.classes_ = np.arange(np.shape(y)[1])
            self.categories_ = _column_names(y, categories)
            return _ticked(y, self.categories_)
        given = np.ravel(y.toarray() if issparse(y) else y).tolist()
        self.classes_ = np.unique(list(compress(given, trimmed(label_cells(given)).is_not_null())))
        self.categories_ = _class_names(self.classes_, lexicon)
        names = {each: [name] for each, name in zip(self.classes_.tolist(), self.categories_, strict=True)}
        return pl.Series("labels", [names.get(each) for each in given], pl.List(pl.String))

    def fit(self, X: Any, y: Any = None) -> Self:
        from seedlex.learning.learner import learn

        if self.lexicon is not None and self.seeds is not None:
            raise InputError("Give LexiconClassifier either a lexicon, or seeds to learn one from.")
        if self.lexicon is not None:
            self.lexicon_ = as_lexicon(self.lexicon)
            self._read_classes(y, self.lexicon_)
        else:
            seeds = None if self.seeds is None else Seeds.load(self.seeds)
            labels = self._read_classes(y, seeds.lexicon if seeds else Lexicon([]))
            self.lexicon_ = learn(
                _column(X), seeds, labels=labels, size=self.size, vectors=self.vectors, language=self.language
            )
        self.matcher_ = Matcher(self.lexicon_, language=self.language)
        return self

    def predict_proba(self, X: Any) -> Doubles:
        """With one class a text, the chances sum to 1, and a class that is no category stands for none of them."""
        check_is_fitted(self)
        categories = self.lexicon_.categories
        chances = self.matcher_.classify(_column(X))[:, -len(categories) :].fill_null(0).to_numpy()
        by_name = dict(zip(categories, chances.T, strict=True))
        otherwise = np.zeros(len(chances)) if self.is_multilabel_ else (1 - chances).prod(axis=1)
        columns = np.stack([by_name.get(name, otherwise) for name in self.categories_], axis=1)
        return columns if self.is_multilabel_ else (columns + _TINY) / (columns + _TINY).sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> NDArray[Any]:
        chances = self.predict_proba(X)
        return (chances >= YES_FROM).astype(int) if self.is_multilabel_ else self.classes_[chances.argmax(axis=1)]
