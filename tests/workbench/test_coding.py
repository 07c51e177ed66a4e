from pathlib import Path

import polars as pl
import pytest

import seedlex
from seedlex import Lexicon

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
SEEDS = {"room": ["bed", "shower"], "food": ["soup", "bread"]}


def wording(text):
    return "".join(part["text"] for part in text["parts"])


def code(client, queue, count):
    """Code as `food` what speaks of breakfast or soup, and return the texts."""
    texts = []
    for _ in range(count):
        text = client.ask("texts", queue=queue)["text"]
        texts.append(wording(text))
        is_food = any(word in texts[-1].lower() for word in ("breakfast", "soup", "bread"))
        client.ask("code", queue=queue, id=text["id"], labels=["food"] if is_food else [])
    return texts


def test_grow_learns_from_one_queue_and_evaluate_agrees_with_the_other(serve, connect, cli, tmp_path):
    path = tmp_path / "hotel.csv"
    seedlex.learn(REVIEWS, SEEDS, vectors="corpus").save(path)
    server = serve(path, REVIEWS)
    client = connect(server.url)
    taught, sample = code(client, "train", 12), code(client, "test", 30)
    assert len({*taught, *sample}) == 42
    client.grow()
    assert Lexicon.load(path).run["labels"]["texts"] == 12

    assert client.ask("figures")["agreement"] == []
    shown = {row["category"]: row for row in client.ask("figures", reveal=True)["agreement"]}["food"]
    assert cli("evaluate", path, "--texts", server.codes_path, "--labels", "test", "-o", tmp_path / "a.csv").code == 0
    told = pl.read_csv(tmp_path / "a.csv").filter(category="food")
    assert shown["f1"] == pytest.approx(told.select("f1", "f1_low", "f1_high").row(0), abs=1e-3)

    again = tmp_path / "again.csv"
    assert (
        cli("learn", REVIEWS, "--seeds", path, "--labels", server.codes_path, "--vectors", "corpus", "-o", again).code
        == 0
    )
    assert Lexicon.load(again).run["labels"] == Lexicon.load(path).run["labels"] | {"file": "./hotel.codes.csv"}
    assert "coded texts" in cli("score", path, REVIEWS, "-o", server.codes_path).err


def test_grow_keeps_the_corpus_codes_that_the_lexicon_was_learned_from(serve, connect, tmp_path):
    corpus = pl.read_csv(REVIEWS).select("text").with_row_index()
    topic = pl.when(pl.col("text").str.contains("soup|bread")).then(pl.lit("food")).otherwise(pl.lit("other"))
    corpus = corpus.select("text", topic=pl.when(pl.col("index") < 150).then(topic))
    path = tmp_path / "hotel.csv"
    learned = seedlex.learn(corpus, SEEDS, labels="topic", vectors="corpus").save(path).run["labels"]["texts"]
    client = connect(serve(path, corpus).url)
    assert not {*code(client, "train", 2), *code(client, "test", 5)} & set(corpus["text"][:150])
    client.grow()
    record = Lexicon.load(path).run["labels"]
    assert (record["column"], record["texts"]) == ("topic", learned + 2)
    assert "'topic'" in connect(serve(path, corpus["text"]).url).ask("grow")["caution"]


def test_a_sentence_is_shown_among_its_neighbours(serve, connect, path):
    texts = [f"The 🛏 was clean, {number} times. The 🛁 was clean, {number} times." for number in range(9)]
    text = connect(serve(path, texts, sentences=True).url).ask("texts", queue="train", category="good")["text"]
    assert text["before"] + wording(text) + text["following"] in texts
    assert wording(text).count(".") == 1
    assert [part for part in text["parts"] if part["categories"]] == [{"text": "clean", "categories": ["good"]}]


def test_codes_survive_a_spreadsheet_and_a_new_server(serve, connect, path):
    texts = [f"=Café number {number},\nwas clean" for number in range(20)]
    server = serve(path, texts)
    client = connect(server.url)
    coded = code(client, "train", 1)
    in_spreadsheet = pl.read_csv(server.codes_path).with_columns(note=pl.lit("hard one"))
    coded += code(client, "train", 2)
    in_spreadsheet.write_csv(server.codes_path, separator=";")
    server.close()
    client = connect(serve(path, texts).url)
    assert client.state["lost"][0]["count"] == 2
    client.ask("lost", table="codes", restore=True)
    coded += code(client, "train", 1)
    saved = pl.read_csv(server.codes_path)
    assert saved["text"].to_list() == [f"'{text}" for text in coded]
    assert (saved["text"].n_unique(), saved["note"][0]) == (4, "hard one")


