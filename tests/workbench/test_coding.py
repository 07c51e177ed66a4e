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

    shown = {row["category"]: row for row in client.ask("texts", queue="test")["agreement"]}["food"]
    assert cli("evaluate", path, "--texts", server.codes_path, "--labels", "test", "-o", tmp_path / "a.csv").code == 0
    told = pl.read_csv(tmp_path / "a.csv").filter(category="food")
    assert list(shown["f1"].values()) == pytest.approx(told.select("f1", "f1_low", "f1_high").row(0), abs=1e-3)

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
    coded += code(connect(serve(path, texts).url), "train", 1)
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
    assert client.ask("texts", queue="test")["coded"] == {"train": 5, "test": 5}
    assert pl.read_csv(server.codes_path).drop_nulls("coder")["text", "train"].equals(before["text", "train"])
    client.grow()
    grown = Lexicon.load(path)
    assert (grown.run["labels"]["texts"], grown.run["labels"]["model_labelled"]) == (250, {"model": 245})
    assert (grown.run["coder"]["model"], grown.definitions) == ("model", {"food": "Soup and bread."})
