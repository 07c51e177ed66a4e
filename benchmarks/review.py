"""The review page's latencies, how often its interval holds the truth, and the audit's missing words."""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx
import numpy as np
import polars as pl

import seedlex
from benchmarks.common import gold, main, print_table, reviews
from seedlex.text.corpus import Corpus
from seedlex.workbench.spot_check import estimate

TERMS, VERDICTS, GROWS = 10_000, 100, 5
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# The second frame starts once the first has been painted.
KEY_TO_PAINT = """async () => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true }));
  await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
  return (performance.now() - start) / 1000;
}"""


class Page:
    """Makes the requests that the page makes."""

    def __init__(self, url: str) -> None:
        address, token = url.split("#")
        headers = {"Authorization": f"Bearer {token}"}
        self.http = httpx.Client(base_url=f"{address}api/", headers=headers, timeout=None, trust_env=False)
        self.load()

    def load(self) -> None:
        state = self.http.get("state").raise_for_status().json()
        self.revision = state["revision"]
        self.open = [row for row in state["rows"] if row["state"] == "open"]

    def post(self, path: str, **body: object) -> dict:
        return self.http.post(path, json=body).raise_for_status().json()

    def edit(self, **change: object) -> None:
        self.revision = self.post("edit", revision=self.revision, **change)["revision"]

    def judge(self, state: str = "accepted") -> None:
        self.edit(action="judge", ids=[self.open.pop(0)["id"]], state=state)

    def grow(self) -> None:
        self.post("grow")
        self.edit(action="grow")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def summary(step: str, times: list[float]) -> dict:
    figures = np.percentile(times, [50, 95, 100]) * 1000
    return {
        "step": step,
        "runs": len(times),
        **dict(zip(["median ms", "95% ms", "worst ms"], map(round, figures), strict=True)),
    }


def painted_verdicts(url: str, browser: str) -> list[float]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=browser, args=OFFLINE).new_page()
        page.goto(url)
        page.get_by_text("All categories").click()
        times = []
        for _ in range(VERDICTS):
            page.get_by_text("Saved", exact=True).wait_for()
            times.append(page.evaluate(KEY_TO_PAINT))
        page.get_by_text("Saved", exact=True).wait_for()
        return times


def verdict_latency(data: Path, folder: Path) -> list[dict]:
    """The lexicon is the corpus's commonest words, which have the most matches to index."""
    texts, path = reviews(data, "tripadvisor")["text"], folder / "large.csv"
    vocabulary = Corpus.from_texts(texts).vocabulary
    words = [word for word, is_word in zip(vocabulary.tokens, vocabulary.is_word, strict=True) if is_word][:TERMS]
    seedlex.Lexicon(
        {"term": word, "category": f"c{rank % 6}", "confidence": 1 - rank / TERMS, "evidence": f"near {word}; " * 6}
        for rank, word in enumerate(words)
    ).save(path)
    start = time.perf_counter()
    with seedlex.review(path, texts, browser=False) as server:
        page = Page(server.url)
        rows = [summary("start, with the texts in memory", [time.perf_counter() - start])]
        rows.append(summary("verdict saved and answered", [seconds(page.judge) for _ in range(VERDICTS)]))
        for step, terms in ("a term's sentences", words[:VERDICTS]), ("a typed wildcard", ["order*", "*ness", "un*"]):
            rows.append(summary(step, [seconds(lambda term=term: page.post("uses", term=term)) for term in terms]))
        if browser := shutil.which("chromium"):
            rows.append(summary("key press to painted verdict", painted_verdicts(server.url, browser)))
    return rows


def grow_latency(data: Path, folder: Path) -> list[dict]:
    """Ten new verdicts come before each Grow. The first is pressed at once, and so waits for the warm-up."""
    texts, path = reviews(data, "yelp")["text"], folder / "occ.csv"
    seedlex.learn(texts, "occ").save(path)
    with seedlex.review(path, texts, browser=False) as server:
        page, times = Page(server.url), []
        for _ in range(1 + GROWS):
            for state in ["accepted"] * 8 + ["rejected"] * 2:
                page.judge(state)
            times.append(seconds(page.grow))
            page.load()
    return [summary("Grow during the warm-up", times[:1]), summary("Grow", times[1:])]


def interval_coverage(terms: int = 400, queue: int = 100, trials: int = 1000) -> list[dict]:
    """A simulated review: the most doubtful terms are judged in the queue, and then a spot check is made."""
    random, rows = np.random.default_rng(0), []
    for checked in 20, 50:
        covered, errors, queue_errors = 0, [], []
        for _ in range(trials):
            right, place = random.random(terms) < np.linspace(0.5, 1, terms), random.permutation(terms)
            sampled = np.zeros(terms, bool)
            sampled[queue + np.argsort(place[queue:])[:checked]] = True
            state = np.where(sampled | (np.arange(terms) < queue), np.where(right, "accepted", "rejected"), "open")
            found, _ = estimate(pl.DataFrame({"category": "c", "state": state, "draw": place, "sampled": sampled}))
            covered += found.low <= right.mean() <= found.high
            errors.append(found.share - right.mean())
            queue_errors.append(right[:queue].mean() - right.mean())
        figures = {"95% interval holds the truth": covered / trials, "bias": np.mean(errors)}
        rows.append({"spot-check verdicts": checked, **figures, "bias of the queue's share": np.mean(queue_errors)})
    return rows


def missing_words(data: Path) -> list[dict]:
    """Audit a random half of a gold lexicon, and count the suggestions that the other half has in their category."""
    texts, rows = reviews(data, "yelp")["text"], []
    for name in "hu_liu", "mfd2", "mpqa":
        entries = gold(data, name).select("term", "category")
        half = entries.filter(np.random.default_rng(0).random(len(entries)) < 0.5)
        found = seedlex.audit(seedlex.Lexicon(half), texts)["missing"].table
        right = found.join(entries, left_on=["word", "category"], right_on=["term", "category"], how="semi")
        rows.append({"lexicon": name, "suggested": len(found), "in the hidden half": len(right) / max(len(found), 1)})
    return rows


def run(data: Path) -> None:
    """Time verdicts and Grow, simulate the spot check, and test the audit's suggestions."""
    with tempfile.TemporaryDirectory() as folder:
        print_table(f"Review: {TERMS:,} terms over TripAdvisor", verdict_latency(data, Path(folder)))
        print_table("Review: the occ preset over Yelp", grow_latency(data, Path(folder)))
    print_table("Review: the estimate of precision", interval_coverage())
    print_table("Audit: missing words on Yelp", missing_words(data))


if __name__ == "__main__":
    main(run)