def test_a_persons_code_stands_beside_a_models_and_outranks_it(serve, connect, tmp_path):
    path, codebook = tmp_path / "hotel.csv", pl.DataFrame({"category": ["food"], "definition": ["Soup and bread."]})

    def model(text):
        return ["food"] if "soup" in text else []

    seedlex.learn(
        REVIEWS, codebook, coder=model, sample=250, codes=tmp_path / "hotel.codes.csv", vectors="corpus"
    ).save(path)
    server = serve(path, REVIEWS)
    client = connect(server.url)
    assert client.state["categories"][0]["definition"] == "Soup and bread."
    before = pl.read_csv(server.codes_path)
    taught, sample = code(client, "train", 5), code(client, "test", 5)
    assert set(taught) <= set(before["text"])
    assert not set(sample) & set(before["text"])
    assert client.ask("texts", queue="test")["coded"] == {"train": 5, "test": 5, "model": 5}
    assert client.ask("figures")["coders"][0]["between"] == "The model and people"
    upcoming = client.ask("texts", queue="model")["text"]
    assert (wording(upcoming), upcoming["codes"]) == (before.filter(~pl.col("text").is_in(taught))["text"][0], [])
    assert pl.read_csv(server.codes_path).drop_nulls("coder")["text", "train"].equals(before["text", "train"])
    client.grow()
    grown = Lexicon.load(path)
    assert (grown.run["labels"]["texts"], grown.run["labels"]["model_labelled"]) == (250, {"model": 245})
    assert (grown.run["coder"]["model"], grown.definitions) == ("model", {"food": "Soup and bread."})


def test_coders_get_the_same_blind_sample_and_settle_their_disagreements(serve, connect, tmp_path):
    path = tmp_path / "plain.csv"
    Lexicon.from_terms({"food": ["soup", "breakfast", "bread", "and"]}).save(path)
    server = serve(path, REVIEWS)
    first, second = connect(server.url, "first"), connect(server.url, "second")
    text = first.ask("texts", queue="test")["text"]
    assert len(text["parts"]) == 1 < len(first.ask("texts", queue="test", reveal=True)["text"]["parts"])
    assert code(first, "test", 60) == code(second, "test", 60)
    assert first.ask("figures")["coders"][0]["alphas"] == {"food": 1}

    before = first.ask("figures", reveal=True)["agreement"][0]["coded"]
    assert first.ask("texts", queue="test", id=text["id"])["text"]["labels"] == []
    second.ask("code", id=text["id"], labels=["food"])
    assert [row["id"] for row in first.ask("coded")["texts"] if row["disputed"]] == [text["id"]]
    alpha = first.ask("figures")["coders"][0]["alphas"]["food"]
    for labels, seen in ([], None), (["food"], []):
        first.ask("code", id=text["id"], labels=labels, settles=True, seen=seen)
        told = seedlex.evaluate_texts(path, server.codes_path, labels="test", rule="match").agreement.row(0, named=True)
        assert (told["texts"], told["coded"]) == (60, before + len(labels))
        assert told["coder_alpha"] == pytest.approx(alpha, abs=1e-4)
    assert second.http.post("api/code", json={"id": text["id"], "labels": [], "settles": True}).status_code == 409
    assert "held one of its terms" in first.http.get(first.state["report"]).text
    assert first.http.post("api/texts", json={"queue": "test", "coder": "Settled"}).status_code == 400


def test_a_repeated_text_is_read_once_and_counts_as_often_as_it_is_drawn(serve, connect, path):
    texts = ["The soup was clean."] * 300 + [f"Other text {number}" for number in range(300)]
    server = serve(path, texts)
    client = connect(server.url, "first")
    assert len(set(code(client, "test", 40))) == 40
    assert pl.read_csv(server.codes_path)["text"].str.contains("soup").mean() == pytest.approx(0.5, abs=0.12)
    before = pl.read_csv(server.codes_path)
    before.clear().write_csv(server.codes_path)
    client.ask("lost", table="codes", restore=True)
    assert pl.read_csv(server.codes_path)["text"].sort().equals(before["text"].sort())
    assert texts[0] not in code(client, "train", 3)


@pytest.mark.parametrize("sentences", [True, False])
def test_coded_sentences_and_texts_do_not_mix(serve, connect, path, sentences):
    code(connect(serve(path, REVIEWS, sentences=sentences).url), "test", 3)
    code(connect(serve(path, REVIEWS, sentences=sentences).url), "test", 1)
    other = connect(serve(path, REVIEWS, sentences=not sentences).url)
    assert "The codes so far are of" in other.http.post("api/texts", json={"queue": "test"}).text


def test_a_skip_is_recorded_for_its_coder_alone(serve, connect, path):
    server = serve(path, REVIEWS)
    client = connect(server.url, "first")
    skipped = client.ask("texts", queue="test")["text"]["id"]
    client.ask("code", id=skipped, labels=None)
    url = serve(path, REVIEWS).url
    assert connect(url, "FIRST ").ask("texts", queue="test")["text"]["id"] != skipped
    assert connect(url, "second").ask("texts", queue="test")["text"]["id"] == skipped
    assert pl.read_csv(server.codes_path).select("coder", "test", "uncoded").rows() == [("first", None, "skipped")]
