import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex import Lexicon, Matcher, tokenize
from seedlex.language import Cues
from seedlex.tables import streams
from seedlex.text.arrow import to_arrow
from seedlex.text.batches import TextFile, text_series
from seedlex.text.breaks import STOPS
from seedlex.text.sentences import paragraph_spans, paragraphs_of, quotes, sentence_spans


def pieces(text, spans=sentence_spans):
    return [text[start:end] for start, end in spans(to_arrow([text])).select("start", "end").rows()]


@pytest.mark.parametrize(
    "marked",
    [
        "Good soup. |bad tea!! |Why? |Hm... |fine",
        "We flew to St. Louis with Mrs. Lee and Dr. J. A. Okafor.",
        "It is on Main St. |The bed was soft.",
        "The U.S. Army came at 5 p.m. on Monday. |They left at 6 p.m. |Nobody saw it.",
        "Fruit, e.g. Spanish figs, nuts etc. and tea. |Jam, honey etc. |Lovely.",
        "So did I. |Great a/c. |Room no. 5 said no. |Odd.",
        "It got 4.5 stars, cost $.30 and weighs .5 kg. |I give it 5. |Really.",
        "Too loud.|The bed was hard.|see menu.pdf",
        '"Great!" she said. |"Go." |(We went.) |Fine',
        "« Très bien ! » |Puis rien.",
        "Loved it! 😀😀 |Back soon. :) |Bye! |:D",
        "Am 3. Mai gab es z. B. Kuchen bzw. Torte. |Gut.",
        "Мы были в г. Казань. |Хорошо.",
        "很好。|他说：“太小！”|真的？|是",
        "هل هو نظيف؟ |نعم. |كمرة أولى",
        "The cook was not\nkind to us.",
        "It was not\r\nwarm",
        "We met Mr.\nLee in the\nAlps.",
        "Title\n|A line that was\nwrapped",
        "no lift\n|quiet rooms\n|good tea",
        "Pros:\n|- no noise\n|- soft bed\n|1. tea\n|2) cake.",
        "not this\n\n|but that.",
        "Two things. |1. Tea (green, black etc.) |Both were fine.",
        "...and then it rained.",
        "We had asked for a room on the left, so\nI went down to the desk and asked the\nclerk again.",
        "Dear all,\n|The room is free.",
    ],
)
def test_sentences(marked):
    assert pieces(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


PROSE = [
    "Our train reached Lyon long after dark, and nobody from Hotel Bellevue had come to meet Anna or me.",
    "We walked.",
    "On Tuesday Paul showed us Roman walls, Gothic towers and 14 kinds of French cheese before Marie drove us home.",
    "It rained all the way to Geneva, where Swiss guards waved us through without a glance at our papers.",
]


@pytest.mark.parametrize("width", range(60, 90, 3))
def test_wrapping_changes_neither_sentences_nor_paragraphs(width):
    paragraph = textwrap.fill(" ".join(PROSE), width)
    assert [" ".join(sentence.split()) for sentence in pieces(paragraph)] == PROSE
    assert pieces(f"{paragraph}\n\n{paragraph}", paragraph_spans) == [paragraph, paragraph]


def test_lines_are_paragraphs_where_no_line_is_blank():
    assert pieces("One. Two.\nThree.", paragraph_spans) == ["One. Two.", "Three."]
    assert pieces("One.\nTwo.\r\n\r\nThree.", paragraph_spans) == ["One.\nTwo.", "Three."]


PARTS = st.sampled_from([*'aI5é酒😀.!。"):-,  \n\n\r', "St", "the ", "word " * 12, "&amp;", "<br>", "<p>", "www.a.org"])
EVERY_WORD = Matcher(Lexicon.from_terms(["*"]), cues=Cues(sentence_ends=tuple(STOPS)))


@given(st.lists(st.lists(PARTS, max_size=25).map("".join) | st.none(), max_size=3))
def test_sentences_hold_every_token_and_the_matcher_agrees(texts):
    spans, matches = sentence_spans(to_arrow(texts)), EVERY_WORD.match(texts, show=["sentence"])
    for doc, text in enumerate(texts):
        own = spans.filter(doc=doc).select("start", "end").rows()
        for token in tokenize(text or ""):
            assert sum(start <= token.start and token.end <= end for start, end in own) == 1
        for start, number in matches.filter(doc=doc).select("start", "sentence").rows():
            assert own[number][0] <= start < own[number][1]


def test_cues_choose_their_own_sentence_ends():
    matcher = Matcher(Lexicon.from_terms(["x"]), cues=Cues(sentence_ends=[".", "|", "stop"]))
    assert matcher.match(["x! x | x stop x in St. Louis x; so. x"], show=["sentence"])["sentence"].to_list() == [
        0,
        0,
        1,
        2,
        2,
        3,
    ]


def test_quotes():
    texts = to_arrow(["Née ici. We liked St. Louis a\nlot. Yes.", None, "  "])
    docs, starts, ends = np.array([(0, 12, 17), (2, 0, 1), (0, 4, 11), (0, 35, 38)]).T
    assert quotes(texts, docs, starts, ends).rows() == [
        ("We ", "liked", " St. Louis a\nlot."),
        ("", " ", ""),
        ("Née ", "ici. We", " liked St. Louis a\nlot."),
        ("", "Yes", "."),
    ]
    assert quotes(texts, docs, starts, ends, reach=8).row(0) == ("We ", "liked", " St.…")
    assert quotes(texts, docs, starts, ends, least=5).row(3) == ("We liked St. Louis a\nlot. ", "Yes", ".")
    assert quotes(texts, docs[:0], starts[:0], ends[:0]).is_empty()


@pytest.mark.parametrize("block_bytes", [7, 1000])
@pytest.mark.parametrize(
    ("text", "count"),
    [("One.\nTwo.\nThree.\n", 3), ("\n" + "One.\nTwo.\n\n" * 5, 5), ("<p>One</p><p>Two</p>", 2), ("", 0)],
)
def test_a_file_has_the_same_paragraphs_as_its_text(tmp_path, monkeypatch, text, count, block_bytes):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block_bytes)
    (tmp_path / "a.txt").write_text(text)
    read = text_series(TextFile(tmp_path / "a.txt", read_as="paragraphs"))
    assert read.to_list() == paragraphs_of(text).to_list()
    assert len(read) == count
