"""Give each term of a lexicon one role in appraisal, and put the language's grammar beside them.

The grammar is the words that show who acts, who is affected, and when. The language's data file lists them.
"""

from enum import IntEnum, IntFlag, auto

import polars as pl

from seedlex.errors import InputError, argument
from seedlex.language import Cues, Language
from seedlex.language.patterns import expand
from seedlex.lexicon import Lexicon, verdicts
from seedlex.opinions.emotions.rules import LEAST_STRENGTH, PAIRS, TYPES
from seedlex.text.terms import term_keys

_PREFIX = "emotion_"  # of the lists under [words]


class Mark(IntFlag):
    """What a phrase shows. Each is a list of the data file, such as `emotion_to_writer`."""

    WRITER = auto()
    TO_WRITER = auto()
    WRITERS = auto()
    OTHER = auto()
    CHILD = auto()
    TO_OTHER = auto()
    FOR_OTHER = auto()
    FOR = auto()
    LINK = auto()
    FEELING = auto()
    PAST = auto()
    DENIAL = auto()
    FUTURE = auto()
    POSSIBLE = auto()
    HOPING = auto()
    WOULD = auto()
    EXPECTED = auto()
    HEARSAY = auto()
    QUESTION = auto()
    BECAUSE = auto()
    GIVEN = auto()
    OCCASION = auto()
    WORK = auto()
    POINTER = auto()
    CONTRAST = auto()  # from the cues


class EmotionGrammar:
    """A language's lists, or in their place those of a user's cue file."""

    def __init__(self, language: Language, given: Cues | None) -> None:
        self.language = language
        has_own = given is not None and any(name.startswith(_PREFIX) for name in given.words)
        self._lists = given if given and has_own else language.cues
        self._cues = given or language.cues

    def _folded(self, phrases: list[str]) -> list[str]:
        return term_keys(phrases, language=self.language.code) if phrases else []

    def phrases(self, name: str) -> list[str]:
        lists = self._lists
        patterns = lists.word_list(_PREFIX + name)
        return self._folded([each.text for pattern in patterns for each in expand(pattern, lists.word_list, {})])

    def marks(self) -> dict[str, Mark]:
        """Every phrase that shows something, with all that it shows."""
        marks = dict.fromkeys(self._folded([each.text for each in self._cues.phrases("contrasts")]), Mark.CONTRAST)
        for name, mark in Mark.__members__.items():
            for phrase in self.phrases(name.lower()):
                marks[phrase] = marks.get(phrase, mark) | mark
        return marks

    def empty_words(self) -> list[str]:
        """The words that a learner may pick up from the company they keep, and that appraise nothing."""
        cues = self.language.cue_words("negators", "intensifiers")
        return [*self.phrases("fillers"), *self.language.words("function"), *cues, *self.marks()]


class Role(IntEnum):
    NONE = 0  # grammar, and idioms
    NAME = 1
    QUALITY = 2
    CONDUCT = 3
    EVENT = 4
    APPEAL = 5
    SAFETY = 6
    DEATH = 7
    ACHIEVEMENT = 8
    INSULT = 9
    LIKELIHOOD = 10
    CONFIRMATION = 11
    LIKING = 12


DIMENSIONS = {"desirability": Role.QUALITY, "praiseworthiness": Role.CONDUCT, "likelihood": Role.LIKELIHOOD}
# The plain categories, with their role and their sign.
CATEGORIES = {
    **{pleasant: (Role.NAME, 1) for pleasant, _ in PAIRS},
    **{unpleasant: (Role.NAME, -1) for _, unpleasant in PAIRS},
    "bereavement": (Role.DEATH, -1),
    "achievement": (Role.ACHIEVEMENT, 1),
    "insult": (Role.INSULT, -1),
    "good-fortune": (Role.EVENT, 1),
    "misfortune": (Role.EVENT, -1),
    "safe": (Role.SAFETY, 1),
    "danger": (Role.SAFETY, -1),
    "appealing": (Role.APPEAL, 1),
    "unappealing": (Role.APPEAL, -1),
    "confirmed": (Role.CONFIRMATION, 1),
    "disconfirmed": (Role.CONFIRMATION, -1),
    "liked": (Role.LIKING, 1),
    "disliked": (Role.LIKING, -1),
}
EVENTS = (Role.EVENT, Role.DEATH, Role.ACHIEVEMENT, Role.SAFETY)
CONDUCTS = (Role.CONDUCT, Role.INSULT)
APPRAISING = (Role.NAME, Role.QUALITY, Role.APPEAL, *EVENTS, *CONDUCTS)  # the other roles only qualify these

FORMS = ("is_deed", "is_cause", "is_suffered", "is_outburst", "is_mild", "is_faint")  # what the grammar says of a term

_key, _role = pl.col("key"), pl.col("role")


