import contextlib
import json
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedlex.errors import InputError, LimitError, SeedlexError, SeedlexWarning
from seedlex.lexicon import Lexicon
from seedlex.lexicon.formats import is_native

pytestmark = pytest.mark.filterwarnings("error")

NESTED = [("soup*", "food.hot", 1), ("ice cream", "food", 1), ("no", "NO", 1)]
FLAT = [("soup*", "food", 1), ("catch 22", "food", 1), ("catch 22", "books", 1)]
EMOTIONS = [("gloom", "sadness", 1), ("gloom", "negative", -1), ("glee", "positive", 1)]
NRC_LONG = "".join(
    f"{term}\t{name}\t{int(any(row[:2] == (term, name) for row in EMOTIONS))}\n"
    for term in ("gloom", "glee", "word")
    for name in ("sadness", "negative", "positive")
)
SAMPLES = {
    "a.dic": ("%\n01\tfood\n2 books\n%\nsoup*    1\ncatch 22\t01\t2\n", FLAT),
    "nested.dic": ("%\r1\tfood\r\t2\thot\r3\tNO\r%\rsoup*\t2\rice cream\t1\rno\t3", NESTED),
    "a.dicx": ("DicTerm,food,books\nsoup*,X,\ncatch 22,X,x\n", FLAT),
    "a.CAT": ("food\r\n\thot\r\n\t\tsoup* (1)\r\n\tice_cream (1)\r\nNO\r\n\tno (1)\r\n", NESTED),
    "a.ykd": (
        '<?xml version="1.0"?>\n<dictionary><cnode name="Title"><cnode name="food"><cnode name="hot">'
        '<pnode name="soup*"/></cnode><pnode name="ice cream"/></cnode><cnode name="NO"><pnode name="no"/></cnode>'
        "</cnode></dictionary>",
        NESTED,
    ),
    "a.lc3": ("+negative#AA0000\n a mess \n+positive\nneat*\n", [("a mess", "negative", -1), ("neat*", "positive", 1)]),
    "a.yml": ("# By us\nfood:\n  - hot: [soup*]\n  - ice cream\nNO: [no]\n", NESTED),
    "alias.yml": ("a: &list [x]\nb: *list\n", [("x", "a", 1), ("x", "b", 1)]),
    "long.txt": (NRC_LONG, EMOTIONS),
    "headed-long.txt": ("term\tAffectCategory\tAssociationFlag\n" + NRC_LONG, EMOTIONS),
    "wide.csv": ("English (en),sadness,negative,positive\ngloom,1,1,0\nglee,0,0,1\nrug,0,0,0\n", EMOTIONS),
    "vad.txt": (
        "Word\tValence\tArousal\ncalm\t0.75\t0.0\n",
        [("calm", "high valence", 0.5), ("calm", "low arousal", -1)],
    ),
    "vader.txt": (
        ':*\t1.5\t0.5\t[1, 2]\n";(\t-2.0\t0.0\t[-2, -2]\n',
        [(r":\*", "positive", 1.5), ('";(', "negative", -2)],
    ),
    "afinn.txt": ("no fun\t-3\nword\t1\n", [("no fun", "negative", -3), ("word", "positive", 1)]),
    "a.tff": (
        "type=weaksubj len=1 word1=meh pos1=adj stemmed1=n priorpolarity=negative\n"
        "type=strongsubj len=1 len=1 word1=superb pos1=adj stemmed1=n priorpolarity=positive\n",
        [("meh", "negative", -0.5), ("superb", "positive", 1)],
    ),
    "sentiws.txt": ("Übel|NN\t-0.5\tÜbels,Übeln\n", [(term, "negative", -0.5) for term in ("Übel", "Übels", "Übeln")]),
    "empath.tsv": (
        "books\tink\tink\nfood\tsoup*\tice_cream\tsoup*\n",
        [("soup*", "food", 1), ("ice cream", "food", 1), ("ink", "books", 1)],
    ),
    "patterns.jsonl": (
        '{"label": "A", "pattern": "a*b"}\n'
        '{"label": "B", "pattern": [{"lower": "joe"}, {"ORTH": "\'s"}, '
        '{"LOWER": {"IN": ["bar", "pub"]}, "OP": "?"}]}\n',
        [(r"a\*b", "A", 1), ("joe's bar", "B", 1), ("joe's pub", "B", 1), ("joe's", "B", 1)],
    ),
    "negative-words.txt": (
        ";;;\n; About this list\n\nsh*t\nf**k\n;(\n",
        [(r"sh\*t", "negative", -1), (r"f\*\*k", "negative", -1), (";(", "negative", -1)],
    ),
    "list.txt": ("# Mine\nhotel*\ncolo*r # both\n#metoo\n", [(t, "terms", 1) for t in ("hotel*", "colo*r", "#metoo")]),
    "headings.txt": ("#Modal verbs\nmay\n#Others\nterm\n", [("may", "terms", 1), ("term", "terms", 1)]),
    "bare.csv": ("good\nword\nnull\n", [(term, "terms", 1) for term in ("good", "word", "null")]),
    "pairs.csv": (
        "soup,food\nrice,food\nnovel,books\n",
        [("soup", "food", 1), ("rice", "food", 1), ("novel", "books", 1)],
    ),
    "columns.csv": (
        "negative;positive\nbad;good\npoor;\n",
        [("bad", "negative", -1), ("poor", "negative", -1), ("good", "positive", 1)],
    ),
    "lists.csv": ('Topic,Keywords\nfood,"soup*, catch 22"\nbooks,catch 22\n', FLAT),
    "scores.csv": ("Word,Score\nbad,-2\ngood,1\n", [("bad", "negative", -2), ("good", "positive", 1)]),
    "a.toml": ('[tone]\nwarm = ["kind"]\ncold = ["rude"]\n', [("kind", "warm", 1), ("rude", "cold", -1)]),
}


