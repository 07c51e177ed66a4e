"""Speed of `match`, `score` and `find` beside other matchers. We go from a list to a frame; peers stop at lists."""

import multiprocessing
import os
import random
import resource
import time
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

import polars as pl

import seedlex
from benchmarks.common import best_time, gold, main, print_table, reviews


def with_ahocorasick(terms):
    from ahocorasick_rs import AhoCorasick, MatchKind

    find = AhoCorasick(terms, matchkind=MatchKind.LeftmostLongest).find_matches_as_indexes
    return lambda texts: [find(text.lower()) for text in texts]


def with_daachorse(terms):
    import daachorse

    find = daachorse.CharwiseDoubleArrayAhoCorasick(terms, daachorse.MATCH_KIND_LEFTMOST_LONGEST).find
    return lambda texts: [find(text.lower()) for text in texts]


def with_polars(terms):
    found = pl.col("text").str.to_lowercase().str.find_many(terms, leftmost=True)
    return lambda texts: pl.DataFrame({"text": texts}).select(found)


def with_flashtext2(terms):
    from flashtext2 import KeywordProcessor

    processor = KeywordProcessor(case_sensitive=False)
    processor.add_keywords_from_iter(terms)
    return lambda texts: [processor.extract_keywords_with_span(text) for text in texts]


def with_flashtext(terms):
    from flashtext import KeywordProcessor

    processor = KeywordProcessor()
    processor.add_keywords_from_list(terms)
    return lambda texts: [processor.extract_keywords(text, span_info=True) for text in texts]


def with_seedlex(terms):
    return seedlex.Matcher(seedlex.Lexicon.from_terms(terms)).match


SUBSTRING_PEERS = {"ahocorasick_rs": with_ahocorasick, "daachorse": with_daachorse, "polars find_many": with_polars}
WORD_PEERS = {"flashtext2": with_flashtext2}


def speed(build, texts, repeats=5):
    """Megabytes a second. Each run gets a new matcher, so nothing is remembered from the run before."""
    size = sum(len(text.encode()) for text in texts) / 1e6
    return size / min(best_time(partial(build(), texts), 1) for _ in range(repeats))


def on_one_thread(measure):
    os.environ["SEEDLEX_THREADS"] = "1"
    try:
        return measure()
    finally:
        del os.environ["SEEDLEX_THREADS"]


def compare(job, terms, texts, peers, peer_terms=None):
    ours = partial(speed, partial(with_seedlex, terms), texts)
    speeds = {name: speed(partial(peer, peer_terms or terms), texts, 3) for name, peer in peers.items()}
    fastest, one, all_cores = max(speeds.values()), on_one_thread(ours), ours()
    return {
        "job": job,
        "seedlex, all cores": f"{all_cores:.0f} ({all_cores / fastest:.1f}×)",
        "one thread": f"{one:.0f} ({one / fastest:.1f}×)",
        "peers": ", ".join(f"{name} {value:.0f}" for name, value in speeds.items()),
    }


def common_phrases(texts, count):
    words = (text.lower().split() for text in texts[:3000])
    pairs = Counter(pair for text in words for pair in pairwise(text) if all(len(w) > 3 and w.isalpha() for w in pair))
    return [" ".join(pair) for pair, _ in pairs.most_common(count)]


def made_up_chinese():
    """Texts and a dictionary from 30,000 random words with Zipf frequencies, as the data folder has no Chinese."""
    draw = random.Random(0)
    characters = [chr(0x4E00 + place) for place in range(3500)]
    zipf = [1 / (rank + 10) for rank in range(30_000)]
    words = ["".join(draw.choices(characters, zipf[:3500], k=draw.choice([1, 2, 2, 2, 3, 4]))) for _ in zipf]
    stream = draw.choices([*words, "，", "。"], [*zipf, 0.6, 0.3], k=4_000_000)
    texts = ["".join(stream[start : start + 150]) for start in range(0, len(stream), 150)]
    return sorted({word for word in words[500::4] if len(word) > 1}), texts


def gazetteer(texts):
    """A million names of one to three words: a made-up word, then words from the corpus. A few occur."""
    draw = random.Random(0)
    words = sorted({word for word in chain.from_iterable(map(str.split, texts[:5000])) if word.isalpha()})
    names = {*common_phrases(texts, 2000)}
    while len(names) < 1_000_000:
        made_up = draw.choice(words)[:5] + draw.choice(words)[-4:]
        names.add(" ".join([made_up, *draw.choices(words, k=draw.randrange(3))]).lower())
    return sorted(names)


def _build_and_run(build, terms, texts):
    build(terms[:10])(texts[:10])
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    start = time.perf_counter()
    run = build(terms)
    seconds = time.perf_counter() - start
    memory = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    return {"build, s": f"{seconds:.2f}", "build, MB": f"{memory:.0f}", "MB/s": f"{speed(lambda: run, texts, 1):.0f}"}


def large_gazetteer(texts):
    terms, rows = gazetteer(texts), []
    for name, build in {
        "seedlex": with_seedlex,
        "ahocorasick_rs": with_ahocorasick,
        "daachorse": with_daachorse,
        **WORD_PEERS,
    }.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
            rows.append({"matcher": name, **pool.submit(_build_and_run, build, terms, texts).result()})
    print_table("A million-entry gazetteer on TripAdvisor", rows)


