import pytest

from seedlex.evidence.spelling import near_spellings, spelled_like


@pytest.mark.parametrize(
    ("term", "word", "alike"),
    [
        ("friendly", "freindly", True),  # a swap is one edit
        ("honest", "honset", True),  # 1/6
        ("great", "greet", False),  # 1/5 is not under a fifth
        ("good", "goods", False),
        ("courteous", "curteus", False),  # 2/9
        ("professional", "unprofessional", True),  # 2/12
        ("internationalisations", "internationalisat", False),  # 4/21, but over three edits
        ("bad", "bad", False),  # under four letters
    ],
)
def test_discretised_edit_distance(term, word, alike):
    assert spelled_like([term], [word]).tolist() == [[alike]]


def test_near_spellings_come_nearest_then_commonest_first():
    assert near_spellings("helpfull", ["the", "helpfuls", "helpfu", "helpful", "helpfull"]) == [
        "helpfuls",
        "helpful",
        "helpfu",
    ]
    assert near_spellings("rude", ["made", "red"]) == []
