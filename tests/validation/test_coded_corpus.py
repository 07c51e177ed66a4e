import polars as pl

from seedlex.runtime.progress import silent
from seedlex.validation.coded_corpus import CodedCorpus


def test_a_text_with_a_missing_code_is_not_added_to_the_corpus():
    coded = pl.DataFrame({"text": ["tax", "war", "soup"], "code": ["economy", "NA", "none"]})
    corpus = CodedCorpus(coded, ["tax"], labels="code", by=[], cluster=None, progress=silent)
    assert corpus.texts.to_list() == ["tax", "soup"]
