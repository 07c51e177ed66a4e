import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

import seedlex
from seedlex import Lexicon, Matcher, SeedlexError

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"


@pytest.fixture
def client(serve, connect, path):
    return connect(serve(path).url)


def test_rows_have_corpus_counts_inflections_and_inner_terms(client):
    rows = client.load()
    assert [rows[f"good\t{term}"]["count"] for term in ("noisy", "great", "great food")] == [3, 3, 2]
    assert rows["good\tdelight"]["family"] == rows["good\tdelights"]["family"] != rows["good\tclean"]["family"]
    assert rows["good\tgreat food"]["inside"] == ["great"]
    assert rows["good\tgreat"]["inside"] == []
    assert max(rows.values(), key=lambda row: row["priority"])["term"] == "noisy"


def test_any_typed_term_shows_its_forms_and_sentences(client):
    uses = client.uses("Order*")
    assert (uses["count"], uses["forms"]) == (3, [{"form": "ordered", "count": 2}, {"form": "order", "count": 1}])
    assert client.uses("clean")["examples"] == [{"before": "The room was noisy, but ", "match": "clean", "after": "."}]
    assert client.uses(" ")["count"] == client.uses("zebra")["count"] == 0


def test_opening_writes_nothing(serve, connect, path):
    before = path.read_bytes()
    connect(serve(path).url)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_a_verdict_is_on_disk_when_it_is_answered_and_keeps_the_rest(client, path):
    before = Lexicon.load(path).table
    answer = client.edit("judge", ids=["good\tclean"], state="accepted")
    after = Lexicon.load(path).table
    assert [row["term"] for row in answer["rows"]] == ["clean"]
    assert after["status"][1] == "accepted"
    assert after.drop("status", "verdict_from").equals(before.drop("status"))


@pytest.mark.parametrize(("state", "found"), [("rejected", []), ("dropped", ["great"]), ("accepted", ["great food"])])
@pytest.mark.parametrize("threshold", [None, 0.1])
def test_rejecting_a_phrase_shields_its_words_and_dropping_does_not(client, path, state, found, threshold):
    client.edit("judge", ids=["good\tgreat food"], state=state)
    assert [match.term for match in Matcher(path, threshold=threshold).find("great food")] == found


def test_a_dropped_term_can_be_accepted_later(client, path):
    client.edit("judge", ids=["good\tclean"], state="dropped")
    assert client.load()["good\tclean"]["state"] == "dropped"
    client.edit("judge", ids=["good\tclean"], state="accepted")
    assert len(Matcher(path, threshold=0.5).find("clean")) == 1


def test_accepting_or_clearing_a_seed_leaves_it_a_seed(client):
    for state in "accepted", "open":
        answer = client.edit("judge", ids=["good\tgreat"], state=state)
        assert (answer["rows"][0]["state"], answer["can_undo"]) == ("seed", False)


def test_a_moved_term_takes_its_new_pole(client, path, saved):
    client.edit("move", ids=["good\tnoisy"], category="bad")
    assert (saved(path)["good", "noisy"], saved(path)["bad", "noisy"]) == ("rejected", "accepted")
    assert Matcher(path).score(["noisy"])["tone"].item() == -1
    client.edit("move", ids=["bad\tnoisy"], category="good")
    assert Matcher(path).score(["noisy"])["tone"].item() == 1
    assert len(Lexicon.load(path)) == 9


def test_adding_makes_one_entry_however_it_is_spelled(client, path, saved):
    client.edit("add", term=" order* ", category="service", state="accepted")
    client.edit("add", term="ordered", category="service", state="rejected")
    client.edit("add", term="Great-Food", category="good", state="accepted")
    assert [match.text for match in Matcher(path).find("ordered an order")] == ["order"]
    assert (saved(path)["good", "great food"], len(saved(path))) == ("accepted", 10)


