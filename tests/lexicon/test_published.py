"""The layouts of published dictionaries, with made-up rows."""

import contextlib
import json
import warnings

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from seedlex import Lexicon, Matcher
from seedlex.errors import SeedlexError, SeedlexWarning
from seedlex.lexicon.formats import is_native

pytestmark = pytest.mark.filterwarnings("error")

INQUIRER = [("scorn", "Negativ", -1), ("scorn", "Hostile", 1), ("fine", "Positiv", 1), ("atop", "POS", 1)]
HAPPINESS = [("picnic", "high happiness", 0.5), ("tax", "low happiness", -0.75)]
AFFECT = [("calm", "high valence", 0.75), ("calm", "low arousal", -0.5)]
HURTLEX = [(r"d\*\*n", "cds", 1), ("oaf", "ddp", 1)]
SIGNED = [("neat", "positive", 2), ("meh", "negative", -1)]
GROUPED = [("soup*", "food", 1), ("rice", "food", 1), ("novel", "books", 1)]
EDITIONS = {
    "lm2014.csv": (
        "Word,Sequence Number,Word Count,Negative,Positive,Litigious,Modal,Irr_Verb,Harvard_IV,Syllables\n"
        "LOSS,1,9,2009,0,0,0,0,2,1\nGAIN,2,9,0,2009,0,0,0,0,1\nMAY,3,9,0,0,0,3,1,0,1\nZEBRA,4,1,0,0,0,0,0,0,2\n",
        [("LOSS", "Negative", -1), ("GAIN", "Positive", 1), ("MAY", "Weak_Modal", 1)],
    ),
    "lm2024.csv": (
        "Word,Seq_num,Negative,Positive,Strong_Modal,Complexity,Source\n"
        "LOSS,1,2011,0,0,0,x\nGAIN,2,-2020,2009,0,0,x\nMUST,3,0,-2020,2009,0,x\nSWAP,4,0,0,0,2024,x\n",
        [("LOSS", "Negative", -1), ("GAIN", "Positive", 1), ("MUST", "Strong_Modal", 1), ("SWAP", "Complexity", 1)],
    ),
    "strength.txt": (
        "dread*\t-4\tadded in May\t\t\r\nnice \t2\tadded in May\r\nsh*t\t-3\t\r\n",
        [("dread*", "negative", -4), ("nice", "positive", 2), (r"sh\*t", "negative", -3)],
    ),
    "IdiomLookupTable.txt": ("neat\t2\tby hand\nmeh\t-1\tby hand\n", SIGNED),
    "spaced.txt": ("neat 2\nmeh: −1\n", SIGNED),
    "inqtabs.txt": (
        "Entry\tSource\tPositiv\tNegativ\tHostile\tPOS\tOthtags\tDefined\n"
        "\t\t1\t2\t1\t1\t\t\n"
        "SCORN\tH4\t\tNegativ\tHostile\t\tNoun\t|\n"
        "FINE#1\tH4\tPositiv\t\t\t\tModif\t| 90% adj: good\n"
        "FINE#2\tH4\t\tNegativ\t\t\tNoun\t| 10% noun: a penalty\n"
        "ATOP\tH4\t\t\t\tPOS\tPREP\t|\n",
        INQUIRER,
    ),
    "inqdict.txt": (
        "Entryword Source Pos Neg Hostile\nSCORN H4Lvd Neg Hostile Noun  |\nFINE#1 H4 Pos Modif | 90% adj: good\n",
        [("scorn", "Neg", -1), ("scorn", "Hostile", 1), ("fine", "Pos", 1)],
    ),
    "inquirer-cut.csv": (
        "Entry,Positiv,Negativ\nSCORN,NA,Negativ\nFINE#1,Positiv,NA\nFINE#2,Positiv,\nFINE#3,,Negativ\nATOP,,\n",
        [("scorn", "Negativ", -1), ("fine", "Positiv", 1)],
    ),
    "inquirer-renamed.csv": ("term,Hostile\nSCORN#1,Hostile\nATOP,\n", [("scorn", "Hostile", 1)]),
    "synsets.txt": (
        "# About\n\n# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss\n"
        'a\t00000001\t0.75\t0.25\tkeen#1 well_off#1\t"as, in\n'
        "v\t00000002\t0\t0.25\tkeen#2 wail#3\tcry\nn\t00000003\t0\t0\tcup#1\tfor tea\n"
        "a\t00000004\t0\t0\twell-off#1\trich\n\t\t\t\t#\t\n",
        [
            ("keen", "positive", 0.25),
            ("well off", "positive", 0.25),
            ("wail", "negative", -0.25),
            ("cup", "neutral", 0),
        ],
    ),
    "emoji.csv": (
        "Emoji,Unicode codepoint,Occurrences,Position,Negative,Neutral,Positive\n"
        "🌞,0x1f31e,10,0.5,1,3,6\n💢,0x1f4a2,4,0.9,3,1,0\n",
        [("🌞", "positive", 0.5), ("💢", "negative", -0.75)],
    ),
    "labmt1.txt": ("word\trank\thapps\trank\npicnic\t1\t7.00\t--\ntax\t2\t2.00\t5\n", HAPPINESS),
    "labmt-paper.txt": (
        "labMT 1.0\nSome words about it\n\nword\thappiness_rank\thappiness_average\npicnic\t1\t7\ntax\t2\t2\n",
        HAPPINESS,
    ),
    "labmt2.txt": ("Word\tHavg\tStDev\npicnic\t1\t7.00\t1.1\ntax\t2\t2.00\t0.9\n", HAPPINESS),
    "labmt.json": ('{"meta": {}, "objects": [{"word": "picnic", "happs": 7}, {"word": "tax", "happs": 2}]}', HAPPINESS),
    "warriner.csv": (",Word,V.Mean.Sum,V.SD.Sum,A.Mean.Sum,V.Mean.M\n1,calm,8.5,1,3,2\n2,Calm,7.5,1,3,2\n", AFFECT),
    "anew.csv": ("Description,Word No.,Valence Mean,Valence SD,Arousal Mean\ncalm,7,8,1.2,3\n", AFFECT),
    "vad2.txt": ("term\tvalence\tarousal\ncalm\t0.75\t-0.5\n", AFFECT),
    "concreteness.txt": (
        "Word\tBigram\tConc.M\tUnknown\ntea cup\t1\t5\t0\nirony\t0\t2\t1\n",
        [("tea cup", "high concreteness", 1), ("irony", "low concreteness", -0.5)],
    ),
    "senticnet.csv": (
        "Concepts,Anger,Joy \nwalk_on_air,0,1\no_o,1,0\n",
        [("walk on air", "Joy", 1), ("o_o", "Anger", 1)],
    ),
    "hurtlex.tsv": (
        "id\tpos\tcategory\tstereotype\tlemma\tlevel\nX1\tn\tcds\tno\td**n\tinclusive\n"
        "X2\tn\tddp\tyes\toaf\tinclusive\nX3\ta\tddp\tyes\toaf\tconservative\n",
        HURTLEX,
    ),
    "hurtlex1.tsv": ("n\tcds\tno\td**n\nn\tddp\tyes\toaf\n", HURTLEX),
    "pattern.xml": (
        '<?xml version="1.0"?>\n<!-- about -->\n<sentiment language="en">\n'
        '<word form="sharp" pos="JJ" polarity="0.5"/><word form="sharp" pos="JJ" polarity="0.1"/>\n'
        '<word form="sharp" pos="RB" polarity="-0.1"/><word form="dull" polarity="-0.4" confidence="0.7"/></sentiment>',
        [("sharp", "positive", 0.1), ("dull", "negative", -0.4)],
    ),
    "records.json": ('[\n{\n"word": "neat",\n"polarity": "2"},\n{"word": "meh", "polarity": "-1"}]', SIGNED),
    "weights.json": ('{"neat": 2, "meh": -1}', SIGNED),
    "pairs.json": ('[["neat", 2], ["meh", -1]]', SIGNED),
    "frame.json": ('{"word": {"0": "neat", "1": "meh"}, "score": {"0": 2, "1": -1}}', SIGNED),
    "groups.json": ('{"food": ["soup*", "rice"], "books": ["novel"]}', GROUPED),
    "topics.json": (
        '[{"topic": "food", "keywords": ["soup*", "rice"]}, {"topic": "books", "keywords": ["novel"]}]',
        GROUPED,
    ),
    "nested.json": ('{"food": {"hot": {"soup": 2}}}', [("soup", "food.hot", 2)]),
    "by-term.json": (json.dumps({term: ["joy"] for term in "abc"}), [(term, "joy", 1) for term in "abc"]),
    "terms.json": ('["rude", "front desk"]', [("rude", "terms", 1), ("front desk", "terms", 1)]),
}


