"""Write the tokeniser's Unicode tables from `unicodedata` and `regex`: python scripts/build_unicode.py

The tables ship with the package, so a text splits the same way on every Python version.
"""

import sys
import unicodedata
from itertools import product
from pathlib import Path

import numpy as np
import regex

TARGET = Path(__file__).parents[1] / "src/seedlex/text/unicode.npz"
BLOCK = 128
UNSPACED_SCRIPTS = "".join(
    rf"\p{{scx={script}}}" for script in ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
)
APOSTROPHES = "'’‘ʼ´`＇\u1fef\u1ffd"
HYPHENS = "-‐‑\u05be"  # the last is Hebrew's
# Hebrew points and accents, Arabic vowel and Quranic marks, and the tatweel.
OPTIONAL = r"[[\p{Mn}&&[\u0591-\u05c7\u0610-\u06ed\u08ca-\u08ff\ufb1e]--[\u0653-\u0655]]\u0640]"
# In the order of the kinds in seedlex.text.unicode. A later pattern overrides an earlier one.
KINDS = [
    r".",  # symbol
    r"[\s\p{Cc}\p{Z}]",  # space
    r"[\p{L}\p{N}\ufdd0]",  # letter or digit, and the stand-in for a wildcard
    rf"[[\p{{L}}\p{{Nl}}]&&[{UNSPACED_SCRIPTS}]]",  # unspaced
    r"[\p{M}\uff9e\uff9f]",  # mark, and the voicing marks of half-width katakana
    r"[\p{Cf}--\u200b]",  # invisible
    rf"[\p{{Variation_Selector}}\p{{Emoji_Modifier}}\U000e0020-\U000e007f{OPTIONAL}]",  # modifier
    r"\p{Extended_Pictographic}",  # picture
    r"\p{Regional_Indicator}",  # half a flag
    f"[{APOSTROPHES}]",  # apostrophe
    f"[{HYPHENS}]",  # hyphen
]
ALEF = "\u0627"
ALEF_WASLA = "\u0671"
# Marks that writers leave out at will, by the letters that take them: hamza and madda, the dots of ё, and skin tones.
DROPPED = {ALEF: r"[\u0653-\u0655]", "е": "\u0308", r"\p{Emoji_Modifier_Base}": r"\p{Emoji_Modifier}"}
SPACE = 1
# The layout of a character's facts, as in seedlex.text.unicode.
COMPOSES = 1 << 4
UPPER = 1 << 5
LOWER = 1 << 6
CLASS_SHIFT = 7
FOLD_SHIFT = 15


def folded(character: str) -> str:
    """Lower-cased and decomposed. Hangul syllables have no case and stay whole."""
    if unicodedata.decomposition(character).startswith(("<wide>", "<narrow>")) and not character.isspace():
        character = chr(int(unicodedata.decomposition(character).split()[1], 16))
    if character == ALEF_WASLA:
        return ALEF
    if character in APOSTROPHES + HYPHENS:
        return "'" if character in APOSTROPHES else "-"
    if regex.match(r"[\p{Variation_Selector}\xad]", character):
        return ""
    if "가" <= character <= "힣":
        return character
    decomposed = unicodedata.normalize("NFD", unicodedata.normalize("NFD", character).casefold())
    return regex.sub(f"(?V1){OPTIONAL}", "", decomposed)


def compositions(characters: str) -> dict[int, int]:
    """Every pair that NFC joins, or whose mark is dropped, keyed by first << 21 | second."""
    pairs = {ord("i") << 21 | 0x307: ord("i")}  # so that İzmir is izmir
    # Turkish folds I to ı before it sees the marks of a decomposed İ or Î.
    pairs |= {ord("ı") << 21 | 0x307: ord("i"), ord("ı") << 21 | 0x302: ord("î")}
    for character in characters:
        parts = unicodedata.normalize("NFD", character)
        if len(parts) > 1 and unicodedata.normalize("NFC", parts) == character:
            first = unicodedata.normalize("NFC", parts[:-1])
            if len(first) == 1:
                pairs[ord(first) << 21 | ord(parts[-1])] = ord(character)
    for bases, marks in DROPPED.items():
        for base, mark in product(regex.findall(bases, characters), regex.findall(marks, characters)):
            pairs[ord(base) << 21 | ord(mark)] = ord(base)
    return dict(sorted(pairs.items()))


def main() -> None:
    characters = "".join(map(chr, range(sys.maxunicode + 1)))
    facts = np.zeros(len(characters), np.int32)
    for kind, pattern in enumerate(KINDS):
        for run in regex.finditer(f"(?sV1){pattern}+", characters):
            facts[run.start() : run.end()] = kind
    facts[0x200B] = SPACE  # the zero-width space separates words
    pairs = compositions(characters)
    facts[list({pair & 0x1FFFFF for pair in pairs})] |= COMPOSES
    expansions = [0]  # each is a length and that many code points; place 0 means "unchanged"
    for point, character in enumerate(characters):
        facts[point] |= unicodedata.combining(character) << CLASS_SHIFT
        if character.istitle():
            facts[point] |= UPPER
        elif character.islower():
            facts[point] |= LOWER
        if (fold := folded(character)) != character:
            facts[point] |= len(expansions) << FOLD_SHIFT
            expansions += [len(fold), *map(ord, fold)]
    blocks, block_of = np.unique(facts.reshape(-1, BLOCK), axis=0, return_inverse=True)
    np.savez_compressed(
        TARGET,
        block_of=block_of.astype(np.uint16),
        facts=blocks.ravel(),
        expansions=np.array(expansions, np.int32),
        pairs=np.array(list(pairs), np.int64),
        composed=np.array(list(pairs.values()), np.int32),
    )


if __name__ == "__main__":
    main()
