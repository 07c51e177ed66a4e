"""What a user can choose from, against people's codes: python -m benchmarks.choices DATA INPUTS

INPUTS holds model-written seeds, drafts and codebooks in `seeds/`, and in `model_codes/` a JSON list with a model's
categories for each of the first texts, after a shuffle with the seed 0.
"""

import gzip
import json
import random
import sys
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

import seedlex
from benchmarks.common import print_table

# The corpus, the stem of the inputs' names, and the draft.
TASKS = {
    "Policy topics": ("state_of_the_union", "policy", "policy_draft.toml"),
    "Feelings on Reddit": ("goemotions", "feelings", "feelings_draft.toml"),
    "Central-bank stance": ("fomc", "fomc", "fomc_draft.csv"),
    "Offence, in German": ("offence_de", "offence_de", None),
}


def mean_f1(coded: list[list[str]], flags: dict[str, list[bool]]) -> float:
    return np.mean([f1_score([name in own for own in coded], flagged) for name, flagged in flags.items()])


def compare(data: Path, inputs: Path, corpus: str, stem: str, draft: str | None) -> dict[str, str]:
    """Each way's F1, and the rows of its lexicon for each category. Lexicons are judged on the second half."""
    with gzip.open(data / "coded" / f"{corpus}.jsonl.gz") as file:
        rows = [json.loads(line) for line in file]
    random.Random(0).shuffle(rows)
    texts, coded = [row["text"] for row in rows], [row["labels"] for row in rows]
    answers = json.loads((inputs / "model_codes" / f"{stem}.json").read_text())
    learner, seeds = seedlex.Learner(texts), seedlex.Seeds.load(inputs / "seeds" / f"{stem}.toml")
    codes = pl.DataFrame({"text": texts[: len(answers)], "labels": answers})
    drafted = draft and seedlex.Seeds.load(inputs / "seeds" / draft)
    lexicons = {
        "The seeds alone": seeds.lexicon,
        "A model-written dictionary": drafted and drafted.lexicon,
        "seedlex, from the seeds": learner.learn(seeds),
        "seedlex, from that dictionary": drafted and learner.learn(drafted),
        "seedlex, from the seeds and a model's codes": learner.learn(seeds, labels=codes),
        "seedlex, from a codebook and those codes": learner.learn(
            inputs / "seeds" / f"{stem}_codebook.csv", labels=codes
        ),
    }
    names, half, found = seeds.lexicon.categories, len(texts) // 2, {}
    for way, lexicon in lexicons.items():
        if lexicon:
            chances = seedlex.Matcher(lexicon).classify(texts[half:])
            f1 = mean_f1(coded[half:], {name: chances[name] >= 0.5 for name in names})
            found[way] = f"{f1:.2f} ({lexicon.table['status'].ne_missing('base').sum() / len(names):.0f})"
    flags = {name: [name in own for own in answers] for name in names}
    return found | {"The model codes every text": f"{mean_f1(coded[: len(answers)], flags):.2f}"}


if __name__ == "__main__":
    warnings.simplefilter("ignore", seedlex.SeedlexWarning)
    results = {task: compare(*map(Path, sys.argv[1:]), *files) for task, files in TASKS.items()}
    ways = next(iter(results.values()))
    table = [{"Way": way} | {task: own.get(way, "") for task, own in results.items()} for way in ways]
    print_table("F1 (rows for each category)", table)