def scoring(data):
    """Both read VADER's own lexicon, on short product reviews."""
    from vaderSentiment import vaderSentiment

    texts, analyser = reviews(data, "amazon_products")["text"].to_list(), vaderSentiment.SentimentIntensityAnalyzer()
    with warnings.catch_warnings(action="ignore", category=seedlex.SeedlexWarning):
        lexicon = seedlex.Lexicon.load(Path(vaderSentiment.__file__).with_name("vader_lexicon.txt"))
    vader = speed(lambda: lambda texts: [analyser.polarity_scores(text) for text in texts], texts[:1500], 2)
    for times in 1, 10:
        ours = speed(lambda: seedlex.Matcher(lexicon).score, texts * times)
        yield {
            "job": f"`score` on {len(texts) * times:,} product reviews",
            "seedlex, all cores": f"{ours:.0f} ({ours / vader:.0f}×)",
            "peers": f"vaderSentiment {vader:.1f}",
        }


def conditions(terms, texts):
    """Every tenth entry needs one of two words in its sentence. The peer is spaCy's, with that test in Python."""
    rows = [{"term": term, "only_near": None if place % 10 else "room* | staff"} for place, term in enumerate(terms)]
    needy, lexicon = set(terms[::10]), seedlex.Lexicon(rows)

    def with_sentences():
        import spacy
        from spacy.matcher import PhraseMatcher

        nlp = spacy.blank("en")
        nlp.add_pipe("sentencizer")
        matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
        matcher.add("term", list(nlp.tokenizer.pipe(terms)))

        def holds(span):
            is_near = (token.lower_.startswith("room") or token.lower_ == "staff" for token in span.sent)
            return span.text.lower() not in needy or any(is_near)

        return lambda texts: [list(filter(holds, matcher(doc, as_spans=True))) for doc in nlp.pipe(texts)]

    peer = speed(with_sentences, texts[:1000], 1)
    for part in texts[: len(texts) // 10], texts:
        ours, plain = speed(lambda: seedlex.Matcher(lexicon).match, part), speed(partial(with_seedlex, terms), part)
        yield {
            "job": f"A condition on every tenth entry, {len(part):,} texts",
            "seedlex, all cores": f"{ours:.0f} ({ours / peer:.0f}×)",
            "peers": f"spaCy {peer:.1f}; seedlex without conditions {plain:.0f}",
        }


def replacing(terms, texts):
    from flashtext2 import KeywordProcessor

    processor = KeywordProcessor(case_sensitive=False)
    processor.add_keywords_with_clean_word_from_iter((term, f"<{term}>") for term in terms)
    lexicon = seedlex.Lexicon.from_terms(terms)
    for part in texts[: len(texts) // 10], texts:
        ours = speed(lambda: partial(seedlex.Matcher(lexicon).replace, replacement="<{term}>"), part, 3)
        peer = speed(lambda: lambda texts: [processor.replace_keywords(text) for text in texts], part, 3)
        yield {
            "job": f"`replace`, {len(part):,} texts",
            "seedlex, all cores": f"{ours:.0f} ({ours / peer:.1f}×)",
            "peers": f"flashtext2 {peer:.0f}",
        }


def one_short_text(terms, texts):
    short = [text[:100] for text in texts[:20_000]]

    def with_find(terms):
        find = seedlex.Matcher(seedlex.Lexicon.from_terms(terms)).find
        return lambda texts: [find(text) for text in texts]

    peers = {"seedlex find": with_find, "flashtext": with_flashtext, **WORD_PEERS}
    times = {name: best_time(partial(build(terms), short), 3) / len(short) for name, build in peers.items()}
    print_table("One text of 100 characters, µs", [{name: f"{value * 1e6:.1f}" for name, value in times.items()}])


def run(data: Path) -> None:
    """Time matching beside other matchers."""
    texts, spanish = (reviews(data, name)["text"].to_list() for name in ("tripadvisor", "muchocine_es"))
    opinions = gold(data, "hu_liu").filter(~pl.col("term").str.contains("*", literal=True))
    terms = [*opinions["term"].unique(maintain_order=True), *common_phrases(texts, 500)]
    with_seedlex(terms)(texts[:10])
    peers = SUBSTRING_PEERS | WORD_PEERS
    stems = sorted({term[:6] for term in terms if len(term) > 6 and term.isalpha()})
    mixed = [*(f"{stem}*" for stem in stems), *(f"*{stem[1:]}*" for stem in stems[::10])]
    spanish_terms = gold(data, "socal_es")["term"].str.to_lowercase().unique(maintain_order=True).to_list()
    rows = [
        compare("English words and phrases", terms, texts, peers),
        compare(f"{len(stems):,} stems with `*`", [f"{stem}*" for stem in stems], texts, SUBSTRING_PEERS, stems),
        compare("The same and `*infix*`", mixed, texts, SUBSTRING_PEERS, [term.strip("*") for term in mixed]),
        compare("Spanish", spanish_terms, spanish, peers),
        compare("Chinese, made up", *made_up_chinese(), SUBSTRING_PEERS),
        *conditions(terms, texts),
        *replacing(terms, texts),
        *scoring(data),
    ]
    print_table("Matching, MB/s (times the fastest peer)", rows)
    one_short_text(terms, texts)
    large_gazetteer(texts)


if __name__ == "__main__":
    main(run)
