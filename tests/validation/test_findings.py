"""Shares, verdicts and coders. The texts are combined from model-written parts."""

import numpy as np
import polars as pl
import pytest

from seedlex import InputError, Lexicon, Matcher, SeedlexWarning, estimate_shares, evaluate_texts, group_gaps
from seedlex.validation.coders import krippendorffs_alpha

LEXICON = Lexicon.from_terms({"economy": ["tax", "bill"]})
# R says "bill" of other things, so the lexicon's gap has the wrong sign.
KINDS = [
    ("Cut the tax", "economy", "D", 200),
    ("Wages fell", "economy", "D", 100),
    ("Good evening", "none", "D", 700),
    ("Cut the tax", "economy", "R", 100),
    ("A duck has a bill", "none", "R", 300),
    ("Good evening", "none", "R", 600),
]
CORPUS = (
    pl.DataFrame([kind[:3] for kind in KINDS for _ in range(kind[3])], ["text", "labels", "party"], orient="row")
    .sample(fraction=1, shuffle=True, seed=0)
    .with_columns(text=pl.format("{}, said number {}.", "text", pl.int_range(pl.len())))
)
SAMPLE = CORPUS.head(400).select("text", "labels")
BLANKED = CORPUS.with_columns(pl.when(pl.int_range(pl.len()) < 400).then("labels"))


def judge(texts, lexicon=LEXICON, **options):
    return evaluate_texts(lexicon, texts, **{"labels": "labels", "splits": 0} | options)


def test_codes_turn_a_wrong_gap_round():
    flagged = Matcher(LEXICON).classify(CORPUS, by="party")
    assert flagged.select("party", "texts", "economy").rows() == [("D", 1000, 0.2), ("R", 1000, 0.4)]
    corrected = estimate_shares(LEXICON, BLANKED, "labels", by="party")
    gap = group_gaps(corrected, "D").row(0, named=True)
    assert gap["economy_low"] < -0.2 < gap["economy_high"] < 0
    assert judge(BLANKED, by="party").agreement["corrected_gap"].item() == pytest.approx(gap["economy"], abs=1e-4)
    respelled = SAMPLE.with_columns(pl.col("text").str.to_uppercase() + " ").reverse()
    assert estimate_shares(LEXICON, CORPUS, respelled, by="party").equals(corrected)