def load(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    return Lexicon.load(tmp_path / name)


def matching(lexicon):
    return sorted(lexicon.resolved().filter(lexicon.matching()).select("term", "category", "weight").rows())


@pytest.mark.parametrize("name", EDITIONS)
def test_reads(tmp_path, name):
    content, expected = EDITIONS[name]
    assert matching(load(tmp_path, name, content)) == sorted(expected)
    assert not is_native(tmp_path / name)


def test_the_inquirers_rare_senses_match_only_on_request(tmp_path):
    lexicon = load(tmp_path, "inqtabs.txt", EDITIONS["inqtabs.txt"][0])
    assert lexicon.dimensions == {"sentiment": ["Positiv", "Negativ"]}
    assert [match.category for match in Matcher(lexicon, threshold=0.1).find("fine")] == ["Positiv", "Negativ"]


def test_emfd_scores_are_means_over_all_moral_words(tmp_path):
    content = (
        "word,care_p,fairness_p,loyalty_p,authority_p,sanctity_p,care_sent\nhurt,0.4,0,0,0,0,-0.5\nlaw,0,0,0,0.3,0,0\n"
    )
    scores = Matcher(load(tmp_path, "emfd.csv", content), cues="none").score(["The law can hurt"])
    assert scores.select("care_p", "authority_p", "care_sent").row(0) == pytest.approx((0.2, 0.15, -0.25))


def test_stems_are_pointed_out(tmp_path):
    with pytest.warns(SeedlexWarning, match="stems"):
        lexicon = load(tmp_path, "a.csv", '"","category","word","mean_rating"\n"1","deadline","hurri",8.5\n')
    assert matching(lexicon) == [("hurri", "deadline", 8.5)]


def test_a_list_on_each_tab(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "lists.xlsx") as book:
        for name, cells in {
            "Documentation": ["About these"],
            "Negative": ["LOSS", "DEBT"],
            "Positive": ["GAIN"],
        }.items():
            book.add_worksheet(name).write_column(0, 0, cells)
    expected = [("DEBT", "Negative", -1), ("GAIN", "Positive", 1), ("LOSS", "Negative", -1)]
    assert matching(Lexicon.load(tmp_path / "lists.xlsx")) == expected


@settings(max_examples=120)
@given(
    st.sampled_from(list(EDITIONS)),
    st.floats(0, 1),
    st.integers(0, 12),
    st.sampled_from(["", *'\n\t,"{}[]:#-9é', "1e999", "null", "term", "#line"]),
)
def test_a_damaged_file_loads_or_is_refused(tmp_path_factory, name, place, removed, added):
    content = EDITIONS[name][0]
    at = int(place * len(content))
    with warnings.catch_warnings(), contextlib.suppress(SeedlexError):
        warnings.simplefilter("ignore", SeedlexWarning)
        rows = load(tmp_path_factory.getbasetemp(), name, content[:at] + added + content[at + removed :]).resolved()
        assert rows["term"].null_count() == 0
        assert rows["weight"].is_finite().all()


def test_a_json_problem_has_its_line(tmp_path):
    with pytest.warns(SeedlexWarning, match="line 4: 'Meh' has another weight on line 3"):
        load(tmp_path, "a.json", '{\n"neat": 2,\n"meh": -1,\n"Meh": -2}')
