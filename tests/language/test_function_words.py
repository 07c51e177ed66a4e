from seedlex.language import identify_language, is_content
from seedlex.text.corpus import Corpus


def content(text):
    vocabulary = Corpus.from_texts([text]).vocabulary
    return {
        token
        for token, kept in zip(vocabulary.tokens, is_content(vocabulary, identify_language([text])), strict=True)
        if kept
    }


def test_modals_and_adverbs_are_content():
    assert content("Maybe it's the 2nd war, and they might die in 3 days!") == {"maybe", "war", "might", "die", "days"}


def test_the_corpus_language_chooses_the_list():
    assert content("Die Suppe war kalt und der Kellner war nicht nett.") == {"suppe", "kalt", "kellner", "nett"}
    assert content("La sopa estaba fría y el camarero fue muy amable.") == {"sopa", "fría", "camarero", "amable"}


def test_an_unlisted_language_keeps_its_words():
    text = "keitto oli kylmää"
    assert content(text) == set(text.split())