def _with_roles(lexicon: Lexicon, threshold: float | None) -> pl.DataFrame:
    """The matching rows that have a role."""
    category, dimension = pl.col("category").str.to_lowercase(), pl.col("dimension").str.to_lowercase()
    of_dimension = dimension.replace_strict({name: int(role) for name, role in DIMENSIONS.items()}, default=None)
    of_category = category.replace_strict({name: int(role) for name, (role, _) in CATEGORIES.items()}, default=None)
    category_sign = category.replace_strict({name: sign for name, (_, sign) in CATEGORIES.items()}, default=None)
    is_chosen = pl.col("status").is_in(verdicts.PULLING)
    return (
        lexicon.resolved()
        .with_columns(key=lexicon.keys)
        .filter(verdicts.matches(threshold))
        .select(
            "term",
            "key",
            "category",
            "dimension",
            is_chosen=is_chosen,
            # A pole grows by valence, so its learned terms ("big", "provided") need not be appraisals at all.
            is_vague=of_dimension.is_not_null() & ~is_chosen,
            role=pl.coalesce(of_dimension, of_category),
            sign=pl.when(of_dimension.is_null()).then(category_sign).otherwise(pl.col("weight").sign()).cast(pl.Int8),
            named=category.replace_strict(TYPES, range(len(TYPES)), default=-1),
            strength=pl.when(is_chosen).then(1.0).otherwise("confidence"),
        )
        .filter(_role.is_not_null() & (pl.col("sign") != 0))
        .with_columns(is_firm=(pl.col("strength") >= LEAST_STRENGTH) & ~pl.col("is_vague"))
    )


def _without_doubtful(rows: pl.DataFrame, grammar: EmotionGrammar) -> pl.DataFrame:
    """Leave out the learned terms that are empty words, would hide a surer term, or are too unsure to qualify one."""
    chosen = rows.filter("is_chosen")["key"]
    words = _key.str.split(" ")
    is_empty = words.list.eval(pl.element().is_in(grammar.empty_words())).list.all()
    is_empty |= _key.is_in(grammar.phrases("idioms"))
    padded = pl.format(" {} ", _key)
    hides = padded.str.contains_any([f" {key} " for key in [*chosen, *grammar.language.cue_words("negators")]])
    is_unsure = ~_role.is_in(list(map(int, APPRAISING))) & ~pl.col("is_firm")  # such a word has no strength to lose
    return rows.filter(pl.col("is_chosen") | ~(is_empty | hides | is_unsure))


def _ends_in(word: pl.Expr, endings: list[str]) -> pl.Expr:
    return pl.any_horizontal(False, *(word.str.ends_with(ending) for ending in endings))


def _with_forms(rows: pl.DataFrame, grammar: EmotionGrammar) -> pl.DataFrame:
    first_word = _key.str.split(" ").list.first()
    looks_past = _ends_in(first_word, grammar.phrases("past_endings")) | first_word.is_in(grammar.phrases("deeds"))
    return rows.with_columns(
        is_deed=looks_past & ~first_word.is_in(grammar.phrases("traits")),
        is_cause=_ends_in(_key, grammar.phrases("cause_endings")) | (pl.col("named") == TYPES.index("reproach")),
        is_suffered=first_word.is_in(grammar.phrases("sufferings")),
        is_faint=_key.is_in(grammar.phrases("faint")),
        is_outburst=_key.is_in(grammar.phrases("outbursts")),
        is_mild=_key.is_in(grammar.phrases("mild")),
    )


def _shields(lexicon: Lexicon, terms: pl.DataFrame) -> pl.DataFrame:
    """The rejected and excluded rows, but for those of a term that stands in another category."""
    rows = lexicon.resolved().with_columns(key=lexicon.keys).filter(verdicts.shields())
    paired = rows.select("term", "status", "key", "category").join(
        terms.select("key", kept_in="category"), on="key", how="left", maintain_order="left"
    )
    return paired.filter((pl.col("category") == pl.col("kept_in")).fill_null(True)).select("term", "status")


def check_roles(lexicon: Lexicon) -> None:
    if _with_roles(lexicon, 0).filter(_role.is_in(list(map(int, APPRAISING)))).is_empty():
        raise InputError(
            "Emotions need the dimensions desirability or praiseworthiness, or categories named after emotion types, "
            f"such as joy. This lexicon has neither. Learn one with {argument('seeds', 'occ')}, or leave it out."
        )


def term_table(lexicon: Lexicon, threshold: float | None, grammar: EmotionGrammar) -> pl.DataFrame:
    """Rows for a matcher, with `role, sign, named, strength, is_vague, is_firm, marks` and the `FORMS`.

    Appraisal and grammar are two categories, so that neither hides the other. A term keeps only its surest role:
    "rude" alone is not both conduct and an outcome.
    """
    rows = _without_doubtful(_with_roles(lexicon, threshold), grammar)
    ranked = rows.sort(
        "is_chosen", "is_firm", "strength", pl.col("dimension").fill_null("~"), descending=True, maintain_order=True
    )
    terms = _with_forms(ranked.unique("key", keep="first", maintain_order=True), grammar)
    idioms = pl.DataFrame({"term": grammar.phrases("idioms")}, {"term": pl.String})
    pairs = [(phrase, int(mark)) for phrase, mark in grammar.marks().items()]
    marks = pl.DataFrame(pairs, {"term": pl.String, "marks": pl.Int32}, orient="row")
    parts = [
        # The matcher's cues treat praise and blame differently, and know them by a dimension and a weight.
        terms.with_columns(category=pl.lit("appraisal"), dimension=pl.lit("valence"), weight="sign"),
        idioms.filter(~pl.col("term").is_in(terms["key"].to_list())).with_columns(category=pl.lit("appraisal")),
        marks.with_columns(category=pl.lit("grammar")),
        _shields(lexicon, terms).with_columns(category=pl.lit("appraisal")),
    ]
    table = pl.concat(parts, how="diagonal_relaxed").drop("key", "is_chosen")
    return table.with_columns(
        pl.col("role", "sign").fill_null(0).cast(pl.Int8),
        pl.col("strength", "marks").fill_null(0),
        pl.col("is_vague", "is_firm", *FORMS).fill_null(False),
        pl.col("named").fill_null(-1).cast(pl.Int8),
    )