def load(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    return Lexicon.load(tmp_path / name)


@pytest.mark.parametrize("name", SAMPLES)
def test_reads(tmp_path, name):
    content, expected = SAMPLES[name]
    lexicon = load(tmp_path, name, content)
    assert sorted(lexicon.resolved().select("term", "category", "weight").rows()) == sorted(expected)
    assert bool(lexicon.dimensions) == any(weight < 0 for *_, weight in expected)
    assert not is_native(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.dic", "%\n1\ta\n%\nfine\t1\nkind\t<of>1/1\n", "line 5: 'kind' loses its conditional"),
        ("a.dic", "%\n1\ta\n%\nfine\t1\t7\n", "line 4: 'fine' is left out of category 7"),
        ("a.dic", "%\n1\ta\n%\nfine\t1\n(i) like\t1\n", "line 5: .* neighbouring word"),
        ("a.dic", "%\n1\ta\n%\nfine\t1\n(didn't) like\t1\n(did not) like*\t1\n", "line 5: .* neighbouring.*line 6"),
        ("a.dicx", "DicTerm,a\nfine,X\n(didn’t) like,X\n", "line 3: .* neighbouring word"),
        ("a.dicx", "DicTerm,a\nfine,X\nlost,\n", "line 3: 'lost' has no category"),
        ("a.csv", "term,a,b\nfine,y,n\nlost,,\n", "line 3: 'lost' has no category"),
        ("a.cat", "A\n\tFINE (1)\n\t@RULE [X NEAR Y] (1)\n", "line 3: the rule .* is left out"),
        ("a.yml", "a:\n  - fine\n  - wom?n\n", r"line 3: 'wom\?n' has the wildcard"),
        ("a.jsonl", '{"label": "A", "pattern": "fine"}\n{"label": "A", "pattern": [{"POS": "NOUN"}]}', "line 2"),
        ("a.txt", "fine\t1\nmeh\t-1\nFine\t2\n", "line 3: 'Fine' has another weight on line 1"),
        ("a.txt", "fine\t1\nfine\t-1\n", "line 2: 'fine' is in the opposite pole on line 1"),
        ("a.txt", "fine\t1\nmeh\t-1\nlost\n", "line 3: 'lost' has no weight"),
        ("a.csv", "word,joy,fear\nfine,1,0\na,1,0\nb,1,0\nc,1,0\nd,maybe,0\n", "line 6: 'd' is left out of joy"),
    ],
)
def test_what_is_left_out_is_reported_with_its_line(tmp_path, name, content, problem):
    with pytest.warns(SeedlexWarning, match=f"(?s){name}.*{problem}"):
        assert load(tmp_path, name, content).table["term"][0].lower() == "fine"


