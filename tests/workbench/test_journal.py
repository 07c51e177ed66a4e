import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from seedlex.workbench.document import Journal

START = dict.fromkeys("abcdef", ("learned", None))


def table(rows):
    schema = dict.fromkeys(["term", "status", "note"], pl.String)
    return pl.DataFrame([(term, *cells) for term, cells in rows.items()], schema, orient="row")


def review(verdicts):
    """A journal of these verdicts, and the rows before and after each."""
    journal, states = Journal(key=["term"], marks=["status"]), [START]
    for term, status in verdicts:
        states.append(states[-1] | {term: (status, None)})
        journal.note(table(states[-2]), table(states[-1]))
    return journal, states


@given(
    st.lists(st.tuples(st.sampled_from("abcxy"), st.sampled_from(["accepted", "rejected", "learned"])), max_size=8),
    st.data(),
)
def test_whenever_a_spreadsheet_opened_the_file_both_sets_of_changes_stay(verdicts, data):
    journal, states = review(verdicts)

    def edited(rows):
        return {term: cells for term, cells in rows.items() if term != "f"} | {
            "a": (rows["a"][0], "a note"),
            "e": ("dropped", None),
            "typed": (None, None),
        }

    merged = journal.merge(table(edited(data.draw(st.sampled_from(states)))))
    assert merged.table.sort("term").equals(table(edited(states[-1])).sort("term"))


def test_a_verdict_that_was_changed_on_purpose_is_not_put_back():
    journal, states = review([("a", "accepted"), ("b", "accepted"), ("c", "accepted")])
    saved = table(states[-1] | {"a": ("learned", None)})
    assert journal.merge(saved) == (saved, 0, [])


def test_where_both_judged_a_term_the_file_stands_and_that_is_told():
    journal, _ = review([("a", "accepted"), ("b", "accepted")])
    merged = journal.merge(table(START | {"a": ("rejected", None)}))
    assert (merged.table["status"][:2].to_list(), merged.overruled) == (["rejected", "accepted"], [("a", 0)])
