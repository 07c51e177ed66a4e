"""What coding chosen texts gains over coding random ones, with people's codes standing in for the reviewer."""

import gzip
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import seedlex
from benchmarks.common import main, print_table
from seedlex.learning.uncertainty_sampling import least_sure

SEEDS = {
    "state_of_the_union": {
        "economy": ["economy", "budget", "prices"],
        "defense": ["troops", "navy", "missiles"],
        "health": ["hospitals", "medical", "patients"],
        "education": ["students", "school", "classroom"],
        "crime": ["crime", "violence", "drugs"],
        "energy": ["energy", "gas", "fuel"],
    },
    "goemotions": {
        "admiration": ["amazing", "beautiful", "impressive"],
        "amusement": ["funny", "hilarious", "laugh"],
        "anger": ["angry", "rage", "idiot"],
        "sadness": ["sad", "tears", "painful"],
        "fear": ["afraid", "scary", "terrified"],
        "surprise": ["surprised", "shocked", "unexpected"],
    },
    "tweet_emotions": {
        "anger": ["angry", "rage", "outrage"],
        "joy": ["joy", "smile", "delighted"],
        "sadness": ["sad", "depressed", "tears"],
        "optimism": ["optimism", "hopeful", "faith"],
    },
    "offence_de": {"abusive": ["idiot", "dumm", "pack", "abschaum"]},
}
MOST_TEXTS = 6_000  # of a corpus; half may be coded, and the other half measures
ROUND = 20  # codes between two Grows
CHOSEN = 100
RANDOM = (50, 100, 200, 400)
REPEATS = 3


class Trial:
    """One split of one corpus."""

    def __init__(self, data: Path, name: str, repeat: int) -> None:
        with gzip.open(data / "coded" / f"{name}.jsonl.gz") as file:
            rows = pl.read_ndjson(file.read(), schema={"text": pl.String, "labels": pl.List(pl.String)})
        rows = rows.unique("text", maintain_order=True).sample(fraction=1, shuffle=True, seed=repeat).head(MOST_TEXTS)
        self.pool, self.test = rows[: len(rows) // 2], rows[len(rows) // 2 :]
        self.seeds = SEEDS[name]
        self.learner = seedlex.Learner(rows["text"])

    def grow(self, coded: list[int]) -> seedlex.Matcher:
        return seedlex.Matcher(self.learner.learn(self.seeds, labels=self.pool[coded] if coded else None))

    def measure(self, matcher: seedlex.Matcher) -> dict[str, float]:
        chances = matcher.classify(self.test["text"])
        found = [seedlex.agreement(self.test["labels"].list.contains(name), chances[name]) for name in self.seeds]
        return {name: np.mean([getattr(own, name).value or 0 for own in found]) for name in ("ap", "f1")}

    def chosen(self) -> Iterator[dict]:
        """As on the page: code a round of texts, and grow."""
        coded: list[int] = []
        while True:
            matcher = self.grow(coded)
            yield {"texts": "chosen", "coded": len(coded), **self.measure(matcher)}
            if len(coded) >= CHOSEN:
                return
            waiting = np.setdiff1d(np.arange(len(self.pool)), coded)
            chances = matcher.classify(self.pool["text"].gather(waiting)).select(list(self.seeds)).to_numpy()
            coded += waiting[least_sure(chances, ROUND, len(coded))].tolist()

    def random(self) -> Iterator[dict]:
        for count in RANDOM:
            yield {"texts": "random", "coded": count, **self.measure(self.grow(list(range(count))))}


def run(data: Path) -> None:
    """Simulate the queue of unsure texts against random texts."""
    warnings.simplefilter("ignore", seedlex.SeedlexWarning)
    rows = []
    for name in SEEDS:
        for repeat in range(REPEATS):
            trial = Trial(data, name, repeat)
            rows += [{"corpus": name, **row} for row in (*trial.chosen(), *trial.random())]
    for figure, title in ("ap", "average precision"), ("f1", "F1"):
        table = pl.DataFrame(rows).pivot("corpus", index=["texts", "coded"], values=figure, aggregate_function="mean")
        table = table.with_columns(mean=pl.mean_horizontal(list(SEEDS)))
        print_table(f"Coding texts: {title} of classify, mean of {REPEATS} splits", table.to_dicts())


if __name__ == "__main__":
    main(run)
