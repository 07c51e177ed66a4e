"""How often the intervals hold the truth, what seed robustness tells apart, and the audit's memory."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import seedlex
from benchmarks.agreement_tasks import FITTED, HARD, SPEECHES, Task, table
from benchmarks.common import best_time, main, print_table, process_cost, reviews

DRAWS = 200
SAMPLE_SIZES = (100, 300, 1000)
FIGURES = ("precision", "recall", "f1", "kappa", "ap")
# Model-written, without a look at the texts. A weak lexicon is the harder test of a correction.
TOPICS = {
    "economy": ["econom*", "tax*", "inflation", "budget*", "deficit*", "jobs"],
    "defense": ["military", "war", "defense", "forces", "nuclear", "troops"],
    "health": ["health*", "medic*", "doctor*", "hospital*", "disease*"],
    "crime": ["crim*", "police", "law", "prison*", "drug*"],
    "trade": ["trade", "export*", "import*", "market*"],
    "housing": ["hous*", "home*", "mortgage*"],
}
CONCEPTS = {
    "economy": ["economy", "jobs", "inflation", "unemployment", "taxes", "budget", "deficit", "growth"],
    "defense": ["military", "army", "weapons", "defense", "troops", "missiles", "war", "navy"],
    "populism": [
        "elite",
        "establishment",
        "corrupt",
        "ordinary",
        "people",
        "special interests",
        "privileged",
        "betray",
    ],
    "unrelated words": ["morning", "river", "letter", "signed", "simple", "door", "modern", "half"],
}


def speeches(data: Path) -> pl.DataFrame:
    return pl.read_ndjson(data / "coded" / "state_of_the_union.jsonl.gz")


def answers(sentences: pl.DataFrame) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each topic, the coders' yes or no and the lexicon's rank, in which 0.5 or more is a yes."""
    rates = seedlex.Matcher(seedlex.Lexicon.from_terms(TOPICS)).score(sentences["text"], rate=True)
    return [
        (sentences["labels"].list.contains(name).to_numpy(), np.where(rates[name] > 0, 0.5 + rates[name], 0))
        for name in TOPICS
    ]


def holds(estimate, truth: float) -> bool | None:
    return None if estimate.value is None else estimate.low <= truth <= estimate.high


def agreement_coverage(sentences: pl.DataFrame) -> list[dict]:
    """The truth is the figure on all the sentences, which samples are drawn from with replacement."""
    random, rows, topics = np.random.default_rng(0), [], answers(sentences)
    for size in SAMPLE_SIZES:
        held = []
        for coded, ranks in topics:
            truth = seedlex.agreement(coded, ranks)
            for _ in range(DRAWS):
                drawn = random.integers(len(coded), size=size)
                found = seedlex.agreement(coded[drawn], ranks[drawn])
                held.append({name: holds(getattr(found, name), getattr(truth, name).value) for name in FIGURES})
        rows.append({"coded texts": size, **pl.DataFrame(held, infer_schema_length=None).mean().row(0, named=True)})
    return rows


