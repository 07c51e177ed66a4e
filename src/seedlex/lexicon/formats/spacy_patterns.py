"""spaCy's entity and span ruler patterns: JSON Lines of `label` and `pattern`.

Where spaCy cuts a word depends on its language, so a term is written as a pattern for each way in which it may be cut.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import product
from math import prod

import polars as pl
import regex

from seedlex.lexicon.conditions import ID, MATCH_CASE
from seedlex.lexicon.formats.source import Source
from seedlex.tables import LINE
from seedlex.tables.jsonl import block_records
from seedlex.text.terms import HAS_WILDCARD

MAX_SPELLINGS = 1_000
"""How many entries one pattern's lists and optional tokens may expand to."""
_ATTRIBUTES = ("LOWER", "TEXT", "ORTH", "NORM")
CLITIC = r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))"
GAP_TOKEN: dict[str, object] = {"TEXT": {"REGEX": r"^(\s+|[-‐‑])$"}, "OP": "?"}
"""What may stand between two words of a phrase, other than one space."""
_MOST_TOKENS = 100
_GLOB = r"\^((?:[^\\.^$*+?()\[\]{}|]|\\\W|\.\*|\\w\+|\['’\])+)\$"
_TOUCHES_NEXT = "\0"

Token = dict[str, object]
_MOST_CUTS = 16  # patterns for one term; past it, only the finest and the coarsest are written
_LETTER = r"[\p{L}\p{M}\p{N}*]"
_PIECE = regex.compile(rf"{_LETTER}+(?:'{_LETTER}+)*|\X")
# English words that spaCy cuts in two, although they have no apostrophe or have it elsewhere.
_FUSED = re.compile(
    r"(can)(not)|(gon)(na)|(got)(ta)|(y'?)(all)|(c'm)(on)"
    r"|(ai|are|ca|could|did|do|does|had|has|have|is|must|need|sha|should|was|were|wo|would)(nt)"
    r"|(i)(m|ve|d)|(you|they|we)(ve)|(you|they)(re|ll|d)|(he|she|that|there|what|who|where|how)(s)"
    r"|(could|should|would|must|might)(ve)"
)


def read(source: Source) -> pl.DataFrame:
    seen: set[tuple[str, str, str | None]] = set()
    rejected, further = [], []
    for line, record in block_records(source.text.encode(), 1, source.path):
        label, pattern = record.get("label"), record.get("pattern")
        tokens = [{"TEXT": pattern}] if isinstance(pattern, str) else pattern if isinstance(pattern, list) else []
        choices = [_spellings(token) for token in tokens[:_MOST_TOKENS]]
        if not isinstance(label, str) or not tokens or len(tokens) > _MOST_TOKENS or not all(choices):
            source.report(line, f"{json.dumps(record, ensure_ascii=False)} is not a label with fixed words: left out")
        elif prod(map(len, choices)) > MAX_SPELLINGS:
            source.report(line, f"this pattern has over {MAX_SPELLINGS:,} spellings and is left out")
        else:
            minds = {_minds_case(token) for token, words in zip(tokens, choices, strict=True) if _has_case(words)}
            if len(minds) > 1:
                source.report(line, "only some tokens of this pattern mind case; it matches in any case")
            is_cased, identifier = minds == {True}, None if record.get("id") in (None, "") else str(record["id"])
            for term in filter(str.strip, map(_term, product(*choices))):
                # One term may have a pattern for each way in which spaCy cuts it.
                alike = re.sub(r"(?<=\w)-(?=\w)", " ", term.replace("’", "'"))
                uncased = alike.casefold(), label, identifier
                entry = (f"={alike}", label, identifier) if is_cased else uncased
                if seen.isdisjoint([entry, uncased]):
                    seen.add(entry)
                    source.add(line, term, label)
                    further.append(("yes" if is_cased else None, identifier))
            rejected += [(line, word, label) for token in tokens for word in _excluded(token)]
    columns = pl.DataFrame(further, dict.fromkeys([MATCH_CASE, ID], pl.String), orient="row")
    entries = source.entries().with_columns(column for column in columns if column.count())
    if not rejected:
        return entries
    rejections = pl.DataFrame(rejected, [LINE, "term", "category"], orient="row").unique(
        ["term", "category"], maintain_order=True
    )
    return pl.concat([entries, rejections.with_columns(status=pl.lit("rejected"))], how="diagonal")


