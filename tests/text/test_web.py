import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex import Lexicon, Matcher, tokenize
from seedlex.text.arrow import to_arrow
from seedlex.text.corpus import Corpus
from seedlex.text.sentences import sentence_spans
from seedlex.text.words import token_table


def found(terms, text, **options):
    matcher = Matcher(Lexicon.from_terms(terms), **options)
    matches = matcher.find(text)
    assert matcher.match([text]).select("start", "end", "text").rows() == [match[:3] for match in matches]
    return [match.text for match in matches]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("isn&#39;t isn&#x27;t isn&rsquo;t isn&#146;t isn&amp;#39;t", "isn't " * 5),
        ("Caf&Eacute; &amp; b&auml;r&nbsp;x &amp y", "café & bär x & y"),
        ("&#128512;&#55357;&#56832; &#99999999999;", "😀 😀 \ufffd"),
        ("R&D; a&b &#; &#xg;", "r & d ; a & b & # ; & # xg ;"),
        ("<p class='é>'>a<br />b</P><img src=x.png alt=\"c d\">e", "a b e"),
        ("a&lt;br /&gt;b", "a b"),
        ("<!DOCTYPE html><style>p {}</style>a<!-- b > c -->d<script>e<f</script>g", "a d g"),
        ("a<!-- b -->c <!-- d <b>e</b>", "a c < ! - - d e"),
        ("<p>a</p><script>b <style>c</style>d <style>e", "a b d e"),
        ("<review>a</review>", "a"),
        ("<3 a<b and c>d <sigh> <<b>> 1<2>0", "< 3 a < b and c > d < sigh > < < b > > 1 < 2 > 0"),
        (
            "#SlowTrain #NYCHotel #IAmSad #DVDs #tour2020 #b2b McCoy",
            "# slow train # nyc hotel # i am sad # dvds # tour 2020 # b2b mccoy",
        ),
        ("#SchönesÄrgernis", "# schönes ärgernis"),
    ],
)
def test_tokens(text, tokens):
    assert [token.text for token in tokenize(text)] == tokens.split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("see (https://a.test/b_(c)?d=e&f#GoodG), then", "see then"),
        ("[see](http://localhost:80/a)then", "see then"),
        ("see https:&#x2F;&#x2F;a.test&#x2F;b then", "see then"),
        ("see www.a-b.de/über,c and a.b.co.uk.Then youtu.be/x", "see and then"),
        ("看https://a.test/b很好", "看 很 好"),
        ("mail a.b+c@d-e.de, or first.co@f.example.", "mail or"),
        ("hi @a_b @9lives .@c.d @e's dog", "hi dog"),
        ("come @5pm amig@s 3@2.50 nice.it was", "come 5pm amig s 3 2 50 nice it was"),
    ],
)
def test_addresses_are_no_words_anywhere(text, words):
    words = words.split()
    assert token_table([text]).filter("is_word")["token"].to_list() == words
    assert [word.lower() for word in found(["*"], text)] == words
    assert Matcher(Lexicon.from_terms(["x"])).score([text])["words"].item() == len(words)
    vocabulary = Corpus.from_texts([text]).vocabulary
    assert {token for token, is_word in zip(vocabulary.tokens, vocabulary.is_word, strict=True) if is_word} == {*words}


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["rip off", "=d", "see *"], "see x.org/rip-off?a=D", []),
        (
            ["bad.test"],
            "https://www.Bad.test/a me@bad.test bad.test http://not-bad.test",
            ["Bad.test", "bad.test", "bad.test"],
        ),
        (["@ann", "@bo*"], "@Ann @ann_lee @bob", ["@Ann", "@bob"]),
        (
            ["me@x.org", "http://x.org/a", "a*.ru"],
            "me@x.org http://x.org/a/b a.ru",
            ["me@x.org", "http://x.org/a", "a.ru"],
        ),
        (["slow train", "late"], "é #SlowTrain #TooLate", ["SlowTrain", "Late"]),
        (
            ["#metoo era", "iphone", "blackl*", "me"],
            "#MeToo era #iPhone #BlackLives",
            ["#MeToo era", "iPhone", "BlackLives"],
        ),
        (["#SlowTrain"], "#slowtrain #SlowTrain", ["#slowtrain", "#SlowTrain"]),
        (["slow*"], "#SlowTrain", ["Slow"]),
        (["café au lait"], "<i>é</i> caf&eacute; <b>au</b>&nbsp;lait", ["caf&eacute; <b>au</b>&nbsp;lait"]),
    ],
)
def test_matches(terms, text, expected):
    assert found(terms, text) == expected


def test_a_hashtag_counts_alike_under_any_lexicon():
    for term in ("metoo", "me"):
        assert Matcher(Lexicon.from_terms([term])).score(["#MeToo now"])["words"].item() == 3


def test_tags_end_lines_and_paragraphs():
    text = "<h1>Tea</h1><p>not hot<br>\nsweet at a.org/b.Tea<br><br>so <b>good</b></p>"
    spans = sentence_spans(to_arrow([text])).select("paragraph", "start", "end").rows()
    assert [(paragraph, text[start:end]) for paragraph, start, end in spans] == [
        (0, "Tea"),
        (1, "not hot"),
        (1, "sweet at a.org/b.Tea"),
        (2, "so <b>good"),
    ]


@given(
    st.lists(
        st.tuples(st.sampled_from("abé'-, \n酒😀ж한\""), st.sampled_from(["{0}", "&#{1};", "&#x{1:X};"])), max_size=30
    )
)
def test_an_entity_is_its_character(parts):
    text = "".join(form.format(character, ord(character)) for character, form in parts)
    plain, tokens = html.unescape(text), tokenize(text)
    expected = [(token.text, plain[token.start : token.end]) for token in tokenize(plain)]
    assert [(token.text, html.unescape(text[token.start : token.end])) for token in tokens] == expected


@pytest.mark.parametrize(
    "piece",
    ["<a ", "<a b='", "<!--", "<script></", "&amp;", "amp;", "a.", "a@", "a.com@", "#aB", "aB", ".😀", "a-", "a\n"],
)
def test_long_runs_take_no_quadratic_time(piece):
    text = "#" + piece * 200_000
    assert Matcher(Lexicon.from_terms(["z"])).score([text])["terms"].item() == 0
    assert len(sentence_spans(to_arrow([text]))) >= 1