def test_undo_walks_back_through_every_kind_of_change(client, path):
    before = Lexicon.load(path).table
    client.edit("judge", ids=["good\tclean", "bad\tdirty"], state="dropped")
    client.edit("move", ids=["good\tnoisy"], category="bad")
    client.edit("add", term="soup", category="food", state="accepted")
    assert client.edit("undo")["removed"] == ["food\tsoup"]
    assert [client.edit("undo")["can_undo"] for _ in range(3)] == [True, False, False]
    assert Lexicon.load(path).table.drop("verdict_from").equals(before)


def test_a_stale_tab_overwrites_nothing(serve, connect, path, saved):
    url = serve(path).url
    first, second = connect(url), connect(url)
    first.edit("judge", ids=["good\tclean"], state="accepted")
    assert second.send("judge", ids=["good\tclean"], state="rejected").status_code == 409
    assert saved(path)["good", "clean"] == "accepted"


def test_undo_takes_back_only_the_tabs_own_verdict(serve, connect, path, saved):
    url = serve(path).url
    first, second = connect(url), connect(url)
    first.edit("move", ids=["good\tnoisy"], category="bad")
    first.edit("judge", ids=["good\tclean"], state="accepted")
    second.edit("judge", ids=["good\tdelight"], state="rejected")
    path.write_text(path.read_text().replace("dirty", "dusty"))
    assert [first.edit("undo")["undone"] for _ in range(3)] == [["clean"], ["noisy"], None]
    changed = {key: status for key, status in saved(path).items() if status not in ("seed", "learned")}
    assert (changed, saved(path)["bad", "dusty"]) == ({("good", "delight"): "rejected"}, "learned")
    first.edit("judge", ids=["good\tdelight"], state="accepted")
    assert second.send("undo").status_code == 409
    assert saved(path)["good", "delight"] == "accepted"


@pytest.mark.parametrize(
    ("pole", "state", "status"),
    [("good", "open", "learned"), ("bad", "open", "learned"), ("good", "accepted", "accepted")],
)
def test_a_moved_term_never_stands_in_both_poles(client, path, saved, pole, state, status):
    client.edit("move", ids=["good\tnoisy"], category="bad")
    client.edit("judge", ids=[f"{pole}\tnoisy"], state=state)
    assert {key: own for key, own in saved(path).items() if "noisy" in key} == {("good", "noisy"): status}
    client.edit("add", term="noisy", category="bad", state="accepted")
    assert saved(path)["good", "noisy"] == "rejected"


def test_a_file_that_was_broken_outside_is_left_for_mending(client, path):
    broken = path.read_text().replace("0.7", "high")
    path.write_text(broken)
    assert client.send("judge", ids=["good\tclean"], state="accepted").status_code == 409
    assert "line 9" in client.http.get("api/state").text
    assert client.send("judge", ids=["good\tclean"], state="accepted").status_code == 409
    assert path.read_text() == broken


