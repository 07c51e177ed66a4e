"""Figures 2 and 3 of Huangfu and Surdeanu (2018), redrawn on Yelp reviews."""

from pathlib import Path

import polars as pl

import seedlex
from benchmarks.common import main, print_table, reviews

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SEEDS = {
    "desirability": {
        "desirable": ["good", "great", "enjoyable", "comfortable", "pleasant"],
        "undesirable": ["bad", "terrible", "disappointing", "uncomfortable", "broken"],
    },
    "praiseworthiness": {
        "praiseworthy": ["honest", "helpful", "friendly", "courteous", "professional"],
        "blameworthy": ["rude", "dishonest", "lazy", "careless", "incompetent"],
    },
}
FIGURES = {
    "baselines": {
        "no expansion": {"method": "polar", "expansion": False},
        "no polarity": {"method": "polar", "polarity": False},
        "wmeb": {"method": "wmeb"},
    },
    "ablations": {
        f"without {name}": {"method": "polar", "without": [name]} for name in ("spelling", "embeddings", "wordnet")
    },
}


def summary(curves: pl.DataFrame) -> list[dict]:
    """For each lexicon: precision (and throughput) after the last epoch, and mean precision in 100 terms."""
    rows = []
    for (name,), terms in curves.group_by("lexicon", maintain_order=True):
        last = terms.group_by("category", maintain_order=True).last()
        cells = {row["category"]: f"{row['precision']:.2f} ({row['throughput']})" for row in last.iter_rows(named=True)}
        right = terms.filter(pl.col("throughput") <= 100)["in_gold"].sum()
        rows.append({"method": name, **cells, "mean at 100": right / (100 * 2 * len(SEEDS))})
    return rows


def tuning(data: Path) -> list[dict]:
    """M and λ3, judged on other corpora and by another gold list than the figures: Hu and Liu's, by polarity."""
    corpora = {
        "products": reviews(data, "amazon_products")["text"],
        "hotels": reviews(data, "tripadvisor")["text"][:7000],
    }
    learners = {name: seedlex.Learner(texts) for name, texts in corpora.items()}
    against = {
        pole: side for poles in SEEDS.values() for pole, side in zip(poles, ("positive", "negative"), strict=True)
    }
    rows = []
    for patterns, margin in (3, 0.2), (5, 0.1), (5, 0.2), (5, 0.3), (10, 0.2), (20, 0.2):
        row = {"M": patterns, "λ3": margin}
        for name, learner in learners.items():
            lexicon = learner.learn(
                SEEDS, method="polar", size=100, patterns_per_epoch=patterns, embedding_margin=margin
            )
            curves = seedlex.evaluate(lexicon, data / "gold" / "hu_liu.tsv", against=against, inflected=True, at=None)
            row[name] = curves["in_gold"].sum() / (100 * len(against))
        rows.append(row)
    return rows


def run(data: Path) -> None:
    """Run the paper's method, its baselines and its ablations for 30 epochs, and draw their curves in docs/images."""
    texts, gold = reviews(data, "yelp")["text"], data / "gold" / "occ_yelp.tsv"
    learner = seedlex.Learner(texts)
    full = learner.learn(SEEDS, method="polar")
    IMAGES.mkdir(exist_ok=True)
    for figure, variants in FIGURES.items():
        lexicons = {"polar": full} | {name: learner.learn(SEEDS, **settings) for name, settings in variants.items()}
        curves = seedlex.evaluate(lexicons, gold, at=None, chart=IMAGES / f"paper-{figure}.png")
        print_table(f"The paper's {figure}", summary(curves))
    others = {
        "polar, corpus vectors": seedlex.learn(learner.corpus, SEEDS, method="polar", vectors="corpus"),
        "pmi": learner.learn(SEEDS, method="pmi", size=150),
    }
    print_table("Without a pretrained model", summary(seedlex.evaluate(others, gold, at=None)))
    print_table("Settings", tuning(data))


if __name__ == "__main__":
    main(run)