def _minds_case(token: Mapping[str, object]) -> bool:
    return any(name.upper() in ("TEXT", "ORTH") for name in token)


def _has_case(words: Sequence[str]) -> bool:
    return any(word.lower() != word.upper() and not re.fullmatch(CLITIC, word) for word in words)


def _term(words: Sequence[str]) -> str:
    phrase = " ".join(filter(None, words)).replace(f"{_TOUCHES_NEXT} ", "").removesuffix(_TOUCHES_NEXT)
    joined = re.sub(rf" (?={CLITIC}(?: |$))", "", phrase, flags=re.I)
    return re.sub(r"(?<=[\w*]) - (?=[\w*])", "-", joined)


def _excluded(token: Mapping[str, object]) -> list[str]:
    words = [word for test in token.values() if isinstance(test, dict) for word in test.get("NOT_IN", [])]
    return [word.replace("*", r"\*") for word in words if word.strip()]


def _spellings(token: object) -> list[str]:
    """The words that a token pattern allows, with "" if it is optional. None, if it is more than a list of words."""
    if token == GAP_TOKEN:
        return [""]
    if not isinstance(token, dict):
        return []
    tests = {name.upper(): value for name, value in token.items()}
    operator, has_space = tests.pop("OP", None), tests.pop("SPACY", True)
    if operator not in (None, "?") or len(tests) != 1:
        return []
    [(name, value)] = tests.items()
    if operator and (name, value) in [("IS_PUNCT", True), ("ORTH", "-"), ("TEXT", "-"), ("LOWER", "-")]:
        return [""]  # A hyphen and a space are the same gap anyway.
    spellings = _words(value) if name in _ATTRIBUTES else []
    if not has_space:
        spellings = [word + _TOUCHES_NEXT for word in spellings]
    return [*spellings, ""] if operator and spellings else spellings


def _words(test: object) -> list[str]:
    if isinstance(test, str):
        return [test.replace("*", r"\*")]
    if not isinstance(test, dict):
        return []
    parts = {name.upper(): part for name, part in test.items()}
    if set(parts) == {"IN"} and _are_words(parts["IN"]):
        return [word.replace("*", r"\*") for word in parts["IN"]]
    is_glob = set(test) <= {"REGEX", "regex", "NOT_IN"} and isinstance(parts.get("REGEX"), str)
    if is_glob and _are_words(parts.get("NOT_IN", [])) and (glob := re.fullmatch(_GLOB, parts["REGEX"])):
        plain = glob[1].replace("['’]", "'").replace(r"\w+", ".*")
        return [re.sub(r"\\([^*])|\.(\*)", r"\1\2", plain)]
    return []


def _are_words(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)


class _Joint(Enum):
    """What lies between two pieces of a term."""

    GAP = "two tokens, with a space or a hyphen between them"
    TOUCHING = "two tokens with nothing between them"
    HYPHENATED = "one token with a hyphen"
    FUSED = "one token"


def write(entries: pl.DataFrame) -> str:
    is_wild = pl.col("key").str.contains(HAS_WILDCARD)
    rows = entries.select("term", "category", is_wild, "excluded", MATCH_CASE, ID).iter_rows()
    return "".join(
        json.dumps({"label": category, "pattern": pattern} | ({ID: own} if own else {}), ensure_ascii=False) + "\n"
        for term, category, is_wild, excluded, is_cased, own in rows
        for pattern in _patterns(term.replace(r"\*", "*"), is_wild, is_cased, excluded or [])
    )