@pytest.mark.parametrize(
    ("name", "content"),
    [("tone.dic", "%\n1\tgood\n%\nclean*\t1\nnoisy\t1\n"), ("wide.csv", "word,good,bad\nclean*,1,0\nnoisy,1,0\n")],
)
def test_another_format_is_never_rewritten_and_its_review_goes_on(serve, connect, saved, tmp_path, name, content):
    source = tmp_path / name
    source.write_text(content)
    for term in "noisy", "clean*":
        server = serve(source)
        connect(server.url).edit("judge", ids=[f"good\t{term}"], state="rejected")
    assert source.read_text() == content
    assert server.path == source.with_suffix(".reviewed.csv")
    assert set(saved(server.path).values()) == {"rejected"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_csv_keeps_its_terms_through_verdicts(serve, connect, saved, tmp_path, encoding):
    path = tmp_path / "sheet.csv"
    path.write_bytes("Term;Weight\r\ncafé;0,5\r\nnoisy;1\r\nNoisy;1\r\n".encode(encoding))
    for state in "accepted", "rejected":
        connect(serve(path, encoding=encoding).url).edit("judge", ids=["terms\tnoisy"], state=state)
    assert saved(tmp_path / "sheet.reviewed.csv") == {
        ("terms", "café"): None,
        ("terms", "noisy"): "rejected",
        ("terms", "Noisy"): "rejected",
    }


def test_fitted_terms_are_up_for_review(serve, connect, tmp_path):
    path = tmp_path / "fitted.csv"
    path.write_text(
        "term,confidence,status,count,evidence\nsoup,1,seed,2,marked 2 of 2\nthe,0.01,pruned,,\nbar,0.9,seed,,"
    )
    assert [row["state"] for row in connect(serve(path).url).load().values()] == ["open", "pruned", "seed"]


def test_grow_uses_verdicts_and_keeps_them(serve, connect, saved, tmp_path):
    path = tmp_path / "grown.csv"
    seeds = {"tone": {"good": ["great", "excellent", "clean"], "bad": ["rude", "dirty", "awful"]}}
    seedlex.learn(REVIEWS, seeds, size=8, vectors="corpus").save(path)
    client = connect(serve(path, REVIEWS, vectors=None).url)
    before = [row for row in client.load().values() if row["state"] == "open" and row["category"] == "good"]
    client.edit("judge", ids=[before[0]["id"]], state="rejected")
    client.edit("judge", ids=[before[1]["id"]], state="accepted")
    client.edit("add", term="zebra", category="absent", state="accepted")
    client.http.post("api/grow", json={}).raise_for_status()
    client.edit("judge", ids=[before[2]["id"]], state="dropped")
    judged = path.read_bytes()

    assert client.edit("grow")["added"] >= 2
    assert [saved(path)["good", row["term"]] for row in before[:3]] == ["rejected", "accepted", "dropped"]
    run = Lexicon.load(path).run
    assert (run["size"], run["vectors"]) == (8, "corpus")
    assert before[1]["term"] in run["seeds"]["good"]["terms"]
    client.edit("undo")
    assert path.read_bytes() == judged


def test_drop_then_clear_leaves_a_term_as_it_was(client, path):
    before = Lexicon.load(path).table
    for state in "dropped", "open":
        client.edit("judge", ids=["good\tnoisy"], state=state)
    assert Lexicon.load(path).table.drop("verdict_from").equals(before)


def test_two_servers_on_one_file_lose_no_verdict(serve, connect, path, saved):
    Lexicon.from_terms([f"w{number}" for number in range(16)]).save(path, overwrite=True)

    def judge_half(client, first):
        for number in range(first, 16, 2):
            client.edit("judge", ids=[f"terms\tw{number}"], state="accepted")

    with ThreadPoolExecutor() as pool:
        list(pool.map(judge_half, [connect(serve(path).url) for _ in range(2)], [0, 1]))
    assert set(saved(path).values()) == {"accepted"}


def test_verdicts_that_could_never_be_saved_are_offered_by_the_next_review(serve, connect, path, saved, held_open):
    server = serve(path)
    with held_open(only=path):
        assert "another process" in connect(server.url).edit("judge", ids=["good\tnoisy"], state="rejected")["unsaved"]
        client = connect(serve(path).url)  # The first server may as well have been killed.
        server.close()
    assert client.state["lost"][0]["named"] == ["noisy (rejected)"]
    client.ask("lost", table="verdicts", restore=True)
    assert saved(path)["good", "noisy"] == "rejected"


def test_growing_one_category_leaves_the_others(serve, connect, tmp_path):
    path = tmp_path / "grown.csv"
    seeds = {"room": ["bed", "shower"], "food": ["soup", "bread"]}
    before = seedlex.learn(REVIEWS, seeds, size=4, vectors="corpus").save(path).table
    client = connect(serve(path, REVIEWS).url)
    client.edit("judge", ids=[f"room\t{before['term'][2]}"], state="dropped")
    client.edit("judge", ids=[f"room\t{before['term'][3]}"], state="rejected")
    client.edit("add", term="coffee", category="food", state="accepted")
    assert {row["category"] for row in client.grow("room")["rows"] if row["new"]} == {"room"}
    after = Lexicon.load(path).table.filter(category="food", status="learned")
    assert after.drop("verdict_from").equals(before.filter(category="food", status="learned"))


def test_a_finished_dictionary_counts_no_proposal_until_it_is_accepted(serve, connect, tmp_path):
    source = tmp_path / "hotel.dic"
    source.write_text("%\n1\troom\n2\tfood\n%\nbed*\t1\nshower\t1\nsoup\t2\nbread\t2\n")
    server = serve(source, REVIEWS)
    client = connect(server.url)
    for _ in range(2):
        client.grow("room")
        assert Matcher(server.path, threshold=0).score(REVIEWS).equals(Matcher(source).score(REVIEWS))
    suggested = [row for row in client.load().values() if not row["matches"]]
    assert {(row["category"], row["state"]) for row in suggested} == {("room", "open")}
    for state, counts in ("accepted", True), ("open", False):
        client.edit("judge", ids=[suggested[0]["id"]], state=state)
        assert (suggested[0]["term"] in Lexicon.load(server.path)) == counts


def test_other_sites_can_neither_read_nor_change(serve, client, path):
    before = path.read_bytes()
    change = {"action": "judge", "ids": ["good\tclean"], "state": "rejected", "revision": client.revision}
    wrong = [{"Authorization": ""}, {"Authorization": "Bearer x"}, {"Origin": "null"}, {"Host": "site.example"}]
    for headers in [*wrong, {"Origin": "http://site.example"}]:
        assert client.http.get("api/state", headers=headers).status_code in (400, 403)
        assert client.http.post("api/edit", json=change, headers=headers).status_code in (400, 403)
    assert path.read_bytes() == before
    assert client.http.base_url.host == "127.0.0.1"
    assert "default-src 'self'" in client.http.get("").headers["content-security-policy"]


@pytest.mark.parametrize(
    "change",
    [
        {"action": "judge", "ids": [3], "state": "accepted"},
        {"action": "judge", "ids": ["good\tclean"], "state": "seed"},
        {"action": "add", "term": " ", "category": "good", "state": "accepted"},
        {"action": "add", "term": "soup", "category": " ", "state": "accepted"},
        {"action": "add", "term": "a " * 200, "category": "good", "state": "accepted"},
        {"action": "grow"},
    ],
)
def test_a_bad_change_is_refused_and_does_no_harm(client, path, change):
    before = path.read_bytes()
    assert client.send(**change).status_code == 400
    assert path.read_bytes() == before
    client.edit("add", term="soup", category="good", state="accepted")


def test_mistakes_get_one_message(cli, path, tmp_path):
    notes = tmp_path / "notes.csv"
    notes.write_text("name,age\nx,3\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        mistakes = {
            "Only a CSV": [path, REVIEWS, "-o", tmp_path / "out.dic"],
            "would be replaced": [path, REVIEWS, "-o", notes],
            "would replace an input": [path, path],
            "absent.csv": [tmp_path / "absent.csv", REVIEWS],
            "Cannot listen": [path, REVIEWS, "--port", taken.getsockname()[1]],
        }
        for message, arguments in mistakes.items():
            result = cli("review", *arguments, "--no-browser")
            assert result.code == 2
            assert message in result.err
    with pytest.raises(SeedlexError, match="need a file"):
        seedlex.review(Lexicon.load(path), ["text"])


def test_killing_the_command_loses_nothing(connect, path, saved):
    script = "from seedlex.cli.main import main; main()"
    command = [sys.executable, "-c", script, "review", path, REVIEWS, "--no-browser", "--vectors", "corpus"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            client = connect(server.stdout.readline().strip())
            client.edit("judge", ids=["good\tnoisy"], state="rejected")
        finally:
            server.kill()
    with pytest.raises(httpx.TransportError):
        client.load()
    assert saved(path)["good", "noisy"] == "rejected"


def test_lemmas_count_inflected_forms(path, serve, connect):
    path.write_text("term,category\norder,food\n")
    for lemmas, count in (False, 1), (True, 3):
        [row] = connect(serve(path, lemmas=lemmas, language="en").url).load().values()
        assert row["count"] == count
