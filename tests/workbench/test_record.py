import json

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from seedlex.workbench.document import VERDICT_SHEET
from seedlex.workbench.record import Record

START = dict.fromkeys("abcd", "learned")


def table(statuses, note=None):
    rows = [(term, None, status, None, note) for term, status in statuses.items()]
    return pl.DataFrame(
        rows, dict.fromkeys(["term", "category", "status", "verdict_from", "note"], pl.String), orient="row"
    )


@given(st.lists(st.tuples(st.sampled_from("abxy"), st.sampled_from(["accepted", "rejected"])), max_size=8), st.data())
def test_whenever_a_spreadsheet_opened_the_file_the_record_has_what_it_lacks(tmp_path_factory, verdicts, data):
    record, states = Record(tmp_path_factory.mktemp("record") / "x.jsonl", VERDICT_SHEET), [START]
    for term, status in verdicts:
        states.append(states[-1] | {term: status})
        record.note(VERDICT_SHEET.marks(table(states[-2])), table(states[-1]), None)
    saved = table(data.draw(st.sampled_from(states)) | {"c": "dropped"}, note="mine")
    restored = VERDICT_SHEET.with_rows(saved, {key: row for key, (_, row) in record.lacking(saved).items()})
    assert dict(restored.select("term", "status").rows()) == states[-1] | {"c": "dropped"}
    assert restored["note"].head(len(saved)).equals(saved["note"])
    assert not record.lacking(restored)


def test_a_save_across_a_restart_is_named_and_can_be_put_back(serve, connect, path, saved):
    in_spreadsheet, server = path.read_text().replace("mine", "theirs"), serve(path)
    client = connect(server.url, "first reader")
    client.edit("judge", ids=["good\tclean", "good\tdelight"], state="accepted")
    client.edit("add", term="soup", category="food", state="accepted")
    server.close()
    record = path.with_name("lexicon.review.jsonl")
    assert {json.loads(line)["who"] for line in record.read_text().splitlines()} == {"first reader"}
    record.write_text(record.read_text() + '{"time": "cut short by a cra')
    path.write_text(in_spreadsheet.replace("delight,good,tone,1,0.8,learned", "delight,good,tone,1,0.8,dropped"))
    client = connect(serve(path).url)
    assert client.state["lost"][0]["named"] == ["clean (accepted)", "soup (accepted)"]
    assert not client.ask("lost", table="verdicts", restore=True)["lost"]
    assert [saved(path)[key] for key in (("good", "clean"), ("food", "soup"), ("good", "delight"))] == [
        "accepted",
        "accepted",
        "dropped",
    ]
    assert "theirs" in path.read_text()
    assert not connect(serve(path).url).state["lost"]


def test_a_row_that_was_deleted_on_purpose_stays_deleted(serve, connect, path, saved):
    client = connect(serve(path).url)
    client.edit("judge", ids=["good\tnoisy"], state="rejected")
    path.write_text("".join(line for line in path.read_text().splitlines(keepends=True) if "noisy" not in line))
    client.edit("judge", ids=["good\tclean"], state="accepted")
    assert ("good", "noisy") not in saved(path)
    other = connect(serve(path).url)
    client.ask("lost", table="verdicts", restore=False)
    other.ask("lost", table="verdicts", restore=True)
    assert not connect(serve(path).url).state["lost"]
    assert ("good", "noisy") not in saved(path)