def test_ticks_in_our_own_file_are_the_users_columns(tmp_path):
    lexicon = load(tmp_path, "a.csv", "term,category,checked,unsure\na,p,X,\nb,p,,X\nc,q,,\n")
    assert (len(lexicon), lexicon.table.columns[-2:], is_native(tmp_path / "a.csv")) == (3, ["checked", "unsure"], True)


@pytest.mark.parametrize(
    "content", ["Wort,Gruppe\nSuppe,Essen\nReis,Essen\n", "name,category\na,b\n", "a,1,2\nb,3,4\n"]
)
def test_an_ambiguous_sheet_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="term"):
        load(tmp_path, "a.csv", content)


def test_a_legacy_encoding(tmp_path):
    (tmp_path / "a.cat").write_bytes("A\n\tあ (1)\n".encode("shift_jis"))
    with pytest.raises(InputError, match=r"line 2.*encoding="):
        Lexicon.load(tmp_path / "a.cat")
    assert Lexicon.load(tmp_path / "a.cat", encoding="shift_jis").table["term"].to_list() == ["あ"]


LIMITS = {
    "aliases.yml": "a0: &a0 [x, y]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
    "long.yml": "a: &a " + "x" * 100_000 + "\nb: [" + "*a," * 1000 + "]",
    "wide.csv": "term" + ",a" * 3000,
    "loop.yml": "a: &a [*a]",
    "deep.yml": "".join(" " * depth + "a:\n" for depth in range(110)),
    "entities.ykd": '<?xml version="1.0"?><!DOCTYPE d [<!ENTITY a "aa">]><dictionary><pnode name="&a;"/></dictionary>',
    "deep.ykd": "<dictionary>" + '<cnode name="a">' * 1000,
    "deep.cat": "".join("\t" * depth + "A\n" for depth in range(100)),
    "deep.toml": "a = " + "[" * 5000,
    "dotted.toml": "a." * 5000 + "a = 1",
    "deep.jsonl": '{"label": "A", "pattern": ' + "[" * 100_000,
}


@pytest.mark.parametrize("name", LIMITS)
def test_limits(tmp_path, name):
    with pytest.raises(LimitError):
        load(tmp_path, name, LIMITS[name])


def test_a_spacy_pattern_cannot_multiply_without_bound(tmp_path):
    patterns = ["fine", [{"LOWER": {"IN": list("abcdefgh")}}] * 20]
    with pytest.warns(SeedlexWarning, match="over 1,000 spellings"):
        lexicon = load(tmp_path, "a.jsonl", "\n".join(json.dumps({"label": "A", "pattern": p}) for p in patterns))
    assert len(lexicon) == 1


PIECES = [*"\n\t ,;\"'%*#+-()[]{}<>&:=|\\.01\0é", "term", "category", "weight", "word", "1e999", "\r", "#line", "^.*$"]
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), st.sampled_from(["", *PIECES])), min_size=1, max_size=5)


@settings(max_examples=400)
@given(st.sampled_from(list(SAMPLES)), EDITS)
def test_a_damaged_file_loads_or_is_refused(tmp_path_factory, name, edits):
    content = SAMPLES[name][0]
    for place, removed, added in edits:
        at = int(place * len(content))
        content = content[:at] + added + content[at + removed :]
    with warnings.catch_warnings(), contextlib.suppress(SeedlexError):
        warnings.simplefilter("ignore", SeedlexWarning)
        rows = load(tmp_path_factory.getbasetemp(), name, content).resolved()
        assert rows["term"].null_count() == 0
        assert rows["weight"].is_finite().all()