def test_the_command_takes_a_column_or_a_table_and_draws(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    LEXICON.save("x.csv")
    BLANKED.write_ndjson("corpus.jsonl")
    SAMPLE.select("text", train=None, test="labels").write_csv("x.codes.csv")
    command = "classify", "x.csv", "corpus.jsonl", "--by", "party"
    done = cli(*command, "--labels", "labels")
    assert done.out.startswith("party,texts,coded,economy,economy_low,economy_high\nD,1000,")
    assert cli(*command, "--labels", "x.codes.csv").out == done.out
    assert cli(*command, "--labels", "labels", "--baseline", "d", "--chart", "gap.svg").out.count("\n") == 2
    assert "minus party D" in (tmp_path / "gap.svg").read_text()
    assert "would replace an input" in cli(*command, "--labels", "x.codes.csv", "-o", "x.codes.csv").err
    assert "add --labels" in cli(*command).err


def test_coded_sentences_speak_of_the_corpus_s_sentences():
    speeches = CORPUS.group_by("party", speech=pl.int_range(pl.len()) // 20, maintain_order=True)
    speeches = speeches.agg(pl.col("text").str.join(" "))
    by_sentence = estimate_shares(LEXICON, speeches, SAMPLE, by="party")
    assert by_sentence["economy"].to_list() == pytest.approx(
        estimate_shares(LEXICON, CORPUS, SAMPLE, by="party")["economy"]
    )
    assert judge(SAMPLE, corpus=speeches).agreement["share"].equals(judge(SAMPLE, corpus=CORPUS).agreement["share"])
    with pytest.raises(InputError, match="are sentences"):
        estimate_shares(LEXICON, speeches, SAMPLE, unit="text")
    with pytest.raises(InputError, match="of whole texts"):
        estimate_shares(LEXICON, BLANKED, "labels", unit="sentence")


def test_a_few_chance_finds_do_not_make_the_codes_those_of_sentences():
    handles = CORPUS.with_columns(
        text=pl.format(
            "@desk{} {}", pl.when(pl.int_range(pl.len()) < 5).then(pl.lit(", hello.")).otherwise(pl.lit("")), "text"
        )
    )
    assert estimate_shares(LEXICON, handles, SAMPLE)["texts"].item() == len(CORPUS) + len(SAMPLE)


def test_groups_that_were_sampled_at_their_own_rates_are_weighed():
    sample = pl.concat([CORPUS.filter(party="D").head(600), CORPUS.filter(party="R").head(60)])
    row = judge(sample.drop("party"), corpus=CORPUS, by="party").agreement.row(0, named=True)
    assert row["share"] == pytest.approx(
        estimate_shares(LEXICON, CORPUS, sample, by="party")["economy"].mean(), abs=0.005
    )


def test_texts_that_were_picked_to_learn_from_give_no_share():
    table = SAMPLE.select("text", train="labels", test=pl.lit(None, pl.String))
    with pytest.warns(SeedlexWarning, match="picked to learn from"):
        assert judge(table, labels="train", corpus=CORPUS).agreement["share"].item() is None


def test_a_sample_without_its_corpus_is_no_certainty():
    result = judge(SAMPLE.head(25))
    assert (result.agreement["share_high"] - result.agreement["share_low"]).item() > 0.2
    assert "Shares of the corpus" not in result.html()


def test_a_category_with_only_false_alarms_counts():
    lexicon = Lexicon.from_terms({"economy": ["tax"], "birds": ["duck"]})
    with pytest.warns(SeedlexWarning, match="No text is coded as birds"):
        result = judge(CORPUS, lexicon)
    assert result.table.select("precision", "verdict").rows() == [(1, "fit for single texts"), (0, "not fit")]
    assert "precision 0.50" in result.methods


def test_the_report_opens_with_a_verdict_and_has_few_columns():
    result = judge(CORPUS)
    row = result.table.row(0, named=True)
    assert (row["verdict"], row["everything_f1"]) == ("fit only for corrected shares", pytest.approx(1 / 3, abs=1e-4))
    assert str(result).startswith("VERDICT")
    assert len(row) < 30
    assert f"κ was {row['kappa']:.2f} (95% interval {row['kappa_low']:.2f} to" in result.methods


def test_rejecting_the_listed_terms_raises_f1():
    """ "tax" has more false alarms than "bill", but is mostly right."""
    wrong = pl.DataFrame({"text": [f"A tax on patience {n}" for n in range(70)], "labels": "none", "party": "D"})
    texts = pl.concat([CORPUS.filter(~pl.col("text").str.contains(r"bill.*[1-9]\.")), wrong])
    before = judge(texts)
    assert before.errors.filter(kind="false alarm")["term"].to_list() == ["bill"]
    assert judge(texts, Lexicon.from_terms({"economy": ["tax"]})).agreement["f1"][0] > before.agreement["f1"][0]


def test_matches_compare_groups_by_rate_as_their_figure_does():
    filler = " and so on" * 100
    rows = [(f"tax{filler} {n}", "none", "a") for n in range(10)]
    rows += [(f"{'tax ' * 30 * (n % 2)}{filler} {n}.", "economy" if n % 2 else "none", "b") for n in range(10)]
    texts = pl.DataFrame(rows, ["text", "labels", "paper"], orient="row")
    rates = Matcher(LEXICON).score(texts, by="paper", rate=True)["economy"]
    gap = judge(texts, by="paper", rule="match").agreement["measured_gap"].item()
    assert gap == pytest.approx(rates[1] - rates[0], abs=1e-3)
    assert gap > 0


def test_alpha_of_krippendorffs_example():
    """Two observers and ten binary units, from "Computing Krippendorff's Alpha-Reliability" (2011)."""
    values = [0.0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0]
    assert krippendorffs_alpha(pl.DataFrame({"place": [*range(10)] * 2, "value": values})) == pytest.approx(
        0.095, abs=1e-3
    )


@pytest.mark.parametrize("corpus", [None, CORPUS])
def test_several_coders_count_as_their_majority(corpus):
    flipped = pl.col("labels").replace({"none": "economy", "economy": "none"})
    tables = [
        SAMPLE.with_columns(
            labels=pl.when(pl.int_range(pl.len()) % 20 == number).then(flipped).otherwise("labels"),
            coder=pl.lit(f"coder {number}"),
        )
        for number in range(5)
    ]
    result, single = judge(pl.concat(tables), corpus=corpus), judge(SAMPLE, corpus=corpus).agreement
    assert result.agreement.drop("coder_alpha").equals(single)
    pasted_twice = pl.concat([*tables, tables[0]]).rename({"coder": "Annotator"})
    assert judge(pasted_twice, corpus=corpus).agreement.equals(result.agreement)
    assert 0.6 < result.agreement["coder_alpha"].item() < 0.8
    assert result.coders["texts"].to_list() == [400] * 5
    assert (result.coders["kappa"] > result.coders["lexicon_kappa"]).all()
    assert "Krippendorff" in result.methods


def test_ties_do_not_bend_the_share():
    yes, no = (CORPUS.select("text", labels=pl.lit(name), coder=pl.lit(name)) for name in ("economy", "none"))
    assert judge(pl.concat([yes, no])).agreement["share"].item() == pytest.approx(0.5, abs=0.05)


def test_several_raters_count_as_their_mean():
    texts = pl.DataFrame({"text": ["tax tax", "tax now", "no", "now no"] * 2, "coder": np.repeat(["a", "b"], 4)})
    row = judge(texts.with_columns(labels=np.array([5, 4, 1, 2, 5, 2, 1, 2]))).agreement.row(0, named=True)
    assert (row["texts"], row["pearson"]) == (4, pytest.approx(np.corrcoef([2, 1, 0, 0], [5, 3, 1, 2])[0, 1], abs=1e-4))
