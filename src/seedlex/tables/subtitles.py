"""The speech in subtitles and transcripts, written as WebVTT or SubRip."""

import html
import re
from collections import Counter
from itertools import groupby

from seedlex.errors import InputError, first_few
from seedlex.runtime.progress import log
from seedlex.tables.streams import File, kind, label

SUBTITLES = (".vtt", ".srt")
_START = re.compile(rb"\s*(WEBVTT\b|\d+\s+[\d:.,]+ *--> *\d)")
_CUE_HEAD = re.compile(r"^(?:[ \t]*\d+[ \t]*\n)?[ \t]*\d[\d:.,]*[ \t]*-->.*", re.MULTILINE)  # its number and times
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")
# Tags, SubRip's {\an8}, and sounds such as [applause]
_UNSPOKEN = re.compile(rf"</?[a-zA-Z][^<>]*>|{_WORD_TIME.pattern}|\{{\\[^{{}}]*\}}|\[[^\[\]]*\]")
_PREFIX = re.compile(r"([^:(]{1,60})(?:\([^()]*\))?:(?: |$)")  # Ada Good (she/her):


def is_subtitles(opening: bytes, path: File) -> bool:
    return kind(path) in SUBTITLES or bool(_START.match(opening))


def speech(content: str, path: File) -> str:
    """What is said, with a line for each cue."""
    head, *cues = _CUE_HEAD.split(content)
    if head.lstrip().startswith("WEBVTT"):  # After a cue's empty line come notes, styles and the next cue's name.
        cues = [cue.partition("\n\n")[0] for cue in cues]
    elif head.strip():
        raise InputError(f"{label(path)} does not begin as subtitles do. If it is plain text, name it .txt.")
    cues = [html.unescape(_UNSPOKEN.sub("", cue)) for cue in cues]
    if _WORD_TIME.search(content):  # YouTube's captions roll, so each line stands in several cues.
        lines = (line.strip() for cue in cues for line in cue.split("\n"))
        cues = [line for line, _ in groupby(filter(None, lines))]
    cues = [" ".join(cue.split()) for cue in cues if cue.strip()]
    return "\n".join(_without_speakers(cues, path))


def _without_speakers(cues: list[str], path: File) -> list[str]:
    """Words before a colon are a speaker if they recur or end in a name, and most cues begin with such words."""
    prefixes = [_PREFIX.match(cue) for cue in cues]
    uses = Counter(prefix[1] for prefix in prefixes if prefix)
    speakers = {words: count for words, count in uses.items() if count > 1 or not words.split()[-1].islower()}
    if sum(speakers.values()) <= max(1, len(cues) / 2):
        return cues
    names = ", ".join(first_few([repr(name.strip()) for name in speakers]))
    log.info(f"Left out the speakers' names in {label(path)}: {names}.")
    return [
        cue[prefix.end() :] if prefix and prefix[1] in speakers else cue
        for cue, prefix in zip(cues, prefixes, strict=True)
    ]
