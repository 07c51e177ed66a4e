from itertools import permutations

import pytest

from seedlex.language import (
    UNDETERMINED,
    Language,
    identification,
    identify_language,
)
from seedlex.language.cues import DATA
from seedlex.language.facts import languages_with_cues
from seedlex.language.identification import marker_words

SENTENCES = {
    "ar": "الغرفة ليست نظيفة في هذا الفندق",
    "de": "Das Zimmer war nicht sauber",
    "en": "The room was not clean",
    "es": "La habitación no estaba limpia",
    "fr": "La chambre n'était pas propre",
    "it": "La camera non era pulita",
    "ja": "部屋はきれいではなかった",
    "nl": "De kamer was niet schoon",
    "pl": "Pokój nie był czysty",
    "pt": "O quarto não estava limpo",
    "ru": "Номер был не очень чистый",
    "tr": "Oda temiz değildi",
    "zh": "房间不是很干净",
}


@pytest.mark.parametrize("code", languages_with_cues())
def test_a_language_file_is_complete_and_says_who_wrote_it(code):
    language = Language(code)
    assert "model-written" in (DATA / f"{code}.toml").read_text("utf-8").splitlines()[0].lower()
    assert language.has_cues
    assert all(language.cue_words(key) for key in ("intensifiers", "contrasts", "idioms", "wishes"))
    assert len(language.words("function")) > 30
    assert identify_language([SENTENCES[code]]) == code


def test_no_marker_word_of_english_is_at_home_elsewhere_nor_the_other_way_round():
    for one, other in permutations(languages_with_cues(), 2):
        if "en" in (one, other):
            assert not marker_words()[one] & {
                *Language(other).words("function"),
                *Language(other).cue_words("negators"),
            }


@pytest.mark.parametrize("text", ["", "12 345", ":) 👍", "xoxo zzz", "\x00\ud83d\uffff", "@und https://der.die/das"])
def test_some_texts_are_in_no_language(text):
    assert identify_language([text]) in (UNDETERMINED, "en")


def test_bare_words():
    assert identify_language(["pizza", "salsa", "taco", "burrito"]) in ("en", UNDETERMINED)
    assert identify_language(["hervorragend", "schrecklich", "freundlich", "sauber"]) == "de"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("ca", "L'habitació era molt petita i el personal no ens va ajudar gens amb les maletes."),
        ("uk", "Кімната була дуже брудною, і ніхто не прийшов її прибрати."),
        ("id", "Kamarnya sangat kotor dan tidak ada yang datang untuk membersihkannya."),
        ("ko", "방이 깨끗하지 않았어요"),
        ("ar", "ﺍﻟﻐﺮﻓﺔ ﻧﻈﻴﻔﺔ ﻭﺍﻟﻤﻮﻇﻔﻮﻥ ﻟﻄﻔﺎﺀ"),  # in presentation forms
    ],
)
def test_the_classifier_tells_what_common_words_cannot(code, text):
    assert identify_language([text]) == code


def test_every_language_that_the_classifier_tells_has_a_name():
    assert [code for code in identification._classifier().labels if Language(code).name == code] == []


def test_english_does_not_wait_for_the_classifier(monkeypatch):
    monkeypatch.setattr(identification, "_classifier", lambda: pytest.fail("The classifier was loaded."))
    assert identify_language(["The room was not clean.", "Rude staff"]) == "en"
    assert identify_language(["Mozzarella sticks!"]) == UNDETERMINED
    assert identify_language(["friendly", "clean", "rude"], "en") == UNDETERMINED
    for text in "Beyoncé is a queen", "No fun in Las Vegas", "dat burger tho 😂", "non stop flight":
        assert identify_language([text], "en") in (UNDETERMINED, "en")
