"""Corpora as survey programs, video services and archives write them."""

import polars as pl
import pytest

from seedlex.errors import InputError
from seedlex.tables import read_corpus, streams, write_table

NAMES, LABELS = ["ResponseId", "Q2"], ["Response ID", "How was it?"]
IMPORT_IDS = ['{"ImportId":"_recordId"}', '{"ImportId":"QID2_TEXT"}']
TIMES = "00:00:01.000 --> 00:00:02.000"


def texts(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode())
    return [text for batch in read_corpus(path, **options) for text in batch["text"]]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize(
    ("header", "note"),
    [
        ([NAMES, LABELS, IMPORT_IDS], "2 header rows that Qualtrics"),
        ([NAMES, IMPORT_IDS], "1 header row that Qualtrics"),
        ([NAMES, LABELS], "1 header row that Qualtrics"),
        ([NAMES, ["Antwort-ID", "Wie war es?"]], "1 header row that Qualtrics"),
        ([["V1", "Q2"], ["ResponseID", "How was it?"]], "1 header row that Qualtrics"),
        ([["Respondent ID", "Q2"], [None, "Open-Ended Response"]], "1 header row that SurveyMonkey"),
        ([["respondent_id", "Q2", "collector_id"], [None, "Other", None]], "1 header row that SurveyMonkey"),
        ([NAMES], ""),
    ],
)
def test_further_header_rows_are_no_respondents(tmp_path, caplog, monkeypatch, suffix, header, note):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 32)
    names, *rows = header
    rows += [row[: len(names)] for row in (["R_1", "Cold soup", "4"], ["R_2", "Fine", "4"])]
    write_table(pl.DataFrame(rows, names, orient="row"), tmp_path / f"a.{suffix}")
    with caplog.at_level("INFO", "seedlex"):
        assert texts(tmp_path / f"a.{suffix}", text_column="Q2") == ["Cold soup", "Fine"]
    assert [note in message for message in caplog.messages] == ([True] if note else [])


@pytest.mark.parametrize("name", ["a.vtt", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        f"\ufeffWEBVTT - talk\n\nSTYLE\n::cue {{ color: red }}\n\nintro\n{TIMES} align:start\n<v Al Roy>Fish &amp;\n"
        f"chips</v>\n\nNOTE a remark\n\nend\n{TIMES}\n[music] <i>42</i>\n",
        f"1\r\n{TIMES}\r\n{{\\an8}}Fish &\r\nchips\r\n \r\n2\r\n{TIMES}\r\n42\r\n\r\n".replace(".", ","),
        f"WEBVTT\n\n1\n{TIMES}\nAl Roy (he/him): Fish & chips\n\n2\n{TIMES}\nEva de Wit: 42\n",
        f"WEBVTT\n\n{TIMES}\n \nFish<00:00:01.500><c> & chips</c>\n\n{TIMES}\nFish & chips\n42\n",
    ],
)
def test_only_speech_counts(tmp_path, name, content):
    assert texts(tmp_path / name, content) == ["Fish & chips\n42"]
    assert texts(tmp_path / name, read_as="lines") == ["Fish & chips", "42"]


@pytest.mark.parametrize(
    ("cues", "spoken"),
    [
        (["Warning: wet floor"], None),
        (["One thing: it is wet", "My advice: walk"], None),
        (["Warning: wet", "Remember: walk", "Thanks", "Bye"], None),
        (["al: One thing: wet", "My advice: walk", "al: Bye"], ["One thing: wet", "My advice: walk", "Bye"]),
    ],
)
def test_a_sentence_with_a_colon_names_no_speaker(tmp_path, cues, spoken):
    content = "WEBVTT" + "".join(f"\n\n{TIMES}\n{cue}" for cue in cues)
    assert texts(tmp_path / "a.vtt", content, read_as="lines") == (spoken or cues)


def test_prose_under_the_name_of_subtitles(tmp_path):
    with pytest.raises(InputError, match="does not begin as subtitles"):
        texts(tmp_path / "a.srt", "Cold soup\n")


def test_a_twitter_archive(tmp_path):
    (tmp_path / "tweets.js").write_text('window.YTD.tweets.part0 = [\n{"tweet": {"id": "7", "full_text": "Hi"}}\n]')
    assert pl.concat(read_corpus(tmp_path / "tweets.js")).rows() == [("Hi", "7")]


@pytest.mark.parametrize(
    "content",
    [
        "   1 of 9 DOCUMENTS\r\n\r\nLENGTH: 2 words\r\n\r\nCold soup\r\n",
        "Lunch\nLength:\xa02 words\nBody\nCold soup\nEnd of Document",
    ],
)
def test_a_nexis_download_is_refused_by_name(tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content.encode())
    for path in tmp_path / "a.txt", tmp_path:
        with pytest.raises(InputError, match="Nexis download"):
            texts(path)


def test_a_table_is_not_cut_into_paragraphs(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,One.\n")
    with pytest.raises(InputError, match="is a table"):
        list(read_corpus(tmp_path / "a.csv", read_as="paragraphs"))


def test_a_whole_twitter_archive_is_refused_by_name(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/tweets.js").write_text("window.YTD.tweets.part0 = []")
    (tmp_path / "fonts.txt").write_text("No tweet.")
    with pytest.raises(InputError, match=r"Twitter archive.*data/tweets\.js"):
        list(read_corpus(tmp_path))
