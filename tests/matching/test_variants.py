import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedlex import Lexicon, Matcher
from seedlex.matching.searcher import Searcher
from seedlex.text.arrow import to_arrow

MATCHER = Matcher(
    Lexicon.from_terms(["idiot", "ass", "moron*", "god", "shut up", "a$$hat", "ano", "ist"]), variants=True
)


@pytest.mark.parametrize(
    "disguise",
    [
        "idiooot",
        "1d10t",
        "ID!OT",
        "id*ot",
        "id**t",
        "m**0ns",
        "a**",
        "𝐢𝐝𝐢𝐨𝐭",
        "ⓘⓓⓘⓞⓣ",
        "ɪᴅɪᴏᴛ",
        "idiоt",
        "id\u200biot",
        "id\u200diot",
        "i\u0336d\u0336i\u0336o\u0336t\u0336",
        "i.d.i.o.t",
        "a$$",
        "@ss",
        "a55",
        "asssss",
        "m0r0ns",
        "shuuut up",
        "5hut uuup",
    ],
)
def test_disguises_match_at_their_true_offsets(disguise):
    text = f"Sooo, é {disguise}! An idiot."
    assert [(match.start, match.text, match.variant) for match in MATCHER.find(text)] == [
        (8, disguise, True),
        (text.rindex("idiot"), "idiot", False),
    ]


@pytest.mark.parametrize(
    "text", ["classic room 455", "good", "as", "año", "wait 45s", "$55", "1st", "p@ssing", "4.5.5"]
)
def test_ordinary_text_stays_clean(text):
    assert MATCHER.find(text) == []


def test_real_signs_and_listed_disguises():
    assert [(match.text, match.variant) for match in MATCHER.find("wow!idiooot @1diot $1diot a$$hat")] == [
        ("idiooot", True),
        ("1diot", True),
        ("1diot", True),
        ("a$$hat", False),
    ]


def test_an_emoji_beside_a_word_is_no_disguise():
    assert [(match.text, match.variant) for match in MATCHER.find("☺️idiot")] == [("idiot", False)]


def test_the_word_count_ignores_disguises():
    assert MATCHER.score(["you i.d.i.o.t"]).select("words", "terms").row(0) == (6, 1)


@given(st.lists(st.lists(st.sampled_from(["idiot", "1d10t", "idiooooot", "𝐚𝐬𝐬", "é", "x"]), max_size=6), max_size=4))
def test_offsets_hold_across_texts(texts):
    table = MATCHER.match([" ".join(words) for words in texts])
    assert table.select("doc", "text").rows() == [
        (doc, word) for doc, words in enumerate(texts) for word in words if len(word) > 1
    ]


def found(terms, text):
    matcher = Matcher(Lexicon.from_terms(terms), variants=True)
    matches = matcher.find(text)
    assert matcher.match([text]).select("start", "end", "text").rows() == [match[:3] for match in matches]
    return [(match.text, match.term) for match in matches if match.variant]


def test_stars_stand_for_a_letter_each():
    terms = ["fork", "fuck*", "bitch", "isis", "дурак"]
    assert found(terms, "F**k, f***wit b**ch b****! b*ch **this is** д**ак") == [
        ("F**k", "fuck*"),
        ("f***wit", "fuck*"),
        ("b**ch", "bitch"),
        ("b****", "bitch"),
        ("д**ак", "дурак"),
    ]
    assert found(["fork", "soft"], "f**k s**t") == []


def test_words_in_a_hashtag_without_humps():
    terms = ["awful", "late again", "ass", "rapist", "happy", "disappoint*"]
    text = "é #awfulfood #SOLATEAGAIN #classicrock #therapist #unhappy #verydisappointed @happy_days @ss_x #zzqawful"
    assert found(terms, "http://x.org/page#veryawful") == []
    assert found(terms, text) == [("awful", "awful"), ("LATEAGAIN", "late again"), ("disappointed", "disappoint*")]


PARTS = [*"idiot as .-_*@$#!1,é", "oo", "о", "ï", "\u200b", "𝐢", "idiot", "ass", "#", "god", "d.i.o.t", "’", "酒"]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=8).map("".join), min_size=1, max_size=4))
def test_a_batch_misses_no_disguise(texts):
    hits = Searcher(MATCHER.lexicon, variants=True).hits(to_arrow(texts))
    for doc, text in enumerate(texts):
        own = hits[hits["doc"] == doc]
        assert own[["start", "end"]].tolist() == [match[:2] for match in MATCHER.find(text)]
        for hit in own:
            assert text.encode()[hit["first_byte"] : hit["last_byte"]].decode() == text[hit["start"] : hit["end"]]
