"""Which language a text is read in."""

import multiprocessing
import pickle
import sys
import warnings

import pytest

from seedlex import Lexicon, Matcher, SeedlexError, SeedlexWarning
from seedlex.matching import languages
from seedlex.matching.searcher import Searcher
from seedlex.text.batches import text_batches

WEIGHTS = {"good": 1, "gut": 1, "dobrze": 1, "bueno": 1, "melhor": 1, "bra": 1, "super": 1, "sıcak": 1}
LEXICON = Lexicon({"term": term, "dimension": "mood", "weight": weight} for term, weight in WEIGHTS.items())
GERMAN = ["Das Essen war wirklich nicht gut.", "Wir kommen gern wieder, es war sehr gut."]
ENGLISH = ["The food was not good at all.", "We will come back, it was very good."]
SWEDISH = ["Maten var inte bra och vi fick vänta väldigt länge på notan.", "Rummet var stort och sängen var bra."]


def moods(texts, lexicon=LEXICON, **settings):
    return Matcher(lexicon, **settings).score(texts)["mood"].to_list()


def test_the_corpus_language_is_identified_and_stated_once(caplog):
    caplog.set_level("INFO", "seedlex")
    assert moods([None, "", *GERMAN, "selten gut"] * 200)[:5] == [None, 0, -1, 1.3, -1]
    assert caplog.messages.count("The texts are in German.") == 1


def test_a_matcher_serves_one_corpus_after_another():
    matcher = Matcher(LEXICON)
    for texts in (GERMAN, ENGLISH, GERMAN):
        assert matcher.score(texts)["mood"].to_list() == [-1, 1.3]


def test_too_little_to_tell_is_read_as_english(caplog):
    caplog.set_level("INFO", "seedlex")
    assert moods(["no super"]) == [-1]
    assert moods([":)"]) == [0]
    assert "read as English" in caplog.messages[-1]


def test_each_text_of_a_mixed_corpus_gets_its_own_cues():
    strays = [GERMAN[0], "No dobrze, to idziemy tak jak chcesz", "Ficamos no melhor quarto, muito obrigado"]
    texts = ENGLISH * 10 + strays + ENGLISH
    matcher = Matcher(LEXICON)
    assert matcher.score(texts)["mood"].to_list()[19:] == [1.3, -1, 1, 1, -1, 1.3]
    rows = [(doc, match.start, match.negated) for doc, text in enumerate(texts) for match in matcher.find(text)]
    assert matcher.match(texts).select("doc", "start", "negated").rows() == rows


@pytest.mark.parametrize(
    ("text", "negated"),
    [("no good", True), ("not gut", True), ("Das ist nicht gut.", True), ("No dobrze", False), ("No es bueno", True)],
)
def test_find_reads_a_short_text_as_english_unless_it_plainly_is_not(text, negated):
    assert [match.negated for match in Matcher(LEXICON).find(text)] == [negated]


def test_a_lexicon_remembers_its_language_and_a_given_one_wins():
    german = LEXICON.with_language("de")
    assert moods(["selten gut", "no gut", ENGLISH[0]], german) == [-1, 1, -1]
    assert moods(["selten gut", "no gut", GERMAN[0]], german, language="en") == [1, -1, 1]


@pytest.mark.parametrize("language", ["de", "DE", "de-AT", "de_CH", "German"])
def test_ways_to_name_a_language(language):
    assert Searcher(LEXICON, language=language).language == "de"


@pytest.mark.parametrize("language", ["", "xx", "deutsch", "../en", 7])
def test_an_unknown_language_is_refused(language):
    with pytest.raises(SeedlexError, match="ISO 639-1"):
        Matcher(LEXICON, language=language)


@pytest.mark.parametrize("language", [None, "sv"])
def test_a_language_without_cues_is_said_to_be_so_once(language):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", SeedlexWarning)
        matcher = Matcher(LEXICON, language=language)
        for _ in range(2):
            assert matcher.score([*SWEDISH, "no bra"])["mood"].to_list() == [1, 1, 1]
    assert ["Swedish, so negation is not applied" in str(warning.message) for warning in said] == [True]


def test_given_cues_serve_every_text():
    assert moods([*GERMAN, "no gut"], cues="english") == [1, 1, -1]


def test_turkish_capitals_fold_in_turkish_texts():
    assert moods(["Bu sabah su hiç SICAK değildi"]) == [-1]


def test_the_command_takes_a_language(cli, tmp_path):
    LEXICON.save(tmp_path / "lexicon.csv")
    (tmp_path / "texts.txt").write_text("\n".join(GERMAN), "utf-8")
    inputs = tmp_path / "lexicon.csv", tmp_path / "texts.txt"
    assert "The texts are in German." in cli("score", *inputs).err
    assert cli("match", *inputs, "--language", "de").out.count("true") == 1
    assert cli("match", *inputs, "--language", "en").out.count("true") == 0
    assert cli("match", *inputs, "--language", "zz").code == 2


@pytest.mark.skipif(sys.platform != "linux", reason="fork is the default only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_applies_no_foreign_cues():
    matcher = pickle.loads(pickle.dumps(Matcher(LEXICON)))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.map_async(matcher.find, ["no good", "No dobrze"]).get(60)
    assert [matches[0].negated for matches in found] == [True, False]


def test_the_terms_of_a_lexicon_confirm_the_language_of_a_short_text():
    terms = ["świetnie", "fajnie", "przyjemnie", "wspaniale"]
    matcher = Matcher(Lexicon({"term": term, "dimension": "mood", "weight": 1} for term in terms))
    assert [matcher.find(text)[0].negated for text in ("No świetnie", "No fajnie", "not fajnie, I think")] == [
        False,
        False,
        True,
    ]
    assert matcher.score(["No fajnie"])["mood"].item() == 1


def test_chinese_and_japanese_are_told_apart_in_one_corpus():
    texts = ["这里的交通不是很便利", "交通不便利", "駅が遠くて便利ではありません"]
    assert Matcher(Lexicon.from_terms(["便利"]).with_language("zh")).match(texts)["negated"].to_list() == [True] * 3


@pytest.mark.parametrize("opening", ["", "“", "【"])
def test_a_chinese_text_is_not_doubted_for_its_opening_mark(opening, monkeypatch):
    matcher = Searcher(Lexicon.from_terms(["干净"])).for_corpus(text_batches(["我们的房间很干净。"]))[0]
    monkeypatch.setattr(languages, "identify_language", lambda *_: pytest.fail("The text was identified on its own."))
    assert matcher.match([f"{opening}房间干净"])["text"].to_list() == ["干净"]


@pytest.mark.parametrize(
    ("first", "most", "text"),
    [
        (["The room was clean and the staff were kind."] * 12, "Zimmer und Frühstück {}", "Zimmer nie super"),
        (["The room was clean and the staff were kind."] * 300, "Das Zimmer {} war gut.", "Zimmer nie super"),
        (["Rummet var rent och personalen var mycket trevlig hela tiden."] * 3, "nice room {}", "never super"),
        (["Das Zimmer war sauber und wir kommen wieder."] * 3, "ok", "never super"),
    ],
)
def test_the_first_rows_do_not_decide(first, most, text):
    lexicon = Lexicon.from_terms({"super": 1, "mies": -1})
    for count in 3 * len(first), 3000:
        texts = [*first, *(most.format(number) for number in range(count)), text]
        assert Matcher(lexicon).score(texts)["sentiment"][-1] < 0