def _with_case(token: Token) -> Token:
    return {"TEXT" if name == "LOWER" else name: test for name, test in token.items()}


def _patterns(term: str, is_wild: bool, is_cased: bool, excluded: Sequence[str]) -> Iterator[str | list[Token]]:
    pieces, joints = _pieces((term if is_cased else term.lower()).replace("’", "'"), is_wild)
    if prod(map(len, joints)) <= _MOST_CUTS:
        cuts = list(product(*joints))
    else:
        cuts = [tuple(choices[end] for choices in joints) for end in (0, -1)]
    for cut in cuts:
        tokens = _tokens(pieces, cut, is_wild, excluded)
        yield list(map(_with_case, tokens)) if is_cased else tokens
    # spaCy cuts a string pattern itself, but then minds its case.
    if not is_wild and (prod(map(len, joints)) > _MOST_CUTS or regex.search(r"[\p{Han}\p{Hiragana}\p{Thai}]", term)):
        yield term


def _pieces(term: str, is_wild: bool) -> tuple[list[str], list[tuple[_Joint, ...]]]:
    """The smallest tokens that spaCy may make, and the joints that are possible between each two."""
    letter = _LETTER.replace("*", "")
    # A hyphen beside a wildcard must be in the text, so it stays a piece.
    parts = regex.split(rf"( |(?<={letter})-(?={letter}))", term)
    pieces: list[str] = []
    joints: list[tuple[_Joint, ...]] = []
    for gap, word in zip(["", *parts[1::2]], parts[::2], strict=True):
        cut = [piece for found in _PIECE.finditer(word) for piece in _word_pieces(found[0], is_wild)]
        if gap:
            stays_whole = gap == "-" or (word[:1].isdigit() and pieces[-1][-1].isalpha())  # as COVID-19 does
            joints.append((_Joint.GAP, _Joint.HYPHENATED) if stays_whole else (_Joint.GAP,))
        joints += [(_Joint.TOUCHING, _Joint.FUSED)] * (len(cut) - 1)
        pieces += cut
    return pieces, joints


def _word_pieces(word: str, is_wild: bool) -> list[str]:
    if "*" in word and not is_wild:
        return re.findall(r"\*+|[^*]+", word)
    if fused := _FUSED.fullmatch(word):
        return [part for part in fused.groups() if part]
    parts = [part for part in re.split(rf"(?<=.)({CLITIC})(?=$|')", word) if part]
    return parts if len(parts) > 1 else re.split(r"(?<=\w')(?=\w)", word)  # French and Italian elide: l'eau


def _tokens(pieces: list[str], cut: Sequence[_Joint], is_wild: bool, excluded: Sequence[str]) -> list[Token]:
    tokens: list[Token] = []
    word = pieces[0]
    for joint, piece in zip(cut, pieces[1:], strict=True):
        if joint is _Joint.FUSED:
            word += piece
        elif joint is _Joint.HYPHENATED:
            word += f"-{piece}"
        elif joint is _Joint.TOUCHING:
            tokens.append({**_token(word, is_wild, ()), "SPACY": False})
            word = piece
        else:
            tokens += [_token(word, is_wild, ()), GAP_TOKEN]
            word = piece
    return [*tokens, _token(word, is_wild, excluded)]


def _token(word: str, is_wild: bool, excluded: Sequence[str]) -> Token:
    if is_wild and "*" in word:
        # A star that stands by no letter is a whole word, and any other may stand for nothing.
        expression = re.sub(r"(?<![\w'])\\\*(?![\w'])", r"\\w+", re.escape(re.sub(r"\*+", "*", word)))
        expression = expression.replace(r"\*", ".*").replace("'", "['’]")
        test: Token = {"REGEX": f"^{expression}$"}
        if excluded:
            test["NOT_IN"] = [other.lower() for other in excluded]
        return {"LOWER": test}
    return {"LOWER": {"IN": [word, word.replace("'", "’")]} if "'" in word else word}
