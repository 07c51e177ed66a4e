"""A fake server plays the model. The texts and the codebook are model-written."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seedlex
from seedlex import InputError, Lexicon
from seedlex.learning.coder import chat
from seedlex.tables import write_table
from seedlex.tables.code_table import no_codes, read_code_table

EXAMPLES = Path(__file__).parents[2] / "examples"
CODEBOOK, CORPUS = EXAMPLES / "codebook.csv", EXAMPLES / "reviews.csv"
REVIEWS = pl.read_csv(CORPUS)
WORDS = {"staff": ["staff", "waiter", "manager"], "food": ["breakfast", "soup", "pizza"], "noise": ["noise", "loud"]}
SIGNED = {"coder": "second reader", "train": "noise"}
KEY = "sk-secret-12345"

pytestmark = pytest.mark.filterwarnings("ignore::seedlex.SeedlexWarning")


def by_words(text):
    return [name for name, words in WORDS.items() if any(word in text.lower() for word in words)]


def completion(content, reason="stop", **message):
    return 200, {"choices": [{"finish_reason": reason, "message": {"content": content, **message}}]}


class FakeModel(ThreadingHTTPServer):
    """`odd` may give a status, a body and headers in place of the usual answer to a request's data."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.headers, self.odd = [], [], lambda data: None
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    @property
    def texts(self):
        data = [json.loads(request["messages"][1]["content"]) for request in self.requests]
        return [each["text"] for each in data if "text" in each]

    def answer(self, data):
        if "text" in data:
            return completion(json.dumps({"categories": by_words(data["text"])}))
        return completion(json.dumps({"terms": [*WORDS[data["category"]], "the", "zzyzx", "*"]}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(str(self.headers))
        data = json.loads(request["messages"][1]["content"])
        status, body, *headers = self.server.odd(data) or self.server.answer(data)
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in [*headers, ("Content-Type", "application/json"), ("Content-Length", len(content))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr(chat, "SHORTEST_PAUSE", 0.01)
    with FakeModel() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def learn(cli, model, tmp_path):
    def run(*options, corpus=CORPUS, codebook=CODEBOOK, url=model.url):
        coder = "--coder", "tiny", "--url", url, "--sample", 40, "--vectors", "corpus"
        return cli("learn", corpus, "--seeds", codebook, *coder, "-o", tmp_path / "x.csv", *options)

    return run


@pytest.fixture
def codes(tmp_path):
    return tmp_path / "x.codes.csv"


def add_peoples_codes(path, **columns):
    table = read_code_table(path) if path.exists() else no_codes()
    pl.concat([table, pl.DataFrame(columns)], how="diagonal").write_csv(path)


def test_the_model_drafts_and_codes_and_is_named(learn, model, codes, tmp_path):
    done = learn()
    assert f"Sending 40 texts to tiny at 127.0.0.1:{model.server_port}." in done.err
    table, lexicon = read_code_table(codes), Lexicon.load(tmp_path / "x.csv")
    assert sorted(table["text"]) == sorted(set(model.texts)) == sorted(model.texts)
    assert table["train"].to_list() == [";".join(by_words(text)) or "[]" for text in table["text"]]
    assert set(table["coder"]) == {"tiny"}
    instructions, schema = model.requests[-1]["messages"][0], model.requests[-1]["response_format"]["json_schema"]
    assert instructions == {"role": "system", "content": lexicon.run["coder"]["prompt"]}
    assert schema["schema"]["properties"]["categories"]["items"]["enum"] == list(WORDS)
    assert lexicon.run["coder"]["date"] == time.strftime("%Y-%m-%d")
    assert lexicon.run["labels"]["model_labelled"] == {"tiny": 40}
    drafted = set(lexicon.table.filter(pl.col("evidence").str.starts_with("drafted by tiny"))["term"])
    assert "pizza" in drafted
    assert not drafted & {"the", "zzyzx", "*"}


def test_nothing_is_asked_twice_unless_the_codebook_changed(learn, model, codes, tmp_path):
    learn()
    first, asked = (tmp_path / "x.csv").read_bytes(), len(model.requests)
    assert learn().code == learn(codebook=tmp_path / "x.csv").code == 0
    assert len(model.requests) == asked
    learn()
    assert (tmp_path / "x.csv").read_bytes() == first
    learn("--sample", 50)
    assert len(model.requests) == asked + 10
    changed, before = tmp_path / "changed.csv", codes.read_bytes()
    changed.write_text(CODEBOOK.read_text().replace("Meals", "Dishes"))
    learn(codebook=changed)
    assert len(model.requests) == 2 * asked + 10
    assert read_code_table(codes).height == 40
    assert (tmp_path / "x.codes.old-1.csv").read_bytes() == before


@settings(max_examples=60)
@given(st.lists(st.text("aN=+'-@ \"\n\r\t,;\0\ufeff\u2028é").filter(str.strip), min_size=1))
def test_any_text_is_known_again_in_the_table(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("codes") / "x.codes.csv"
    write_table(pl.DataFrame({"text": texts, "train": "a"}), path, for_editing=True)
    assert read_code_table(path)["text"].to_list() == texts


def test_a_failed_answer_is_counted_and_never_none(learn, model, codes, tmp_path):
    failures = {
        "refused": completion(None, refusal="I cannot."),
        "cut off": completion('{"categories": []}', "length"),
        "malformed": completion('{"categories": ["weather"]}'),
        "rejected by the server": (400, {"error": {"message": "exceeds the available context size"}}),
        "server fault": (500, {"error": {"message": "oops"}}),
    }
    texts = {f"A {why} text.": why for why in failures}
    pl.DataFrame({"text": [*REVIEWS["text"][:40], *texts, "long " * 3000]}).write_csv(tmp_path / "odd.csv")
    model.odd = lambda data: failures.get(texts.get(data.get("text")))
    done = learn("--sample", 100, corpus=tmp_path / "odd.csv")
    assert "has coded 40 texts, and left 6 uncoded" in done.err
    failed = read_code_table(codes).filter(pl.col("train").is_null())
    assert dict(failed.select("text", "uncoded").iter_rows()) == texts | {"long " * 3000: "too long"}
    model.requests.clear()
    model.odd = lambda data: None
    learn("--sample", 100, corpus=tmp_path / "odd.csv")
    assert model.texts == ["A server fault text."]


def test_a_server_that_ignores_the_schema_stops_the_run(learn, model, codes):
    model.odd = lambda data: completion("Sure! Here are the categories.") if "text" in data else None
    done = learn()
    assert (done.code, len(model.texts)) == (2, 10)
    assert "structured output" in done.err
    assert not codes.exists()


@pytest.mark.parametrize(("status", "advice"), [(401, "refused the key"), (404, "--coder tiny"), (307, "redirects")])
def test_a_wrong_key_model_or_address_stops_at_once(learn, model, monkeypatch, tmp_path, status, advice):
    monkeypatch.setenv("SEEDLEX_API_KEY", KEY)
    model.odd = lambda data: (status, {"error": {"message": f"No good: {KEY}"}}, ("Location", f"{model.url}/other"))
    done = learn()
    assert (done.code, len(model.requests)) == (2, 1)
    assert advice in done.err
    assert KEY not in done.err
    assert not list(tmp_path.iterdir())


def test_a_server_that_is_down_is_named(learn):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = learn(url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
    assert done.code == 2
    assert "No answer came from 127.0.0.1" in done.err


def test_only_its_own_key_is_sent_and_none_is_written(learn, model, monkeypatch, tmp_path):
    monkeypatch.setenv("SEEDLEX_API_KEY", KEY)
    for name in "API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY":
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nAuthorization: Bearer private")
    with FakeModel() as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", "")
        monkeypatch.setenv("no_proxy", "")
        assert learn().code == 0
    assert all(f"Bearer {KEY}" in headers and "private" not in headers for headers in model.headers)
    assert not any(KEY in path.read_text("utf-8") for path in tmp_path.iterdir())


def test_a_busy_server_is_waited_for_and_requests_overlap(learn, model, codes):
    busy, together = iter([(429, {}, ("Retry-After", "0")), (503, {})] * 3), threading.Barrier(4, timeout=20)

    def odd(data):
        if "text" in data and 2 <= len(model.texts) <= 5:
            together.wait()
        return next(busy, None)

    model.odd = odd
    assert learn().code == 0
    assert read_code_table(codes)["train"].count() == 40
    assert not together.broken


def test_a_model_that_takes_no_temperature(learn, model):
    refusal = 400, {"error": {"message": "Unsupported value", "param": "temperature"}}
    model.odd = lambda data: refusal if "temperature" in model.requests[-1] else None
    assert learn().code == 0


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_keeps_the_answers_that_are_on_their_way(learn, model, codes):
    once = threading.Lock()

    def odd(data):
        if len(model.texts) >= 15 and once.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.3)

    model.odd, before = odd, signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert learn().code == 130
    finally:
        signal.signal(signal.SIGINT, before)
    assert sorted(read_code_table(codes)["text"]) == sorted(model.texts)
    assert learn().code == 0
    assert len(model.texts) == len(set(model.texts)) == 40


def test_people_outrank_the_model_and_their_test_texts_only_measure(learn, model, codes, cli, tmp_path):
    learn()
    sample = read_code_table(codes)["text"].to_list()
    tested = [sample[0], *REVIEWS["text"].filter(~REVIEWS["text"].is_in(sample))[:60]]
    add_peoples_codes(codes, text=tested, test=[";".join(by_words(text)) or "none" for text in tested])
    add_peoples_codes(codes, text=[sample[1]], train=["noise"])
    learn()
    assert len(model.texts) == 100
    record = Lexicon.load(tmp_path / "x.csv").run["labels"]
    assert (record["texts"], record["model_labelled"]) == (39, {"tiny": 38})

    found = seedlex.evaluate_texts(tmp_path / "x.csv", codes, labels="test", corpus=CORPUS, splits=0)
    food = found.agreement.filter(category="food").row(0, named=True)
    assert (food["texts"], food["model_f1"]) == (61, 1)
    assert found.coders.filter(category="food").select("coder", "texts", "f1").rows() == [("tiny (model)", 61, 1)]
    assert "the model-labelled codes of 38 texts (tiny), people’s codes of 1 text" in found.methods
    assert "EACH CODER" in str(found)
    assert "38 are model-labelled" in cli("evaluate", tmp_path / "x.csv", "--texts", codes, "--labels", "train").err


def test_a_row_that_a_person_signs_is_theirs_and_a_rerun_keeps_the_sample(learn, model, codes, cli, tmp_path):
    learn()
    is_first, asked = pl.int_range(pl.len()) == 0, len(model.requests)
    signed = {name: pl.when(is_first).then(pl.lit(value)).otherwise(name) for name, value in SIGNED.items()}
    read_code_table(codes).with_columns(**signed).write_csv(codes)
    lexicon = tmp_path / "x.csv"
    assert cli("learn", CORPUS, "--seeds", lexicon, "--coder", "tiny", "--url", model.url, "-o", lexicon).code == 0
    assert len(model.requests) == asked
    assert read_code_table(codes).select(*SIGNED).row(0, named=True) == SIGNED
    assert Lexicon.load(lexicon).run["labels"]["model_labelled"] == {"tiny": 39}


def test_a_function_may_answer_as_a_label_cell_does(tmp_path):
    def shouting(text):
        return [name.upper() for name in by_words(text)] or "none"

    assert seedlex.learn(REVIEWS, CODEBOOK, coder=shouting, sample=50, vectors="corpus").run["coder"]["coded"] == 50
    with pytest.raises(InputError, match="define it with def"):
        seedlex.learn(REVIEWS, CODEBOOK, coder=lambda text: [], codes=tmp_path / "x.codes.csv")
    with pytest.raises(InputError, match="gave every text the same code"):
        seedlex.learn(REVIEWS, CODEBOOK, coder=lambda text: [], vectors="corpus")


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_ends_the_wait_for_a_busy_server(model, tmp_path):
    model.odd = lambda data: (429, {"error": {"message": "Busy"}}, ("Retry-After", "500"))
    start = "import signal, sys; signal.signal(2, signal.default_int_handler); from seedlex.cli.main import main; "
    command = [sys.executable, "-c", start + "sys.exit(main())", "learn", CORPUS, "--seeds", CODEBOOK]
    command += ["--vectors", "corpus", "--coder", "tiny", "--url", model.url, "-o", tmp_path / "x.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("is busy" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_a_column_of_peoples_codes_joins_the_models(learn, model, tmp_path):
    own = pl.Series("mine", [";".join(by_words(text)) or "none" for text in REVIEWS["text"][:100]])
    REVIEWS.with_columns(own.extend_constant(None, len(REVIEWS) - 100)).write_csv(tmp_path / "coded.csv")
    for _ in range(2):
        assert learn("--labels", "mine", corpus=tmp_path / "coded.csv").code == 0
    assert not set(model.texts) & set(REVIEWS["text"][:100])
    assert Lexicon.load(tmp_path / "x.csv").run["labels"]["texts"] == 100 + len(model.texts)


def test_in_python_a_function_codes_and_a_models_answers_are_kept(model):
    lexicon = seedlex.learn(REVIEWS, CODEBOOK, coder=by_words, sample=50, vectors="corpus")
    assert lexicon.run["labels"]["model_labelled"] == {"by_words": 50}
    for _ in range(2):
        seedlex.learn(REVIEWS, CODEBOOK, coder="tiny", url=model.url, sample=30, vectors="corpus")
    assert len(model.texts) == 30


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"coder": "tiny"}, "there is no default"),
        ({"coder": "tiny", "url": "localhost:11434"}, "whole address"),
        ({"coder": "tiny", "url": "http://me:secret@localhost/v1"}, "no password"),
        ({"coder": by_words, "seeds": "sentiment"}, "needs a codebook"),
        ({"coder": by_words, "method": "pmi"}, "cannot learn from codes"),
        ({"sample": 10}, "goes with coder="),
    ],
)
def test_wrong_options_are_refused_before_any_work(options, message):
    with pytest.raises(InputError, match=message):
        seedlex.learn(Path("missing.csv"), **{"seeds": CODEBOOK} | options)
