import unicodedata

import pyarrow as pa
import pytest
import regex
from hypothesis import assume, given
from hypothesis import strategies as st

from seedlex import Lexicon, Matcher, SeedlexError, tokenize
from seedlex.text import arrow
from seedlex.text.corpus import Corpus
from seedlex.text.words import term_keys, token_table


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Won’t STOP", ["won't", "stop"]),
        ("the chef's 'special'", ["the", "chef", "'s", "'", "special", "'"]),
        ("o'sullivan", ["o'sullivan"]),
        ("well-lit - mostly", ["well", "lit", "-", "mostly"]),
        ("İSTANBUL Straße", ["istanbul", "strasse"]),
        ("cre\u0300me", ["crème"]),
        ("\u1112\u1161\u11ab 국어", ["한", "국어"]),
        ("ホテル5階", ["ホ", "テ", "ル", "5", "階"]),
        ("ดีมาก", ["ดี", "ม", "า", "ก"]),
        ("ok👍🏽👨‍👩‍👧☀️🇫🇷🇩🇪", ["ok", "👍", "👨‍👩‍👧", "☀", "🇫🇷", "🇩🇪"]),
        ("\ufeffHotel\xadbar\u200bnext\u200e", ["hotelbar", "next"]),
        ("a\x00b", ["a", "b"]),
        ("half \ud83d pair", ["half", "\ufffd", "pair"]),
        ("L’hôtel qu'il dell'Arte l' eau", ["l'", "hôtel", "qu'", "il", "dell'", "arte", "l'", "eau"]),
        ("c'mon ma'am d'you 'all' of", ["c'mon", "ma'am", "d'", "you", "'", "all", "'", "of"]),
        ("كَبِيـــر ـــ سأل", ["كبير", "سال"]),
        ("שָׁלוֹם בית־ספר", ["שלום", "בית", "ספר"]),
        ("TV가 3층 호텔spa", ["tv", "가", "3", "층", "호텔", "spa"]),
        ("x" * 63 + "'s " + "y" * 128, ["x" * 63, "'s", "y" * 128]),
    ],
)
def test_tokens(text, tokens):
    assert [token.text for token in tokenize(text)] == tokens


_WORD = r"[\p{L}\p{N}--\p{Han}][\p{L}\p{N}\p{M}--\p{Han}]*"
_FINAL_S = r"['’][sS](?![\p{L}\p{N}\p{M}--\p{Han}])"
_REST = rf"(?:(?!{_FINAL_S})['’]{_WORD})*"
_AFTER_WORD = r"(?<=[\p{L}\p{N}--\p{Han}]\p{M}*)"
NAIVE = regex.compile(
    rf"(?V1){_AFTER_WORD}-(?={_WORD})(*SKIP)(*FAIL)|{_AFTER_WORD}{_FINAL_S}{_REST}|{_WORD}{_REST}|://|\S"
)
PIECES = st.sampled_from([*"kBsS7 \n'’-.:/éÑß酒😡", "e\u0301", "o\u0323\u0302", "o\u0302\u0323", "ж", "word" * 9])


@given(st.lists(PIECES, max_size=90).map("".join))
def test_agrees_with_a_regular_expression(text):
    assume(not regex.search(r"(?i)\bs['’]", text))  # an elision
    expected = [
        (unicodedata.normalize("NFC", found[0].casefold().replace("’", "'")), *found.span())
        for found in NAIVE.finditer(text)
    ]
    assert tokenize(text) == expected


@given(st.lists(st.text(st.characters(), max_size=40), max_size=4))
def test_offsets_are_ordered_and_leave_out_no_letter(texts):
    table = token_table(texts)
    for doc, text in enumerate(texts):
        spans = table.filter(doc=doc).select("start", "end").rows()
        inside = [place for start, end in spans for place in range(start, end)]
        assert inside == sorted(set(inside))
        assert (
            {place for place, character in enumerate(text) if character.isalnum() and character != "ـ"}
            <= set(inside)
            <= set(range(len(text)))
        )


@given(
    st.text(st.characters(max_codepoint=0x2FFF, categories=["Lu", "Ll", "Mn"], exclude_characters="\u0345"), max_size=8)
)
def test_composition_does_not_matter(word):
    forms = [unicodedata.normalize(form, "a" + word) for form in ("NFC", "NFD")]
    assert len(set(term_keys(forms))) == 1


def test_turkish_has_two_kinds_of_i():
    text = "ILIK İyi I\u0307yi"
    assert [token.text for token in tokenize(text, language="tr")] == ["ılık", "iyi", "iyi"]
    assert [token.text for token in tokenize(text)] == ["ilik", "iyi", "iyi"]


def test_entries_in_other_languages():
    matcher = Matcher(Lexicon.from_terms(["n'", "d'acc*", "호텔*", "*spa"]))
    assert [match.text for match in matcher.find("n'est D’accord 호텔이 호텔spa")] == [
        "n'",
        "D’accord",
        "호텔이",
        "호텔",
        "spa",
    ]


def test_the_vocabulary_keeps_the_commonest_spelling():
    vocabulary = Corpus.from_texts(
        ["Groß gro&szlig; GROSS", "ΚΑΛΟΣ İzmir isn’t Cre\u0300me Masse masse Maße"]
    ).vocabulary
    assert dict(zip(vocabulary.tokens[1:], vocabulary.spellings[1:], strict=True)) == {
        "gross": "groß",
        "masse": "masse",
        "καλοσ": "καλος",
        "izmir": "izmir",
        "isn't": "isn't",
        "crème": "crème",
    }
    assert vocabulary.counts[vocabulary.index["gross"]] == 3


def test_keys_are_normal_spellings():
    terms = ["Check-In", "", "A/C", ":*", "un*  ROOM*", r"sh\*t", "as * * as", "東京*", "isn’t"]
    keys = ["check in", "", "a/c", r":\*", "un* room*", r"sh\*t", "as * * as", "東京", "isn't"]
    assert term_keys(terms) == keys == term_keys(keys)


def test_sliced_arrow_arrays_with_stale_nulls():
    whole = pa.array(["skipped", "one", "stale", "two"], pa.large_string())
    masked = pa.Array.from_buffers(whole.type, 4, [pa.py_buffer(bytes([0b1011])), *whole.buffers()[1:]])
    assert token_table(masked[1:]).select("doc", "token").rows() == [(0, "one"), (2, "two")]


def test_a_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(arrow, "LONGEST_TEXT", 10)
    with pytest.raises(SeedlexError, match="limit"):
        tokenize("eleven long")


@pytest.mark.parametrize("texts", ["one string", [["a", "list"]]])
def test_what_is_no_column_of_texts_is_refused(texts):
    with pytest.raises(SeedlexError, match="string"):
        token_table(texts)
