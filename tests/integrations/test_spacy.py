import subprocess
import sys

import pytest

spacy = pytest.importorskip("spacy")
pytestmark = pytest.mark.extras("spacy")


def spans(doc):
    return [(span.text, span.label_, span.id_) for span in doc.spans["seedlex"]]


def test_a_saved_pipeline_needs_no_file_and_runs_in_two_processes(lexicon, tmp_path):
    lexicon.save(tmp_path / "lexicon.csv")
    nlp = spacy.blank("en")
    nlp.add_pipe("seedlex", config={"lexicon": str(tmp_path / "lexicon.csv")})
    nlp.to_disk(tmp_path / "model")
    (tmp_path / "lexicon.csv").unlink()
    program = (
        "import spacy, sys\n"
        "nlp = spacy.load(sys.argv[1])\n"
        "for doc in nlp.pipe(['Not clean', 'Broken at check-in'] * 2, n_process=2, batch_size=1):\n"
        "    print([(s.text, s.label_, s.id_) for s in doc.spans['seedlex']], doc.spans['seedlex'].attrs['negated'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "model"], capture_output=True, text=True, timeout=120
    )
    assert done.stdout.splitlines() == 2 * [
        "[('clean', 'positive', 'clean')] [True]",
        "[('Broken', 'negative', 'broke*'), ('check-in', 'positive', 'check in')] [False, False]",
    ]


def test_a_lexicon_in_memory(lexicon):
    nlp = spacy.blank("en")
    nlp.add_pipe("seedlex").use(lexicon)
    assert spans(nlp("So rude")) == [("rude", "negative", "rude")]