def clustered_coverage(sentences: pl.DataFrame) -> list[dict]:
    """Each sample is all the sentences of some random speeches."""
    random, rows, topics = np.random.default_rng(0), [], answers(sentences)
    speeches = [np.flatnonzero(sentences["year"] == year) for year in sentences["year"].unique().sort()]
    for size in 5, 20:
        held = {"plain": [], "clustered": []}
        for coded, ranks in topics:
            truth = seedlex.agreement(coded, ranks)
            for _ in range(DRAWS // 2):
                picks = [speeches[pick] for pick in random.integers(len(speeches), size=size)]
                drawn, speech = np.concatenate(picks), np.repeat(np.arange(size), [len(pick) for pick in picks])
                for name, clusters in ("plain", None), ("clustered", speech):
                    found = seedlex.agreement(coded[drawn], ranks[drawn], clusters=clusters)
                    held[name].append(holds(found.f1, truth.f1.value))
        rows.append({"speeches": size, **pl.DataFrame(held).mean().row(0, named=True)})
    return rows


def share_draws(coded: pl.DataFrame, codes: pl.DataFrame, chances: pl.DataFrame, by: str | None, size: int) -> dict:
    """Hide all the codes but those of a random sample. The truth is each group's share by all of them."""
    random, names, held, gaps_held, squares = np.random.default_rng(0), codes.columns, [], [], []
    groups = coded[by] if by else pl.Series("all", ["all"] * len(coded))

    def shares(known: pl.DataFrame, predictions: pl.DataFrame = chances) -> pl.DataFrame:
        return seedlex.corrected_shares(predictions, known, groups=groups, texts=coded["text"])

    def holding(found: pl.DataFrame, truth: pl.DataFrame) -> np.ndarray:
        low, high = (found[[name + end for name in names]].to_numpy() for end in ("_low", "_high"))
        return np.where(np.isnan(low), np.nan, (low <= truth[names].to_numpy()) & (truth[names].to_numpy() <= high))

    truth = shares(codes)
    for _ in range(DRAWS):
        known = codes.select(pl.when(pl.Series(random.permutation(len(codes)) < size)).then(pl.all()))
        found = shares(known)
        held.append(holding(found, truth))
        plain = known.with_columns(group=groups).group_by("group").mean().sort("group")
        squares.append([(own[names].to_numpy() - truth[names].to_numpy()) ** 2 for own in (plain, found)])
        if by:
            gaps_held.append(holding(*(seedlex.group_gaps(own, truth[0, 0]) for own in (found, truth))))
    plain_error, error = np.nanmean(squares, axis=(0, 2))
    return {
        "holds": np.nanmean(held),
        "worst category": np.nanmean(held, axis=(0, 1)).min(),
        "gaps": np.nanmean(gaps_held) if by else None,
        "a code's worth": np.mean(plain_error / error),
    }


def share_coverage(data: Path) -> list[dict]:
    six = "; ".join(f"{name}: {' '.join(terms)}" for name, terms in TOPICS.items())
    cases = {
        "Six topics": (
            Task(SPEECHES, six, lambda name: pl.col("labels").list.contains(name)),
            [(None, 100), (None, 300), ("party", 300), ("year", 300)],
        ),
        "Five vaguer topics": (FITTED["Policy"], [(None, 300)]),
        "Stance": (HARD["Stance"], [("source", 300)]),
    }
    rows = []
    for name, (task, designs) in cases.items():
        coded, codes = table(data, task.corpus), task.codes(data)
        chances = seedlex.Matcher(seedlex.learn(coded["text"], task.seeds)).classify(coded["text"])
        for by, size in designs:
            rows.append({"task": name, "by": by, "coded": size} | share_draws(coded, codes, chances, by, size))
    return rows


def rejections(data: Path) -> list[dict]:
    """What following the list of terms to reject gains in F1, on the texts that gave it and on the others."""
    rows = []
    for name in "Policy", "Comments":
        task = FITTED[name]
        cells = pl.concat_list(pl.when(pl.col(own)).then(pl.lit(own)) for own in task.seeds).list.drop_nulls()
        coded = task.codes(data).select(text=table(data, task.corpus)["text"], labels=cells)
        lexicon, coded = seedlex.learn(coded["text"], task.seeds), coded.sample(fraction=1, shuffle=True, seed=0)
        for size in 500, 3000:
            errors = seedlex.evaluate_texts(lexicon, coded.head(size), labels="labels").errors
            listed = errors.filter(kind="false alarm").select(pl.struct("category", "term")).to_series()
            is_listed = pl.struct("category", "term").is_in(listed.implode())
            status = pl.when(is_listed).then(pl.lit("rejected")).otherwise("status")
            both = {"before": lexicon, "after": seedlex.Lexicon(lexicon.table.with_columns(status=status))}
            row = {"task": name, "coded": size, "terms": len(listed)}
            for part, texts in ("on those", coded.head(size)), ("on the others", coded.tail(-size)):
                figures = seedlex.evaluate_texts(both, texts, labels="labels").agreement
                row[part] = figures.filter(lexicon="after")["f1"].mean() - figures.filter(lexicon="before")["f1"].mean()
            rows.append(row)
    return rows


def group_coverage(sentences: pl.DataFrame) -> list[dict]:
    """Each draw is one group of `score --by`. It is made of random sentences, or of all those of random speeches."""
    random, matcher, rows = np.random.default_rng(0), seedlex.Matcher(seedlex.Lexicon.from_terms(TOPICS)), []
    by_speech = sentences.select("text", "year").partition_by("year", include_key=False)
    truth = matcher.score(sentences.with_columns(draw=0), by="draw", rate=True).row(0, named=True)

    def held(drawn: pl.DataFrame, **options) -> float:
        table = matcher.score(drawn, by="draw", rate=True, **options)
        return np.mean([((table[f"{n}_low"] <= truth[n]) & (truth[n] <= table[f"{n}_high"])).mean() for n in TOPICS])

    for size in 30, 300:
        drawn = sentences[random.integers(len(sentences), size=size * DRAWS)]
        rows.append(
            {"a group": f"{size} sentences", "plain": held(drawn.with_columns(draw=np.arange(len(drawn)) // size))}
        )
    for size in 5, 20:
        picks = enumerate(random.integers(len(by_speech), size=size * DRAWS // 2))
        drawn = pl.concat(by_speech[pick].with_columns(speech=place, draw=place // size) for place, pick in picks)
        rows.append({"a group": f"{size} speeches", "plain": held(drawn), "clustered": held(drawn, cluster="speech")})
    return rows


def learned_from(sentences: pl.DataFrame) -> list[dict]:
    """How much a lexicon gains on the codes and the texts that it has seen."""
    place = pl.Series(np.random.default_rng(0).permutation(len(sentences)))
    sample = sentences.with_columns(labels=pl.when(place < 500).then("labels"))
    half, other_half = sentences.filter(place % 2 == 0), sentences.filter(place % 2 == 1)
    with_codes, without = seedlex.learn(sample, TOPICS, labels="labels"), seedlex.learn(half, TOPICS)
    cases = {
        "500 codes, on those without the run record": (seedlex.Lexicon(with_codes.table), sample),
        "500 codes, cross-validated": (with_codes, sample),
        "500 codes, on the other texts": (with_codes, sentences),
        "half of the texts, on that half": (without, half),
        "half of the texts, on the other half": (without, other_half),
    }
    rows = []
    for name, (lexicon, texts) in cases.items():
        result = seedlex.evaluate_texts(lexicon, texts, labels="labels", held_out=True)
        figures = result.agreement.select("f1", "ap").mean()
        rows.append({"learned from": name, **figures.row(0, named=True)})
    return rows


def seed_robustness(sentences: pl.DataFrame) -> list[dict]:
    """Each concept is learned and tested alone, on the sentences and on the speeches that they make up."""
    whole = sentences.group_by("year", "party", maintain_order=True).agg(pl.col("text").str.join(" "))
    rows = []
    for unit, texts in ("sentences", sentences), ("speeches", whole):
        for name, seeds in CONCEPTS.items():
            lexicon = seedlex.learn(texts, {name: seeds})
            table = seedlex.evaluate_texts(lexicon, texts, by="party").robustness
            shown = "measure", "r_halves", "chance_r_halves", "r_lexicon", "same_sign", "fragile", "split_half"
            rows.append({"texts": unit, **table.select(shown).row(0, named=True)})
    return rows


def audit_memory(data: Path, folder: Path) -> list[dict]:
    """The same 2,000 words, dealt into few categories or many."""
    tweets = reviews(data, "abusive_tweets").select("text")
    words = seedlex.frequencies(tweets, content_only=True, size=2200)["term"][200:]
    tweets.sample(2_000_000, with_replacement=True, seed=0).write_parquet(folder / "texts.parquet")
    rows = []
    for categories in 7, 200:
        lexicon = seedlex.Lexicon.from_terms({f"c{n}": words.gather_every(categories, n) for n in range(categories)})
        lexicon.save(folder / f"{categories}.csv")
        cost = process_cost(
            "seedlex", "audit", folder / f"{categories}.csv", folder / "texts.parquet", "--skip", "missing"
        )
        rows.append({"categories": categories, "audit": str(cost)})
    return rows


def correction_speed() -> list[dict]:
    """One category in 20 groups, with made-up chances and 2,000 codes, beside the estimator's authors' package."""
    from ppi_py import ppi_mean_ci

    def time_both(size: int) -> dict:
        random = np.random.default_rng(0)
        chances, groups, is_coded = random.beta(1, 4, size), random.integers(20, size=size), np.arange(size) < 2000
        answers = (random.random(size) < chances).astype(float)
        codes = np.where(is_coded, answers, np.nan)

        def peer() -> list:
            parts = [((groups == group) & is_coded, (groups == group) & ~is_coded) for group in range(20)]
            return [ppi_mean_ci(answers[coded], chances[coded], chances[rest], alpha=0.05) for coded, rest in parts]

        ours = best_time(lambda: seedlex.corrected_shares(chances, codes, groups=groups), 3)
        return {"texts": f"{size:,}", "corrected_shares": ours, "ppi_py": best_time(peer, 3)}

    return [time_both(size) for size in (100_000, 1_000_000)]


def run(data: Path) -> None:
    """Simulate the intervals on State of the Union sentences, and test seeds there."""
    sentences = speeches(data)
    print_table("Agreement: how often the 95% interval holds the truth", agreement_coverage(sentences))
    print_table("The same for F1, where whole speeches were coded", clustered_coverage(sentences))
    print_table("Corrected shares", share_coverage(data))
    print_table("Corrected shares, seconds", correction_speed())
    print_table("Terms to reject", rejections(data))
    print_table("Rates by group: how often the 95% interval holds the truth", group_coverage(sentences))
    print_table("Texts that were learned from", learned_from(sentences))
    print_table("Other seeds", seed_robustness(sentences))
    with tempfile.TemporaryDirectory() as folder:
        print_table("Audit of 2M short texts", audit_memory(data, Path(folder)))


if __name__ == "__main__":
    main(run)
